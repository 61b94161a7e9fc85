//! A guest's warp, the loop guard, and users' helpers.

mod diagnostics;
#[cfg(feature = "user-helpers")]
mod helper_files;
pub(crate) mod loop_guard;
pub(crate) mod quads;
mod scaffold;
pub(crate) mod shuffles;
#[cfg(feature = "user-helpers")]
pub(crate) mod user_helpers;
pub(crate) mod votes;

#[cfg(not(feature = "user-helpers"))]
#[test]
fn a_helper_file_needs_its_feature() {
    let error = crate::ir::HelperFile::read("user.glsl", "void f() {}").unwrap_err();
    assert!(error.to_string().contains("`user-helpers`"), "{error}");
}
