//! Variables outside functions: varyings, resources, and shared and private memory.

mod passed;
pub(crate) mod passthrough;
pub(crate) mod varyings;
pub(crate) mod words;

use bitflags::bitflags;

use super::{Builtin, LayoutId, Name, Packing, Span, Type, Value};
use crate::stage::Stages;
use crate::{ConstantWord, HandleSource, Stage};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[expect(clippy::enum_variant_names, reason = "a storage buffer is what the APIs call it")]
pub(crate) enum Storage {
    #[default]
    Private,
    Shared,
    Input,
    Output,
    UniformBuffer,
    StorageBuffer,
    PushConstants,
    /// A texture, image or sampler, or one of OpenGL's uniforms outside any block.
    Uniform,
    /// One of OpenGL's atomic counters.
    Counter,
}

impl Storage {
    pub fn is_block(self) -> bool {
        matches!(self, Self::UniformBuffer | Self::StorageBuffer | Self::PushConstants)
    }

    pub fn is_varying(self) -> bool {
        matches!(self, Self::Input | Self::Output)
    }

    pub fn is_resource(self) -> bool {
        self.is_block() || matches!(self, Self::Uniform | Self::Counter)
    }

    pub fn is_read_only(self) -> bool {
        matches!(self, Self::Input | Self::UniformBuffer | Self::PushConstants | Self::Uniform)
    }
}

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct Qualifiers: u16 {
        const FLAT = 1;
        const NO_PERSPECTIVE = 1 << 1;
        const CENTROID = 1 << 2;
        const SAMPLE = 1 << 3;
        const PATCH = 1 << 4;
        const INVARIANT = 1 << 5;
        const PASSTHROUGH = 1 << 6;
        /// A fragment input that has a value for each vertex of the primitive.
        const PER_VERTEX = 1 << 7;
        /// The outermost array has an element for each vertex. Set once the stage is known.
        const ARRAYED = 1 << 8;
        /// An interface block, not a variable of struct type.
        const BLOCK = 1 << 9;
    }

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct Memory: u8 {
        const COHERENT = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const READ_ONLY = 1 << 3;
        const WRITE_ONLY = 1 << 4;
        /// A guest's texture or image whose texels outside it read 0 and ignore writes.
        const BOUNDED = 1 << 5;
        /// A guest's image that most likely has one 32-bit component.
        const LIKELY_WORDS = 1 << 6;
    }
}

/// How an input or output, or a member of a block of them, meets its neighbour.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Varying {
    pub builtin: Option<Builtin>,
    pub qualifiers: Qualifiers,
    /// Also the location of a uniform outside a block.
    pub location: Option<u32>,
    pub component: u32,
    /// Which source of dual-source blending it is.
    pub index: u32,
    pub stream: u32,
    pub capture_buffer: Option<u32>,
    pub capture_offset: Option<u32>,
    pub capture_stride: Option<u32>,
}

impl Varying {
    /// The stage has one for each vertex of a primitive or patch.
    pub fn has_vertices(&self, storage: Storage, stage: Stage) -> bool {
        let stages = if storage == Storage::Input { Stages::PRIMITIVE } else { Stages::CONTROL };
        stages.has(stage)
            && !self.qualifiers.contains(Qualifiers::PATCH)
            && self.builtin.is_none_or(Builtin::is_per_vertex)
    }
}

/// What a varying means, for an API whose stages meet by that.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Semantic {
    pub name: Name,
    pub index: u32,
}

/// Where a resource is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// The descriptor set. In text for OpenGL it is 0.
    pub set: u32,
    /// The binding in the set; on OpenGL, the binding point or unit of the resource's kind.
    pub slot: u32,
}

/// What a resource stands for, where a pass made or changed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Role {
    #[default]
    Declared,
    /// A texture combined with a sampler or with one element of an array of them; without either,
    /// a texture that is only fetched from, or a combined one declared again as another type.
    Pair { texture: Value, sampler: Option<Value>, element: Option<u32> },
    /// The block that gathers the uniforms which the source had outside blocks.
    LooseUniforms,
    /// The buffer that holds the atomic counters of one binding.
    Counters,
    /// The uniform that stands in for the view index.
    ViewIndex,
    /// What a guest's untraced handles index: descriptors, or a buffer of OpenGL's handles.
    HandleTable,
    /// The block of values that change too often to be compiled in.
    Support,
    /// The storage buffer that stands for a buffer of transform feedback, with its bytes for each vertex.
    Capture { buffer: u32, stride: u32 },
}

/// Among which of a guest's storage buffers one is numbered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Bank {
    #[default]
    Usual,
    ReadOnly,
    Counters,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Global {
    /// The place, which carries the name and the type.
    pub value: Value,
    pub storage: Storage,
    pub initializer: Option<Value>,
    pub varying: Varying,
    /// For a block of varyings: one entry of the module's `member_varyings` for each member.
    pub members: Span,
    /// As the source gave it.
    pub source_binding: Option<Binding>,
    pub bank: Bank,
    /// As the text declares it.
    pub binding: Option<Binding>,
    pub input_attachment: Option<u32>,
    pub counter_offset: u32,
    pub memory: Memory,
    /// The layout of a block's struct.
    pub layout: LayoutId,
    pub packing: Packing,
    /// The struct and layout that the caller fills, if the block is declared as plain words.
    pub unflattened: Option<(Type, LayoutId)>,
    pub role: Role,
    /// For a varying: the byte address at which `Attribute` places find its first component.
    pub address: Option<u32>,
    pub semantic: Option<Semantic>,
    /// For a texture, image or sampler: where the guest keeps its handle.
    pub handle: Option<HandleSource>,
    /// For a texture or image: which of the stage's scales in the support block is its first element's.
    pub scale_slot: Option<u32>,
    /// For a storage buffer that stands for global memory: where the guest keeps its address.
    pub located_by: Option<ConstantWord>,
    /// OpenGL would match it by name with another stage's, though the source did not mean that.
    pub needs_stage_suffix: bool,
    /// The block is declared without an instance name, though the source has one.
    pub omits_instance: bool,
    /// It is declared even if the code never touches it.
    pub is_interface: bool,
}

impl Global {
    /// Takes a varying out of the interface. The code can go on using it.
    pub fn make_private(&mut self) {
        *self = Self { value: self.value, ..Self::default() };
    }
}
