//! Conversions with a rounding mode, and conversions that saturate.

use super::each_component;
use crate::error::Result;
use crate::ir::bounds::{self, Bounds};
use crate::ir::{Module, Op, Rounding, Scalar, Type, Value};

/// The same bits, before any casts.
fn uncast(m: &Module, mut value: Value) -> Value {
    for _ in 0..4 {
        if m[value].op == Op::Bitcast {
            value = m.arg(value, 0);
        }
    }
    value
}

/// Sorted. NVIDIA's OpenGL merges the signed and the unsigned conversion of one word to a float.
pub(super) fn words_converted_as_signed(m: &Module) -> Vec<Value> {
    if !m.may_use(Op::ConvertRounded) {
        return Vec::new();
    }
    let converts = |&value: &Value| {
        matches!(m[value].op, Op::Convert | Op::ConvertRounded)
            && m.ty(value).is_float()
            && m.ty(m.arg(value, 0)).scalar() == Some(Scalar::I32)
    };
    let mut words: Vec<_> =
        m.all_code().filter(converts).map(|value| uncast(m, m.arg(value, 0))).collect();
    words.sort_unstable_by_key(|word| word.index());
    words
}

pub(super) fn rounded(m: &mut Module, value: Value, read_as_signed: &[Value]) -> Result<Value> {
    let (x, mode) = (m.arg(value, 0), m.arg(value, 1));
    let (from, to) = (m.ty(x), m.ty(value));
    let (scalar, digits) = match to.bits() {
        16 => (Scalar::F16, 11),
        32 => (Scalar::F32, 24),
        _ => (Scalar::F64, 53),
    };
    let is_exact = match from.is_float() {
        true => from.bits() <= to.bits(),
        false => bounds::of_integer(m, x).is_within(-(1 << digits), 1 << digits),
    };
    let is_read_both_ways = from.scalar() == Some(Scalar::U32)
        && read_as_signed.binary_search_by_key(&uncast(m, x).index(), |it| it.index()).is_ok();
    // From a 64-bit integer a driver may round twice, and to a half some round towards zero.
    let is_drivers_own = m.rounding(mode) == Rounding::NearestEven
        && scalar == Scalar::F32
        && (from.is_float() || from.bits() == 32 && !is_read_both_ways);
    if scalar == Scalar::F64 && is_unpacked_half(m, x) {
        // It changes no half, but hides the unpacking, whose double NVIDIA gets wrong.
        let hidden = m.op(Op::RoundToHalf, &[x])?;
        return m.convert(hidden, scalar);
    }
    if is_exact || is_drivers_own {
        return m.convert(x, scalar);
    }
    each_component(m, x, |m, x| match scalar {
        Scalar::F16 if from.is_float() => to_half(m, x, mode),
        Scalar::F16 => {
            // An integer that a float cannot hold is too large for a half in any case.
            let float = match from.bits() {
                ..32 => m.convert(x, Scalar::F32)?,
                _ => m.op(Op::ToFloatRounded, &[x, mode])?,
            };
            to_half(m, float, mode)
        }
        Scalar::F32 => m.op(Op::ToFloatRounded, &[x, mode]),
        _ => m.op(Op::ToDoubleRounded, &[x, mode]),
    })
}

fn is_unpacked_half(m: &Module, x: Value) -> bool {
    let whole = if matches!(m[x].op, Op::Extract | Op::Swizzle) { m.arg(x, 0) } else { x };
    m[whole].op == Op::UnpackHalf2x16
}

/// From a scalar of 32 or 64 bits.
pub(super) fn to_half(m: &mut Module, float: Value, mode: Value) -> Result<Value> {
    let bits = m.op(Op::ToHalfRounded, &[float, mode])?;
    half_from_bits(m, bits)
}

pub(super) fn half_from_bits(m: &mut Module, word: Value) -> Result<Value> {
    let bits = m.convert(word, Scalar::U16)?;
    m.bitcast(bits, Type::vector(Scalar::F16, 1))
}

pub(super) fn saturated(m: &mut Module, value: Value) -> Result<Value> {
    let (mut x, to) = (m.arg(value, 0), m.ty(value));
    let width = m[m.arg(value, 1)].immediate as u32;
    let range = Bounds::of_width(width, to.is_signed());
    if m.ty(x).is_float() {
        let (integer, is_in_range) = truncated(m, x, range)?;
        x = if is_in_range { integer } else { clamped(m, integer, range)? };
    } else {
        x = clamped(m, x, range)?;
    }
    m.convert(x, to.scalar().unwrap_or(Scalar::I32))
}

/// A float as an integer of the range's sign, and whether that is sure to be in the range.
fn truncated(m: &mut Module, x: Value, range: Bounds<i128>) -> Result<(Value, bool)> {
    let signed = range.least < 0;
    let word = Bounds::of_width(32, signed);
    let (least, most) = (range.least.max(word.least), range.most.min(word.most));
    if bounds::of_float(m, x).is_some_and(|x| x.is_within(least as f64, most as f64)) {
        return Ok((m.convert(x, Scalar::I32.with_sign(signed))?, true));
    }
    let x = if m.ty(x).bits() == 16 { m.convert(x, Scalar::F32)? } else { x };
    let integer = each_component(m, x, |m, x| {
        if range.most <= word.most {
            return m.op(if signed { Op::ToIntSaturated } else { Op::ToUintSaturated }, &[x]);
        }
        let words =
            m.op(if signed { Op::ToInt64Saturated } else { Op::ToUint64Saturated }, &[x])?;
        let bits = m.op(Op::PackUint64, &[words])?;
        m.with_sign(bits, signed)
    })?;
    Ok((integer, false))
}

fn clamped(m: &mut Module, x: Value, range: Bounds<i128>) -> Result<Value> {
    let (bounds, ty) = (bounds::of_integer(m, x), m.ty(x));
    match (bounds.least < range.least, bounds.most > range.most) {
        (false, false) => Ok(x),
        (is_low, is_high) if ty.bits() == 64 => {
            // Mesa 22.3's compiler crashes on a `clamp` of 64-bit integers between constants.
            let ends = [(is_low, Op::Less, range.least), (is_high, Op::Greater, range.most)];
            ends.into_iter().filter(|end| end.0).try_fold(x, |inside, (_, beyond, end)| {
                let end = m.splat_literal(ty, end as u64);
                let is_beyond = m.op(beyond, &[x, end])?;
                m.select(is_beyond, end, inside)
            })
        }
        (true, false) => m.op_with(Op::Max, x, range.least as u64),
        (false, true) => m.op_with(Op::Min, x, range.most as u64),
        (true, true) => {
            let [least, most] =
                [range.least, range.most].map(|end| m.splat_literal(ty, end as u64));
            m.op(Op::Clamp, &[x, least, most])
        }
    }
}
