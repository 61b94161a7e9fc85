//! A guest's warp, the loop guard, and users' helpers.

mod diagnostics;
#[cfg(feature = "user-helpers")]
mod helper_files;
pub(crate) mod loop_guard;
pub(crate) mod quads;
mod scaffold;
pub(crate) mod shuffles;
pub(crate) mod votes;
