//! Keeps the requested entry point, and gives it the caller's specialisation.

use super::{Context, mode_rules};
use crate::error::{Result, refuse};
use crate::ir::{DerivativeGroup, Length, Module, Op, Qualifiers, Shape, Storage, Value};
use crate::stage::Stages;

pub(super) fn select(context: &mut Context<'_>) -> Result<()> {
    let (m, request) = (&mut *context.m, context.request);
    if let Some(name) = request.entry_name() {
        let Some(index) = m.entries.iter().position(|entry| m.text(entry.name) == name) else {
            let names: Vec<_> =
                m.entries.iter().map(|entry| format!("{:?}", m.text(entry.name))).collect();
            refuse!(
                Request,
                "there is no entry point {name:?}; the module has {}",
                names.join(", ")
            )
        };
        m.entries.swap(0, index);
    }
    if m.entries.len() > 1 {
        m.entries.truncate(1);
        context.scratch.call_order.update(m)?;
    }
    if !request.specializations().is_empty() {
        specialize(m, request.specializations());
    }
    size_arrays(m)?;
    mark_interface(m);
    context.scratch.runs_per_sample = super::sample_shading::is_asked_for(m);
    context.mark_changed();
    super::neighbours::modes(context)?;
    super::modes::run(context)?;
    fit_derivative_groups(context)?;
    mode_rules::check(context)?;
    mode_rules::report_losses(context);
    super::passthrough::decide(context)
}

fn specialize(m: &mut Module, values: &[(u32, u64)]) {
    for value in (0..m.insts.len() as u32).map(Value) {
        let inst = m[value];
        let given = values
            .iter()
            .find(|given| inst.op == Op::Specialization && inst.immediate == given.0.into());
        if let Some(&(_, bits)) = given {
            let default = m.literal(inst.ty, bits);
            m.set_arg(value, 0, default);
        }
    }
}

fn size_arrays(m: &mut Module) -> Result<()> {
    let mut is_changed = false;
    for index in 0..m.types.len() {
        if let Some((&Shape::Array { element, length: before }, _)) = m.types.get_index(index)
            && let Length::Specialized { constant, .. } = before
        {
            let current = m.evaluate(constant).unwrap_or(0);
            if !(1..=i32::MAX as u64).contains(&current) {
                refuse!(
                    Request,
                    "the specialisation gives an array a length that is not positive; set its \
                     constants in the request"
                );
            }
            let length = Length::Specialized { constant, current: current as u32 };
            // No other array has this element and this constant, so the key stays unique.
            m.types.replace_index(index, Shape::Array { element, length }).ok();
            is_changed |= length != before;
        }
    }
    let is_misfit = |&value: &Value| {
        let count = m.as_array(m.ty(value)).and_then(|(_, length)| length.count());
        m[value].op == Op::Construct && count.is_some_and(|it| it as usize != m.args(value).len())
    };
    if is_changed && let Some(value) = (0..m.insts.len() as u32).map(Value).find(is_misfit) {
        let given = m.args(value).len();
        refuse!(Request, "the specialisation resizes an array that is made of {given} elements");
    }
    Ok(())
}

/// glslang checks the defaults of a workgroup's size against its derivative groups. A default that
/// fails is one that every pipeline must replace, so another may stand for it.
fn fit_derivative_groups(context: &mut Context<'_>) -> Result<()> {
    let (m, given) = (&mut *context.m, context.request.specializations());
    let modes = m.entry().modes;
    let Some((group, sizes)) =
        modes.derivative_group.zip(modes.workgroup_size).filter(|_| context.host.is_vulkan())
    else {
        return Ok(());
    };
    let open_axes = sizes.iter().filter(|&&size| !m[size].is_literal()).count();
    let total = sizes
        .iter()
        .try_fold(1u64, |total, &size| m.evaluate(size).map(|count| total.wrapping_mul(count)))?;
    let (axes, multiple) = match group {
        DerivativeGroup::Quads => (&sizes[..2], 2),
        // Of several open axes, a pipeline may leave any at its default.
        DerivativeGroup::Linear if open_axes == 1 && total % 4 != 0 => (&sizes[..], 4),
        DerivativeGroup::Linear => return Ok(()),
    };
    for &size in axes {
        let id = m[size].immediate as u32;
        if m[size].op == Op::Specialization && given.iter().all(|given| given.0 != id) {
            let count = m.evaluate(size)?.checked_next_multiple_of(multiple).unwrap_or(0);
            specialize(m, &[(id, count)]);
            size_arrays(m)?;
        }
    }
    Ok(())
}

fn mark_interface(m: &mut Module) {
    let entry = *m.entry();
    for slot in entry.interface.range() {
        let value = m.operands[slot];
        if let Some(global) = m.as_global_mut(value) {
            global.is_interface = true;
        }
    }
    for index in 0..m.globals.len() {
        let global = m.globals[index];
        if !global.storage.is_varying() {
            continue;
        }
        let members = m.member_varyings[global.members.range()].iter();
        let qualifiers =
            members.fold(global.varying.qualifiers, |all, member| all | member.qualifiers);
        let stages =
            if global.storage == Storage::Input { Stages::PRIMITIVE } else { Stages::CONTROL };
        let by_stage = stages.has(entry.stage) && !qualifiers.contains(Qualifiers::PATCH);
        let is_arrayed = (by_stage || qualifiers.contains(Qualifiers::PER_VERTEX))
            && global.varying.builtin.is_none_or(|builtin| builtin.is_per_vertex())
            && m.as_array(m.ty(global.value)).is_some();
        let global = &mut m.globals[index];
        global.varying.qualifiers |= qualifiers & Qualifiers::PATCH;
        global.varying.qualifiers.set(Qualifiers::ARRAYED, is_arrayed);
        global.is_interface &=
            global.storage == Storage::Output || qualifiers.contains(Qualifiers::PASSTHROUGH);
    }
}
