//! A shader back end: it takes SPIR-V and prints GLSL for OpenGL or for Vulkan.
//!
//! The text is right, or there is an [`Error`] or a [`Diagnostic`] that says why not.
//!
//! ```
//! use glslgen::{Options, Translator};
//!
//! let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
//! let mut translator = Translator::new(Options::default());
//! let shader = translator.translate(&bytes)?;
//! assert!(shader.glsl().starts_with("#version 450"));
//! for resource in shader.reflection().resources() {
//!     println!("bind {} at {:?}", resource.name(), resource.binding());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(
    not(test),
    warn(
        clippy::unwrap_used,
        clippy::expect_used,
        clippy::panic,
        clippy::todo,
        clippy::print_stdout,
        clippy::print_stderr
    )
)]

mod builder;
mod diagnostic;
mod error;
mod extension;
mod front;
#[cfg(test)]
mod generated;
mod glsl;
mod host;
mod ir;
mod limits;
mod passes;
mod reflect;
mod request;
mod shader;
mod stage;
mod translator;
#[cfg(feature = "shaderc")]
mod vulkan;

pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind};
pub use host::Target;
pub use ir::{Binding, Primitive, Spacing, Winding};
pub use reflect::{
    BlockMember, PairedSampler, Reflection, Resource, ResourceKind, SpecializationConstant, Varying,
};
pub use request::Request;
pub use shader::Shader;
pub use stage::Stage;
pub use translator::{Module, Options, Translator};
#[cfg(feature = "shaderc")]
pub use vulkan::SpirvCompiler;
