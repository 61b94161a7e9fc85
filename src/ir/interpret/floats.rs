//! Operations on one component of floats, and conversions.

use super::cell::Cell;
use super::{float, no_arm};
use crate::ir::{Op, Rounding, Scalar};

pub(super) fn rounding(operand: Cell) -> Rounding {
    [Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::Zero][operand.bits as usize]
}

/// `format` is the type of the first operand.
pub(super) fn evaluate(op: Op, format: Scalar, args: &[Cell]) -> Cell {
    let numbers = [0, 1, 2].map(|index| args.get(index).map_or(0.0, |arg| arg.float(format)));
    if let Some(result) = keeping_denormals(op, format, numbers, args) {
        return result.computed_from_floats(args);
    }
    let floats = if op == Op::Ldexp { &args[..1] } else { args };
    let may_flush = floats.iter().any(|arg| arg.is_denormal(format));
    let result = match compare(op, numbers) {
        Some(truth) => Cell::exact(truth),
        None => {
            let result = arithmetic(op, format, numbers, args);
            result.inexact_if(result.is_denormal(format))
        }
    };
    result.inexact_if(may_flush).computed_from_floats(args)
}

fn keeping_denormals(op: Op, format: Scalar, [a, b, c]: [f64; 3], args: &[Cell]) -> Option<Cell> {
    let half = || Cell::of_float(a, Scalar::F16);
    Some(match op {
        Op::AddRounded => float::fused([a, 1.0, b], format, rounding(args[2])),
        Op::MultiplyRounded => float::product(a, b, format, rounding(args[2])),
        Op::FmaRounded => float::fused([a, b, c], format, rounding(args[3])),
        Op::FlushDenormal if args[0].is_denormal(format) => Cell::of_float(a * 0.0, format),
        Op::FlushDenormal => Cell::of_float(a, format),
        Op::QuantizeToHalf if half().is_denormal(Scalar::F16) => Cell::of_float(a * 0.0, format),
        Op::QuantizeToHalf | Op::RoundToHalf => Cell::of_float(half().float(Scalar::F16), format),
        Op::IsNan => Cell::exact(a.is_nan()),
        Op::IsInf => Cell::exact(a.is_infinite()),
        _ => return None,
    })
}

fn compare(op: Op, [a, b, _]: [f64; 3]) -> Option<bool> {
    let is_unordered = a.is_nan() || b.is_nan();
    Some(match op {
        Op::Equal => a == b,
        Op::NotEqual => a != b,
        Op::Less => a < b,
        Op::LessEqual => a <= b,
        Op::Greater => a > b,
        Op::GreaterEqual => a >= b,
        Op::OrderedNotEqual => !is_unordered && a != b,
        Op::UnorderedEqual => is_unordered || a == b,
        Op::UnorderedLess => is_unordered || a < b,
        Op::UnorderedLessEqual => is_unordered || a <= b,
        _ => return None,
    })
}

/// A double has over twice the digits of a float, so rounding through it does no harm.
fn arithmetic(op: Op, format: Scalar, [a, b, c]: [f64; 3], args: &[Cell]) -> Cell {
    let exact = |number: f64| Cell::of_float(number, format);
    let near = |number: f64| exact(number).inexact_if(true);
    let has_nan = a.is_nan() || b.is_nan() || c.is_nan();
    let zeros_differ = |x: f64, y: f64| x == y && x.to_bits() != y.to_bits();
    let least = |x: f64, y: f64| if y < x || x.is_nan() { y } else { x };
    let greatest = |x: f64, y: f64| if x < y || x.is_nan() { y } else { x };
    match op {
        Op::Negate => exact(-a),
        Op::Add => exact(a + b),
        Op::Subtract => exact(a - b),
        Op::Multiply => exact(a * b),
        Op::MultiplyZeroWins => exact(if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        Op::Divide => near(a / b),
        Op::FloatRemainder => near(a % b).undefined_if(b == 0.0),
        Op::FloatModulo => near(a - b * (a / b).floor()).undefined_if(b == 0.0),
        Op::Abs => exact(a.abs()),
        Op::Sign if a == 0.0 => exact(0.0).inexact_if(a.is_sign_negative()),
        Op::Sign => exact(a.signum()).inexact_if(has_nan),
        Op::Min | Op::NumberMin => {
            exact(least(a, b)).inexact_if(zeros_differ(a, b)).undefined_if(has_nan && op == Op::Min)
        }
        Op::Max | Op::NumberMax => exact(greatest(a, b))
            .inexact_if(zeros_differ(a, b))
            .undefined_if(has_nan && op == Op::Max),
        Op::Clamp | Op::NumberClamp => exact(least(greatest(a, b), c))
            .inexact_if(zeros_differ(a, b) || zeros_differ(greatest(a, b), c))
            .undefined_if(b > c || has_nan && op == Op::Clamp),
        Op::Saturate => {
            exact(if a > 0.0 { a.min(1.0) } else { 0.0 }).inexact_if(zeros_differ(a, 0.0))
        }
        Op::Round => exact(a.round_ties_even()).inexact_if(a.fract().abs() == 0.5),
        Op::RoundEven => exact(a.round_ties_even()),
        Op::Trunc => exact(a.trunc()),
        Op::Floor => exact(a.floor()),
        Op::Ceil => exact(a.ceil()),
        Op::Fract => exact(a - a.floor()),
        Op::Radians => near(a.to_radians()),
        Op::Degrees => near(a.to_degrees()),
        Op::Sin => near(a.sin()),
        Op::Cos => near(a.cos()),
        Op::Tan => near(a.tan()),
        Op::Asin => near(a.asin()).undefined_if(a.abs() > 1.0),
        Op::Acos => near(a.acos()).undefined_if(a.abs() > 1.0),
        Op::Atan => near(a.atan()),
        Op::Sinh => near(a.sinh()),
        Op::Cosh => near(a.cosh()),
        Op::Tanh => near(a.tanh()),
        Op::Asinh => near(a.asinh()),
        Op::Acosh => near(a.acosh()).undefined_if(a < 1.0),
        Op::Atanh => near(a.atanh()).undefined_if(a.abs() >= 1.0),
        Op::Atan2 => near(a.atan2(b)).undefined_if(a == 0.0 && b == 0.0),
        Op::Pow => near(a.powf(b)).undefined_if(a < 0.0 || a == 0.0 && b <= 0.0),
        Op::Exp => near(a.exp()),
        Op::Log => near(a.ln()).undefined_if(a <= 0.0),
        Op::Exp2 => near(a.exp2()),
        Op::Log2 => near(a.log2()).undefined_if(a <= 0.0),
        Op::Sqrt => near(a.sqrt()).undefined_if(a < 0.0),
        Op::InverseSqrt => near(1.0 / a.sqrt()).undefined_if(a <= 0.0),
        Op::Mix => near(a * (1.0 - c) + b * c),
        Op::Step => exact(if b < a { 0.0 } else { 1.0 }).inexact_if(has_nan),
        Op::SmoothStep => {
            let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
            near(t * t * (3.0 - 2.0 * t)).undefined_if(a >= b)
        }
        Op::Fma => {
            let fused = float::fused([a, b, c], format, Rounding::NearestEven);
            fused.inexact_if(fused != exact(exact(a * b).float(format) + c))
        }
        Op::Ldexp => {
            let exponent = args[1].word() as i32;
            let result = float::scaled(a, exponent, format);
            let overflows = a.is_finite() && result.float(format).is_infinite();
            result.undefined_if(
                overflows || exponent > if format == Scalar::F64 { 1024 } else { 128 },
            )
        }
        _ => no_arm(op),
    }
}

/// The result of `Modf` or `Frexp`, and what it stores.
pub(super) fn split(op: Op, format: Scalar, arg: Cell) -> [Cell; 2] {
    let number = arg.float(format);
    let parts = if op == Op::Modf {
        let fraction = if number.is_infinite() { 0.0 } else { number.fract() };
        [fraction.copysign(number), number.trunc()].map(|part| Cell::of_float(part, format))
    } else {
        let exponent = float::exponent_of(number);
        [float::scaled(number, -exponent, format), Cell::exact(exponent as u32)]
            .map(|part| part.undefined_if(!number.is_finite()))
    };
    parts.map(|part| part.inexact_if(arg.is_denormal(format)).computed_from_floats(&[arg]))
}

pub(super) fn convert(op: Op, from: Scalar, to: Scalar, args: &[Cell]) -> Cell {
    let direction =
        if op == Op::ConvertRounded { rounding(args[1]) } else { Rounding::NearestEven };
    let width = if op == Op::ConvertSaturated { args[1].word() } else { to.bits() };
    let least = if to.is_signed() { -1i128 << (width - 1) } else { 0 };
    let greatest = least + (1 << width) - 1;
    let is_plain = op == Op::Convert;
    if !from.is_float() {
        let number = args[0].integer(from);
        let result = match to {
            Scalar::Bool => Cell::exact(number != 0),
            _ if to.is_float() => {
                let result = Cell::rounded_integer(number, to, direction);
                result.inexact_if(is_plain && result.float(to) as i128 != number)
            }
            _ if is_plain => Cell::of_integer(number, to),
            _ => Cell::of_integer(number.clamp(least, greatest), to),
        };
        return result.computed_from(args);
    }
    let number = args[0].float(from);
    let may_flush = is_plain && args[0].is_denormal(from);
    let result = match to {
        Scalar::Bool => Cell::exact(number != 0.0).inexact_if(may_flush),
        _ if to.is_float() => {
            let result = Cell::rounded(number, to, direction);
            let has_rounded = !number.is_nan() && result.float(to) != number;
            result.inexact_if(may_flush || is_plain && (has_rounded || result.is_denormal(to)))
        }
        _ => {
            let whole = number as i128;
            let is_outside = number.is_nan() || !(least..=greatest).contains(&whole);
            Cell::of_integer(whole.clamp(least, greatest), to).undefined_if(is_plain && is_outside)
        }
    };
    result.computed_from_floats(args)
}
