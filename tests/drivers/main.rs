//! Tests that run shaders on OpenGL and Vulkan drivers.

#[path = "../harness/mod.rs"]
mod harness;

mod harness_checks;
