//! Operations on one 64-bit integer that is two words.

use super::literal_words;
use crate::error::{Result, refuse};
use crate::ir::{Module, Op, Rounding, Scalar, Type, Value};

/// `signed` is the sign that the first operand had.
pub(super) fn compute(m: &mut Module, op: Op, signed: bool, args: &[Value]) -> Result<Value> {
    let by_sign = |with, without| if signed { with } else { without };
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    let less = |m: &mut Module, a, b| m.op(by_sign(Op::LessSigned64, Op::LessUnsigned64), &[a, b]);
    let on_words = match op {
        Op::BitNot | Op::BitAnd | Op::BitOr | Op::BitXor => op,
        Op::Negate => Op::Negate64,
        Op::Abs => Op::Abs64,
        Op::Add => Op::Add64,
        Op::Subtract => Op::Subtract64,
        Op::Multiply => Op::Multiply64,
        Op::Divide => by_sign(Op::DivideSigned64, Op::DivideUnsigned64),
        Op::UnsignedModulo => Op::RemainderUnsigned64,
        Op::SignedRemainder => Op::RemainderSigned64,
        Op::SignedModulo => Op::ModuloSigned64,
        Op::ToFloatRounded => by_sign(Op::FloatFromSigned64, Op::FloatFromUnsigned64),
        Op::ToDoubleRounded => by_sign(Op::DoubleFromSigned64, Op::DoubleFromUnsigned64),
        Op::ShiftLeft | Op::ShiftRight => return shift(m, op, signed, a, b),
        Op::Select => return m.select(a, b, args[2]),
        Op::Equal => return m.op(op, args).and_then(|words| m.op(Op::All, &[words])),
        Op::NotEqual => return m.op(op, args).and_then(|words| m.op(Op::Any, &[words])),
        Op::Less => return less(m, a, b),
        Op::Greater => return less(m, b, a),
        Op::LessEqual => return less(m, b, a).and_then(|greater| m.not(greater)),
        Op::GreaterEqual => return less(m, a, b).and_then(|less| m.not(less)),
        Op::Min => return less(m, a, b).and_then(|less| m.select(less, a, b)),
        Op::Max => return less(m, a, b).and_then(|less| m.select(less, b, a)),
        Op::Clamp => {
            let raised = compute(m, Op::Max, signed, &[a, b])?;
            return compute(m, Op::Min, signed, &[raised, args[2]]);
        }
        Op::Sign => {
            let [zero, one, minus_one] = [0, 1, u64::MAX].map(|bits| literal_words(m, bits));
            let raised = compute(m, Op::Max, true, &[a, minus_one?])?;
            let is_positive = less(m, zero?, a)?;
            return m.select(is_positive, one?, raised);
        }
        _ => refuse!(Unsupported, "this has no form without 64-bit integers"),
    };
    m.op(on_words, args)
}

fn shift(m: &mut Module, op: Op, signed: bool, x: Value, count: Value) -> Result<Value> {
    let helper = match op {
        // The usual way to put the words together, or to take them apart.
        Op::ShiftLeft if m.literal_bits(count) == Some(32) => {
            let zero = m.uint(0);
            return m.shuffle(&[(zero, 0), (x, 0)]);
        }
        Op::ShiftRight if m.literal_bits(count) == Some(32) => {
            let high = m.extract(x, 1)?;
            return extend(m, high, signed);
        }
        Op::ShiftLeft => Op::ShiftLeft64,
        _ if signed => Op::ShiftRightSigned64,
        _ => Op::ShiftRightUnsigned64,
    };
    let count = m.with_sign(count, true)?;
    m.op(helper, &[x, count])
}

fn extend(m: &mut Module, word: Value, signed: bool) -> Result<Value> {
    let high = match signed {
        true => m.with_sign(word, true).and_then(|word| m.op_with(Op::ShiftRight, word, 31))?,
        false => m.uint(0),
    };
    let words = [m.with_sign(word, false)?, m.with_sign(high, false)?];
    m.construct(Type::UVEC2, &words)
}

/// A conversion, or a cast to or from a double, between the types that two scalars had.
pub(super) fn convert(m: &mut Module, op: Op, x: Value, from: Type, to: Type) -> Result<Value> {
    let scalar = to.scalar().unwrap_or(Scalar::Bool);
    if op == Op::Bitcast {
        return m.op(if to.is_float() { Op::PackDouble } else { Op::UnpackDouble }, &[x]);
    }
    if from.is_float() {
        let x = if from.bits() == 16 { m.convert(x, Scalar::F32)? } else { x };
        return m
            .op(if to.is_signed() { Op::ToInt64Saturated } else { Op::ToUint64Saturated }, &[x]);
    }
    if from.bits() < 64 {
        let word = m.convert(x, Scalar::U32.with_sign(from.is_signed()))?;
        return extend(m, word, from.is_signed());
    }
    match scalar {
        Scalar::I64 | Scalar::U64 => Ok(x),
        Scalar::Bool => {
            literal_words(m, 0).and_then(|zero| compute(m, Op::NotEqual, false, &[x, zero]))
        }
        _ if scalar.is_integer() => m.extract(x, 0).and_then(|low| m.convert(low, scalar)),
        _ => {
            let op = if scalar == Scalar::F64 { Op::ToDoubleRounded } else { Op::ToFloatRounded };
            let nearest = m.uint(Rounding::NearestEven as u32);
            let float = compute(m, op, from.is_signed(), &[x, nearest])?;
            if scalar != Scalar::F16 {
                return Ok(float);
            }
            // What a float cannot hold is too large for a half in any case. NVIDIA would cancel a
            // plain conversion against one back to a float.
            m.op(Op::RoundToHalf, &[float]).and_then(|half| m.convert(half, scalar))
        }
    }
}
