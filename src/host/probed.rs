//! What `glslgen host probe` found on Mesa 22.3.6's software drivers, and on an H200 with NVIDIA's 580.178.

use super::Limits;
use crate::extension::Extension;

macro_rules! list {
    ($($name:ident)*) => { &[$(Extension::$name),*] };
}

pub const LLVMPIPE: &[Extension] = list! {
    ArbInt64 ShadowLod NvAtomicFloat CounterOps ArbBallot ArbVote DrawParameters ViewportLayer
    StencilExport PostDepthCoverage Clock
};
pub const LAVAPIPE: &[Extension] = list! {
    Int8 Int16 Int64 Float16 ScalarLayout BufferReference BufferReferenceWords Samplerless
    AtomicInt64 AtomicFloat AtomicFloat2 SubgroupBasic SubgroupVote SubgroupBallot
    SubgroupShuffle SubgroupRelative SubgroupArithmetic SubgroupQuad SubgroupInt8 SubgroupInt16
    SubgroupInt64 SubgroupFloat16 ViewportLayer Multiview DeviceGroup Demote StencilExport
    PostDepthCoverage Clock RealtimeClock DebugPrintf
};
pub const NVIDIA_OPENGL: &[Extension] = list! {
    ArbInt64 ShadowLod FormattedLoad Bindless SparseTexture SparseClamp NvAtomicInt64
    NvGpuShader5 NvAtomicFloat CounterOps SubgroupBasic SubgroupVote SubgroupBallot
    SubgroupShuffle SubgroupRelative SubgroupArithmetic SubgroupClustered SubgroupQuad ArbBallot
    ArbVote DrawParameters ViewportLayer ViewportArray2 Passthrough Interlock PostDepthCoverage
    FullyCovered NvBarycentric ComputeDerivatives Clock
};
pub const NVIDIA_VULKAN: &[Extension] = list! {
    Int8 Int16 Int64 Float16 ScalarLayout BufferReference BufferReferenceWords NonUniform
    Samplerless FormattedLoad ImageInt64 SparseTexture SparseClamp AtomicInt64 AtomicFloat
    SubgroupBasic SubgroupVote SubgroupBallot SubgroupShuffle SubgroupRelative
    SubgroupArithmetic SubgroupClustered SubgroupQuad SubgroupInt8 SubgroupInt16 SubgroupInt64
    SubgroupFloat16 UniformControlFlow MaximalReconvergence QuadControl ViewportLayer
    ViewportArray2 Passthrough Multiview DeviceGroup Demote Interlock PostDepthCoverage
    ShadingRate InvocationDensity FullyCovered Barycentric ComputeDerivatives Clock
    RealtimeClock DebugPrintf
};

macro_rules! columns {
    ($($name:ident $values:expr,)*) => {
        const fn column(index: usize) -> Limits {
            Limits { $($name: $values[index],)* }
        }
    };
}

pub const LLVMPIPE_LIMITS: Limits = column(0);
pub const LAVAPIPE_LIMITS: Limits = column(1);
pub const NVIDIA_OPENGL_LIMITS: Limits = column(2);
pub const NVIDIA_VULKAN_LIMITS: Limits = column(3);

// A limit that an API does not have is the portable host's.
columns! {
    vertex_attributes [16, 32, 16, 32],
    vertex_output_components [128; 4],
    control_input_components [128; 4],
    control_output_components [128; 4],
    control_total_output_components [4096, 4096, 4216, 4216],
    patch_components [128, 128, 120, 120],
    patch_vertices [32; 4],
    evaluation_input_components [128; 4],
    evaluation_output_components [128; 4],
    geometry_input_components [128, 64, 128, 128],
    geometry_output_components [128; 4],
    geometry_total_output_components [1024; 4],
    geometry_output_vertices [1024; 4],
    geometry_invocations [32; 4],
    fragment_input_components [128; 4],
    draw_buffers [8; 4],
    dual_source_draw_buffers [1, 2, 1, 1],
    clip_distances [8; 4],
    cull_distances [8; 4],
    clip_and_cull_distances [8; 4],
    workgroup_size_x [1024; 4],
    workgroup_size_y [1024; 4],
    workgroup_size_z [1024, 1024, 64, 64],
    workgroup_invocations [1024; 4],
    shared_memory_bytes [32768, 32768, 49152, 49152],
    uniform_block_bytes [65536; 4],
    stage_uniform_blocks [15, 15, 14, 1 << 20],
    stage_storage_blocks [16, 32, 16, 1 << 20],
    stage_textures [32, 128, 32, 1 << 20],
    stage_samplers [u32::MAX, 32, u32::MAX, 1 << 20],
    stage_images [32, 64, 8, 1 << 20],
    uniform_buffer_bindings [90, 84, 84, 84],
    storage_buffer_bindings [80, 96, 96, 96],
    counter_buffer_bindings [16, 96, 8, 96],
    texture_units [192; 4],
    image_units [192, 192, 8, 192],
    descriptor_sets [32, 8, 32, 32],
    push_constant_bytes [4096, 128, 4096, 256],
    capture_buffers [4; 4],
    // NVIDIA's OpenGL reports 128, but refuses a stride of so many.
    capture_components [64, 128, 127, 512],
    vertex_streams [4; 4],
    min_texel_offset [-32, -32, -8, -8],
    max_texel_offset [31, 31, 7, 7],
    min_gather_offset [-32; 4],
    max_gather_offset [31; 4],
}
