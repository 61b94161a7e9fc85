//! A guest's warp, the loop guard, and users' helpers.

#[cfg(feature = "user-helpers")]
mod helper_files;
