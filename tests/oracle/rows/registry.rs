//! Every group of cases that counts as a run of the rows and helpers in it.

use crate::oracle::kit::Groups;

#[rustfmt::skip]
pub(super) const REGISTRY: &[Groups] = &[
    // Arithmetic and atomics.
    crate::oracle::arithmetic::rows::GROUPS,
    crate::oracle::arithmetic::contention::GROUPS,

    // Warps and users' helpers.
    crate::oracle::warps::shuffles::GROUPS,
    crate::oracle::warps::votes::GROUPS,
    crate::oracle::warps::quads::GROUPS,
    crate::oracle::warps::loop_guard::GROUPS,
    #[cfg(feature = "user-helpers")]
    crate::oracle::warps::user_helpers::GROUPS,

    // A guest's registers, memory, attributes and handles.

    // All other rows.
    super::barriers::GROUPS,
    super::control::GROUPS,
    super::counters::GROUPS,
    super::debugging::GROUPS,
    super::fragments::GROUPS,
    super::images::GROUPS,
    super::memory::GROUPS,
    super::primitives::GROUPS,
    super::subgroups::GROUPS,
    super::textures::GROUPS,
];
