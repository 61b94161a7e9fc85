//! Which of OpenGL's bindings of one class are taken.

use std::ops::Range;

use super::claims::Claims;
use crate::ResourceClass as Class;

/// The bindings of a class that are given out. A caller can place higher ones.
pub(super) const MOST: u32 = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Slots([u64; MOST as usize / 64]);

impl Slots {
    pub fn claimed(claims: &Claims, class: Class) -> Self {
        let mut slots = Self::default();
        claims.in_space(class as u32).iter().for_each(|claim| slots.take(claim.slots.clone()));
        slots
    }

    pub fn is_free(&self, mut slots: Range<u32>) -> bool {
        slots.all(|slot| slot < MOST && self.0[slot as usize / 64] >> (slot % 64) & 1 == 0)
    }

    pub fn take(&mut self, slots: Range<u32>) {
        for slot in slots.start..slots.end.min(MOST) {
            self.0[slot as usize / 64] |= 1 << (slot % 64);
        }
    }

    /// Where `count` in a row are free, from the lowest.
    pub fn gaps(self, within: Range<u32>, count: u32) -> impl DoubleEndedIterator<Item = u32> {
        let end = within.end.min(MOST);
        (within.start..end)
            .filter(move |&first| count <= end - first && self.is_free(first..first + count))
    }
}
