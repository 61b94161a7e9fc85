//! The uniform block of values that change too often to be compiled in. One list gives its
//! members in the IR, and so in the text and the reflection, and the Rust value for its bytes.

use crate::Setting;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Global, Length, Member, Module, Packing, Role, Storage, Type, Value};

/// The scales that each stage has for its textures and images.
pub(crate) const SCALE_SLOTS: u32 = 64;
const STAGES: usize = 6;

/// A member's type, in Rust and under std140.
trait Field {
    /// Its type inside any array, and the length of that.
    const TYPE: (Type, Option<u32>);
    fn words(&self) -> impl Iterator<Item = u32>;
}

macro_rules! fields {
    ($($ty:ty: $ir:ident $($length:expr)?, $words:expr;)*) => {$(
        impl Field for $ty {
            const TYPE: (Type, Option<u32>) = (Type::$ir, [$($length)?].first().copied());
            fn words(&self) -> impl Iterator<Item = u32> {
                $words(self)
            }
        }
    )*};
}

fn bits(floats: &[f32]) -> impl Iterator<Item = u32> {
    floats.iter().map(|float| float.to_bits())
}

type Planes = [[f32; 4]; 8];
type Scales = [[f32; SCALE_SLOTS as usize]; STAGES];

fields! {
    f32: FLOAT, |it: &f32| [it.to_bits()].into_iter();
    i32: INT, |it: &i32| [*it as u32].into_iter();
    u32: UINT, |it: &u32| [*it].into_iter();
    [f32; 2]: VEC2, bits;
    [u32; 4]: UVEC4, |it: &[u32; 4]| (*it).into_iter();
    Planes: VEC4 8, |it| bits(<[[f32; 4]]>::as_flattened(it));
    Scales: VEC4 SCALE_SLOTS / 4 * STAGES as u32, |it| bits(<[[f32; 64]]>::as_flattened(it));
}

/// The members stand in an order in which std140 leaves no gaps.
macro_rules! block {
    ($($(#[$doc:meta])* $variant:ident $glsl:literal $visibility:vis $name:ident: $ty:ty = $default:expr,)*) => {
        /// The values that shaders read at run time: those that the state leaves
        /// [in the block](crate::Setting::InBlock), scales, and what the host has no built-in for.
        /// All shaders and stages share one layout. Bind its [bytes](Self::to_bytes) as a uniform
        /// buffer wherever reflection lists [it](crate::ResourceKind::Support).
        ///
        /// ```
        /// let mut support = glslgen::SupportBlock::default();
        /// support.y_sign = -1.0;
        /// assert_eq!(support.to_bytes().as_ref()[..4], (-1.0f32).to_ne_bytes());
        /// ```
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub struct SupportBlock { $($(#[$doc])* $visibility $name: $ty,)* }

        impl Default for SupportBlock {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl SupportBlock {
            /// The size of the block in bytes.
            pub const SIZE: usize = (0 $(+ size_of::<$ty>())*).next_multiple_of(16);

            fn words(&self) -> impl Iterator<Item = u32> {
                std::iter::empty()$(.chain(self.$name.words()))*
            }
        }

        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Support { $($variant,)* }

        const MEMBERS: &[(&str, (Type, Option<u32>))] = &[$(($glsl, <$ty>::TYPE),)*];
    };
}

block! {
    /// -1.0 for [`flip_y`](crate::PipelineState::flip_y), else 1.0.
    YSign "ySign" pub y_sign: f32 = 1.0,
    /// -1.0 for [`negate_y`](crate::PipelineState::negate_y), else 1.0.
    YDirection "yDirection" pub y_direction: f32 = 1.0,
    /// For [`pixel_viewport`](crate::PipelineState::pixel_viewport), in the guest's pixels.
    ViewportSize "viewportSize" pub viewport_size: [f32; 2] = [1.0; 2],
    /// The least and the greatest size of points.
    PointSizeRange "pointSizeRange" pub point_size_range: [f32; 2] = [0.0, f32::MAX],
    /// The size of points.
    PointSize "pointSize" pub point_size: f32 = 1.0,
    /// What the alpha test compares with.
    AlphaReference "alphaReference" pub alpha_reference: f32 = 0.0,
    /// For [`flip_origin`](crate::PipelineState::flip_origin), in the guest's pixels.
    TargetHeight "targetHeight" pub target_height: f32 = 1.0,
    /// The host's pixels along each of the guest's in the targets.
    RenderScale "renderScale" pub render_scale: f32 = 1.0,
    /// Bit `i` is set if colour target `i` is [BGRA](crate::ColorTarget::bgra).
    BgraTargets "bgraTargets" pub bgra_targets: u32 = 0,
    /// On a host without draw parameters: the draw's base vertex, or its first without indices.
    BaseVertex "baseVertex" pub base_vertex: i32 = 0,
    /// The same for its first instance.
    BaseInstance "baseInstance" pub base_instance: i32 = 0,
    /// The same for its number among several draws.
    DrawIndex "drawIndex" pub draw_index: i32 = 0,
    /// On a host without transform feedback: the draw's first vertex.
    CaptureFirstVertex "captureFirstVertex" pub capture_first_vertex: u32 = 0,
    /// The same for its vertices in each instance.
    CaptureVertexCount "captureVertexCount" pub capture_vertex_count: u32 = 0,
    /// The same for the byte of each buffer at which its records start.
    CaptureOffsets "captureOffsets" pub capture_offsets: [u32; 4] = [0; 4],
    /// The clip planes.
    ClipPlanes "clipPlanes" pub clip_planes: Planes = [[0.0; 4]; 8],
    Scales "scales" scales: Scales = [[1.0; SCALE_SLOTS as usize]; STAGES],
    /// The samples in each pixel of the rasteriser, for a guest that asks.
    SampleCount "sampleCount" pub sample_count: u32 = 1,
}

impl SupportBlock {
    /// The version of the layout. A later one only adds members at the end.
    pub const VERSION: u32 = 1;

    /// Gives the scale of the texture or image that has a scale slot in a stage's reflection.
    /// There is no slot from 64 on, so such a call does nothing.
    pub fn set_scale(&mut self, stage: Stage, slot: u32, scale: f32) {
        if let Some(place) = self.scales[stage as usize].get_mut(slot as usize) {
            *place = scale;
        }
    }

    /// The contents of the uniform buffer.
    pub fn to_bytes(&self) -> impl AsRef<[u8]> + use<> {
        let mut bytes = [0; Self::SIZE];
        for (place, word) in bytes.chunks_exact_mut(4).zip(self.words()) {
            place.copy_from_slice(&word.to_ne_bytes());
        }
        bytes
    }
}

impl Support {
    /// The member, in a block that is declared on its first use.
    pub fn place(self, m: &mut Module) -> Result<Value> {
        let block = match m.globals.iter().find(|global| global.role == Role::Support) {
            Some(block) => block.value,
            None => declare(m)?,
        };
        m.part(block, self as u32)
    }

    /// A float of the state, which is either compiled in or in this member.
    pub fn load_unless_fixed(self, m: &mut Module, setting: Setting<f32>) -> Result<Value> {
        match setting {
            Setting::Fixed(number) => Ok(m.float(number)),
            Setting::InBlock => self.load(m),
        }
    }

    pub fn load(self, m: &mut Module) -> Result<Value> {
        self.place(m).and_then(|member| m.load(member))
    }

    /// Loads the scale in one of this stage's slots.
    pub fn scale(m: &mut Module, slot: u32) -> Result<Value> {
        let index = m.entry().stage as u32 * SCALE_SLOTS + slot;
        let (scales, path) = (Self::Scales.place(m)?, [index / 4, index % 4]);
        let path = path.map(|step| m.int(step as i32));
        m.access(scales, &path).and_then(|scale| m.load(scale))
    }
}

fn declare(m: &mut Module) -> Result<Value> {
    let member = |&(name, (ty, length)): &(&str, (Type, Option<u32>))| {
        let ty = length.map_or(Ok(ty), |length| m.array_type(ty, Length::Fixed(length)))?;
        Ok(Member { name: m.add_name(name), ty })
    };
    let members = MEMBERS.iter().map(member).collect::<Result<Vec<_>>>()?;
    let (block, instance) = (m.add_name("GlslgenSupport"), m.add_name("support"));
    let ty = m.struct_of(block, &members)?;
    let layout = m.natural_layout(ty, Packing::Std140).0;
    let (storage, role) = (Storage::UniformBuffer, Role::Support);
    Ok(m.add_global(instance, ty, Global { storage, role, layout, ..Global::default() }))
}
