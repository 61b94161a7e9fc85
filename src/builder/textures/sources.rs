//! Where textures, images and samplers come from.

use rustc_hash::FxHashMap;

use super::super::{Operand, State};
use crate::error::Result;
use crate::ir::{self, Binding, Flags, Global, Length, Name, Op, Storage};

/// The textures, images and samplers that have slots, by slot and type.
pub(in super::super) type Declared = FxHashMap<(Binding, ir::Type), ir::Value>;

/// Where a texture, image or sampler comes from. A `u32` is a slot; each of the three has its own.
#[derive(Debug, Clone, Copy)]
pub struct Source {
    origin: Origin,
    set: u32,
    is_uniform: bool,
}

#[derive(Debug, Clone, Copy)]
enum Origin {
    Slot(u32),
    Element { slot: u32, length: Length, index: Operand },
    Handle(Operand),
}

impl Source {
    fn new(origin: Origin) -> Self {
        Self { origin, set: 0, is_uniform: false }
    }

    /// An element of the array of `count` that starts at a slot. The index may differ between
    /// invocations.
    pub fn element(slot: u32, count: u32, index: impl Into<Operand>) -> Self {
        Self::new(Origin::Element { slot, length: Length::Fixed(count), index: index.into() })
    }

    /// The same for an array without a size. A host without descriptor indexing needs the
    /// [state](crate::PipelineState::set_array_length) to give one.
    pub fn unsized_element(slot: u32, index: impl Into<Operand>) -> Self {
        Self::new(Origin::Element { slot, length: Length::Runtime, index: index.into() })
    }

    /// What a 32-bit handle names.
    ///
    /// If it comes from constant buffers it is [traced](crate::Module::handles), and the type given
    /// with it can be [corrected](crate::PipelineState::set_texture_type) for each emission. Any
    /// other indexes a [table](crate::Resource::is_handle_table) at run time.
    pub fn handle(handle: impl Into<Operand>) -> Self {
        Self::new(Origin::Handle(handle.into()))
    }

    /// The slot in another set than 0, for a guest that has sets or register spaces.
    #[must_use]
    pub fn in_set(self, set: u32) -> Self {
        Self { set, ..self }
    }

    /// Promises that all invocations have the same index of an element.
    #[must_use]
    pub fn uniform(self) -> Self {
        Self { is_uniform: true, ..self }
    }
}

impl From<u32> for Source {
    fn from(slot: u32) -> Self {
        Self::new(Origin::Slot(slot))
    }
}

impl State {
    pub(super) fn opaque(&mut self, source: Source, ty: ir::Type) -> Result<ir::Value> {
        let (slot, ty, index) = match source.origin {
            Origin::Handle(handle) => {
                let handle = self.typed(handle, ir::Type::UINT)?;
                return self.m.emit(Op::Handle, ty, &[handle], 0);
            }
            Origin::Slot(slot) => (slot, ty, None),
            Origin::Element { slot, length, index } => {
                (slot, self.m.array_type(ty, length)?, Some(self.typed(index, ir::Type::INT)?))
            }
        };
        let (m, binding) = (&mut self.m, Binding { set: source.set, slot });
        let root = *self.textures.entry((binding, ty)).or_insert_with(|| {
            let (storage, source_binding) = (Storage::Uniform, Some(binding));
            m.add_global(Name::NONE, ty, Global { storage, source_binding, ..Global::default() })
        });
        let Some(index) = index else { return Ok(root) };
        let place = m.access(root, &[index])?;
        if !source.is_uniform {
            m.set_flag(place, Flags::NON_UNIFORM);
        }
        Ok(place)
    }
}
