//! What a renderer binds.

use super::records::{MemberData, ResourceData, SamplerData};
use super::{Data, ScalarKind, view};
use crate::ir::{self, Dim, ImageKind, Role, Storage, Type};
use crate::{Binding, ConstantWord, Dimension, HandleSource, ImageFormat, ResourceId};

/// What a resource is, which says how to bind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform buffer.
    UniformBuffer,
    /// A storage buffer.
    StorageBuffer,
    /// Push constants. On OpenGL they are a uniform buffer with the same bytes.
    PushConstants,
    /// A texture with its sampler. On OpenGL every texture is one.
    CombinedTexture,
    /// A texture without a sampler.
    Texture,
    /// A sampler.
    Sampler,
    /// An image for loads, stores and atomics.
    StorageImage,
    /// A buffer that is fetched from as a texture.
    UniformTexelBuffer,
    /// A buffer that is used as an image.
    StorageTexelBuffer,
    /// An input attachment.
    InputAttachment,
    /// One of OpenGL's atomic counters.
    AtomicCounter,
    /// One of OpenGL's uniforms outside any block.
    Uniform,
    /// The `int` uniform that stands in for the view index on OpenGL.
    ViewIndex,
    /// The uniform buffer that holds a [`SupportBlock`](crate::SupportBlock).
    Support,
    /// The storage buffer that stands for a buffer of transform feedback, on a host without that.
    CaptureBuffer,
}

impl ResourceKind {
    pub(crate) fn of(m: &ir::Module, global: &ir::Global) -> Self {
        let inner = m.innermost(m.ty(global.value));
        match (global.storage, m.as_image(inner)) {
            _ if global.role == Role::ViewIndex => Self::ViewIndex,
            _ if global.role == Role::Support => Self::Support,
            _ if matches!(global.role, Role::Capture { .. }) => Self::CaptureBuffer,
            (Storage::UniformBuffer, _) => Self::UniformBuffer,
            (Storage::StorageBuffer, _) => Self::StorageBuffer,
            (Storage::PushConstants, _) => Self::PushConstants,
            (Storage::Counter, _) => Self::AtomicCounter,
            (_, Some(image)) => match image.kind {
                ImageKind::Storage if image.dim == Dim::Buffer => Self::StorageTexelBuffer,
                _ if image.dim == Dim::Buffer => Self::UniformTexelBuffer,
                ImageKind::Storage => Self::StorageImage,
                ImageKind::Subpass => Self::InputAttachment,
                ImageKind::Texture => Self::Texture,
                ImageKind::Combined => Self::CombinedTexture,
            },
            _ if inner == Type::SAMPLER => Self::Sampler,
            _ => Self::Uniform,
        }
    }
}

view! {
    /// Something that the renderer binds.
    Resource of ResourceData, |data, it| {
        /// What a [`BindingMap`](crate::BindingMap) calls it, unless it is a plain uniform.
        id -> Option<ResourceId> = it.id;
        /// What it is.
        kind -> ResourceKind = it.kind;
        /// The source's name for it; for a block without one, the block's. It may be empty.
        name -> &'a str = data.text(it.name);
        /// The name by which OpenGL knows it: the block's, or the uniform's.
        glsl_name -> &'a str = data.text(it.glsl_name);
        /// Its type inside any arrays, such as `sampler2DShadow`. Empty for a block.
        glsl_type -> &'a str = data.text(it.ty);
        /// The number that the caller [gave it](crate::Builder::tag).
        tag -> Option<u32> = it.tag;
        /// Where the source has it.
        source_binding -> Option<Binding> = it.source_binding;
        /// Where to bind it. On OpenGL an array takes consecutive slots from here.
        binding -> Option<Binding> = it.binding;
        /// The location of an OpenGL uniform that has one.
        location -> Option<u32> = it.location;
        /// The index of the input attachment that it is, or on OpenGL stands in for.
        input_attachment -> Option<u32> = it.input_attachment;
        /// An atomic counter's byte offset in its buffer.
        offset -> Option<u32> = it.offset;
        /// The number of elements: 1 unless it is an array, and `None` if that has no size.
        count -> Option<u32> = it.count;
        /// The bytes up to the end of a block's last member. A runtime array counts as empty.
        size -> Option<u32> = it.size;
        /// For a uniform buffer or push constants: the bytes up to the end of the last that the code
        /// can read. A run-time index reaches its whole array, unless a mask or a clamp bounds it.
        bytes_used -> Option<u32> = it.bytes_used;
        /// A block's members, at the source's offsets.
        members -> impl Iterator<Item = BlockMember<'a>> = data.members(it.members);
        /// The shape of a texture or image.
        dimension -> Option<Dimension> = it.image.map(|image| image.dim);
        /// It is a texture or image with layers.
        is_arrayed -> bool = it.image.is_some_and(|image| image.arrayed);
        /// It is a texture or image with several samples for each texel.
        is_multisampled -> bool = it.image.is_some_and(|image| image.multisampled);
        /// It is a texture or sampler that compares depths.
        is_shadow -> bool = it.is_shadow;
        /// How the code takes the texels of a texture or image.
        texel_kind -> Option<ScalarKind> = it.image.map(|image| ScalarKind::of(image.scalar));
        /// The format that a storage image is declared with.
        format -> Option<ImageFormat> = it.image.and_then(|image| image.format);
        /// For a texture or image: the slot to [give its scale in](crate::SupportBlock::set_scale).
        /// The elements of the source's array take consecutive slots from here.
        scale_slot -> Option<u32> = it.scale_slot;
        /// The transform feedback buffer that this storage buffer stands for.
        capture_buffer -> Option<u32> = it.capture_buffer;
        /// On OpenGL, the source's separate sampler that goes on this texture's unit.
        sampler -> Option<PairedSampler<'a>> = it.sampler.as_ref().map(|it| PairedSampler(data, it));
        /// For a guest's texture, image or sampler: where the handle of what to bind is.
        handle -> Option<HandleSource> = it.handle;
        /// For a piece of a guest's global memory: where its address is. Bind it from that address
        /// rounded down to the [host's alignment](crate::Host::with_storage_buffer_alignment).
        located_by -> Option<ConstantWord> = it.located_by;
        /// A guest's handles index it at run time. On Vulkan it is an array of descriptors. On
        /// OpenGL it is a buffer of 64-bit resident handles, named `textures` or `images`.
        is_handle_table -> bool = it.is_handle_table;
        /// The code reads or samples it.
        is_read -> bool = it.is_read;
        /// The code may write it.
        is_written -> bool = it.is_written;
        /// The code has atomics on it.
        has_atomics -> bool = it.has_atomics;
    }
}

view! {
    /// A member of a buffer, of the push constants, or of a struct in them.
    ///
    /// ```
    /// let bytes = std::fs::read("examples/planet/planet.frag.spv")?;
    /// let shader = glslgen::Translator::new(Default::default()).translate(&bytes)?;
    /// let sky = shader.reflection().resources().find(|it| it.name() == "sky").unwrap();
    ///
    /// // Where `lights[1].color` is:
    /// let lights = sky.members().find(|it| it.name() == "lights").unwrap();
    /// let color = lights.members().find(|it| it.name() == "color").unwrap();
    /// assert_eq!(lights.offset() + lights.array_stride().unwrap() + color.offset(), 64);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    BlockMember of MemberData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Its byte offset in the block or the struct that has it.
        offset -> u32 = it.offset;
        /// The bytes up to its end; 0 for a runtime array.
        size -> u32 = it.size;
        /// The number of elements: 1 unless it is an array, and `None` if that has no size.
        count -> Option<u32> = it.count;
        /// How its components are taken; `None` for a struct.
        scalar_kind -> Option<ScalarKind> = it.scalar.map(ScalarKind::of);
        /// The bits of each component.
        scalar_bits -> u32 = it.scalar.map_or(0, ir::Scalar::bits);
        /// The components of one element, or of one column of a matrix; 0 for a struct.
        component_count -> u32 = it.rows;
        /// The columns of one element: 1 unless it is a matrix, and 0 for a struct.
        column_count -> u32 = it.columns;
        /// For an array: the bytes from one element to the next. An array of arrays counts as one
        /// row of its innermost elements, and has no stride if those are not evenly spaced.
        array_stride -> Option<u32> = it.array_stride;
        /// For a matrix: the bytes from one column to the next, or from row to row if it
        /// [is stored so](Self::is_row_major).
        matrix_stride -> Option<u32> = it.matrix_stride;
        /// It is a matrix whose rows, not its columns, lie together.
        is_row_major -> bool = it.is_row_major;
        /// The members of a struct, or of each struct of an array.
        members -> impl Iterator<Item = BlockMember<'a>> = data.members(it.members);
    }
}

view! {
    /// The sampler of a texture that was combined with it for OpenGL.
    PairedSampler of SamplerData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Where the source has it.
        source_binding -> Option<Binding> = it.binding;
        /// The number that the caller [gave it](crate::Builder::tag).
        tag -> Option<u32> = it.tag;
        /// For a guest's sampler: where its handle is.
        handle -> Option<HandleSource> = it.handle;
        /// Which element of an array of samplers it is, if the code always takes the same.
        element -> Option<u32> = it.element;
        /// How many samplers each texture is paired with. Unit `u` of the resource then has texture
        /// `u / count` and sampler `u % count`.
        count -> u32 = it.count;
    }
}
