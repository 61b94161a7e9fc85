//! Copies part by part what is no value in GLSL: a block, the vertices of a primitive, a built-in
//! array, and a struct of varyings, which is about to be split.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Qualifiers, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let is_whole = |value: Value| {
        matches!(m[value].op, Op::Load | Op::Store) && is_no_value(m, m.arg(value, 0))
    };
    if !m.all_code().any(is_whole) {
        return Ok(());
    }
    context.rewrite(|m, value| match *m.args(value) {
        [place] if m[value].op == Op::Load && is_no_value(m, place) => {
            load(m, place).map(Edit::Replace)
        }
        [place, stored] if m[value].op == Op::Store && is_no_value(m, place) => {
            store(m, place, stored).map(|()| Edit::Drop)
        }
        _ => Ok(Edit::Keep),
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
            let is_arrayed = global.varying.qualifiers.contains(Qualifiers::ARRAYED);
            is_arrayed && depth == 0
                || has_builtins
                || global.varying.builtin.is_some()
                || m.traits(ty).has_struct
        }
        _ => m[place].op == Op::Deref,
    }
}

fn load(m: &mut Module, place: Value) -> Result<Value> {
    if !is_no_value(m, place) {
        return m.load(place);
    }
    m.composite_from(m.ty(place), |m, index| m.part(place, index).and_then(|part| load(m, part)))
}

fn store(m: &mut Module, place: Value, value: Value) -> Result<()> {
    if !is_no_value(m, place) {
        return m.store(place, value).map(drop);
    }
    (0..m.expandable_parts(m.ty(place))?).try_for_each(|index| {
        let (part, piece) = (m.part(place, index)?, m.extract(value, index)?);
        store(m, part, piece)
    })
}
