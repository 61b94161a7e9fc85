//! A host from what a driver says of itself.

use super::{Feature, Host, LATEST_VULKAN_MINOR, Limits, Target};
use crate::Error;
use crate::error::{Result, refuse};
use crate::extension::{Extension, Extensions};

/// The extensions for subgroups, by their bit among the operations that both APIs report.
pub(super) const SUBGROUP_OPERATIONS: [Extension; 8] = [
    Extension::SubgroupBasic,
    Extension::SubgroupVote,
    Extension::SubgroupArithmetic,
    Extension::SubgroupBallot,
    Extension::SubgroupShuffle,
    Extension::SubgroupRelative,
    Extension::SubgroupClustered,
    Extension::SubgroupQuad,
];

/// What a Vulkan device must have for a GLSL extension: all that stand between two `|`.
const VULKAN_EXTENSIONS: &[(&[Extension], &str)] = {
    use Extension::*;
    &[
        (&[Samplerless, DeviceGroup, SubgroupBasic], ""),
        (&[Int64], "shaderInt64"),
        // Narrow types are either all native or all widened.
        (
            &[Int8, Int16, Float16],
            "shaderInt8 shaderInt16 shaderFloat16 storageBuffer8BitAccess storageBuffer16BitAccess \
             uniformAndStorageBuffer8BitAccess uniformAndStorageBuffer16BitAccess \
             storagePushConstant8 storagePushConstant16",
        ),
        (&[ScalarLayout], "scalarBlockLayout | VK_EXT_scalar_block_layout"),
        (
            &[BufferReference, BufferReferenceWords],
            "bufferDeviceAddress | VK_KHR_buffer_device_address",
        ),
        (
            &[NonUniform],
            "runtimeDescriptorArray shaderSampledImageArrayNonUniformIndexing \
             shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing",
        ),
        (&[FormattedLoad], "shaderStorageImageReadWithoutFormat"),
        (&[ImageInt64], "shaderImageInt64Atomics | VK_EXT_shader_image_atomic_int64"),
        (&[SparseTexture], "shaderResourceResidency"),
        (&[SparseClamp], "shaderResourceMinLod"),
        (&[AtomicInt64], "shaderBufferInt64Atomics shaderSharedInt64Atomics"),
        (
            &[AtomicFloat],
            "shaderBufferFloat32AtomicAdd shaderSharedFloat32AtomicAdd shaderImageFloat32AtomicAdd",
        ),
        (
            &[AtomicFloat2],
            "shaderBufferFloat32AtomicMinMax shaderSharedFloat32AtomicMinMax \
             shaderImageFloat32AtomicMinMax",
        ),
        (
            &[SubgroupInt8, SubgroupInt16, SubgroupInt64, SubgroupFloat16],
            "shaderSubgroupExtendedTypes | VK_KHR_shader_subgroup_extended_types",
        ),
        (
            &[UniformControlFlow],
            "shaderSubgroupUniformControlFlow | VK_KHR_shader_subgroup_uniform_control_flow",
        ),
        (
            &[MaximalReconvergence],
            "shaderMaximalReconvergence | VK_KHR_shader_maximal_reconvergence",
        ),
        (&[QuadControl], "shaderQuadControl | VK_KHR_shader_quad_control"),
        (&[ViewportLayer], "VK_EXT_shader_viewport_index_layer"),
        (&[ViewportArray2], "VK_NV_viewport_array2"),
        (&[Passthrough], "VK_NV_geometry_shader_passthrough"),
        (&[Multiview], "multiview | VK_KHR_multiview"),
        (&[Demote], "shaderDemoteToHelperInvocation | VK_EXT_shader_demote_to_helper_invocation"),
        (&[Interlock], "fragmentShaderPixelInterlock | VK_EXT_fragment_shader_interlock"),
        (&[StencilExport], "VK_EXT_shader_stencil_export"),
        (&[PostDepthCoverage], "VK_EXT_post_depth_coverage"),
        (&[ShadingRate], "pipelineFragmentShadingRate | VK_KHR_fragment_shading_rate"),
        (&[InvocationDensity], "VK_EXT_fragment_density_map | VK_NV_shading_rate_image"),
        (&[FullyCovered], "fullyCoveredFragmentShaderInputVariable"),
        (&[Barycentric], "fragmentShaderBarycentric | VK_KHR_fragment_shader_barycentric"),
        (&[ComputeDerivatives], "VK_NV_compute_shader_derivatives"),
        (&[Clock], "shaderSubgroupClock | VK_KHR_shader_clock"),
        (&[RealtimeClock], "shaderDeviceClock"),
        (&[DebugPrintf], "VK_KHR_shader_non_semantic_info"),
    ]
};

/// The same for the features. The others need nothing that has a name.
const VULKAN_FEATURES: &[(&[Feature], &str)] = {
    use Feature::*;
    &[
        (&[GeometryShaders], "geometryShader"),
        (&[TessellationShaders], "tessellationShader"),
        (&[TransformFeedback], "transformFeedback | VK_EXT_transform_feedback"),
        (&[GeometryStreams], "geometryStreams"),
        (&[VertexStores], "vertexPipelineStoresAndAtomics"),
        (&[FragmentStores], "fragmentStoresAndAtomics"),
        (&[PrimitivePointSize], "shaderTessellationAndGeometryPointSize"),
        (&[NarrowVaryings], "storageInputOutput16"),
        (&[SampleShading], "sampleRateShading"),
        (&[CubeArrays], "imageCubeArray"),
        (&[MultisampledImages], "shaderStorageImageMultisample"),
        (&[UnformattedStores], "shaderStorageImageWriteWithoutFormat"),
        (&[DrawParameters], "shaderDrawParameters | VK_KHR_shader_draw_parameters"),
        (&[Float64], "shaderFloat64"),
        (&[Float16Atomics], "shaderBufferFloat16AtomicAdd"),
        (&[Float64Atomics], "shaderBufferFloat64AtomicAdd"),
        (&[FourOffsetGather, VariableGatherOffset], "shaderImageGatherExtended"),
    ]
};

impl Host {
    /// The host for an OpenGL driver of a version from `(4, 5)`, with its `GL_*` extensions. Those
    /// that glslgen has no use for are ignored. It has the portable host's workarounds.
    ///
    /// ```
    /// let mut limits = glslgen::Limits::default();
    /// limits.vertex_attributes = 16;
    /// let host = glslgen::Host::opengl((4, 6), ["GL_ARB_shader_ballot", "GL_KHR_debug"], limits)?;
    /// # Ok::<(), glslgen::Error>(())
    /// ```
    pub fn opengl(
        version: (u32, u32),
        extensions: impl IntoIterator<Item = impl AsRef<str>>,
        limits: Limits,
    ) -> Result<Self, Error> {
        let (major, minor) = version;
        if version < (4, 5) {
            refuse!(Unsupported, "OpenGL {major}.{minor} is too old: the text needs GLSL 4.50");
        }
        let mut host = Self::bare(Target::OpenGl, limits);
        host.glsl_version = if version == (4, 5) { 450 } else { 460 };
        for name in extensions {
            host.take_glsl_extension(match name.as_ref() {
                "GL_KHR_shader_subgroup" => Extension::SubgroupBasic.name(),
                name => name,
            });
        }
        Ok(host.without_orphans())
    }

    /// The host for a Vulkan device of a version from `(1, 1)`, with the `VK_*` extensions and the
    /// features that are enabled on it, as `geometryShader` or as `geometry_shader`. Names that
    /// glslgen has no use for are ignored. It has the portable host's workarounds, and the basic
    /// [subgroup operations](Self::with_subgroup_operations).
    ///
    /// A `GL_*` name adds that extension of GLSL. Only that gives `GL_EXT_texture_shadow_lod`,
    /// which depends on the compiler and not on the device.
    pub fn vulkan(
        version: (u32, u32),
        extensions_and_features: impl IntoIterator<Item = impl AsRef<str>>,
        limits: Limits,
    ) -> Result<Self, Error> {
        let (major, minor) = version;
        if version < (1, 1) {
            refuse!(Unsupported, "Vulkan {major}.{minor} is too old: the SPIR-V needs Vulkan 1.1");
        }
        let mut host = Self::bare(Target::Vulkan, limits);
        host.vulkan_minor = version.min((1, LATEST_VULKAN_MINOR)).1;
        let names = Vec::from_iter(extensions_and_features);
        let is_given =
            |wanted: &str| names.iter().any(|it| letters(it.as_ref()).eq(letters(wanted)));
        let is_met = |needs: &str| needs.split('|').any(|all| all.split_whitespace().all(is_given));
        for (extensions, _) in VULKAN_EXTENSIONS.iter().filter(|row| is_met(row.1)) {
            extensions.iter().for_each(|&extension| host.extensions.insert(extension));
        }
        for (features, needs) in VULKAN_FEATURES {
            features.iter().for_each(|&feature| host.features.set(feature, is_met(needs)));
        }
        if version >= (1, 3) {
            host.extensions.insert(Extension::DebugPrintf);
        }
        names.iter().for_each(|name| host.take_glsl_extension(name.as_ref()));
        Ok(host.without_orphans())
    }

    /// The same host with just these kinds of subgroup operation: Vulkan's `supportedOperations`,
    /// or OpenGL's `GL_SUBGROUP_SUPPORTED_FEATURES_KHR`, which has the same bits.
    #[must_use]
    pub fn with_subgroup_operations(mut self, bits: u32) -> Self {
        for (bit, extension) in SUBGROUP_OPERATIONS.into_iter().enumerate() {
            self.extensions.set(extension, bits >> bit & 1 != 0);
        }
        self.without_orphans()
    }

    fn bare(target: Target, limits: Limits) -> Self {
        Self { extensions: Extensions::default(), limits, ..Self::portable(target) }
    }

    fn take_glsl_extension(&mut self, name: &str) {
        let known = Extension::named(name).filter(|it| it.exists_on(self.target));
        known.into_iter().for_each(|extension| self.extensions.insert(extension));
    }
}

/// What a name has in common with its spelling in another language's bindings.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|&letter| letter != b'_').map(|letter| letter.to_ascii_lowercase())
}
