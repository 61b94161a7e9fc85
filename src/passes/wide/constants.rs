//! Constants that hold 64-bit integers, or follow from them. A constant cannot call a helper, so
//! what it computes is computed here.

use super::pairs::{assemble, is_wide};
use super::{INTEGERS, literal_words};
use crate::error::Result;
use crate::ir::{Edit, Flags, Module, Op, Value};
use crate::passes::Context;
use crate::passes::retype::{TypeMap, freeze, live_operands, set_literal};

/// The most operations that are copied for one operand.
const MOST_COPIED: u32 = 32;

/// Moves 64-bit arithmetic on specialisation constants into the code, where it needs no constant
/// to be fixed in advance.
pub(super) fn compute_in_code(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() || !context.m.flags_seen.contains(Flags::SPECIALIZED) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        for index in 0..m.args(value).len() {
            let copy = copy_to_code(m, m.arg(value, index), &mut { MOST_COPIED });
            m.set_arg(value, index, copy);
        }
        Ok(Edit::Keep)
    })?;
    context.prune()
}

fn copy_to_code(m: &mut Module, constant: Value, budget: &mut u32) -> Value {
    let inst = m[constant];
    let computes = inst.flags.contains(Flags::SPECIALIZED) && inst.op != Op::Specialization;
    if !computes || !is_wide(inst.ty) || *budget == 0 {
        return constant;
    }
    *budget -= 1;
    let mut args = m.args(constant).to_vec();
    args.iter_mut().for_each(|arg| *arg = copy_to_code(m, *arg, budget));
    m.push(inst.op, inst.ty, &args, inst.immediate)
}

/// Returns, for each constant that cannot stay, the one that takes its place.
pub(super) fn lower(context: &mut Context<'_>, types: &TypeMap) -> Result<Vec<Option<Value>>> {
    let mut moved = vec![None; context.m.insts.len()];
    for constant in live_operands(context) {
        let (inst, m) = (context.m[constant], &mut *context.m);
        let is_affected = m.traits(inst.ty).kinds & INTEGERS != 0
            || m.args(constant).iter().any(|arg| moved[arg.index()].is_some());
        if !inst.is_constant() || !is_affected {
            continue;
        }
        let new = match evaluate(m, constant) {
            Ok(lanes) => {
                freeze(context, constant, "64-bit integers");
                let m = &mut *context.m;
                if inst.ty.is_scalar() && !is_wide(inst.ty) {
                    // In place, since it may be the length of an array.
                    set_literal(m, constant, lanes[0]);
                    continue;
                }
                assemble(m, inst.ty, |m, lane| match is_wide(inst.ty) {
                    true => literal_words(m, lanes[lane as usize]),
                    false => Ok(m.literal(inst.ty.component(), lanes[lane as usize])),
                })?
            }
            Err(_) if only_moves(m, constant) => {
                let args = m.args(constant).iter().map(|&arg| moved[arg.index()].unwrap_or(arg));
                let args = Vec::from_iter(args);
                m.add_constant(inst.op, types.get(inst.ty), &args, inst.immediate)
            }
            Err(error) => return Err(m.blame(constant, error)),
        };
        context.m[new].name = inst.name;
        moved[constant.index()] = Some(new);
    }
    Ok(moved)
}

fn evaluate(m: &mut Module, constant: Value) -> Result<Vec<u64>> {
    if !m.ty(constant).is_vector() {
        return Ok(vec![m.evaluate(constant)?]);
    }
    let (rows, component) = (m.ty(constant).rows(), m.ty(constant).component());
    let lane = |lane: u32| {
        let part = m.add_constant(Op::Extract, component, &[constant], lane.into());
        m.evaluate(part)
    };
    (0..rows).map(lane).collect()
}

/// It means the same with the new types.
fn only_moves(m: &Module, constant: Value) -> bool {
    let mut types = m.args(constant).iter().chain([&constant]).map(|&value| m.ty(value));
    !m.ty(constant).is_numeric() || m[constant].op == Op::Extract || !types.any(is_wide)
}
