//! Every group of cases that counts as a run of the rows and helpers in it.

use crate::oracle::kit::Groups;

#[rustfmt::skip]
pub(super) const REGISTRY: &[Groups] = &[
    // Arithmetic and atomics.
    crate::oracle::arithmetic::rows::GROUPS,
    crate::oracle::arithmetic::contention::GROUPS,
    crate::oracle::arithmetic::pairs::GROUPS,

    // Warps and users' helpers.
    crate::oracle::warps::shuffles::GROUPS,
    crate::oracle::warps::votes::GROUPS,
    crate::oracle::warps::quads::GROUPS,
    crate::oracle::warps::loop_guard::GROUPS,
    #[cfg(feature = "user-helpers")]
    crate::oracle::warps::user_helpers::GROUPS,

    // A guest's registers, memory, attributes and handles.
    crate::oracle::guest::memory::GROUPS,
    crate::oracle::guest::atomics::GROUPS,
    crate::oracle::guest::addresses::GROUPS,
    crate::oracle::guest::attributes::GROUPS,
    crate::oracle::guest::builtins::GROUPS,
    crate::oracle::guest::handles::GROUPS,
    crate::oracle::guest::tables::GROUPS,
    crate::oracle::guest::textures::GROUPS,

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
