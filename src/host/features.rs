//! What a host may lack, apart from GLSL's extensions.

use super::flags::flags;

flags! {
    Feature in Features {
        GeometryShaders "geometry_shaders",
        TessellationShaders "tessellation_shaders",
        TransformFeedback "transform_feedback",
        /// Transform feedback from other streams than 0.
        GeometryStreams "geometry_streams",
        /// Stores and atomics before rasterisation.
        VertexStores "vertex_stores",
        /// Stores and atomics in the fragment stage.
        FragmentStores "fragment_stores",
        /// Subgroup operations before rasterisation.
        VertexSubgroups "vertex_subgroups",
        /// `gl_PointSize` in the tessellation and geometry stages.
        PrimitivePointSize "primitive_point_size",
        /// Inputs and outputs of 16 bits.
        NarrowVaryings "narrow_varyings",
        /// A fragment shader that runs for each sample, and `interpolateAt…`.
        SampleShading "sample_shading",
        CubeArrays "cube_arrays",
        MultisampledImages "multisampled_images",
        /// Stores to an image that is declared without a format.
        UnformattedStores "unformatted_stores",
        /// The base vertex, base instance and draw index on Vulkan. OpenGL has an extension.
        DrawParameters "draw_parameters",
        /// `gl_Layer` before the geometry stage, given one of the extensions for it.
        VertexLayer "vertex_layer",
        /// The same for `gl_ViewportIndex`.
        VertexViewport "vertex_viewport",
        Float64 "float64",
        /// Atomics on halves, given the extension for them.
        Float16Atomics "float16_atomics",
        /// The same on doubles.
        Float64Atomics "float64_atomics",
        /// Vertex formats that turn integers into floats of the same value.
        ScaledVertexFormats "scaled_vertex_formats",
        /// Buffer textures of signed, normalised integers.
        SnormBufferTextures "snorm_buffer_textures",
        /// `textureGatherOffsets`.
        FourOffsetGather "four_offset_gather",
        /// A gather's offset that is known only at run time.
        VariableGatherOffset "variable_gather_offset",
        /// Fine and coarse derivatives.
        DerivativeControl "derivative_control",
    }
}
