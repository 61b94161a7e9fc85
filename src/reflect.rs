//! What a renderer needs to know to feed a shader.

use std::fmt;
use std::ops::Range;

use crate::extension::Extensions;
use crate::ir::{self, Dim, ImageKind, ModeFlags, Modes, Qualifiers, Role, Span, Storage, Type};
use crate::{Binding, ConstantWord, HandleSource, Primitive, ResourceId, Spacing, Stage, Winding};

/// The reflection as a shader stores it: plain records over one pool of text.
#[derive(Debug, Clone, Default)]
pub(crate) struct Data {
    text: String,
    pub entry: Span,
    pub stage: Stage,
    pub modes: Modes,
    pub workgroup_size: Option<[u32; 3]>,
    pub subgroup_size_needed: u32,
    pub extensions: Extensions,
    pub vulkan_minor: u32,
    pub resources: Vec<ResourceData>,
    pub members: Vec<MemberData>,
    pub varyings: Vec<VaryingData>,
    pub constants: Vec<ConstantData>,
}

impl Data {
    pub fn clear(&mut self) {
        self.text.clear();
        self.resources.clear();
        self.members.clear();
        self.varyings.clear();
        self.constants.clear();
    }

    pub fn add_text(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span::new(self.text.len() - text.len(), self.text.len())
    }

    fn text(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

#[derive(Debug, Clone)]
pub(crate) struct ResourceData {
    pub id: Option<ResourceId>,
    pub kind: ResourceKind,
    pub name: Span,
    pub glsl_name: Span,
    pub ty: Span,
    pub source_binding: Option<Binding>,
    pub binding: Option<Binding>,
    pub location: Option<u32>,
    pub input_attachment: Option<u32>,
    pub offset: Option<u32>,
    pub count: Option<u32>,
    pub size: Option<u32>,
    pub members: Range<usize>,
    pub sampler: Option<SamplerData>,
    pub is_read: bool,
    pub is_written: bool,
    pub has_atomics: bool,
    pub handle: Option<HandleSource>,
    pub located_by: Option<ConstantWord>,
    pub is_handle_table: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct SamplerData {
    pub name: Span,
    pub binding: Option<Binding>,
    pub handle: Option<HandleSource>,
    pub element: Option<u32>,
    pub count: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct MemberData {
    pub name: Span,
    pub offset: u32,
    pub size: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct VaryingData {
    pub name: Span,
    pub glsl_name: Span,
    pub ty: Span,
    pub count: u32,
    pub is_output: bool,
    pub is_used: bool,
    pub varying: ir::Varying,
}

#[derive(Debug, Clone)]
pub(crate) struct ConstantData {
    pub name: Span,
    pub ty: Span,
    pub id: u32,
    pub bits: u64,
}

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

/// Declares a public view of a record, with one documented accessor for each line.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident of $record:ty, |$data:ident, $it:ident| {
        $($(#[$method_doc:meta])* $method:ident -> $result:ty = $body:expr;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(&'a Data, &'a $record);

        impl<'a> $name<'a> {
            $($(#[$method_doc])*
            pub fn $method(self) -> $result {
                let Self($data, $it) = self;
                let _ = ($data, $it);
                $body
            })*
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.1.fmt(f)
            }
        }
    };
}

view! {
    /// The interface of a translated shader. Only what the text declares is listed.
    Reflection of Data, |data, _same| {
        /// The source's name for the entry point. In the text it is `main`.
        entry_point -> &'a str = data.text(data.entry);
        /// The buffers, textures, images, samplers and uniforms that the code uses.
        resources -> impl Iterator<Item = Resource<'a>> = data.resources.iter().map(move |it| Resource(data, it));
        /// The inputs that the code reads, built-ins among them.
        inputs -> impl Iterator<Item = Varying<'a>> = data.varyings.iter().filter(|it| !it.is_output).map(move |it| Varying(data, it));
        /// The outputs, and the built-ins that the code writes.
        outputs -> impl Iterator<Item = Varying<'a>> = data.varyings.iter().filter(|it| it.is_output).map(move |it| Varying(data, it));
        /// The specialisation constants that the code uses.
        specialization_constants -> impl Iterator<Item = SpecializationConstant<'a>> = data.constants.iter().map(move |it| SpecializationConstant(data, it));
        /// The GLSL extensions that the text requires.
        extensions -> impl Iterator<Item = &'static str> = data.extensions.names();
        /// A compute shader's workgroup size, under the specialisation that it was emitted with.
        workgroup_size -> Option<[u32; 3]> = data.workgroup_size;
        /// The fewest lanes that a subgroup must have for a guest's warp operations to be exact: 32
        /// at most, and 4 or fewer if they stay within a quad.
        subgroup_size_needed -> Option<u32> = Some(data.subgroup_size_needed).filter(|&lanes| lanes > 0);
        /// The source counts window rows from the top. The text leaves coordinates alone.
        has_upper_left_origin -> bool = data.modes.flags.contains(ModeFlags::ORIGIN_UPPER_LEFT);
        /// A geometry shader's input primitive, or the tessellation domain if this stage states it.
        input_primitive -> Option<Primitive> = data.modes.input;
        /// A geometry shader's output primitive.
        output_primitive -> Option<Primitive> = data.modes.output;
        /// The most vertices that a geometry shader emits, or the size of the output patch.
        output_vertices -> Option<u32> = data.modes.vertices;
        /// The tessellator's spacing, if this stage states it.
        spacing -> Option<Spacing> = data.modes.spacing;
        /// The tessellator's winding, if this stage states it.
        winding -> Option<Winding> = data.modes.winding;
        /// This stage asks the tessellator for points.
        has_point_mode -> bool = data.modes.flags.contains(ModeFlags::POINT_MODE);
    }
}

impl<'a> Reflection<'a> {
    pub(crate) fn of(data: &'a Data) -> Self {
        Self(data, data)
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
        /// A block's members, at the source's offsets.
        members -> impl Iterator<Item = BlockMember<'a>> = data.members[it.members.clone()].iter().map(move |it| BlockMember(data, it));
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
    /// A member of a buffer or of the push constants.
    BlockMember of MemberData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Its byte offset in the block.
        offset -> u32 = it.offset;
        /// The bytes up to its end; 0 for a runtime array.
        size -> u32 = it.size;
    }
}

view! {
    /// The sampler of a texture that was combined with it for OpenGL.
    PairedSampler of SamplerData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Where the source has it.
        source_binding -> Option<Binding> = it.binding;
        /// For a guest's sampler: where its handle is.
        handle -> Option<HandleSource> = it.handle;
        /// Which element of an array of samplers it is, if the code always takes the same.
        element -> Option<u32> = it.element;
        /// How many samplers each texture is paired with. Unit `u` of the resource then has texture
        /// `u / count` and sampler `u % count`.
        count -> u32 = it.count;
    }
}

view! {
    /// An input or an output.
    Varying of VaryingData, |data, it| {
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Its name in the text.
        glsl_name -> &'a str = data.text(it.glsl_name);
        /// Its type inside any arrays.
        glsl_type -> &'a str = data.text(it.ty);
        /// Its number of elements for one vertex: 1 unless it is an array.
        count -> u32 = it.count;
        /// Its first location; `None` for a built-in.
        location -> Option<u32> = it.varying.location;
        /// Its first component in that location.
        component -> u32 = it.varying.component;
        /// Which source of dual-source blending it is.
        index -> u32 = it.varying.index;
        /// It is one of GLSL's own variables.
        is_builtin -> bool = it.varying.builtin.is_some();
        /// It has one value for a whole patch.
        is_per_patch -> bool = it.varying.qualifiers.contains(Qualifiers::PATCH);
        /// The code reads or writes it.
        is_used -> bool = it.is_used;
        /// The transform feedback buffer that captures it.
        capture_buffer -> Option<u32> = it.varying.capture_offset.map(|_| it.varying.capture_buffer.unwrap_or(0));
        /// Its byte offset in that buffer's record.
        capture_offset -> Option<u32> = it.varying.capture_offset;
    }
}

view! {
    /// A constant that a [`Request`](crate::Request), or a Vulkan pipeline, can set.
    SpecializationConstant of ConstantData, |data, it| {
        /// Its id.
        id -> u32 = it.id;
        /// The source's name for it. It may be empty.
        name -> &'a str = data.text(it.name);
        /// Its type in the text.
        glsl_type -> &'a str = data.text(it.ty);
        /// The bits of the value that the text gives it.
        bits -> u64 = it.bits;
    }
}
