//! The state that concerns a fragment shader, drawn on OpenGL and Vulkan drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod harness_checks;
