//! Identities of integers and truths, and masks that stand for truths.

use super::casts::{before_casts, cast};
use super::{make, ranges};
use crate::error::Result;
use crate::ir::{Module, Op, Type, Value, sign_extend};

#[inline]
pub(super) fn simplify(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let (op, ty) = (m[value].op, m.ty(m.arg(value, 0)));
    let simpler = match *m.args(value) {
        [x] if op == Op::Not && m[x].op == Op::Not => Some(m.arg(x, 0)),
        [x] if op == Op::BitNot => match truth_of(m, x) {
            Some(truth) => Some(m.not(truth).and_then(|not| cast(m, not, ty))?),
            None => None,
        },
        [x, y] if ty == Type::BOOL => truths(m, op, x, y)?,
        [x, y] if ty.is_integer() => match identity(m, value, x, y)? {
            None => match masks(m, op, x, y)? {
                None => ranges::decide_guard(m, op, [x, y], &|_, _| None)?,
                simpler => simpler,
            },
            simpler => simpler,
        },
        _ => None,
    };
    if simpler.is_none() && ty.is_integer() && op.ignores_sign() {
        return in_other_sign(m, value);
    }
    Ok(simpler)
}

fn all_ones(ty: Type) -> u64 {
    u64::MAX >> (64 - ty.bits())
}

fn truths(m: &mut Module, op: Op, x: Value, y: Value) -> Result<Option<Value>> {
    let (other, known) = if m[x].is_literal() { (y, x) } else { (x, y) };
    Ok(match (op, m.literal_bits(known)) {
        (Op::And | Op::Or, _) if x == y => Some(x),
        (Op::And | Op::Equal, Some(1)) | (Op::Or | Op::NotEqual, Some(0)) => Some(other),
        (Op::And | Op::Or, Some(_)) => Some(known),
        (Op::Equal | Op::NotEqual, Some(_)) => Some(m.not(other)?),
        _ => None,
    })
}

fn identity(m: &mut Module, value: Value, x: Value, y: Value) -> Result<Option<Value>> {
    use Op::*;
    let (op, ty) = (m[value].op, m.ty(value));
    let commutes = matches!(op, Add | Multiply | BitAnd | BitOr | BitXor | Equal | NotEqual);
    let (x, y) = if commutes && m[x].is_literal() { (y, x) } else { (x, y) };
    if commutes && m.arg(value, 0) != x {
        m.set_arg(value, 0, x);
        m.set_arg(value, 1, y);
    }
    let shifts =
        matches!(op, ShiftLeft | ShiftRight) || (ShiftLeftMasked..=ShiftRightClamped).contains(&op);
    if m.ty(x) != ty {
        return Ok(None);
    }
    let Some(bits) = m.uniform_bits(y) else {
        return Ok(match op {
            BitAnd | BitOr | Min | Max if x == y => Some(x),
            BitXor | Subtract if x == y => Some(m.zero(ty)?),
            Subtract if m[x].op == Add && m.args(x).contains(&y) => {
                Some(m.arg(x, usize::from(m.arg(x, 0) == y))).filter(|&rest| m.ty(rest) == ty)
            }
            Add if m[y].op == Negate => Some(m.op(Subtract, &[x, m.arg(y, 0)])?),
            Add if m[x].op == Negate => Some(m.op(Subtract, &[y, m.arg(x, 0)])?),
            _ => None,
        });
    };
    Ok(match (op, bits) {
        (Add | Subtract | BitOr | BitXor, 0) | (Multiply | Divide, 1) => Some(x),
        (_, 0) if shifts => Some(x),
        (Multiply | BitAnd, 0) => Some(m.zero(ty)?),
        (BitAnd, _) if bits == all_ones(ty) => Some(x),
        (Add | Subtract, _) => return offset(m, op, x, bits),
        _ => None,
    })
}

/// Sums up constant terms, and subtracts a small number rather than add its negation.
fn offset(m: &mut Module, op: Op, x: Value, bits: u64) -> Result<Option<Value>> {
    let signed = |op, bits: u64| if op == Op::Add { bits } else { bits.wrapping_neg() };
    let ty = m.ty(x);
    let is_sum = matches!(m[x].op, Op::Add | Op::Subtract)
        && !m[x].name.is_some()
        && m.ty(m.arg(x, 0)) == ty;
    let (base, earlier) = match is_sum.then(|| m.uniform_bits(m.arg(x, 1))).flatten() {
        Some(earlier) => (m.arg(x, 0), signed(m[x].op, earlier)),
        None => (x, 0),
    };
    let total = sign_extend(earlier.wrapping_add(signed(op, bits)), ty.bits());
    let spelled = if (-0x1_0000..0).contains(&total) { Op::Subtract } else { Op::Add };
    match total {
        0 => Ok(Some(base)),
        _ if base == x && (spelled == op || op == Op::Subtract) => Ok(None),
        _ => m.op_with(spelled, base, signed(spelled, total as u64)).map(Some),
    }
}

/// The condition, and the two literals that it chooses from.
fn any_choice(m: &Module, mut value: Value) -> Option<(Value, [u64; 2])> {
    if m[value].op == Op::Bitcast {
        value = m.arg(value, 0);
    }
    let &[condition, yes, no] = m.args(value) else { return None };
    let is_choice = m[value].op == Op::Select;
    is_choice.then_some((condition, [m.uniform_bits(yes)?, m.uniform_bits(no)?]))
}

/// The same, with a condition for each component.
fn choice(m: &Module, value: Value) -> Option<(Value, [u64; 2])> {
    any_choice(m, value).filter(|choice| m.ty(choice.0).rows() == m.ty(value).rows())
}

/// The truth that a mask of all ones or none stands for.
pub(super) fn truth_of(m: &Module, mask: Value) -> Option<Value> {
    choice(m, mask).filter(|choice| choice.1 == [all_ones(m.ty(mask)), 0]).map(|choice| choice.0)
}

/// `x & y`, where one is a mask. That, its truth or the other may be one scalar for all components.
fn masked(m: &mut Module, x: Value, y: Value) -> Result<Option<Value>> {
    let truth = |mask: Value| {
        let (condition, arms) = any_choice(m, m.as_splat(mask).unwrap_or(mask))?;
        (arms == [all_ones(m.ty(mask)), 0]).then_some(condition)
    };
    let Some((truth, kept)) = truth(x).map(|it| (it, y)).or_else(|| Some((truth(y)?, x))) else {
        return Ok(None);
    };
    let ty = m.ty(kept).with_rows(m.ty(x).rows().max(m.ty(y).rows()));
    let kept = if m.ty(kept) == ty { kept } else { m.construct(ty, &[kept])? };
    let zero = m.zero(ty)?;
    make(m, Op::Select, &[truth, kept, zero]).map(Some)
}

fn masks(m: &mut Module, op: Op, x: Value, y: Value) -> Result<Option<Value>> {
    let ty = m.ty(x);
    if op == Op::BitAnd && (ty != m.ty(y) || truth_of(m, x).and(truth_of(m, y)).is_none()) {
        return masked(m, x, y);
    }
    if ty != m.ty(y)
        || !matches!(op, Op::Equal | Op::NotEqual | Op::BitAnd | Op::BitOr | Op::BitXor)
    {
        return Ok(None);
    }
    if let (Op::Equal | Op::NotEqual, Some((condition, arms)), Some(bits)) =
        (op, choice(m, x), m.uniform_bits(y))
    {
        return Ok(match arms.map(|arm| (arm == bits) == (op == Op::Equal)) {
            [true, false] => Some(condition),
            [false, true] => Some(m.not(condition)?),
            [both, _] => Some(m.splat_literal(m.ty(condition), both.into())),
        });
    }
    let logic = match op {
        Op::BitAnd => Op::And,
        Op::BitOr => Op::Or,
        _ => Op::NotEqual,
    };
    Ok(match (op, truth_of(m, x), truth_of(m, y)) {
        (Op::BitAnd | Op::BitOr | Op::BitXor, Some(a), Some(b))
            if ty.is_scalar() && ty.bits() == 32 =>
        {
            Some(make(m, logic, &[a, b]).and_then(|truth| cast(m, truth, ty))?)
        }
        // GLSL has no `&&` or `||` of vectors.
        (Op::BitAnd | Op::BitOr, Some(a), Some(b)) if ty.bits() == 32 => {
            let both = if op == Op::BitAnd { m.select(a, b, a)? } else { m.select(a, a, b)? };
            Some(cast(m, both, ty)?)
        }
        _ => None,
    })
}

/// Does an operation with the sign that its operands had before their casts.
fn in_other_sign(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let kinds = m[value].op.row().signature.map_or(&[][..], |signature| signature.operands);
    let generic = kinds
        .iter()
        .take_while(|kind| matches!(kind, crate::ir::Operand::Same | crate::ir::Operand::Spread))
        .count();
    let is_of_integer = |&arg: &Value| m[arg].op == Op::Bitcast && m.ty(m.arg(arg, 0)).is_integer();
    if !m.args(value)[..generic].iter().any(is_of_integer) {
        return Ok(None);
    }
    let given = m.args(value).to_vec();
    let Some((_, mut args)) =
        before_casts(m, &given[..generic])?.filter(|found| found.0.is_integer())
    else {
        return Ok(None);
    };
    args.extend_from_slice(&given[generic..]);
    let result = make(m, m[value].op, &args)?;
    cast(m, result, m.ty(value)).map(Some)
}
