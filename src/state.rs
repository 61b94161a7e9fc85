//! The guest's state that changes the text.

use std::collections::BTreeMap;

use crate::{HandleSource, TextureType};

/// What the guest's pipeline says when a module is emitted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PipelineState {
    /// The guest's y direction register reads -1.
    pub negate_y: bool,
    pub(crate) texture_types: BTreeMap<HandleSource, TextureType>,
    pub(crate) array_lengths: BTreeMap<HandleSource, u32>,
}

impl PipelineState {
    /// Gives the type and format that a [traced](crate::Module::handles) texture or image really
    /// has. Coordinates that it lacks are dropped and further ones are 0; texels keep their bits.
    pub fn set_texture_type(&mut self, handle: HandleSource, ty: TextureType) {
        self.texture_types.insert(handle, ty);
    }

    /// Gives the length of a traced array. It is needed unless a mask on the index, or the size
    /// of the constant buffer, bounds it.
    pub fn set_array_length(&mut self, handle: HandleSource, length: u32) {
        self.array_lengths.insert(handle, length);
    }
}
