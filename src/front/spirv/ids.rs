//! What each id stands for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Reader;
use super::stream::Operands;
use crate::Error;
use crate::builder::flow::BlockId;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{Flags, FunctionId, LayoutId, Module, Name, Op, Type, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum InstructionSet {
    Glsl,
    TrinaryMinMax,
    DebugPrintf,
    Ignorable,
    Unknown,
}

impl InstructionSet {
    pub fn named(name: &str) -> Self {
        match name {
            "GLSL.std.450" => Self::Glsl,
            "SPV_AMD_shader_trinary_minmax" => Self::TrinaryMinMax,
            "NonSemantic.DebugPrintf" => Self::DebugPrintf,
            "DebugInfo" | "OpenCL.DebugInfo.100" => Self::Ignorable,
            _ if name.starts_with("NonSemantic.") => Self::Ignorable,
            _ => Self::Unknown,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Def {
    #[default]
    None,
    Value(Value),
    /// A pointer, or a texture, image or sampler.
    Place(Value),
    /// A pointer into a buffer that was reached by address: as a place, and as a value.
    Physical(Value, Value),
    /// A texture and a sampler.
    Pair(Value, Value),
    /// A function's variable for a texture or sampler, before anything is stored in it.
    Unassigned,
    /// `at` is the declaration, from which layouts are read when a buffer needs them.
    Type {
        ty: Type,
        at: u32,
        layout: LayoutId,
    },
    /// A pointer type that is no value, with the id of what it points at.
    Pointer(u32),
    Address {
        ty: Type,
    },
    FunctionType,
    Function {
        at: u32,
        id: Option<FunctionId>,
    },
    Block(BlockId),
    Import(InstructionSet),
    String(u32),
    /// An index into the refusals.
    Refused(u32),
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slot {
    pub def: Def,
    /// The `Reader::scope` that defines it.
    pub owner: u32,
    /// Where its `OpName` is, or 0.
    pub name: u32,
    /// Its latest decoration, counted from 1.
    pub last_note: u32,
    /// What its decorations ask of the instruction.
    pub flags: Flags,
}

#[derive(Debug, Default)]
pub(super) struct Ids {
    dense: Vec<Slot>,
    /// Ids beyond the file's length, so that a large bound buys no large table.
    sparse: IndexMap<u32, Slot, FxBuildHasher>,
    bound: u32,
}

impl Ids {
    pub fn reset(&mut self, bound: u32, words: u32) {
        self.bound = bound;
        self.sparse.clear();
        self.dense.clear();
        self.dense.resize(bound.min(words) as usize, Slot::default());
    }

    #[inline]
    pub fn slot(&mut self, id: u32) -> Result<&mut Slot> {
        if (id as usize) < self.dense.len() {
            Ok(&mut self.dense[id as usize])
        } else {
            self.sparse_slot(id)
        }
    }

    #[cold]
    fn sparse_slot(&mut self, id: u32) -> Result<&mut Slot> {
        ensure!(id < self.bound, "%{id} is not below the id bound {}", self.bound);
        Ok(self.sparse.entry(id).or_default())
    }
}

impl Reader<'_> {
    #[inline]
    pub(super) fn def(&mut self, id: u32) -> Result<Def> {
        let slot = self.tables.ids.slot(id)?;
        ensure!(
            slot.owner >= self.scope || slot.def == Def::None,
            "%{id} belongs to another function"
        );
        Ok(slot.def)
    }

    /// A quick look, which leaves the rare ids and the errors to `def`.
    #[inline(always)]
    pub(super) fn usual_def(&self, id: u32) -> Option<&Def> {
        let slot = self.tables.ids.dense.get(id as usize)?;
        (slot.owner >= self.scope).then_some(&slot.def)
    }

    #[inline]
    pub(super) fn define(&mut self, id: u32, def: Def) -> Result<()> {
        self.define_and_tell(id, def).map(drop)
    }

    /// Returns whether the id has a name or flags.
    #[inline(always)]
    pub(super) fn define_and_tell(&mut self, id: u32, def: Def) -> Result<bool> {
        let slot = self.tables.ids.slot(id)?;
        ensure!(matches!(slot.def, Def::None) && id != 0, "%{id} is defined twice");
        slot.def = def;
        slot.owner = self.scope;
        let is_annotated = slot.name != 0 || !slot.flags.is_empty();
        if slot.flags.contains(Flags::NON_UNIFORM) {
            self.mark_non_uniform(def);
        }
        Ok(is_annotated)
    }

    #[cold]
    pub(super) fn mark_non_uniform(&mut self, def: Def) {
        let places = match def {
            Def::Place(place) => [place, place],
            Def::Pair(texture, sampler) => [texture, sampler],
            Def::Value(value) if self.m[value].op == Op::Load => [self.m.arg(value, 0); 2],
            _ => return,
        };
        for place in places {
            if matches!(self.m[place].op, Op::Access | Op::Param) {
                self.m.set_flag(place, Flags::NON_UNIFORM);
            }
        }
    }

    #[cold]
    pub(super) fn misuse(&self, id: u32, def: Def, wanted: &str) -> Error {
        match def {
            Def::Refused(index) => self.tables.refusals[index as usize].clone(),
            Def::None => error!(Invalid, "%{id} is used before it is defined"),
            Def::Place(_) | Def::Pointer(_) | Def::Pair(..)
                if matches!(wanted, "a value" | "the type of a value") =>
            {
                error!(
                    Unsupported,
                    "%{id} makes a value of a pointer or a texture, which GLSL cannot do"
                )
            }
            _ => error!(Invalid, "%{id} is not {wanted}"),
        }
    }

    /// The type of a value, or of a texture, image or sampler.
    #[inline(always)]
    pub(super) fn ty(&mut self, id: u32) -> Result<Type> {
        match self.usual_def(id) {
            Some(&Def::Type { ty, .. }) => Ok(ty),
            _ => self.rare_type(id),
        }
    }

    #[cold]
    fn rare_type(&mut self, id: u32) -> Result<Type> {
        match self.def(id)? {
            Def::Type { ty, .. } | Def::Address { ty } => Ok(ty),
            other => Err(self.misuse(id, other, "the type of a value")),
        }
    }

    #[inline(always)]
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        match self.usual_def(id) {
            Some(&Def::Value(value)) => Ok(value),
            _ => self.rare_value(id),
        }
    }

    #[cold]
    fn rare_value(&mut self, id: u32) -> Result<Value> {
        match self.def(id)? {
            Def::Value(value) | Def::Physical(_, value) => Ok(value),
            other => Err(self.misuse(id, other, "a value")),
        }
    }

    #[inline]
    pub(super) fn operand(&mut self, a: Operands<'_>, index: usize) -> Result<Value> {
        self.value(a.get(index)?)
    }

    /// An integer operand, as a 32-bit one of this sign.
    pub(super) fn word_operand(
        &mut self,
        a: Operands<'_>,
        index: usize,
        signed: bool,
    ) -> Result<Value> {
        let value = self.operand(a, index)?;
        let value = self.m.word(value)?;
        self.m.with_sign(value, signed)
    }

    /// An operand that must be a constant integer, such as a scope.
    pub(super) fn number(&mut self, a: Operands<'_>, index: usize) -> Result<u32> {
        let value = self.operand(a, index)?;
        if self.m[value].flags.contains(Flags::SPECIALIZED) {
            refuse!(Unsupported, "GLSL cannot take this operand from a specialisation constant");
        }
        Ok(self.m.evaluate(value)? as u32)
    }

    #[inline(always)]
    pub(super) fn place(&mut self, id: u32) -> Result<Value> {
        match self.usual_def(id) {
            Some(&Def::Place(place)) => Ok(place),
            _ => self.rare_place(id),
        }
    }

    #[cold]
    fn rare_place(&mut self, id: u32) -> Result<Value> {
        match self.def(id)? {
            Def::Place(place) | Def::Physical(place, _) => Ok(place),
            Def::Value(address) => self.dereference(address),
            other => Err(self.misuse(id, other, "a pointer")),
        }
    }

    /// The id's debug name.
    #[inline]
    pub(super) fn name(&mut self, id: u32) -> Result<Name> {
        match self.tables.ids.slot(id)?.name {
            0 => Ok(Name::NONE),
            at => Ok(self.m.add_name(&self.stream.instruction(at)?.operands.rest(1).string())),
        }
    }

    /// Calls `then` with the values of some operands, without allocating.
    pub(super) fn with_values<T>(
        &mut self,
        ids: Operands<'_>,
        then: impl FnOnce(&mut Module, &[Value]) -> Result<T>,
    ) -> Result<T> {
        self.tables.values.clear();
        for id in ids.iter() {
            let value = self.value(id)?;
            self.tables.values.push(value);
        }
        then(self.m, &self.tables.values)
    }
}
