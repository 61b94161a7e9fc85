//! The state that concerns a fragment shader, drawn on OpenGL and Vulkan drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod alpha;
mod dependencies;
mod harness_checks;
mod inputs;
mod scene;
mod targets;
mod window;
