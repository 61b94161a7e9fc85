//! Runs one plain-data [`Job`] on OpenGL and on Vulkan. It knows nothing of glslgen.
//!
//! ```ignore
//! let job = Job::compute([1, 1, 1]).bind(0, Resource::storage(&[1u32, 2]));
//! let on_opengl = opengl::run(&job, &[(Stage::Compute, text)]);
//! let on_vulkan = vulkan::run(&job, &[(Stage::Compute, words)]);
//! assert_eq!(on_opengl.read::<u32>(0), on_vulkan.read::<u32>(0));
//! ```
//!
//! On both APIs pixel row 0 is at clip-space y = -1, a triangle that is counter-clockwise in
//! clip space (y up) faces front, and the first vertex provokes. The clip depth range and the
//! tessellation domain's origin are each API's own.
//!
//! Mesa's software drivers are the default; `GLSLGEN_TEST_DEVICE=hardware` picks a GPU.
//! A missing driver fails the test.

#![allow(dead_code, unused_imports, reason = "each test crate uses a part")]

mod data;
pub mod glslang;
mod job;
pub mod opengl;
mod output;
mod resource;
pub mod vulkan;

pub use data::{Plain, bytes};
pub use job::{Job, Stage, Topology};
pub use output::Output;
pub use resource::{Compare, Format, Resource, Sampler, Shape, Slot, Texture};

pub fn wants_hardware() -> bool {
    match std::env::var("GLSLGEN_TEST_DEVICE").as_deref() {
        Ok("hardware") => true,
        Ok("software" | "") | Err(_) => false,
        Ok(other) => panic!("GLSLGEN_TEST_DEVICE is `{other}`; use `hardware` or `software`"),
    }
}
