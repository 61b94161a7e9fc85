//! What an input or output has at one location: the state goes by those, not by variables.

use std::ops::Range;

use super::name_with;
use crate::error::{Result, refuse};
use crate::ir::{Global, Module, Name, Op, Storage, Type, Value, Varying};
use crate::limits;
use crate::passes::Context;

/// A scalar or vector: a whole variable, an element of an array or a column of a matrix.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub variable: Value,
    pub ty: Type,
    /// With the slot's own location.
    pub varying: Varying,
    /// Locations from the variable's first.
    offset: u32,
}

/// The inputs that the code reads, or the outputs that the text declares, without built-ins.
pub(super) fn is_located(context: &Context<'_>, global: &Global, storage: Storage) -> bool {
    global.storage == storage
        && global.varying.location.is_some()
        && (global.is_interface || context.is_used(global))
}

/// So many variables must overlap, and the work on them would grow with the square of their number.
pub(super) fn check_count(context: &Context<'_>) -> Result<()> {
    let (globals, most) = (&context.m.globals, 4 * limits::LOCATIONS as usize);
    for (storage, noun) in [(Storage::Input, "inputs"), (Storage::Output, "outputs")] {
        let located = globals.iter().filter(|global| is_located(context, global, storage));
        if globals.len() > most && located.count() > most {
            refuse!(Limit, "the fragment shader has over {most} {noun}");
        }
    }
    Ok(())
}

impl Slot {
    pub fn all_of(m: &Module, global: &Global) -> impl Iterator<Item = Self> + use<> {
        let (variable, varying, whole) = (global.value, global.varying, m.ty(global.value));
        let inner = m.innermost(whole);
        let ty = inner.scalar().map_or(inner, |scalar| Type::vector(scalar, inner.rows()));
        let first = varying.location.unwrap_or(u32::MAX);
        let count = m.location_count(whole).min(limits::LOCATIONS).min(u32::MAX - first);
        let count = if inner.is_numeric() { count } else { 0 };
        (0..count).step_by(m.location_count(ty).max(1) as usize).map(move |offset| {
            let varying = Varying { location: Some(first + offset), ..varying };
            Self { variable, ty, varying, offset }
        })
    }

    pub fn location(&self) -> u32 {
        self.varying.location.unwrap_or(0)
    }

    pub fn components(&self) -> Range<u32> {
        self.varying.component..self.varying.component.saturating_add(self.ty.rows())
    }

    /// Declares a variable that is all one slot.
    pub fn declare(
        m: &mut Module,
        name: Name,
        ty: Type,
        storage: Storage,
        varying: Varying,
    ) -> Self {
        let is_interface = storage == Storage::Output;
        let global = Global { storage, varying, is_interface, ..Global::default() };
        Self { variable: m.add_global(name, ty, global), ty, varying, offset: 0 }
    }

    /// The variable's name, with a number unless the slot is all of it.
    pub fn name(&self, m: &mut Module) -> Name {
        match m.ty(self.variable) == self.ty {
            true => m[self.variable].name,
            false => name_with(m, self.variable, &self.offset.to_string()),
        }
    }

    fn path(&self, m: &Module) -> Result<Vec<u32>> {
        let (mut ty, mut offset, mut path) = (m.ty(self.variable), self.offset, Vec::new());
        while ty != self.ty {
            ty = m.part_type(ty, 0)?;
            let stride = m.location_count(ty).max(1);
            path.push(offset / stride);
            offset %= stride;
        }
        Ok(path)
    }

    pub fn place(&self, m: &mut Module) -> Result<Value> {
        self.place_in(m, self.variable)
    }

    /// The same part of another variable of the same type.
    pub fn place_in(&self, m: &mut Module, variable: Value) -> Result<Value> {
        let path = Vec::from_iter(self.path(m)?.into_iter().map(|index| m.int(index as i32)));
        m.access(variable, &path)
    }

    pub fn load(&self, m: &mut Module) -> Result<Value> {
        self.place(m).and_then(|place| m.load(place))
    }

    /// Interpolates it as another instruction does its own input.
    pub fn interpolate(&self, m: &mut Module, like: Value) -> Result<Value> {
        let mut args = m.args(like).to_vec();
        args[0] = self.place(m)?;
        m.op(m[like].op, &args)
    }

    /// Whether a place in the variable lies in this slot; `None` if it never does.
    pub fn holds(&self, m: &mut Module, place: Value) -> Result<Option<Value>> {
        let mut condition = m.boolean(true);
        for (index, own) in m.path(place).to_vec().into_iter().zip(self.path(m)?) {
            match m.literal_bits(index) {
                Some(bits) if bits == own.into() => {}
                Some(_) => return Ok(None),
                None => {
                    let (is_own, no) = (m.op_with(Op::Equal, index, own.into())?, m.boolean(false));
                    condition = m.select(condition, is_own, no)?;
                }
            }
        }
        Ok(Some(condition))
    }

    /// Of a value for the whole slot, the part that such a place names.
    pub fn narrow(&self, m: &mut Module, place: Value, value: Value) -> Result<Value> {
        let Some(&lane) = m.path(place).last().filter(|_| m.ty(place) != self.ty) else {
            return Ok(value);
        };
        match m.literal_bits(lane) {
            Some(lane) => m.extract(value, lane as u32),
            None => m.op(Op::Index, &[value, lane]),
        }
    }
}
