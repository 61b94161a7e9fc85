//! Operations on literals, where every driver that follows IEEE 754 gives the same bits.

use std::cmp::Ordering;

use crate::error::Result;
use crate::ir::{Module, Op, Scalar, Type, Value, fold_integers, half_to_f32, sign_extend};

pub(in crate::passes) fn fold(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let (op, ty, args) = (m[value].op, m.ty(value), m.args(value));
    let is_simple = |ty: Type| ty.is_scalar_or_vector();
    if args.len() > 4 || !is_simple(ty) || !args.iter().all(|&arg| is_simple(m.ty(arg))) {
        return Ok(None);
    }
    let (Some(from), Some(to)) = (m.ty(args[0]).scalar(), ty.scalar()) else { return Ok(None) };
    let bits_of = |arg: Value, lane| match m[arg].op {
        Op::Construct => m[m.lane_source(arg, lane).0].immediate,
        _ => m[arg].immediate,
    };
    let mut results = [0; 4];
    for (lane, result) in (0..ty.rows()).zip(&mut results) {
        let x = [0, 1, 2, 3].map(|index| args.get(index).map_or(0, |&arg| bits_of(arg, lane)));
        let folded = match op {
            Op::PackDouble | Op::PackUint64 => Some(x[0] | bits_of(args[0], 1) << 32),
            Op::UnpackDouble | Op::UnpackUint64 => Some(x[0] >> (32 * lane)),
            Op::UnpackHalf2x16 | Op::UnpackHalves => {
                let half = half_to_f32((x[0] >> (16 * lane)) as u16);
                (!half.is_nan()).then(|| half.to_bits().into())
            }
            _ if m.ty(args[0]).rows() > ty.rows() => None,
            Op::Convert => convert(from, to, x[0]),
            Op::ConvertSaturated if from.is_float() => saturated(from, to, x[0], x[1]),
            _ if from.is_float() => floats(op, from, x),
            _ => integers(op, from, x),
        };
        let Some(folded) = folded else { return Ok(None) };
        *result = folded;
    }
    m.vector_from(ty.rows(), |m, lane| Ok(m.literal(ty.component(), results[lane as usize])))
        .map(Some)
}

fn whole(scalar: Scalar, bits: u64) -> i128 {
    if scalar.is_signed() { sign_extend(bits, scalar.bits()).into() } else { bits.into() }
}

fn integers(op: Op, scalar: Scalar, x: [u64; 4]) -> Option<u64> {
    let (width, [a, b, c, _]) = (u64::from(scalar.bits()), x.map(|bits| whole(scalar, bits)));
    // For a field: the mask of its bits, counted from its first.
    let field = |first: u64, count: u64| (1i128 << count.min(32 - first.min(32))) - 1;
    Some(match op {
        Op::ShiftLeft | Op::ShiftRight if x[1] >= width => return None,
        Op::ShiftLeftMasked => a << (x[1] % width),
        Op::ShiftRightMasked => a >> (x[1] % width),
        Op::ShiftLeftClamped => a << x[1].min(width),
        Op::ShiftRightClamped => a >> x[1].min(width),
        Op::MultiplyHigh => (a * b) >> 32,
        Op::AddCarries => (a + b) >> 32,
        Op::AddOverflows => i32::try_from(a + b).is_err().into(),
        Op::SignedRemainder => a.checked_rem(b)?,
        Op::Abs => a.abs(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => a.max(b).min(c),
        Op::BitReverse => (a as u32).reverse_bits().into(),
        Op::BitCount => (a as u32).count_ones().into(),
        Op::FindLsb => {
            if a == 0 {
                -1
            } else {
                a.trailing_zeros().into()
            }
        }
        Op::FindMsb => 127 - i128::from(a.max(!a).leading_zeros()),
        Op::FieldInsertClamped => {
            let mask = field(x[2], x[3]) << x[2].min(32);
            a & !mask | (b << x[2].min(32)) & mask
        }
        Op::FieldExtractClamped if x[2] == 0 => 0,
        Op::FieldExtractClamped => {
            let count = x[2].min(32) as u32;
            let bits = (a >> x[1].min(32)) as u64 & u64::MAX >> (64 - count);
            if scalar.is_signed() { sign_extend(bits, count).into() } else { bits.into() }
        }
        _ => return fold_integers(op, scalar, x[0], x[1]),
    } as u64)
}

/// Drivers differ on denormals and on the bits of a NaN, so those stay with them.
fn real(scalar: Scalar, bits: u64) -> Option<f64> {
    match scalar {
        Scalar::F32 => {
            Some(f32::from_bits(bits as u32)).filter(|x| !x.is_subnormal()).map(f64::from)
        }
        Scalar::F64 => Some(f64::from_bits(bits)).filter(|x| !x.is_subnormal()),
        _ => None,
    }
    .filter(|x| !x.is_nan())
}

/// A sum or a product of singles, rounded to a double first, still rounds to the right single.
fn rounded(scalar: Scalar, exact: f64) -> Option<u64> {
    let bits =
        if scalar == Scalar::F32 { (exact as f32).to_bits().into() } else { exact.to_bits() };
    real(scalar, bits).and(Some(bits))
}

fn floats(op: Op, scalar: Scalar, x: [u64; 4]) -> Option<u64> {
    let sign = 1 << (scalar.bits() - 1);
    if op == Op::FlushDenormal {
        return Some(if x[0] & 0x7f80_0000 == 0 { x[0] & sign } else { x[0] });
    }
    let (a, b) = (real(scalar, x[0])?, real(scalar, x[1])?);
    let order = a.partial_cmp(&b)?;
    // glslang would fold these itself, and not as IEEE 754 has them.
    let exact = match op {
        Op::Divide if b == 0.0 => Some(a / b),
        Op::Fract if a.is_infinite() => Some(f64::NAN),
        _ => None,
    };
    if let Some(exact) = exact {
        let nan = if scalar == Scalar::F32 { 0x7fc0_0000 } else { 0x7ff8 << 48 };
        return rounded(scalar, exact).or(Some(nan));
    }
    let truth = match op {
        Op::Equal | Op::UnorderedEqual => order.is_eq(),
        Op::NotEqual | Op::OrderedNotEqual => order.is_ne(),
        Op::Less | Op::UnorderedLess => order.is_lt(),
        Op::LessEqual | Op::UnorderedLessEqual => order.is_le(),
        Op::Greater => order.is_gt(),
        Op::GreaterEqual => order.is_ge(),
        Op::IsNan => false,
        Op::IsInf => a.is_infinite(),
        _ => return rounded(scalar, arithmetic(op, a, b, order)?),
    };
    Some(truth.into())
}

fn arithmetic(op: Op, a: f64, b: f64, order: Ordering) -> Option<f64> {
    Some(match op {
        Op::Negate => -a,
        Op::Abs => a.abs(),
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a * b,
        // Only by a power of two is it exact everywhere.
        Op::Divide if b.to_bits() << 12 == 0 && (1e-30..1e30).contains(&b.abs()) => a / b,
        Op::Min | Op::NumberMin if order.is_ne() => a.min(b),
        Op::Max | Op::NumberMax if order.is_ne() => a.max(b),
        Op::Saturate => {
            if a > 0.0 {
                a.min(1.0)
            } else {
                0.0
            }
        }
        Op::Floor => a.floor(),
        Op::Ceil => a.ceil(),
        Op::Trunc => a.trunc(),
        Op::RoundEven => a.round_ties_even(),
        _ => return None,
    })
}

/// A float as an integer that is clamped to a range of this width.
fn saturated(from: Scalar, to: Scalar, bits: u64, width: u64) -> Option<u64> {
    let least = if to.is_signed() { -(1i128 << (width - 1)) } else { 0 };
    Some((real(from, bits)? as i128).clamp(least, least + (1 << width) - 1) as u64)
}

/// Only where nothing is rounded and nothing is out of range.
fn convert(from: Scalar, to: Scalar, bits: u64) -> Option<u64> {
    let number = if from.is_float() { real(from, bits)? } else { whole(from, bits) as f64 };
    match to {
        Scalar::Bool => Some((number != 0.0).into()),
        Scalar::F16 => None,
        _ if to.is_float() => {
            let is_exact = from.is_float() || number as i128 == whole(from, bits);
            rounded(to, number).filter(|&result| is_exact && real(to, result) == Some(number))
        }
        _ if from.is_float() => {
            let result = number as i128 as u64 & u64::MAX >> (64 - to.bits());
            (whole(to, result) == number as i128 && number.is_finite()).then_some(result)
        }
        _ => Some(whole(from, bits) as u64),
    }
}
