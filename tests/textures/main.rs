//! The state of textures and images, and their fallbacks, on OpenGL and Vulkan drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod combinations;
mod comparisons;
mod dependencies;
mod descriptors;
mod formats;
mod gathers;
mod scale_slots;
mod scaled_images;
mod scaled_textures;
mod scene;
mod shaders;
mod sparse;
mod texels;
mod types;
mod unnormalized;
