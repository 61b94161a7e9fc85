//! Mesa's software drivers keep a variable and its next value in one register, and read an index
//! from there only when the access happens. Once `i + 1` has been computed, `a[i]` can thus be
//! `a[i + 1]`. An index that is clamped is a value of its own.

use rustc_hash::FxHashMap;

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Length, Module, Op, Value};
use crate::passes::loop_results::is_private;

#[derive(Clone, Copy, Default)]
struct Facts {
    is_written: bool,
    /// A constant has been added to it since it was last written.
    is_stepped: bool,
    is_at_risk: bool,
}

pub(super) fn clamp(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let has_indices = |value| is_candidate(m, value) && indices(m, value).next().is_some();
    if !m.has_computed_indices || !context.landmarks().any(has_indices) {
        return Ok(());
    }
    let facts = survey(m);
    if !facts.values().any(|it| it.is_at_risk) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let is_at_risk = |it: &Index| facts.get(&it.variable).is_some_and(|it| it.is_at_risk);
        while is_candidate(m, value)
            && let Some(Index { operand, last, .. }) = { indices(m, value).find(is_at_risk) }
        {
            let clamped = m.op_with(Op::Min, m.arg(value, operand), last.into())?;
            m.set_arg(value, operand, clamped);
        }
        Ok(Edit::Keep)
    })?;
    context.mark_changed();
    Ok(())
}

fn survey(m: &Module) -> FxHashMap<Value, Facts> {
    let mut facts = FxHashMap::<_, Facts>::default();
    for value in m.all_code() {
        if let Some(variable) = stepped_variable(m, value) {
            facts.entry(variable).or_default().is_stepped = true;
        }
        let places = m.args(value).iter().filter(|&&place| is_candidate(m, place));
        for index in places.flat_map(|&place| indices(m, place)) {
            let facts = facts.entry(index.variable).or_default();
            facts.is_at_risk |= facts.is_stepped;
        }
        if let (Op::Store, &[variable, stored]) = (m[value].op, m.args(value))
            && m[variable].op.is_variable()
            && m.ty(variable).is_integer()
        {
            // Any other next value may have been computed early too, in any form.
            let is_plain =
                m[stored].is_constant() || stepped_variable(m, uncast(m, stored)) == Some(variable);
            let facts = facts.entry(variable).or_default();
            facts.is_at_risk |= facts.is_written && !is_plain;
            (facts.is_written, facts.is_stepped) = (true, false);
        }
    }
    facts
}

/// An index of an array that is just a variable.
struct Index {
    operand: usize,
    variable: Value,
    last: u32,
}

/// Only arrays that the driver keeps in registers or outputs are at risk.
#[inline]
fn is_candidate(m: &Module, place: Value) -> bool {
    m[place].op == Op::Access
        && is_private(m, m.arg(place, 0))
        && m.path(place).iter().any(|&index| !m[index].is_constant())
}

fn indices(m: &Module, place: Value) -> impl Iterator<Item = Index> {
    (1..).zip(m.steps(place)).filter_map(|(operand, (holder, index))| {
        let last = match m.as_array(holder)?.1 {
            Length::Fixed(length) => length.saturating_sub(1),
            // A pipeline may lengthen it.
            Length::Specialized { .. } | Length::Runtime => i32::MAX as u32 - 1,
        };
        Some(Index { operand, variable: loaded_variable(m, index)?, last })
    })
}

fn uncast(m: &Module, value: Value) -> Value {
    if m[value].op == Op::Bitcast { m.arg(value, 0) } else { value }
}

fn loaded_variable(m: &Module, value: Value) -> Option<Value> {
    let load = uncast(m, value);
    (m[load].op == Op::Load).then(|| m.arg(load, 0)).filter(|&place| is_private(m, place))
}

/// The variable that a value is a constant more or less than.
fn stepped_variable(m: &Module, value: Value) -> Option<Value> {
    match (m[value].op, m.args(value)) {
        (Op::Add | Op::Subtract, &[from, step]) if m[step].is_constant() => {
            loaded_variable(m, from)
        }
        (Op::Add, &[step, from]) if m[step].is_constant() => loaded_variable(m, from),
        _ => None,
    }
}
