//! What the driver that receives the text can do.

use crate::extension::{Extension, Extensions};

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
    /// Stores to a redeclared `gl_Position` are not captured (Mesa 22.3's OpenGL).
    pub(crate) ignores_capture_of_builtins: bool,
    /// A load of shared memory is moved past `barrier()` alone (Mesa 22.3's OpenGL).
    pub(crate) moves_loads_past_barriers: bool,
    /// A store is dropped for a later one, though a `discard` lies between (Mesa 22.3's OpenGL).
    pub(crate) drops_stores_before_discard: bool,
    /// Stores and atomics through a storage block's instance name get lost (NVIDIA 580's OpenGL).
    pub(crate) loses_stores_through_instances: bool,
    /// `subgroupAllEqual` tells 0 from -0 (NVIDIA 580's OpenGL).
    pub(crate) votes_on_bits_of_floats: bool,
    /// An output that is never written is not there to link with (NVIDIA 580's OpenGL).
    pub(crate) drops_unwritten_outputs: bool,
    /// Lanes that leave a loop early get values of the others' later passes (Mesa 22.3's llvmpipe).
    pub(crate) loses_values_of_last_pass: bool,
    /// The depth of nested statements from which results go wrong (Mesa 22.3's llvmpipe).
    pub(crate) miscompiles_nesting_from: Option<usize>,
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
            ignores_capture_of_builtins: opengl,
            moves_loads_past_barriers: opengl,
            drops_stores_before_discard: opengl,
            drops_unwritten_outputs: opengl,
            votes_on_bits_of_floats: opengl,
            loses_stores_through_instances: opengl,
            loses_values_of_last_pass: true,
            miscompiles_nesting_from: Some(78),
        }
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
