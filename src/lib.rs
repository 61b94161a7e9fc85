//! A shader back end: it takes a shader from its [`Builder`], its text IR, SPIR-V or DXBC, and
//! prints GLSL for OpenGL or for Vulkan.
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
//!
//! | to | start at |
//! |---|---|
//! | translate a shader | [`Translator`], [`Options`], [`Request`], [`Shader`] |
//! | make the stages of a pipeline agree | [`Translator::link`], [`Pipeline`] |
//! | feed a shader | [`Reflection`], [`Resource`], [`SupportBlock`] |
//! | choose the bindings | [`BindingMap`] |
//! | say what the driver can do | [`Host`] |
//! | compile fixed-function state in | [`PipelineState`], [`StateDependencies`] |
//! | write a front end | [`builder`], [`Module::outline`] |
//!
//! A *guest* is the machine or API that a shader was made for, and the *host* is the driver that
//! gets the text.

#![cfg_attr(not(test), forbid(unsafe_code))]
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

mod bindings;
pub mod builder;
#[cfg(feature = "cache")]
mod cache;
mod diagnostic;
mod error;
mod extension;
mod file_kind;
mod fnv;
mod front;
#[cfg(test)]
mod generated;
mod glsl;
mod handles;
mod host;
mod ir;
mod limits;
mod link;
mod module;
mod options;
mod passes;
mod reflect;
mod request;
mod review;
#[cfg(feature = "serialize")]
mod settings;
mod shader;
mod spelling;
mod stage;
mod state;
mod support_block;
mod syntax;
mod text;
mod texture_type;
mod translator;
#[cfg(feature = "shaderc")]
mod vulkan;

pub use bindings::{BindingMap, ResourceClass, ResourceId};
pub use builder::Builder;
#[cfg(feature = "cache")]
pub use cache::{Cache, CacheEntry, CacheOptions, CacheStatistics};
pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind};
pub use handles::{ConstantWord, HandleSource};
pub use host::{Host, Limits, Profile, Target};
pub use ir::{Binding, Dim as Dimension, ImageFormat, Primitive, Rounding, Spacing, Winding};
pub use limits::ShaderLimits;
pub use link::{
    EntryPoint, Interface, Pipeline, PipelineBinding, PushConstantRange, VaryingSet, VaryingSlot,
    VertexInput,
};
pub use module::Module;
pub use options::Options;
pub use reflect::{
    BlockMember, Need, Outline, PairedSampler, Reflection, Resource, ResourceKind, ScalarKind,
    SpecializationConstant, Varying,
};
pub use request::Request;
pub use review::Review;
pub use shader::{GENERATOR_VERSION, Shader};
pub use stage::Stage;
pub use state::{
    AlphaTest, AttributeType, CaptureBuffer, CapturedOutput, ColorTarget, ColorType, Comparison,
    DepthRange, OutputSource, PipelineState, Setting, StateDependencies, Tessellation, TextureId,
};
pub use support_block::SupportBlock;
pub use texture_type::TextureType;
pub use translator::Translator;
#[cfg(feature = "shaderc")]
pub use vulkan::SpirvCompiler;

// These tests need the interpreter and the table of operations, which are not public.
#[cfg(test)]
extern crate self as glslgen;
#[cfg(all(test, feature = "shaderc"))]
#[path = "../tests/harness/mod.rs"]
mod harness;
#[cfg(all(test, feature = "shaderc"))]
#[path = "../tests/oracle/mod.rs"]
mod oracle;
#[cfg(all(test, feature = "shaderc"))]
#[path = "../tests/support/mod.rs"]
mod support;

#[cfg(doctest)]
#[doc = include_str!("../docs/getting-started.md")]
struct GettingStarted;

#[cfg(doctest)]
#[doc = include_str!("../docs/front-ends.md")]
struct FrontEndGuide;

#[cfg(all(doctest, feature = "serialize", feature = "shaderc"))]
#[doc = include_str!("../docs/renderers.md")]
struct RendererGuide;

#[cfg(all(doctest, feature = "cache", feature = "shaderc"))]
#[doc = include_str!("../docs/cache.md")]
struct CacheGuide;
