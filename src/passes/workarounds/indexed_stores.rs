//! NVIDIA's OpenGL loses some stores to a part of a vector, if a run-time index leads there.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Type, Value};
use crate::passes::constant_indices;

pub(super) fn avoid(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if !m.has_computed_indices || !context.landmarks().any(|place| has_chosen_part(m, place)) {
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
    let is_at_risk = |m: &Module, arg: Value| m.ty(arg).is_scalar() && has_chosen_part(m, arg);
    if m[call].op != Op::Call || !m.args(call).iter().any(|&arg| is_at_risk(m, arg)) {
        return Ok(Edit::Keep);
    }
    m.call_again_with_copies(call, is_at_risk).map(Edit::Replace)
}

/// A run-time index chooses a component or a column on the way to the place.
fn has_chosen_part(m: &Module, place: Value) -> bool {
    let is_chosen = |(holder, index): (Type, Value)| {
        (holder.is_vector() || holder.is_matrix()) && !m[index].is_literal()
    };
    m[place].op == Op::Access && m.steps(place).any(is_chosen)
}
