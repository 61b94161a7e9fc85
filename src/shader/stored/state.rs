//! The state that a shader depends on. Floats keep their bits, since `matches` compares those.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Stored;
use crate::state::{TextureSource, TextureState};
use crate::{
    AlphaTest, AttributeType, CaptureBuffer, CapturedOutput, ColorTarget, ColorType, Comparison,
    DepthRange, OutputSource, PipelineState, Setting, StateDependencies, Tessellation, TextureId,
    TextureType,
};

impl Stored for StateDependencies {
    fn put(&self, bytes: &mut Vec<u8>) {
        (self.questions(), self.state().cloned()).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_parts(Stored::take(bytes)?, Stored::take(bytes)?)
    }
}

impl<T: Stored + Copy> Stored for Setting<T> {
    fn put(&self, bytes: &mut Vec<u8>) {
        if let Self::Fixed(value) = *self { Some(value) } else { None }.put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(<Option<T> as Stored>::take(bytes)?.map_or(Self::InBlock, Self::Fixed))
    }
}

impl<K: Stored + Copy + Ord, V: Stored + Copy> Stored for BTreeMap<K, V> {
    fn put(&self, bytes: &mut Vec<u8>) {
        Vec::from_iter(self.iter().map(|(&key, &value)| (key, value))).put(bytes);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Vec::<(K, V)>::take(bytes).map(Self::from_iter)
    }
}

converted! {
    BTreeSet<u32> as Vec<u32>: |it| it.iter().copied().collect(), |it| Some(Self::from_iter(it));
    Range<u32> as (u32, u32): |it| (it.start, it.end), |(start, end)| Some(start..end);
}

records! {
    PipelineState {
        next_stage topology max_vertices tessellation workgroup_size shared_memory_bytes
        local_memory_bytes flip_y negate_y remap_depth pixel_viewport point_size point_size_range
        clip_planes transform_feedback flip_origin flat_shading back_colors early_z alpha_test
        alpha_to_coverage_dither dual_source_blend render_scale attributes color_targets textures
    }
    Tessellation { domain spacing winding invert_winding point_mode output_vertices }
    CaptureBuffer { stride stream outputs }
    CapturedOutput { source components offset }
    AlphaTest { compare reference }
    ColorTarget { ty bgra }
    TextureId { stage source }
    TextureState { ty array_length is_unnormalized }
    TextureType { dimension arrayed multisampled scalar format }
}

enumerations! {
    DepthRange { 0 ZeroToOne, 1 MinusOneToOne, }
    Comparison {
        0 Never, 1 Less, 2 Equal, 3 LessEqual, 4 Greater, 5 NotEqual, 6 GreaterEqual, 7 Always,
    }
    AttributeType { 0 Float, 1 Int, 2 Uint, 3 SignedScaled, 4 UnsignedScaled, 5 Disabled, }
    ColorType { 0 Float, 1 Int, 2 Uint, }
    OutputSource {
        0 Location(location), 1 Position, 2 PointSize, 3 ClipDistances, 4 CullDistances, 5 Layer,
        6 ViewportIndex, 7 PrimitiveId,
    }
    TextureSource { 0 Handle(handle), 1 Texture { set, slot }, 2 Image { set, slot }, }
}
