//! On Vulkan, GLSL cannot treat an array as a value if a specialisation constant gives its length.
//! A plain copy becomes a loop. For anything else the constant is fixed, with a diagnostic. So is one
//! that gives an inner length to a varying, a resource or a block's member.

use super::Context;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Edit, Flags, Length, Module, Op, Type, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() || !context.m.may_use(Op::Specialization) {
        return Ok(());
    }
    let m = &*context.m;
    let has_huge_id = |&it: &Value| m[it].op == Op::Specialization && m[it].immediate >= 1 << 31;
    let unspellable = Vec::from_iter((0..m.insts.len() as u32).map(Value).filter(has_huge_id));
    fix(context, unspellable, "has an id that GLSL cannot spell");
    if !context.m.types.values().any(|traits| traits.specialized) {
        return Ok(());
    }
    context.rewrite(|m, store| {
        let &[target, value] = m.args(store) else { return Ok(Edit::Keep) };
        if m[store].op != Op::Store || !m.traits(m.ty(value)).specialized {
            return Ok(Edit::Keep);
        }
        let is_fresh =
            m.code.iter().rev().find(|&&earlier| m[earlier].op != Op::Access) == Some(&value);
        match m[value].op {
            Op::Load if is_fresh => m.copy_by_parts(target, Some(m.arg(value, 0)))?,
            Op::Zero => m.copy_by_parts(target, None)?,
            _ => return Ok(Edit::Keep),
        }
        Ok(Edit::Drop)
    })?;
    context.prune()?;

    let m = &*context.m;
    let operands = m.all_code().flat_map(|value| m.args(value).iter().copied().chain([value]));
    let initializers = context.used_globals().filter_map(|global| global.initializer);
    let mut pending = Vec::new();
    for value in operands.chain(initializers).filter(|&value| !m[value].op.is_place()) {
        lengths(m, m.ty(value), &mut pending);
    }
    fix(context, pending, "sizes an array that is used as a whole");

    let (m, mut pending) = (&*context.m, Vec::new());
    for global in context.declared_globals() {
        let ty = m.ty(global.value);
        let members = if global.storage.is_block() { m.members_of(m.innermost(ty)) } else { &[] };
        if global.storage.is_varying() || global.storage.is_resource() {
            let types = members.iter().map(|member| member.ty).chain([ty]);
            pending.extend(types.flat_map(|ty| m.dimensions(ty).skip(1)).filter_map(constant_of));
        }
    }
    fix(context, pending, "sizes an array inside another");
    Ok(())
}

/// Takes from the pipeline the specialisation constants that the `pending` constants depend on.
pub(super) fn fix(context: &mut Context<'_>, mut pending: Vec<Value>, reason: &str) {
    while let Some(constant) = pending.pop() {
        let inst = context.m[constant];
        if inst.is_literal() || inst.flags.contains(Flags::FROZEN) {
            continue;
        }
        context.m[constant].flags |= Flags::FROZEN;
        pending.extend(context.m.args(constant));
        if inst.op == Op::Specialization {
            let message = format!(
                "specialisation constant {} {reason}, so the pipeline cannot set it",
                inst.immediate
            );
            context.report(Code::SpecializationFrozen, message);
        }
    }
}

fn lengths(m: &Module, ty: Type, found: &mut Vec<Value>) {
    if m.traits(ty).specialized {
        found.extend(m.dimensions(ty).filter_map(constant_of));
        m.members_of(m.innermost(ty)).iter().for_each(|member| lengths(m, member.ty, found));
    }
}

fn constant_of(length: Length) -> Option<Value> {
    match length {
        Length::Specialized { constant, .. } => Some(constant),
        _ => None,
    }
}
