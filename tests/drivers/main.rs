//! Tests that run shaders on OpenGL and Vulkan drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod builtins;
mod capture;
mod compile_only;
mod demote;
mod harness_checks;
mod hlsl;
mod images;
mod pipeline;
mod samplers;
mod stages;
mod texels;
mod textures;
mod varyings;
