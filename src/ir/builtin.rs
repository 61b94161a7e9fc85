//! The built-in variables, with the type and the stages that GLSL gives each.

use super::Type;
use crate::extension::Extension;
use crate::stage::Stages;

pub(crate) struct BuiltinRow {
    pub name: &'static str,
    /// The type, or for an array that of its elements.
    pub ty: Type,
    pub is_array: bool,
    pub read_in: Stages,
    pub written_in: Stages,
    pub extension: Option<Extension>,
}

macro_rules! builtins {
    ($($variant:ident $name:literal $ty:ident $($array:literal)?, $($read:ident)|+, $($written:ident)|+ $(, $extension:ident)?;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Builtin { $($variant,)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
        }

        const ROWS: &[BuiltinRow] = &[$(BuiltinRow {
            name: $name,
            ty: Type::$ty,
            is_array: !concat!("" $(, $array)?).is_empty(),
            read_in: Stages::NONE $(.or(Stages::$read))+,
            written_in: Stages::NONE $(.or(Stages::$written))+,
            extension: [$(Extension::$extension)?].first().copied(),
        },)*];
    };
}

builtins! {
    Position "gl_Position" VEC4, PRIMITIVE, BEFORE_RASTER;
    PointSize "gl_PointSize" FLOAT, PRIMITIVE, BEFORE_RASTER;
    ClipDistance "gl_ClipDistance" FLOAT "[]", PRIMITIVE | FRAGMENT, BEFORE_RASTER;
    CullDistance "gl_CullDistance" FLOAT "[]", PRIMITIVE | FRAGMENT, BEFORE_RASTER;
    VertexId "gl_VertexID" INT, VERTEX, NONE;
    InstanceId "gl_InstanceID" INT, VERTEX, NONE;
    VertexIndex "gl_VertexIndex" INT, VERTEX, NONE;
    InstanceIndex "gl_InstanceIndex" INT, VERTEX, NONE;
    BaseVertex "gl_BaseVertex" INT, VERTEX, NONE;
    BaseInstance "gl_BaseInstance" INT, VERTEX, NONE;
    DrawIndex "gl_DrawID" INT, VERTEX, NONE;
    BaseVertexArb "gl_BaseVertexARB" INT, VERTEX, NONE, DrawParameters;
    BaseInstanceArb "gl_BaseInstanceARB" INT, VERTEX, NONE, DrawParameters;
    DrawIndexArb "gl_DrawIDARB" INT, VERTEX, NONE, DrawParameters;
    PrimitiveId "gl_PrimitiveID" INT, PRIMITIVE | FRAGMENT, GEOMETRY;
    PrimitiveIdIn "gl_PrimitiveIDIn" INT, GEOMETRY, NONE;
    InvocationId "gl_InvocationID" INT, CONTROL | GEOMETRY, NONE;
    Layer "gl_Layer" INT, FRAGMENT, VERTEX | EVALUATION | GEOMETRY;
    ViewportIndex "gl_ViewportIndex" INT, FRAGMENT, VERTEX | EVALUATION | GEOMETRY;
    ViewportMask "gl_ViewportMask" INT "[]", NONE, VERTEX | EVALUATION | GEOMETRY, ViewportArray2;
    TessLevelOuter "gl_TessLevelOuter" FLOAT "[]", EVALUATION, CONTROL;
    TessLevelInner "gl_TessLevelInner" FLOAT "[]", EVALUATION, CONTROL;
    TessCoord "gl_TessCoord" VEC3, EVALUATION, NONE;
    PatchVertices "gl_PatchVerticesIn" INT, TESSELLATION, NONE;
    FragCoord "gl_FragCoord" VEC4, FRAGMENT, NONE;
    PointCoord "gl_PointCoord" VEC2, FRAGMENT, NONE;
    FrontFacing "gl_FrontFacing" BOOL, FRAGMENT, NONE;
    SampleId "gl_SampleID" INT, FRAGMENT, NONE;
    SamplePosition "gl_SamplePosition" VEC2, FRAGMENT, NONE;
    SampleMask "gl_SampleMask" INT "[]", FRAGMENT, FRAGMENT;
    SampleMaskIn "gl_SampleMaskIn" INT "[]", FRAGMENT, NONE;
    FragDepth "gl_FragDepth" FLOAT, NONE, FRAGMENT;
    StencilReference "gl_FragStencilRefARB" INT, NONE, FRAGMENT, StencilExport;
    HelperInvocation "gl_HelperInvocation" BOOL, FRAGMENT, NONE;
    FullyCovered "gl_FragFullyCoveredNV" BOOL, FRAGMENT, NONE, FullyCovered;
    Barycentric "gl_BaryCoordEXT" VEC3, FRAGMENT, NONE, Barycentric;
    BarycentricLinear "gl_BaryCoordNoPerspEXT" VEC3, FRAGMENT, NONE, Barycentric;
    BarycentricNv "gl_BaryCoordNV" VEC3, FRAGMENT, NONE, NvBarycentric;
    BarycentricLinearNv "gl_BaryCoordNoPerspNV" VEC3, FRAGMENT, NONE, NvBarycentric;
    ShadingRate "gl_ShadingRateEXT" INT, FRAGMENT, NONE, ShadingRate;
    PrimitiveShadingRate "gl_PrimitiveShadingRateEXT" INT, NONE, VERTEX | GEOMETRY, ShadingRate;
    FragSize "gl_FragSizeEXT" IVEC2, FRAGMENT, NONE, InvocationDensity;
    FragInvocationCount "gl_FragInvocationCountEXT" INT, FRAGMENT, NONE, InvocationDensity;
    ViewIndex "gl_ViewIndex" INT, GRAPHICS, NONE, Multiview;
    DeviceIndex "gl_DeviceIndex" INT, ALL, NONE, DeviceGroup;
    WorkgroupCount "gl_NumWorkGroups" UVEC3, COMPUTE, NONE;
    WorkgroupSize "gl_WorkGroupSize" UVEC3, COMPUTE, NONE;
    WorkgroupId "gl_WorkGroupID" UVEC3, COMPUTE, NONE;
    LocalId "gl_LocalInvocationID" UVEC3, COMPUTE, NONE;
    GlobalId "gl_GlobalInvocationID" UVEC3, COMPUTE, NONE;
    LocalIndex "gl_LocalInvocationIndex" UINT, COMPUTE, NONE;
    SubgroupCount "gl_NumSubgroups" UINT, COMPUTE, NONE, SubgroupBasic;
    SubgroupId "gl_SubgroupID" UINT, COMPUTE, NONE, SubgroupBasic;
    SubgroupSize "gl_SubgroupSize" UINT, ALL, NONE, SubgroupBasic;
    Lane "gl_SubgroupInvocationID" UINT, ALL, NONE, SubgroupBasic;
    EqMask "gl_SubgroupEqMask" UVEC4, ALL, NONE, SubgroupBallot;
    GeMask "gl_SubgroupGeMask" UVEC4, ALL, NONE, SubgroupBallot;
    GtMask "gl_SubgroupGtMask" UVEC4, ALL, NONE, SubgroupBallot;
    LeMask "gl_SubgroupLeMask" UVEC4, ALL, NONE, SubgroupBallot;
    LtMask "gl_SubgroupLtMask" UVEC4, ALL, NONE, SubgroupBallot;
    SubgroupSizeArb "gl_SubGroupSizeARB" UINT, ALL, NONE, ArbBallot;
    LaneArb "gl_SubGroupInvocationARB" UINT, ALL, NONE, ArbBallot;
    EqMaskArb "gl_SubGroupEqMaskARB" UINT64, ALL, NONE, ArbBallot;
    GeMaskArb "gl_SubGroupGeMaskARB" UINT64, ALL, NONE, ArbBallot;
    GtMaskArb "gl_SubGroupGtMaskARB" UINT64, ALL, NONE, ArbBallot;
    LeMaskArb "gl_SubGroupLeMaskARB" UINT64, ALL, NONE, ArbBallot;
    LtMaskArb "gl_SubGroupLtMaskARB" UINT64, ALL, NONE, ArbBallot;
}

impl Builtin {
    pub fn row(self) -> &'static BuiltinRow {
        &ROWS[self as usize]
    }

    /// It is a member of `gl_PerVertex`.
    pub fn is_per_vertex(self) -> bool {
        matches!(self, Self::Position | Self::PointSize | Self::ClipDistance | Self::CullDistance)
    }
}
