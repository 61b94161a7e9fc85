//! Reads a vector's component at a run-time index by selecting among all of them.

use super::Context;
use super::constant_buffers::is_constant_buffer;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Storage, Type, Value};

pub(super) fn of_constants(context: &mut Context<'_>) -> Result<()> {
    let is_vulkan = context.host.is_vulkan();
    if !context.used_globals().any(|global| is_constant_buffer(global, is_vulkan)) {
        return Ok(());
    }
    // A vector that is a value may be printed as the load that it came from.
    select_components(context, |m, vector| {
        !m[vector].op.is_place()
            || m.global_of(vector).is_some_and(|global| is_constant_buffer(global, is_vulkan))
    })
}

/// A mask may pass through variables and calls, so every unsigned vector counts as one.
pub(super) fn of_masks(context: &mut Context<'_>) -> Result<()> {
    let mut builtins = context.used_globals().filter_map(|global| global.varying.builtin);
    let has_masks = builtins.any(|builtin| matches!(builtin.row().ty, Type::UVEC4 | Type::UINT64));
    drop(builtins);
    if !has_masks && !context.uses_any(&[Op::Ballot, Op::ArbBallot, Op::HostBallot]) {
        return Ok(());
    }
    select_components(context, |m, vector| {
        let is_own = m[m.root(vector)].op != Op::Deref
            && matches!(m.storage_of(vector), None | Some(Storage::Input | Storage::Private));
        is_own && m.innermost(m.ty(vector)).component() == Type::UINT
    })
}

/// `is_at_risk` gets the vector, or the place of its component.
fn select_components(
    context: &mut Context<'_>,
    is_at_risk: impl Fn(&Module, Value) -> bool,
) -> Result<()> {
    context.rewrite(|m, value| {
        let (source, (holder, index)) = match (m[value].op, m.args(value)) {
            (Op::Index, &[vector, index]) => (vector, (m.ty(vector), index)),
            (Op::Load, &[place]) => (place, m.steps(place).last().unwrap_or((Type::VOID, place))),
            _ => return Ok(Edit::Keep),
        };
        if !holder.is_vector() || m[index].is_constant() || !is_at_risk(m, source) {
            return Ok(Edit::Keep);
        }
        let vector = if m[value].op == Op::Load { load_holder(m, source)? } else { source };
        m.select_part(vector, index).map(Edit::Replace)
    })
}

fn load_holder(m: &mut Module, component: Value) -> Result<Value> {
    let mut path = m.path(component).to_vec();
    path.pop();
    let holder = m.access(m.arg(component, 0), &path)?;
    if !path.is_empty() {
        m[holder].flags = m[component].flags;
    }
    m.load(holder)
}
