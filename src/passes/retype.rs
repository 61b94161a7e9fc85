//! What the passes share that put one kind of scalar in the place of another.

use crate::error::Result;
use crate::ir::{Flags, Inst, Length, Member, Module, Op, Shape, Type, Value};
use crate::passes::Context;

/// What each of a module's types becomes.
pub(super) struct TypeMap {
    numeric: Vec<(Type, Type)>,
    interned: Vec<Type>,
}

impl TypeMap {
    /// `change` gives the new type for a scalar, vector or matrix of one of the kinds.
    pub fn new(
        m: &mut Module,
        kinds: u16,
        change: impl Fn(&mut Module, Type) -> Result<Type>,
    ) -> Result<Self> {
        let count = m.types.len();
        let mut map = Self { numeric: Vec::new(), interned: Vec::with_capacity(count) };
        let used = m.insts.iter().map(|inst| inst.ty);
        let results = m.functions.iter().map(|function| function.result);
        let members = m.members.iter().map(|member| member.ty);
        let elements = (0..count).map(|index| m.innermost(Type::from_interned(index)));
        for ty in used.chain(results).chain(members).chain(elements) {
            if ty.scalar().is_some_and(|it| it.bit() & kinds != 0)
                && !map.numeric.contains(&(ty, ty))
            {
                map.numeric.push((ty, ty));
            }
        }
        for (old, new) in &mut map.numeric {
            *new = change(m, *old)?;
        }
        for ty in (0..count).map(Type::from_interned) {
            map.interned.push(match m.shape(ty) {
                _ if m.traits(ty).kinds & kinds == 0 => ty,
                Shape::Array { element, length } => m.array_type(map.get(element), length)?,
                _ => {
                    let members = m.members_of(ty).iter();
                    let members =
                        members.map(|&member| Member { ty: map.get(member.ty), ..member });
                    m.struct_of(m.struct_name(ty), &members.collect::<Vec<_>>())?
                }
            });
        }
        Ok(map)
    }

    pub fn get(&self, ty: Type) -> Type {
        let new = match ty.interned() {
            Some(index) => self.interned.get(index),
            None => self.numeric.iter().find(|pair| pair.0 == ty).map(|pair| &pair.1),
        };
        new.copied().unwrap_or(ty)
    }

    /// Gives everything its new type. What the instructions do is left to the caller.
    pub fn apply(&self, m: &mut Module) {
        m.insts.iter_mut().for_each(|inst| inst.ty = self.get(inst.ty));
        m.functions.iter_mut().for_each(|function| function.result = self.get(function.result));
        m.pointees.iter_mut().for_each(|pointee| pointee.ty = self.get(pointee.ty));
    }
}

/// The variables and constants that the shader needs, in ascending order.
pub(super) fn live_operands(context: &Context<'_>) -> Vec<Value> {
    let m = &*context.m;
    let values = || (0..m.insts.len() as u32).map(Value);
    let lengths = m.types.keys().filter_map(|shape| match *shape {
        Shape::Array { length: Length::Specialized { constant, .. }, .. } => Some(constant),
        _ => None,
    });
    let mut pending: Vec<Value> = values()
        .filter(|&value| m[value].floats() && context.scratch.usage.is_used(value))
        .chain(context.used_globals().filter_map(|global| global.initializer))
        .chain(m.entry().modes.workgroup_size.into_iter().flatten())
        .chain(lengths)
        .collect();
    let mut is_live = vec![false; m.insts.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_live[value.index()], true) {
            pending.extend(m.args(value));
        }
    }
    values().filter(|value| is_live[value.index()]).collect()
}

/// Fixes the specialisation constants that a constant follows from at their present values.
pub(super) fn freeze(context: &mut Context<'_>, constant: Value, missing: &str) {
    if context.host.is_vulkan() {
        let reason = format!("needs {missing}, which the host lacks");
        crate::passes::freeze::fix(context, vec![constant], &reason);
    }
}

/// Makes a scalar constant a literal, for all its users.
pub(super) fn set_literal(m: &mut Module, constant: Value, bits: u64) {
    let (op, flags) = (Op::Literal, Flags::CONSTANT);
    m[constant] = Inst { op, flags, arg_count: 0, immediate: bits, ..m[constant] };
}
