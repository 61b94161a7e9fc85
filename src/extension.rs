//! The GLSL extensions that generated text can ask for.

use crate::Target;

macro_rules! extensions {
    ($($variant:ident $name:literal $targets:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Extension { $($variant,)* }

        const TABLE: &[(Extension, &str, Targets)] =
            &[$((Extension::$variant, $name, Targets::$targets),)*];
    };
}

#[derive(Clone, Copy)]
enum Targets {
    OpenGl,
    Vulkan,
    Both,
}

extensions! {
    ArbInt64 "GL_ARB_gpu_shader_int64" OpenGl,
    Int8 "GL_EXT_shader_explicit_arithmetic_types_int8" Vulkan,
    Int16 "GL_EXT_shader_explicit_arithmetic_types_int16" Vulkan,
    Int64 "GL_EXT_shader_explicit_arithmetic_types_int64" Vulkan,
    Float16 "GL_EXT_shader_explicit_arithmetic_types_float16" Vulkan,
    ScalarLayout "GL_EXT_scalar_block_layout" Vulkan,
    BufferReference "GL_EXT_buffer_reference" Vulkan,
    BufferReferenceWords "GL_EXT_buffer_reference_uvec2" Vulkan,
    NonUniform "GL_EXT_nonuniform_qualifier" Vulkan,
    Samplerless "GL_EXT_samplerless_texture_functions" Vulkan,
    ShadowLod "GL_EXT_texture_shadow_lod" Both,
    FormattedLoad "GL_EXT_shader_image_load_formatted" Both,
    ImageInt64 "GL_EXT_shader_image_int64" Vulkan,
    Bindless "GL_ARB_bindless_texture" OpenGl,
    SparseTexture "GL_ARB_sparse_texture2" Both,
    SparseClamp "GL_ARB_sparse_texture_clamp" Both,
    AtomicInt64 "GL_EXT_shader_atomic_int64" Vulkan,
    NvAtomicInt64 "GL_NV_shader_atomic_int64" OpenGl,
    NvGpuShader5 "GL_NV_gpu_shader5" OpenGl,
    AtomicFloat "GL_EXT_shader_atomic_float" Vulkan,
    AtomicFloat2 "GL_EXT_shader_atomic_float2" Vulkan,
    NvAtomicFloat "GL_NV_shader_atomic_float" OpenGl,
    CounterOps "GL_ARB_shader_atomic_counter_ops" OpenGl,
    SubgroupBasic "GL_KHR_shader_subgroup_basic" Both,
    SubgroupVote "GL_KHR_shader_subgroup_vote" Both,
    SubgroupBallot "GL_KHR_shader_subgroup_ballot" Both,
    SubgroupShuffle "GL_KHR_shader_subgroup_shuffle" Both,
    SubgroupRelative "GL_KHR_shader_subgroup_shuffle_relative" Both,
    SubgroupArithmetic "GL_KHR_shader_subgroup_arithmetic" Both,
    SubgroupClustered "GL_KHR_shader_subgroup_clustered" Both,
    SubgroupQuad "GL_KHR_shader_subgroup_quad" Both,
    SubgroupInt8 "GL_EXT_shader_subgroup_extended_types_int8" Vulkan,
    SubgroupInt16 "GL_EXT_shader_subgroup_extended_types_int16" Vulkan,
    SubgroupInt64 "GL_EXT_shader_subgroup_extended_types_int64" Vulkan,
    SubgroupFloat16 "GL_EXT_shader_subgroup_extended_types_float16" Vulkan,
    UniformControlFlow "GL_EXT_subgroup_uniform_control_flow" Vulkan,
    MaximalReconvergence "GL_EXT_maximal_reconvergence" Vulkan,
    QuadControl "GL_EXT_shader_quad_control" Vulkan,
    ArbBallot "GL_ARB_shader_ballot" OpenGl,
    ArbVote "GL_ARB_shader_group_vote" OpenGl,
    DrawParameters "GL_ARB_shader_draw_parameters" OpenGl,
    ViewportLayer "GL_ARB_shader_viewport_layer_array" Both,
    ViewportArray2 "GL_NV_viewport_array2" Both,
    Passthrough "GL_NV_geometry_shader_passthrough" Both,
    Multiview "GL_EXT_multiview" Vulkan,
    DeviceGroup "GL_EXT_device_group" Vulkan,
    Demote "GL_EXT_demote_to_helper_invocation" Vulkan,
    Interlock "GL_ARB_fragment_shader_interlock" Both,
    IntelOrdering "GL_INTEL_fragment_shader_ordering" OpenGl,
    StencilExport "GL_ARB_shader_stencil_export" Both,
    PostDepthCoverage "GL_ARB_post_depth_coverage" Both,
    ShadingRate "GL_EXT_fragment_shading_rate" Vulkan,
    InvocationDensity "GL_EXT_fragment_invocation_density" Vulkan,
    FullyCovered "GL_NV_conservative_raster_underestimation" Both,
    Barycentric "GL_EXT_fragment_shader_barycentric" Vulkan,
    NvBarycentric "GL_NV_fragment_shader_barycentric" OpenGl,
    ComputeDerivatives "GL_NV_compute_shader_derivatives" Both,
    Clock "GL_ARB_shader_clock" Both,
    RealtimeClock "GL_EXT_shader_realtime_clock" Both,
    DebugPrintf "GL_EXT_debug_printf" Vulkan,
}

impl Extension {
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn exists_on(self, target: Target) -> bool {
        matches!(
            (TABLE[self as usize].2, target),
            (Targets::Both, _)
                | (Targets::OpenGl, Target::OpenGl)
                | (Targets::Vulkan, Target::Vulkan)
        )
    }
}

/// A set of extensions, iterated in the table's order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extensions(u128);

impl Extensions {
    /// Every extension that exists for a target.
    pub fn of(target: Target) -> Self {
        let mut set = Self::default();
        Extension::all().filter(|it| it.exists_on(target)).for_each(|it| set.insert(it));
        set
    }

    pub fn insert(&mut self, extension: Extension) {
        self.0 |= 1 << extension as u8;
    }

    pub fn set(&mut self, extension: Extension, is_present: bool) {
        self.0 = self.0 & !(1 << extension as u8) | u128::from(is_present) << extension as u8;
    }

    pub fn has(self, extension: Extension) -> bool {
        self.0 & 1 << extension as u8 != 0
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let row = TABLE.get(rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(row.1)
        })
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_as! { Extensions => |it| it.0; }
