//! What the driver that receives the text can do.

mod built_in;
mod driver;
mod features;
#[cfg(feature = "serialize")]
mod file;
mod fingerprint;
mod flags;
mod limits;
mod prerequisites;
mod probed;
mod quirks;

use crate::error::{Result, error, refuse};
use crate::extension::{Extension, Extensions};
use crate::{Error, spelling};

pub(crate) use features::{Feature, Features};
pub use limits::Limits;
pub(crate) use quirks::{Quirk, Quirks};

const LATEST_VULKAN_MINOR: u32 = 4;

/// The graphics API that the text is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Target {
    /// GLSL 4.50 or 4.60 for an OpenGL driver.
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

/// The profile of an OpenGL context. The text keeps to the core profile, which both take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Profile {
    /// The core profile. Vulkan's hosts have it too.
    #[default]
    Core,
    /// The compatibility profile, where the quirk `rejects_passthrough` does not hold.
    Compatibility,
}

/// What a driver can do, which decides between a native form, an emulation and an error.
///
/// ```
/// use glslgen::{Host, Options, Translator};
///
/// let host = Host::named("opengl-4.5")?.with_feature("geometry_shaders", false)?;
/// let bytes = std::fs::read("examples/shaders/cascades.geom.spv")?;
/// let error = Translator::new(Options::for_host(host)).translate(&bytes).unwrap_err();
/// assert!(error.to_string().contains("geometry_shaders"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Host {
    pub(crate) target: Target,
    pub(crate) glsl_version: u32,
    pub(crate) profile: Profile,
    /// The newest Vulkan 1.x that the SPIR-V may be for; 0 on OpenGL.
    pub(crate) vulkan_minor: u32,
    pub(crate) extensions: Extensions,
    pub(crate) limits: Limits,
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
        let mut features = Features::EVERY;
        features.set(Feature::SnormBufferTextures, !opengl);
        Self {
            target,
            glsl_version: if opengl { 450 } else { 460 },
            profile: Profile::Core,
            vulkan_minor: if opengl { 0 } else { LATEST_VULKAN_MINOR },
            extensions: Extensions::of(target),
            limits: Limits::GENEROUS,
            subgroup_sizes: [4, 128],
            storage_buffer_alignment: 256,
            redeclares_per_vertex: !opengl,
            subtexel_bits: 8,
            features,
            quirks: Quirks::seen_on(target),
        }
    }

    /// It has every extension and generous limits, which says nothing about the driver.
    pub(crate) fn is_portable(&self) -> bool {
        self.extensions == Extensions::of(self.target)
    }

    /// The built-in host with one of the [names](Self::names).
    pub fn named(name: &str) -> Result<Self, Error> {
        named("host", name, built_in::HOSTS).map(|make| make())
    }

    /// The names of the built-in hosts.
    pub fn names() -> impl Iterator<Item = &'static str> {
        built_in::HOSTS.iter().map(|row| row.0)
    }

    /// The API that the driver has.
    pub fn target(&self) -> Target {
        self.target
    }

    /// How much of each thing the driver takes.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The same host with other limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The same host in another profile, if it is for OpenGL.
    #[must_use]
    pub fn with_profile(self, profile: Profile) -> Self {
        if self.is_vulkan() { self } else { Self { profile, ..self } }
    }

    /// The same host, where a texture coordinate has this many bits below the texel: 1 to 16. The
    /// portable host has 8.
    #[must_use]
    pub fn with_subtexel_bits(self, bits: u32) -> Self {
        Self { subtexel_bits: subtexel_bits_near(bits), ..self }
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

    /// The same host without a GLSL extension, such as `GL_ARB_shader_ballot`, and without those
    /// that build on it. One that glslgen never asks for makes no difference.
    #[must_use]
    pub fn without_extension(mut self, name: &str) -> Self {
        Extension::named(name).into_iter().for_each(|it| self.extensions.set(it, false));
        self.without_orphans()
    }

    /// The same host with or without a feature, such as `float64`.
    pub fn with_feature(mut self, name: &str, is_present: bool) -> Result<Self, Error> {
        let feature = named("feature", name, Feature::ALL)?;
        if let Some(needed) = self.missing_for(feature).filter(|_| is_present) {
            refuse!(Request, "{} needs the feature {}", feature.name(), needed.name());
        }
        self.features.set(feature, is_present);
        Ok(self.without_orphans())
    }

    /// The same host with or without the workaround for a fault, such as `rejects_passthrough`.
    pub fn with_quirk(mut self, name: &str, is_present: bool) -> Result<Self, Error> {
        self.quirks.set(named("quirk", name, Quirk::ALL)?, is_present);
        Ok(self)
    }

    /// The same host with just the workarounds that another has.
    #[must_use]
    pub fn with_quirks_of(self, other: &Self) -> Self {
        Self { quirks: other.quirks, ..self }
    }

    pub(crate) fn offers(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    /// Apart from the one that no OpenGL has.
    pub(crate) fn lacks_features(&self) -> bool {
        let mut features = self.features;
        features.set(Feature::SnormBufferTextures, true);
        features != Features::EVERY
    }

    pub(crate) fn suffers(&self, quirk: Quirk) -> bool {
        self.quirks.has(quirk)
            && (quirk != Quirk::RejectsPassthrough || self.profile == Profile::Core)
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

fn subtexel_bits_near(bits: u32) -> u32 {
    bits.clamp(1, 16)
}

fn named<T: Copy>(kind: &str, name: &str, table: &[(&str, T)]) -> Result<T> {
    spelling::choose(name, table)
        .map_err(|hint| error!(Request, "there is no {kind} {name:?}{hint}"))
}
