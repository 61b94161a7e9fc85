//! What a varying's declaration says about its vertices and its words.

use crate::Stage;
use crate::ir::{Attributes, Global, Module, Qualifiers, Storage, Type, Value};

/// A 32-bit component of a varying, as `Attribute` places find it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AttributeWord {
    pub address: u32,
    pub varying: Value,
    pub element: Option<u32>,
    pub component: Option<u32>,
}

impl Global {
    /// Its outer array is of vertices. Valid once the entry point is selected.
    #[inline]
    pub fn is_arrayed(&self) -> bool {
        self.varying.qualifiers.contains(Qualifiers::ARRAYED)
    }

    pub fn attribute_space(&self) -> Attributes {
        let mut space = Attributes::empty();
        space.set(Attributes::OUTPUT, self.storage == Storage::Output);
        space.set(Attributes::PATCH, self.varying.qualifiers.contains(Qualifiers::PATCH));
        space
    }
}

impl Module {
    /// The type of a varying for one vertex. Valid once the entry point is selected.
    #[inline]
    pub fn vertex_type(&self, global: &Global) -> Type {
        let ty = self.ty(global.value);
        self.as_array(ty).filter(|_| global.is_arrayed()).map_or(ty, |array| array.0)
    }

    /// The type of a varying for one vertex, if it has vertices in this stage.
    pub fn type_for_vertex(&self, global: &Global, stage: Stage) -> Option<Type> {
        let has_vertices = global.varying.has_vertices(global.storage, stage);
        self.as_array(self.ty(global.value)).filter(|_| has_vertices).map(|array| array.0)
    }

    pub(in crate::ir) fn own_type(&self, global: &Global, stage: Stage) -> Type {
        self.type_for_vertex(global, stage).unwrap_or(self.ty(global.value))
    }

    /// The words of a varying that has an address, in ascending order.
    pub fn attribute_words(
        &self,
        global: &Global,
        stage: Stage,
    ) -> impl Iterator<Item = AttributeWord> + use<> {
        let (ty, varying, first) = (self.own_type(global, stage), global.value, global.address);
        let (length, rows) =
            (self.as_array(ty).and(self.part_count(ty)), self.innermost(ty).rows());
        let stride = if global.varying.builtin.is_some() { 4 } else { 16 };
        let count = if first.is_some() { length.unwrap_or(1) * rows } else { 0 };
        (0..count).map(move |index| AttributeWord {
            address: first.unwrap_or(0) + index / rows * stride + index % rows * 4,
            varying,
            element: length.and(Some(index / rows)),
            component: (rows > 1).then_some(index % rows),
        })
    }
}
