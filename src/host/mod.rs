//! What the driver that receives the text can do.

mod features;
mod flags;
mod quirks;

use crate::error::{Result, error};
use crate::extension::{Extension, Extensions};
use crate::{Error, spelling};

pub(crate) use features::{Feature, Features};
pub(crate) use quirks::{Quirk, Quirks};

/// The graphics API that the text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Target {
    /// GLSL 4.50 for an OpenGL driver.
    #[default]
    OpenGl,
    /// GLSL 4.60 with Vulkan's rules, to be compiled to SPIR-V.
    Vulkan,
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if *self == Self::Vulkan { "Vulkan" } else { "OpenGL" })
    }
}

/// What a driver can do, which decides between a native form, an emulation and an error.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Host {
    pub(crate) target: Target,
    pub(crate) glsl_version: u32,
    pub(crate) extensions: Extensions,
    pub(crate) texture_units: u32,
    pub(crate) image_units: u32,
    pub(crate) uniform_buffer_bindings: u32,
    pub(crate) storage_buffer_bindings: u32,
    /// The fewest and the most lanes that a subgroup can have.
    pub(crate) subgroup_sizes: [u32; 2],
    /// The offset at which a storage buffer is bound is a multiple of this.
    pub(crate) storage_buffer_alignment: u32,
    /// Separable programs need `gl_PerVertex` redeclared. In one program it must then be the same
    /// in all stages, to the sizes of its arrays, which stages that are translated apart cannot be.
    pub(crate) redeclares_per_vertex: bool,
    /// The bits of a texture coordinate below the texel.
    pub(crate) subtexel_bits: u32,
    pub(crate) features: Features,
    pub(crate) quirks: Quirks,
}

impl Host {
    /// The host whose text runs on as many drivers as it can.
    pub fn portable(target: Target) -> Self {
        let opengl = target == Target::OpenGl;
        Self {
            target,
            glsl_version: if opengl { 450 } else { 460 },
            extensions: Extensions::of(target),
            texture_units: 192,
            image_units: 192,
            uniform_buffer_bindings: 84,
            storage_buffer_bindings: 96,
            subgroup_sizes: [4, 128],
            storage_buffer_alignment: 256,
            redeclares_per_vertex: !opengl,
            subtexel_bits: 8,
            features: Feature::ALL.iter().map(|row| row.1).collect(),
            quirks: Quirks::seen_on(target),
        }
    }

    /// A built-in host.
    pub fn named(name: &str) -> Result<Self, Error> {
        let hosts = [("portable-opengl", Target::OpenGl), ("portable-vulkan", Target::Vulkan)];
        named("host", name, &hosts).map(Self::portable)
    }

    /// The API that the driver has.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The same host, with subgroups of `least` to `most` lanes.
    #[must_use]
    pub fn with_subgroup_sizes(self, least: u32, most: u32) -> Self {
        Self { subgroup_sizes: [least.min(most), least.max(most)], ..self }
    }

    /// The same host, where a storage buffer is bound at a multiple of `bytes`: a power of two, at
    /// least 4. The portable host has 256, which every driver takes.
    #[must_use]
    pub fn with_storage_buffer_alignment(self, bytes: u32) -> Self {
        Self { storage_buffer_alignment: bytes.clamp(4, 1 << 16).next_power_of_two(), ..self }
    }

    /// The same host without a GLSL extension, such as `GL_ARB_shader_ballot`. One that glslgen
    /// never asks for makes no difference.
    #[must_use]
    pub fn without_extension(mut self, name: &str) -> Self {
        self.extensions.remove(name);
        self
    }

    /// The same host with or without a feature, such as `float64`.
    pub fn with_feature(mut self, name: &str, is_present: bool) -> Result<Self, Error> {
        self.features.set(named("feature", name, Feature::ALL)?, is_present);
        Ok(self)
    }

    /// The same host with or without the workaround for a fault, such as `rejects_passthrough`.
    pub fn with_quirk(mut self, name: &str, is_present: bool) -> Result<Self, Error> {
        self.quirks.set(named("quirk", name, Quirk::ALL)?, is_present);
        Ok(self)
    }

    pub(crate) fn offers(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    pub(crate) fn suffers(&self, quirk: Quirk) -> bool {
        self.quirks.has(quirk)
    }

    pub(crate) fn is_vulkan(&self) -> bool {
        self.target == Target::Vulkan
    }

    pub(crate) fn has(&self, extension: Extension) -> bool {
        self.extensions.has(extension)
    }

    pub(crate) fn api(&self) -> &'static str {
        if self.is_vulkan() { "Vulkan" } else { "OpenGL" }
    }
}

fn named<T: Copy>(kind: &str, name: &str, table: &[(&str, T)]) -> Result<T> {
    spelling::choose(name, table)
        .map_err(|hint| error!(Request, "there is no {kind} {name:?}{hint}"))
}
