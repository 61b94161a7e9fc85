//! How much of each thing a driver takes.

/// Declares the limits, each with the value that no desktop driver passes.
macro_rules! limits {
    ($($(#[$doc:meta])* $name:ident: $ty:ty = $generous:expr,)*) => {
        /// How much of each thing a driver takes. A shader past a limit is refused with the name of
        /// the field. The default refuses nothing that a desktop driver runs.
        ///
        /// Among inputs and outputs, each location up to the last that is used counts as four components.
        #[derive(Debug, Clone, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Limits {
            $($(#[$doc])* pub $name: $ty,)*
        }

        #[cfg(feature = "cache")]
        crate::cache::keyed_fields! { Limits { $($name)* } }

        impl Limits {
            pub(super) const GENEROUS: Self = Self { $($name: $generous,)* };
            pub(super) const NAMES: &[&str] = &[$(stringify!($name)),*];

            /// With their names.
            pub(super) fn values(&self) -> impl Iterator<Item = (&'static str, i64)> {
                Self::NAMES.iter().copied().zip([$(i64::from(self.$name)),*])
            }

            /// What fits both.
            pub(super) fn and(&self, other: &Self) -> Self {
                let mut both = Self { $($name: self.$name.min(other.$name),)* };
                both.min_texel_offset = self.min_texel_offset.max(other.min_texel_offset);
                both.min_gather_offset = self.min_gather_offset.max(other.min_gather_offset);
                both
            }

            #[cfg(feature = "serialize")]
            pub(super) fn update(&mut self, table: &crate::settings::Table<'_>) -> crate::error::Result<()> {
                $(table.update(stringify!($name), &mut self.$name)?;)*
                Ok(())
            }

            #[cfg(feature = "serialize")]
            pub(super) fn write(&self, file: &mut crate::settings::Writer) {
                $(file.value(stringify!($name), &self.$name);)*
            }
        }
    };
}

limits! {
    /// The locations of a vertex shader's inputs.
    vertex_attributes: u32 = 64,
    /// A vertex shader's outputs.
    vertex_output_components: u32 = 256,
    /// A tessellation control shader's inputs for each vertex.
    control_input_components: u32 = 256,
    /// Its outputs for each vertex.
    control_output_components: u32 = 256,
    /// Its outputs for all vertices and the patch, by the components that they have.
    control_total_output_components: u32 = 8192,
    /// The varyings of a patch, by the components that they have.
    patch_components: u32 = 128,
    /// The vertices of an output patch.
    patch_vertices: u32 = 32,
    /// A tessellation evaluation shader's inputs for each vertex.
    evaluation_input_components: u32 = 256,
    /// Its outputs.
    evaluation_output_components: u32 = 256,
    /// A geometry shader's inputs for each vertex.
    geometry_input_components: u32 = 256,
    /// Its outputs for each vertex.
    geometry_output_components: u32 = 256,
    /// Its outputs for all the vertices that it may emit, by the components that they have.
    geometry_total_output_components: u32 = 1 << 17,
    /// The vertices that it may emit.
    geometry_output_vertices: u32 = 1024,
    /// Its invocations for each primitive.
    geometry_invocations: u32 = 127,
    /// A fragment shader's inputs.
    fragment_input_components: u32 = 256,
    /// The locations of its outputs.
    draw_buffers: u32 = 8,
    /// The same, where it has a second source for blending.
    dual_source_draw_buffers: u32 = 1,
    /// The elements of `gl_ClipDistance`.
    clip_distances: u32 = 8,
    /// The elements of `gl_CullDistance`.
    cull_distances: u32 = 8,
    /// The elements of both.
    clip_and_cull_distances: u32 = 8,

    /// A workgroup's width.
    workgroup_size_x: u32 = 2048,
    /// Its height.
    workgroup_size_y: u32 = 2048,
    /// Its depth.
    workgroup_size_z: u32 = 2048,
    /// The product of the three.
    workgroup_invocations: u32 = 2048,
    /// All shared variables, laid out as in a std430 block.
    shared_memory_bytes: u32 = 128 << 10,

    /// The size of one uniform block.
    uniform_block_bytes: u32 = u32::MAX,
    /// The uniform blocks that one stage uses. Each element of an array counts, here and below.
    stage_uniform_blocks: u32 = u32::MAX,
    /// The storage blocks that one stage uses.
    stage_storage_blocks: u32 = u32::MAX,
    /// The textures that one stage uses.
    stage_textures: u32 = u32::MAX,
    /// The samplers that one stage uses, alone or in a texture.
    stage_samplers: u32 = u32::MAX,
    /// The images that one stage uses.
    stage_images: u32 = u32::MAX,
    /// OpenGL's binding points for uniform buffers.
    uniform_buffer_bindings: u32 = 84,
    /// OpenGL's binding points for storage buffers.
    storage_buffer_bindings: u32 = 96,
    /// OpenGL's binding points for buffers of atomic counters.
    counter_buffer_bindings: u32 = 96,
    /// OpenGL's texture units.
    texture_units: u32 = 192,
    /// OpenGL's image units.
    image_units: u32 = 192,
    /// Vulkan's descriptor sets, up to the last that is used.
    descriptor_sets: u32 = 32,
    /// The end of Vulkan's push constants.
    push_constant_bytes: u32 = 4096,

    /// The buffers of transform feedback.
    capture_buffers: u32 = 4,
    /// The 32-bit words that one of them takes for each vertex, with its gaps.
    capture_components: u32 = 512,
    /// A geometry shader's streams.
    vertex_streams: u32 = 4,

    /// The least constant offset of a sample or a fetch.
    min_texel_offset: i32 = -64,
    /// The greatest.
    max_texel_offset: i32 = 63,
    /// The least constant offset of a gather.
    min_gather_offset: i32 = -64,
    /// The greatest.
    max_gather_offset: i32 = 63,
}

impl Default for Limits {
    fn default() -> Self {
        Self::GENEROUS
    }
}
