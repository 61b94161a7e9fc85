//! Inputs and outputs by byte address.

use super::accessors::{Accessor, switch};
use super::vectors::Vectors;
use crate::Stage;
use crate::error::{Result, ensure};
use crate::ir::global::varyings::AttributeWord;
use crate::ir::{Attributes, Builtin, Edit, Module, Op, Scalar, Storage, Value};

/// For each of the address spaces, its words in ascending order.
#[derive(Debug, Default)]
pub(super) struct Map([Vec<AttributeWord>; 4]);

pub(super) fn noun(space: Attributes) -> &'static str {
    ["Input", "Output", "PatchInput", "PatchOutput"][space.bits() as usize]
}

impl Map {
    pub fn of(m: &Module) -> Result<Self> {
        let (mut map, stage) = (Self::default(), m.entry().stage);
        let is_mapped =
            |global: &&crate::ir::Global| global.storage.is_varying() && global.address.is_some();
        for global in m.globals.iter().filter(is_mapped).filter(|_| m.may_use(Op::Attribute)) {
            m.check_attribute_address(global.value, stage)?;
            map.0[global.attribute_space().bits() as usize]
                .extend(m.attribute_words(global, stage));
        }
        map.0.iter_mut().for_each(|words| words.sort_unstable_by_key(|word| word.address));
        Ok(map)
    }

    fn words(&self, m: &Module, place: Value) -> &[AttributeWord] {
        &self.0[m.attributes(place).bits() as usize]
    }

    /// A load or a store at an address that is known in advance.
    pub fn access(&self, m: &mut Module, vectors: &mut Vectors, user: Value) -> Result<Edit> {
        let (place, stored) = (m.arg(user, 0), m.args(user).get(1).copied());
        let (words, address) = (self.words(m, place), m[m.arg(place, 0)].immediate as u32 & !3);
        let Ok(index) = words.binary_search_by_key(&address, |word| word.address) else {
            return stored
                .map_or_else(|| m.zero(m.ty(user)).map(Edit::Replace), |_| Ok(Edit::Drop));
        };
        let word = words[index];
        let component = word.component.map(|component| m.int(component as i32));
        let found = locate(m, word, m.args(place).get(1).copied(), component)?;
        let Some(stored) = stored else {
            vectors.forget(word.varying);
            let loaded = vectors.load_input(m, found)?.map_or_else(|| m.load(found), Ok)?;
            return as_type_of(m, loaded, place).map(Edit::Replace);
        };
        let stored = as_type_of(m, stored, found)?;
        if !vectors.join_store(m, found, stored)? {
            m.store(found, stored)?;
        }
        Ok(Edit::Drop)
    }

    /// The body of a function that takes any address: a case for each 16 bytes.
    pub fn by_address(&self, m: &mut Module, accessor: &Accessor) -> Result<()> {
        let (place, address) = (m.arg(accessor.user, 0), accessor.at[0]);
        let words = m.op_with(Op::ShiftRight, address, 2)?;
        let (component, row) =
            (m.op_with(Op::BitAnd, words, 3)?, m.op_with(Op::ShiftRight, address, 4)?);
        m[component].name = m.add_name("component");
        let perform = |m: &mut Module, word: AttributeWord, component: Option<Value>| {
            let found = locate(m, word, accessor.at.get(1).copied(), component)?;
            match accessor.operands.first() {
                Some(&stored) => {
                    as_type_of(m, stored, found).and_then(|stored| m.store(found, stored)).map(drop)
                }
                None => {
                    let loaded = m.load(found).and_then(|loaded| as_type_of(m, loaded, place))?;
                    accessor.keep(m, loaded)
                }
            }
        };
        // A store to a component by its number may write the others too, which are not this
        // invocation's alone in a control shader. And NVIDIA's Vulkan ignores that number on the
        // position.
        let is_shared =
            !accessor.operands.is_empty() && m.entry().stage == Stage::TessellationControl;
        let can_index = |m: &Module, word: AttributeWord| {
            let builtin = m.as_global(word.varying).and_then(|it| it.varying.builtin);
            !is_shared && builtin != Some(Builtin::Position)
        };
        let rows = self.words(m, place).chunk_by(|a, b| a.address / 16 == b.address / 16);
        switch(m, row, rows.map(|words| (words[0].address / 16, words)), |m, words| match *words {
            [first, _, _, last]
                if can_index(m, first)
                    && first.varying == last.varying
                    && last.component == Some(3) =>
            {
                perform(m, first, Some(component))
            }
            _ => words.iter().try_for_each(|&word| {
                let is_it = m.op_with(Op::Equal, component, (word.address / 4 % 4).into())?;
                let own = word.component.map(|component| m.int(component as i32));
                m.when(is_it, false, |m| perform(m, word, own))
            }),
        })
    }
}

fn as_type_of(m: &mut Module, value: Value, place: Value) -> Result<Value> {
    m.reinterpret(value, m.ty(place).scalar().unwrap_or(Scalar::U32))
}

fn locate(
    m: &mut Module,
    word: AttributeWord,
    vertex: Option<Value>,
    component: Option<Value>,
) -> Result<Value> {
    let global = m.as_global(word.varying).copied().unwrap_or_default();
    let vertex = match vertex {
        _ if !global.is_arrayed() => None,
        Some(vertex) => Some(vertex),
        None => {
            ensure!(
                global.storage == Storage::Output,
                "an input of a {} shader needs a vertex",
                m.entry().stage
            );
            Some(m.load_builtin(Builtin::InvocationId)?)
        }
    };
    let element = word.element.map(|element| m.int(element as i32));
    m.access(word.varying, &Vec::from_iter([vertex, element, component].into_iter().flatten()))
}
