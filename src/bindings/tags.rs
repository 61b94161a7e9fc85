//! A module keeps the caller's tags by slot. A handle has none until it is traced, so until then its
//! tag is in its instruction's immediate, above the memory qualifiers.

use crate::ResourceClass;
use crate::ir::Space;

const QUALIFIERS: u64 = 0xff;
const HAS_TAG: u64 = 0x100;

pub(crate) fn with_tag(immediate: u64, tag: u32) -> u64 {
    immediate & QUALIFIERS | HAS_TAG | u64::from(tag) << 32
}

pub(crate) fn take_tag(immediate: &mut u64) -> Option<u32> {
    let tag = (*immediate & HAS_TAG != 0).then_some((*immediate >> 32) as u32);
    *immediate &= QUALIFIERS;
    tag
}

impl ResourceClass {
    const GUEST_SPACES: [(Self, Space); 2] =
        [(Self::UniformBuffer, Space::Constant), (Self::StorageBuffer, Space::Storage)];

    pub(crate) fn guest_space(self) -> Option<Space> {
        Self::GUEST_SPACES.into_iter().find(|it| it.0 == self).map(|it| it.1)
    }

    pub(crate) fn of_guest_space(space: Space) -> Option<Self> {
        Self::GUEST_SPACES.into_iter().find(|it| it.1 == space).map(|it| it.0)
    }
}
