//! What a renderer needs to know to feed a shader.

mod describe;
mod members;
mod outline;
pub(crate) mod records;
mod resource;
mod uses;
mod varying;

use crate::ir::{ModeFlags, Scalar};
use crate::{Primitive, Spacing, VaryingSet, Winding};
use records::ConstantData;

pub use outline::{Need, Outline};
pub(crate) use records::Data;
pub use resource::{BlockMember, PairedSampler, Resource, ResourceKind};
pub(crate) use uses::Uses;
pub use varying::Varying;

/// Declares a public view of a record, with one documented accessor for each line.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident of $record:ty, |$data:ident, $it:ident| {
        $($(#[$method_doc:meta])* $method:ident -> $result:ty = $body:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(pub(in crate::reflect) &'a Data, pub(in crate::reflect) &'a $record);

        impl<'a> $name<'a> {
            $($(#[$method_doc])*
            pub fn $method(self) -> $result {
                let Self($data, $it) = self;
                let _ = ($data, $it);
                $body
            })*
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.1.fmt(f)
            }
        }
    };
}
use view;

view! {
    /// The interface of a translated shader. Only what the text declares is listed.
    ///
    /// ```
    /// use glslgen::{Binding, Options, ResourceKind, Translator};
    ///
    /// let bytes = std::fs::read("examples/planet/planet.frag.spv")?;
    /// let shader = Translator::new(Options::default()).translate(&bytes)?;
    ///
    /// // The source has a texture in set 1 and a sampler beside it. OpenGL has one unit for both.
    /// let palette = shader.reflection().resources().find(|it| it.name() == "palette").unwrap();
    /// assert_eq!(palette.kind(), ResourceKind::CombinedTexture);
    /// assert_eq!(palette.binding(), Some(Binding::new(0, 16)));
    /// assert_eq!(palette.sampler().unwrap().name(), "blending");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    Reflection of Data, |data, _same| {
        /// The source's name for the entry point. In the text it is `main`.
        entry_point -> &'a str = data.text(data.entry);
        /// The buffers, textures, images, samplers and uniforms that the code uses.
        resources -> impl Iterator<Item = Resource<'a>> = data.resources.iter().map(move |it| Resource(data, it));
        /// The inputs that the code reads, built-ins among them.
        inputs -> impl Iterator<Item = Varying<'a>> = data.varyings.iter().filter(|it| !it.is_output).map(move |it| Varying(data, it));
        /// The outputs, and the built-ins that the code writes.
        outputs -> impl Iterator<Item = Varying<'a>> = data.varyings.iter().filter(|it| it.is_output).map(move |it| Varying(data, it));
        /// The components of locations, clip distances and other built-in varyings that the code may read.
        components_read -> VaryingSet = varying::components(data, false);
        /// The same for those that it may write.
        components_written -> VaryingSet = varying::components(data, true);
        /// The specialisation constants that the code uses.
        specialization_constants -> impl Iterator<Item = SpecializationConstant<'a>> = data.constants.iter().map(move |it| SpecializationConstant(data, it));
        /// The GLSL extensions that the text requires.
        extensions -> impl Iterator<Item = &'static str> = data.extensions.names();
        /// A compute shader's workgroup size, under the specialisation that it was emitted with.
        workgroup_size -> Option<[u32; 3]> = data.workgroup_size;
        /// The fewest lanes that a subgroup must have for a guest's warp operations to be exact: 32
        /// at most, and 4 or fewer if they stay within a quad.
        subgroup_size_needed -> Option<u32> = Some(data.subgroup_size_needed).filter(|&lanes| lanes > 0);
        /// The source counts window rows from the top. The text leaves coordinates alone.
        has_upper_left_origin -> bool = data.modes.flags.contains(ModeFlags::ORIGIN_UPPER_LEFT);
        /// A geometry shader's input primitive, or the tessellation domain if this stage states it.
        input_primitive -> Option<Primitive> = data.modes.input;
        /// The geometry shader is passed through by the driver, which needs its extension.
        is_passthrough -> bool = data.is_passthrough;
        /// A geometry shader's output primitive.
        output_primitive -> Option<Primitive> = data.modes.output;
        /// The most vertices that a geometry shader emits, or the size of the output patch.
        output_vertices -> Option<u32> = data.modes.vertices;
        /// The tessellator's spacing, if this stage states it.
        spacing -> Option<Spacing> = data.modes.spacing;
        /// The tessellator's winding, if this stage states it.
        winding -> Option<Winding> = data.modes.winding;
        /// This stage asks the tessellator for points.
        has_point_mode -> bool = data.modes.flags.contains(ModeFlags::POINT_MODE);
    }
}

impl<'a> Reflection<'a> {
    pub(crate) fn of(data: &'a Data) -> Self {
        Self(data, data)
    }

    /// The bytes from one vertex to the next in a buffer of transform feedback, if anything goes to it.
    pub fn capture_stride(self, buffer: u32) -> Option<u32> {
        self.0.captures.get(buffer as usize)?.map(|(stride, _)| stride)
    }

    /// The stream whose vertices go to such a buffer.
    pub fn capture_stream(self, buffer: u32) -> Option<u32> {
        self.0.captures.get(buffer as usize)?.map(|(_, stream)| stream)
    }
}

view! {
    /// A constant that a [`Request`](crate::Request), or a Vulkan pipeline, can set.
    SpecializationConstant of ConstantData, |data, it| {
        /// Its id.
        id -> u32 = it.id;
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Its type in the text.
        glsl_type -> &'a str = data.text(it.ty);
        /// The bits of the value that the text gives it.
        bits -> u64 = it.bits;
    }
}

/// How the bits of a component or a texel are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarKind {
    /// As a floating-point number.
    Float,
    /// As a signed integer.
    Int,
    /// As an unsigned integer.
    Uint,
    /// As true or false. Only built-ins are.
    Bool,
}

impl ScalarKind {
    pub(crate) fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool,
            _ if scalar.is_float() => Self::Float,
            _ if scalar.is_signed() => Self::Int,
            _ => Self::Uint,
        }
    }
}
