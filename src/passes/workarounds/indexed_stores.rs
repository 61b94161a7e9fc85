//! NVIDIA's OpenGL loses some stores to a part of a vector, if a run-time index leads there.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Name, Op, Passing, Type, Value};
use crate::passes::constant_indices;

pub(super) fn avoid(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let picks_numbers = |place| m[place].op == Op::Access && has_chosen_part(m, place);
    if !m.has_computed_indices || !context.landmarks().any(picks_numbers) {
        return Ok(());
    }
    if context.m.order.len() > 1 {
        context.rewrite(copy_components)?;
    }
    constant_indices::spell_out_steps(context, &|m, op, place| {
        let is_part = op == Op::StoreLanes || op == Op::Store && m.ty(place).is_scalar();
        if !is_part || !m.is_variable_of_invocation(m.root(place)) {
            return None;
        }
        let mut steps = m.steps(place).enumerate();
        let (step, (matrix, _)) =
            steps.find(|(_, it)| it.0.is_matrix() && !m[it.1].is_literal())?;
        Some((step, matrix.columns()))
    })
}

/// A local stands in for an argument that is a part of a vector, and is stored there after the call.
fn copy_components(m: &mut Module, call: Value) -> Result<Edit> {
    if m[call].op != Op::Call {
        return Ok(Edit::Keep);
    }
    let mut copies = Vec::new();
    for number in 0..m.args(call).len() {
        let place = m.arg(call, number);
        if m[place].op == Op::Access && m.ty(place).is_scalar() && has_chosen_part(m, place) {
            let copy = m.add_local(Name::NONE, m.ty(place));
            if m[m.params(m.callee(call))[number]].passing() == Passing::Reference {
                m.load(place).and_then(|value| m.store(copy, value))?;
            }
            m.set_arg(call, number, copy);
            copies.push((place, copy));
        }
    }
    if copies.is_empty() {
        return Ok(Edit::Keep);
    }
    m.code.push(call);
    for (place, copy) in copies {
        m.load(copy).and_then(|value| m.store(place, value))?;
    }
    Ok(Edit::Drop)
}

/// A run-time index chooses a component or a column on the way to the place.
fn has_chosen_part(m: &Module, place: Value) -> bool {
    let is_chosen = |(holder, index): (Type, Value)| {
        (holder.is_vector() || holder.is_matrix()) && !m[index].is_literal()
    };
    m.steps(place).any(is_chosen)
}
