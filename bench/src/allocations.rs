//! Counts heap allocations and their bytes on request.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// Off during timed runs, where the allocator adds one load and one untaken branch.
static COUNTING: AtomicBool = AtomicBool::new(false);
static COUNT: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How often `work` allocates or reallocates.
pub fn count(work: impl FnOnce()) -> usize {
    COUNTING.store(true, Relaxed);
    work();
    COUNTING.store(false, Relaxed);
    COUNT.swap(0, Relaxed)
}

/// The most bytes that `work` holds at once.
pub fn peak_bytes(work: impl FnOnce()) -> usize {
    BYTES.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    count(work);
    PEAK.load(Relaxed) as usize
}

struct Counting;

fn note_resize(old: usize, new: usize) {
    if COUNTING.load(Relaxed) {
        let change = new as isize - old as isize;
        COUNT.fetch_add(usize::from(new > 0), Relaxed);
        PEAK.fetch_max(BYTES.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note_resize(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note_resize(0, layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note_resize(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note_resize(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}
