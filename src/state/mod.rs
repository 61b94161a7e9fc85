//! The guest's state that changes the text.

mod capture;
mod check;
mod dependencies;
#[cfg(feature = "serialize")]
mod file;
mod textures;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use crate::{Primitive, Stage};

pub use capture::{CaptureBuffer, CapturedOutput, OutputSource};
pub use dependencies::StateDependencies;
pub(crate) use dependencies::StateReader;
pub use textures::TextureId;
#[cfg(feature = "serialize")]
pub(crate) use textures::TextureSource;
pub(crate) use textures::TextureState;
pub use values::{
    AlphaTest, AttributeType, ColorTarget, ColorType, Comparison, DepthRange, Setting, Tessellation,
};

pub(crate) const ATTRIBUTES: usize = 32;
pub(crate) const COLOR_TARGETS: usize = 8;
pub(crate) const CLIP_PLANES: usize = 8;
pub(crate) const CAPTURE_BUFFERS: usize = 4;

/// Declares the state, a key for each field that is read as a whole, and the reader's getters.
macro_rules! state {
    ($($(#[$doc:meta])* $name:ident: $ty:ty,)*) => {
        /// What the guest's pipeline says when a module is emitted. One state serves all stages;
        /// each takes what concerns it. The default changes nothing.
        ///
        /// ```
        /// use glslgen::{AlphaTest, Comparison, PipelineState, Setting};
        ///
        /// let mut state = PipelineState::default();
        /// state.flip_y = true.into();
        /// state.alpha_test = Some(AlphaTest::new(Comparison::Greater, Setting::InBlock));
        /// let request = glslgen::Request::new().state(state);
        /// # let _ = request;
        /// ```
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct PipelineState {
            $($(#[$doc])* pub $name: $ty,)*
            /// By location, what the host fetches for a vertex shader's input.
            pub attributes: [Option<AttributeType>; ATTRIBUTES],
            /// By location, what a fragment shader's output is written to.
            pub color_targets: [ColorTarget; COLOR_TARGETS],
            pub(crate) textures: BTreeMap<TextureId, TextureState>,
        }

        #[expect(non_camel_case_types, reason = "they are the fields' names")]
        #[derive(Clone, Copy)]
        enum Key { $($name,)* }

        impl Key {
            const ALL: &[(Self, &str)] = &[$((Self::$name, stringify!($name)),)*];

            fn is_same(self, a: &PipelineState, b: &PipelineState) -> bool {
                match self { $(Self::$name => a.$name == b.$name,)* }
            }
        }

        impl<'a> StateReader<'a> {
            $(pub fn $name(&self) -> &'a $ty {
                &self.reading(Key::$name).$name
            })*
        }
    };
}

state! {
    /// A later stage of the pipeline. The stages before it are not the last before rasterisation,
    /// so they leave the position alone and capture nothing.
    next_stage: Option<Stage>,
    /// The primitive that is drawn, or that the tessellator gives: points, lines or triangles, with
    /// or without adjacency.
    topology: Option<Primitive>,
    /// The most vertices that a geometry shader emits.
    max_vertices: Option<u32>,
    /// The modes of the tessellation stages.
    tessellation: Tessellation,
    /// A compute shader's workgroup size.
    workgroup_size: Option<[u32; 3]>,
    /// The size of a guest's shared memory.
    shared_memory_bytes: Option<u32>,
    /// The size of a guest's local memory, for each invocation.
    local_memory_bytes: Option<u32>,

    /// Negates the final position's y.
    flip_y: Setting<bool>,
    /// The guest's y direction register reads -1.
    negate_y: Setting<bool>,
    /// The guest's clip depth range, which is converted to the target's default.
    remap_depth: Option<DepthRange>,
    /// The guest's viewport transform is off: x and y are in pixels of a viewport of this size.
    pixel_viewport: Option<Setting<[f32; 2]>>,
    /// The size of points, unless the shader writes one.
    point_size: Option<Setting<f32>>,
    /// The least and the greatest size of points.
    point_size_range: Option<Setting<[f32; 2]>>,
    /// Clip distance `i` becomes the product of plane `i` and the guest's position.
    clip_planes: [Option<Setting<[f32; 4]>>; CLIP_PLANES],
    /// What transform feedback writes to each buffer.
    transform_feedback: [CaptureBuffer; CAPTURE_BUFFERS],

    /// The guest counts a fragment's rows from the other edge of the target, which is this high.
    flip_origin: Option<Setting<f32>>,
    /// The locations of fragment inputs that are not interpolated.
    flat_shading: BTreeSet<u32>,
    /// For the location of a fragment input, the location that back faces read instead.
    back_colors: BTreeMap<u32, u32>,
    /// Depth and stencil are tested before the fragment shader runs.
    early_z: bool,
    /// Drops fragments by the alpha of target 0.
    alpha_test: Option<AlphaTest>,
    /// Drops fragments by that alpha in a pattern of 2 by 2 pixels.
    alpha_to_coverage_dither: bool,
    /// Output 1 is the second source for blending target 0.
    dual_source_blend: bool,
    /// Targets and textures may be larger than the guest takes them for, by the scales in the
    /// [support block](crate::SupportBlock).
    render_scale: bool,
}
