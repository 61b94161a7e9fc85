//! Copies part by part what is no value in GLSL: a block, the vertices of a primitive, a built-in
//! array, and a struct of varyings, which is about to be split.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Inst, Module, Op, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    split(context, &|m, _, place| is_no_value(m, place))
}

/// Splits the loads and stores of arrays and structs that `is_split` holds for, and so their parts.
#[inline]
pub(super) fn split(
    context: &mut Context<'_>,
    is_split: &impl Fn(&Module, Op, Value) -> bool,
) -> Result<()> {
    let applies = |m: &Module, value: Value| {
        let Inst { op, ty, .. } = m[value];
        (op == Op::Load && !ty.is_numeric() || op == Op::Store) && is_split(m, op, m.arg(value, 0))
    };
    if !context.landmarks().any(|value| applies(context.m, value)) {
        return Ok(());
    }
    context.rewrite(|m, value| match *m.args(value) {
        _ if !applies(m, value) => Ok(Edit::Keep),
        [place, stored] => store(m, place, stored, is_split).map(|()| Edit::Drop),
        _ => load(m, m.arg(value, 0), is_split).map(Edit::Replace),
    })
}

#[inline]
fn is_no_value(m: &Module, place: Value) -> bool {
    let ty = m.ty(place);
    if ty.is_numeric() || m.is_address(ty) {
        return false;
    }
    let (root, depth) = (m.root(place), m.path(place).len());
    match m.as_global(root) {
        Some(global) if global.storage.is_block() => depth <= m.dimensions(m.ty(root)).count(),
        Some(global) if global.storage.is_varying() => {
            let has_builtins = m.member_varyings[global.members.range()]
                .iter()
                .any(|member| member.builtin.is_some());
            let is_arrayed = global.is_arrayed();
            is_arrayed && depth == 0
                || has_builtins
                || global.varying.builtin.is_some()
                || m.traits(ty).has_struct
        }
        _ => m[place].op == Op::Deref,
    }
}

type Rule<'a> = &'a dyn Fn(&Module, Op, Value) -> bool;

fn load(m: &mut Module, place: Value, is_split: Rule<'_>) -> Result<Value> {
    if !is_split(m, Op::Load, place) {
        return m.load(place);
    }
    m.composite_from(m.ty(place), |m, index| {
        m.part(place, index).and_then(|part| load(m, part, is_split))
    })
}

fn store(m: &mut Module, place: Value, value: Value, is_split: Rule<'_>) -> Result<()> {
    if !is_split(m, Op::Store, place) {
        return m.store(place, value).map(drop);
    }
    (0..m.expandable_parts(m.ty(place))?).try_for_each(|index| {
        let (part, piece) = (m.part(place, index)?, m.extract(value, index)?);
        store(m, part, piece, is_split)
    })
}
