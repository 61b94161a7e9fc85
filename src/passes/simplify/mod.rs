//! Shorter ways to say a guest's instruction, each of which gives the same bits.

mod casts;
mod fold;
mod integers;
mod ranges;

pub(super) use casts::{cast, is_plain_float};
pub(super) use fold::fold;
pub(super) use ranges::decide_guard;

use crate::error::Result;
use crate::ir::{Effect, Few, Flags, Module, Op, Type, Value};

/// What to use in place of an instruction whose operands are as simple as they get.
#[inline]
pub(super) fn simplify(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let inst = &m[value];
    if inst.op.row().effect != Effect::None || inst.arg_count == 0 {
        return Ok(None);
    }
    let (ty, first) = (inst.ty, m.arg(value, 0));
    match inst.op {
        Op::Access => bring_into_range(m, value),
        op if op.is_place() => Ok(None),
        Op::Bitcast if ty.is_numeric() && m.ty(first).is_numeric() => casts::shortcut(m, first, ty),
        Op::Construct | Op::Extract | Op::Swizzle | Op::Index => composite(m, value),
        Op::Select => casts::select(m, value),
        _ if m.args(value).iter().all(|&arg| m[arg].is_literal()) => fold(m, value),
        Op::PackDouble if m[first].op == Op::UnpackDouble => Ok(Some(m.arg(first, 0))),
        op @ (Op::Less | Op::GreaterEqual) if m[first].is_literal() && ty.is_scalar() => {
            m.set_op(value, if op == Op::Less { Op::Greater } else { Op::LessEqual });
            m.set_args(value, &[m.arg(value, 1), first]);
            Ok(None)
        }
        Op::NumberMin | Op::NumberMax => ranges::number_limit(m, value),
        _ => {
            if ty.is_vector() {
                m.narrow_splats(value);
            }
            if m.ty(first).is_float() { Ok(floats(m, value)) } else { integers::simplify(m, value) }
        }
    }
}

/// Emits an operation, or something simpler.
pub(super) fn make(m: &mut Module, op: Op, args: &[Value]) -> Result<Value> {
    let value = m.op(op, args)?;
    Ok(simplify(m, value)?.unwrap_or(value))
}

/// GLSL refuses an index that has turned out to be a constant out of range.
pub(super) fn bring_into_range(m: &mut Module, place: Value) -> Result<Option<Value>> {
    let needs_clamp = m.steps(place).any(|step| is_outside(m, step));
    needs_clamp.then(|| m.reroot(place, 0, m.root(place))).transpose()
}

/// The index is a literal past the end, whatever a pipeline specialises.
pub(super) fn is_outside(m: &Module, (holder, index): (Type, Value)) -> bool {
    m.literal_bits(index).is_some_and(|bits| bits > m.last_part(holder).into())
}

fn composite(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let (inst, first) = (m[value], m.arg(value, 0));
    let can_see_into = |&arg: &Value| {
        m[arg].is_constant() || matches!(m[arg].op, Op::Construct | Op::Extract | Op::Swizzle)
    };
    match inst.op {
        Op::Index => match m.literal_bits(m.arg(value, 1)).zip(m.part_count(m.ty(first))) {
            Some((index, count)) if index < count.into() => {
                m.extract(first, index as u32).map(Some)
            }
            Some(_) => m.zero(inst.ty).map(Some),
            None => Ok(None),
        },
        _ if m.args(value).iter().any(|&arg| m[arg].op == Op::Bitcast) => {
            casts::hoist_over_move(m, value)
        }
        _ if !m.args(value).iter().any(can_see_into) || m.traits(inst.ty).has_address => Ok(None),
        _ => {
            let args = Few::from_slice(m.args(value));
            rebuild(m, value, inst.ty, &args).map(Some)
        }
    }
}

/// A `Construct`, `Extract` or `Swizzle` of other operands.
fn rebuild(m: &mut Module, value: Value, ty: Type, args: &[Value]) -> Result<Value> {
    match m[value].op {
        Op::Construct => m.construct(ty, args),
        Op::Extract => m.extract(args[0], m[value].immediate as u32),
        _ => m.swizzle(args[0], m.lanes(value)),
    }
}

fn is_negative(m: &Module, vector: Value) -> bool {
    let sign = |lane| m[m.lane_source(vector, lane).0].immediate >> (m.ty(vector).bits() - 1);
    m[vector].op == Op::Construct && (0..m.ty(vector).rows()).all(|lane| sign(lane) == 1)
}

/// A guest's modifiers on operands, where they cancel or make a subtraction.
fn floats(m: &mut Module, value: Value) -> Option<Value> {
    let (op, first, last) = (m[value].op, m.arg(value, 0), *m.args(value).last()?);
    let inner =
        (!m[last].flags.contains(Flags::PRECISE) || op == Op::FlushDenormal).then_some(m[last].op);
    match (op, inner?) {
        (Op::Negate, Op::Negate) => return Some(m.arg(last, 0)),
        (Op::Abs, Op::Abs)
        | (Op::Saturate, Op::Saturate)
        | (Op::FlushDenormal, Op::FlushDenormal) => {
            return Some(last);
        }
        (Op::Abs, Op::Negate) => m.set_arg(value, 0, m.arg(last, 0)),
        (Op::Add | Op::Subtract, Op::Negate) => {
            m.set_op(value, if op == Op::Add { Op::Subtract } else { Op::Add });
            m.set_arg(value, 1, m.arg(last, 0));
        }
        (Op::Add, _) if m[first].op == Op::Negate && !m[first].flags.contains(Flags::PRECISE) => {
            m.set_op(value, Op::Subtract);
            m.set_args(value, &[last, m.arg(first, 0)]);
        }
        (Op::Add, _) if m[last].is_literal() && m.ty(last).is_vector() && is_negative(m, last) => {
            let magnitude = make(m, Op::Negate, &[last]).ok().filter(|&it| m[it].is_literal())?;
            m.set_op(value, Op::Subtract);
            m.set_arg(value, 1, magnitude);
        }
        (Op::Add, Op::Literal) if m[last].immediate >> (m.ty(last).bits() - 1) == 1 => {
            let magnitude = m.literal(m.ty(last), m[last].immediate ^ 1 << (m.ty(last).bits() - 1));
            m.set_op(value, Op::Subtract);
            m.set_arg(value, 1, magnitude);
        }
        _ => {}
    }
    None
}
