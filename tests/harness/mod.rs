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
//! | for | set on the job | read from the output |
//! |---|---|---|
//! | colour targets | `target`, `color_targets`, `color_target`, `clear_color`, `blend`, `multisampled` | `pixels`, `color` |
//! | layers | `layers` | `layer` |
//! | depth | `depth` | `depths` |
//! | rasterisation | `cull`, `viewports`, `clip_distances`, `point_coordinates_from_row_0` | |
//! | vertices | `attribute`, `scaled_attribute`, `normalized_attribute`, `instance_attribute`, `indexed` | |
//! | transform feedback, from any stream | `capture`, `capture_by_name` | `captured` |
//! | OpenGL's programs and context | `separable`, `compatibility_profile` | |
//! | a warning of Vulkan's validation that is expected | `tolerate_warning` | |
//!
//! Points have the size that the shaders write. [`opengl::link`] and [`opengl::link_for`] only
//! compile and link, and return the driver's log. Vulkan's device has every feature that it offers.
//!
//! Mesa's software drivers are the default; `GLSLGEN_TEST_DEVICE=hardware` picks a GPU.
//! A missing driver fails the test.

#![allow(dead_code, unused_imports, reason = "each test crate uses a part")]

mod data;
mod format;
mod framebuffer;
pub mod glslang;
mod job;
pub mod opengl;
mod output;
mod resource;
pub mod vulkan;

pub use data::{Plain, bytes};
pub use format::Format;
pub use framebuffer::{Blend, Face};
pub use job::{Job, Stage, Topology};
pub use output::Output;
pub use resource::{Compare, Resource, Sampler, Shape, Slot, Texture};

pub fn wants_hardware() -> bool {
    match std::env::var("GLSLGEN_TEST_DEVICE").as_deref() {
        Ok("hardware") => true,
        Ok("software" | "") | Err(_) => false,
        Ok(other) => panic!("GLSLGEN_TEST_DEVICE is `{other}`; use `hardware` or `software`"),
    }
}
