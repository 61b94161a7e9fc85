//! The bindings that are given away, above all by the caller's map.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(super) struct Claim {
    /// What slots are counted in: the set on Vulkan, and the class on OpenGL.
    pub space: u32,
    pub slots: Range<u32>,
    /// The index of the global, unless it is for a resource that this shader lacks.
    pub owner: Option<usize>,
}

/// Without a map it is empty, and holds no memory.
#[derive(Debug, Default)]
pub(super) struct Claims {
    /// By space and first slot.
    sorted: Vec<Claim>,
    is_owner: Vec<bool>,
}

impl Claims {
    pub fn add(&mut self, claim: Claim) {
        if let Some(owner) = claim.owner {
            self.is_owner.resize(self.is_owner.len().max(owner + 1), false);
            self.is_owner[owner] = true;
        }
        let key = |claim: &Claim| (claim.space, claim.slots.start);
        self.sorted.insert(self.sorted.partition_point(|it| key(it) <= key(&claim)), claim);
    }

    /// The map has placed this global.
    pub fn has_owner(&self, index: usize) -> bool {
        self.is_owner.get(index) == Some(&true)
    }

    pub fn in_space(&self, space: u32) -> &[Claim] {
        let rest = &self.sorted[self.sorted.partition_point(|it| it.space < space)..];
        &rest[..rest.partition_point(|it| it.space == space)]
    }

    /// The lowest slot from `from` on where `count` in a row are free.
    pub fn first_free(&self, space: u32, from: u32, count: u32) -> u32 {
        self.in_space(space).iter().fold(from, |first, claim| {
            let is_before = first.saturating_add(count) <= claim.slots.start;
            if is_before { first } else { first.max(claim.slots.end) }
        })
    }

    pub fn is_free(&self, space: u32, slot: u32) -> bool {
        self.in_space(space).iter().all(|claim| !claim.slots.contains(&slot))
    }
}
