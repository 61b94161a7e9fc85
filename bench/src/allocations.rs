//! Counts heap allocations and their bytes on request. It stands in for glibc's `malloc`, so that
//! those of C++ count too.

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// Off during timed runs, where each call gets one more load and one untaken branch.
static COUNTING: AtomicBool = AtomicBool::new(false);
static COUNT: AtomicUsize = AtomicUsize::new(0);
static BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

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

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut c_void;
    fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_free(block: *mut c_void);
    fn malloc_usable_size(block: *mut c_void) -> usize;
}

/// Adds a block's bytes, or takes them off. The block is null or glibc's own.
#[inline]
unsafe fn note(block: *mut c_void, sign: isize) -> *mut c_void {
    if COUNTING.load(Relaxed) {
        let change = sign * unsafe { malloc_usable_size(block) } as isize;
        COUNT.fetch_add(usize::from(sign > 0), Relaxed);
        PEAK.fetch_max(BYTES.fetch_add(change, Relaxed) + change, Relaxed);
    }
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    unsafe { note(__libc_malloc(size), 1) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    unsafe { note(__libc_calloc(count, size), 1) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    unsafe { note(__libc_realloc(note(block, -1), size), 1) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut c_void) {
    unsafe { __libc_free(note(block, -1)) }
}
