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

/// Plain data that passes read to decide between a native form, an emulation and an error.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Host {
    pub target: Target,
    pub glsl_version: u32,
    pub extensions: Extensions,
    pub texture_units: u32,
    pub image_units: u32,
    pub uniform_buffer_bindings: u32,
    pub storage_buffer_bindings: u32,
    /// Separable programs need `gl_PerVertex` redeclared. In one program it must then be the same
    /// in all stages, to the sizes of its arrays, which stages that are translated apart cannot be.
    pub redeclares_per_vertex: bool,
    /// Stores to a redeclared `gl_Position` are not captured (Mesa 22.3's OpenGL).
    pub ignores_capture_of_builtins: bool,
    /// A load of shared memory is moved past `barrier()` alone (Mesa 22.3's OpenGL).
    pub moves_loads_past_barriers: bool,
    /// Stores and atomics through a storage block's instance name get lost (NVIDIA 580's OpenGL).
    pub loses_stores_through_instances: bool,
    /// An output that is never written is not there to link with (NVIDIA 580's OpenGL).
    pub drops_unwritten_outputs: bool,
    /// The depth of nested statements from which results go wrong (Mesa 22.3's llvmpipe).
    pub miscompiles_nesting_from: Option<usize>,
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
            redeclares_per_vertex: !opengl,
            ignores_capture_of_builtins: opengl,
            moves_loads_past_barriers: opengl,
            drops_unwritten_outputs: opengl,
            loses_stores_through_instances: opengl,
            miscompiles_nesting_from: Some(78),
        }
    }

    pub fn is_vulkan(&self) -> bool {
        self.target == Target::Vulkan
    }

    pub fn has(&self, extension: Extension) -> bool {
        self.extensions.has(extension)
    }

    pub fn api(&self) -> &'static str {
        if self.is_vulkan() { "Vulkan" } else { "OpenGL" }
    }
}
