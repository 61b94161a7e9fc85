//! Floats, one component at a time.
//!
//! An exact row must give the nearest result, and the right zero where it says which. GLSL lets a
//! driver flush denormals. An inexact row has the tolerance of Vulkan's table of precision, in units
//! in the last place, over the operands for which that table has one.

use super::domain::Domain::{Edges, Exponents, Limits, Moderate};
use super::expected::Expected;
use super::number::{Number, format};
use super::sheet::{Device, Sheet};
use crate::Rounding;
use crate::ir::Scalar::{self, F16, F32, F64, I32};
use crate::ir::{Module, Name, Op, Value};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;
type Relation = fn(f64, f64) -> bool;

pub fn exact(kind: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("exact {kind:?}"), 256);
    if kind == F32 {
        sheet.op(Op::FlushDenormal, &[(kind, Edges)], |x| x[0].flushed());
        let half = |x: Number| x.rounded(F16, Rounding::NearestEven);
        sheet.op(Op::RoundToHalf, &[(kind, Limits)], move |x| Number::float(F32, half(x[0]).f()));
        sheet.op(Op::QuantizeToHalf, &[(kind, Limits)], move |x| {
            Number::float(F32, half(x[0]).flushed().f())
        });
    }
    sheet.may_flush = true;
    arithmetic(&mut sheet, kind);
    choices(&mut sheet, kind);
    parts(&mut sheet, kind);
    comparisons(&mut sheet, kind);
    // Mesa, and NVIDIA for a double, read the exponent of a denormal as if it were normal.
    sheet.excuse(Device::Mesa, "frexp", |x| x[0].flushed() != x[0]);
    if kind == F64 {
        sheet.excuse(Device::Nvidia, "frexp", |x| x[0].flushed() != x[0]);
        // On OpenGL it takes zeros and denormals to be normal.
        sheet.excuse(Device::Mesa, "ldexp", |x| !x[0].f().is_normal());
    }
    if kind == F16 {
        // On Vulkan it leaves the result unrounded, which shows where that is a denormal.
        sheet.excuse(Device::Nvidia, "ldexp", |x| {
            x[0].f().abs() * 2f64.powi(x[1].i() as i32 + 14) < 1.0
        });
    }
    sheet
}

fn arithmetic(sheet: &mut Sheet, kind: Scalar) {
    let (x, float) = ((kind, Edges), move |value| Number::float(kind, value));
    // A double holds enough of a narrower sum or product for a second rounding to do no harm.
    let binary: [(_, Binary); _] =
        [(Op::Add, |a, b| a + b), (Op::Subtract, |a, b| a - b), (Op::Multiply, |a, b| a * b)];
    for (op, meaning) in binary {
        sheet.op(op, &[x, x], move |x| float(meaning(x[0].f(), x[1].f())));
    }
    sheet.op(Op::Negate, &[x], |x| x[0].negated());
    sheet.op(Op::Abs, &[x], move |x| float(x[0].f().abs()));
    if kind == F32 {
        sheet.op(Op::MultiplyZeroWins, &[x, x], move |x| {
            float(if x[0].f() == 0.0 || x[1].f() == 0.0 { 0.0 } else { x[0].f() * x[1].f() })
        });
    }
}

fn choices(sheet: &mut Sheet, kind: Scalar) {
    let x = (kind, Edges);
    let some_zero = move |value| Expected::from(Number::float(kind, value)).with_either_zero();
    let has_nan = |x: &[Number]| x.iter().any(|x| x.is_nan());
    let extremes: [(_, _, Binary); _] =
        [(Op::Min, Op::NumberMin, f64::min), (Op::Max, Op::NumberMax, f64::max)];
    for (plain, guarded, pick) in extremes {
        sheet.op(plain, &[x, x], move |x| {
            (!has_nan(x)).then(|| some_zero(pick(x[0].f(), x[1].f())))
        });
        sheet.op(guarded, &[x, x], move |x| some_zero(pick(x[0].f(), x[1].f())));
    }
    let clamped = move |x: &[Number]| {
        let is_crossed = x[1].f() > x[2].f();
        (!is_crossed).then(|| some_zero(x[0].f().max(x[1].f()).min(x[2].f())))
    };
    sheet.op(Op::Clamp, &[x, x, x], move |x| clamped(x).filter(|_| !has_nan(x)));
    sheet.op(Op::NumberClamp, &[x, x, x], clamped);
    sheet.op(Op::Saturate, &[x], move |x| {
        Number::float(kind, if x[0].f() > 0.0 { x[0].f().min(1.0) } else { 0.0 })
    });
    sheet.op(Op::Sign, &[x], move |x| {
        (!has_nan(x)).then(|| some_zero(f64::from(x[0].f() > 0.0) - f64::from(x[0].f() < 0.0)))
    });
    sheet.op(Op::Step, &[x, x], move |x| {
        (!has_nan(x)).then(|| Number::float(kind, f64::from(x[1].f() >= x[0].f())))
    });
}

/// What is whole in a float and what is not, and its exponent.
fn parts(sheet: &mut Sheet, kind: Scalar) {
    let x = (kind, Limits);
    let some_zero = move |value| Expected::from(Number::float(kind, value)).with_either_zero();
    let whole: [(_, Unary); _] = [
        (Op::RoundEven, f64::round_ties_even),
        (Op::Trunc, f64::trunc),
        (Op::Floor, f64::floor),
        (Op::Ceil, f64::ceil),
    ];
    for (op, meaning) in whole {
        sheet.op(op, &[x], move |x| some_zero(meaning(x[0].f())));
    }
    sheet.op(Op::Round, &[x], move |x| match x[0].f() {
        tie if tie.fract().abs() == 0.5 => {
            Expected::either([tie.floor(), tie.ceil()].map(some_zero))
        }
        other => some_zero(other.round()),
    });
    sheet.op(Op::Fract, &[x], move |x| some_zero(x[0].f() - x[0].f().floor()));

    let with_place = |op, second: Scalar, which| {
        move |m: &mut Module, x: &[Value]| {
            let place = m.add_local(Name::NONE, m.ty(x[0]).with_scalar(second));
            let result = m.op(op, &[x[0], place])?;
            if which == 0 { Ok(result) } else { m.load(place) }
        }
    };
    // GLSL does not say what is left of an infinity.
    sheet.each("modf [0]", &[x], with_place(Op::Modf, kind, 0), move |x| {
        (!x[0].f().is_infinite()).then(|| some_zero(x[0].f().fract()))
    });
    sheet.each("modf [1]", &[x], with_place(Op::Modf, kind, 1), move |x| {
        some_zero(x[0].f().trunc())
    });
    sheet.each("frexp [0]", &[x], with_place(Op::Frexp, I32, 0), move |x| {
        frexp(x[0].f()).map(|parts| some_zero(parts.0))
    });
    sheet.each("frexp [1]", &[x], with_place(Op::Frexp, I32, 1), |x| {
        frexp(x[0].f()).map(|parts| Number::new(I32, parts.1))
    });
    sheet.op(Op::Ldexp, &[(kind, Edges), (I32, Exponents)], move |x| {
        let result = Number::float(kind, x[0].f() * 2f64.powi(x[1].i() as i32));
        // Vulkan bounds the exponent, and the table the result.
        let is_defined = x[1].i().abs() <= format(kind).1.into() && result.f().is_finite();
        is_defined.then(|| Expected::from(result).with_either_zero())
    });
}

fn frexp(mut x: f64) -> Option<(f64, i128)> {
    let mut exponent = 0;
    while x.is_finite() && x != 0.0 && !(0.5..1.0).contains(&x.abs()) {
        (x, exponent) =
            if x.abs() < 0.5 { (x * 2.0, exponent - 1) } else { (x / 2.0, exponent + 1) };
    }
    x.is_finite().then_some((x, exponent))
}

fn comparisons(sheet: &mut Sheet, kind: Scalar) {
    let x = (kind, Edges);
    let relations: [(_, Relation, _); _] = [
        (Op::Equal, |a, b| a == b, false),
        (Op::NotEqual, |a, b| a != b, true),
        (Op::Less, |a, b| a < b, false),
        (Op::LessEqual, |a, b| a <= b, false),
        (Op::Greater, |a, b| a > b, false),
        (Op::GreaterEqual, |a, b| a >= b, false),
        (Op::OrderedNotEqual, |a, b| a != b, false),
        (Op::UnorderedEqual, |a, b| a == b, true),
        (Op::UnorderedLess, |a, b| a < b, true),
        (Op::UnorderedLessEqual, |a, b| a <= b, true),
    ];
    for (op, holds, with_nan) in relations {
        sheet.op(op, &[x, x], move |x| match x[0].is_nan() || x[1].is_nan() {
            true => with_nan,
            false => holds(x[0].f(), x[1].f()),
        });
    }
    sheet.op(Op::IsNan, &[x], |x| x[0].is_nan());
    sheet.op(Op::IsInf, &[x], |x| x[0].f().is_infinite());
}

pub fn inexact(kind: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("inexact {kind:?}"), 256);
    sheet.may_flush = true;
    let (x, edge) = ((kind, Moderate), (kind, Edges));
    let near = move |value: f64, ulps| Expected::within(kind, value, ulps, value);
    let bounded = move |value: f64, ulps, scale| Expected::within(kind, value, ulps, scale);
    // A divisor beyond this, or below its reciprocal, has no bound.
    let largest = 2f64.powi(format(kind).1.min(127) - 1);
    let is_tame = move |x: f64| (1.0 / largest..=largest).contains(&x.abs());
    sheet.op(Op::Divide, &[edge, edge], move |x| {
        is_tame(x[1].f()).then(|| near(x[0].f() / x[1].f(), 3.0))
    });
    sheet.op(Op::Sqrt, &[(kind, Limits)], move |x| {
        (x[0].f() == 0.0 || is_tame(x[0].f())).then(|| near(x[0].f().sqrt(), 5.0))
    });
    sheet.op(Op::InverseSqrt, &[(kind, Limits)], move |x| {
        is_tame(x[0].f()).then(|| near(x[0].f().sqrt().recip(), 3.0))
    });
    sheet.op(Op::Fma, &[edge, edge, edge], move |x| {
        let (a, b, c) = (x[0].f(), x[1].f(), x[2].f());
        bounded(a.mul_add(b, c), 2.0, (a * b).abs() + c.abs())
    });
    let remainders: [(_, Unary); _] =
        [(Op::FloatRemainder, f64::trunc), (Op::FloatModulo, f64::floor)];
    for (op, whole) in remainders {
        // Next to a whole number, the quotient may come out on either side of it.
        sheet.op(op, &[x, x], move |x| {
            let (a, b) = (x[0].f(), x[1].f());
            let error = 3.0 * 2f64.powi(-format(kind).0.min(23));
            let remainder =
                |error: f64| bounded(a - b * whole(a / b * (1.0 + error)), 3.0, a.abs() + b.abs());
            (b != 0.0).then(|| Expected::either([-error, error].map(remainder)))
        });
    }
    sheet.op(Op::Mix, &[x, x, x], move |x| {
        let (a, b, t) = (x[0].f(), x[1].f(), x[2].f());
        bounded(a * (1.0 - t) + b * t, 3.0, (a.abs() + b.abs()) * (1.0 + t.abs()))
    });
    sheet.op(Op::SmoothStep, &[x, x, x], move |x| {
        let t = ((x[2].f() - x[0].f()) / (x[1].f() - x[0].f())).clamp(0.0, 1.0);
        (x[0].f() < x[1].f()).then(|| bounded(t * t * (3.0 - 2.0 * t), 8.0, 1.0))
    });
    if kind != F64 {
        transcendentals(&mut sheet, kind);
    }
    sheet
}

fn transcendentals(sheet: &mut Sheet, kind: Scalar) {
    let x = (kind, Moderate);
    // 4096 units are 2^-11 for a float, and 8 are 2^-7 for a half.
    let loose = if kind == F16 { 8.0 } else { 4096.0 };
    let near = move |value: f64, ulps| Expected::within(kind, value, ulps, value.abs().max(1.0));
    let functions: [(_, Unary, _); _] = [
        (Op::Radians, f64::to_radians, 2.0),
        (Op::Degrees, f64::to_degrees, 2.0),
        (Op::Sin, f64::sin, loose),
        (Op::Cos, f64::cos, loose),
        (Op::Tan, f64::tan, 2.0 * loose),
        (Op::Asin, f64::asin, loose),
        (Op::Acos, f64::acos, loose),
        (Op::Atan, f64::atan, loose),
        (Op::Sinh, f64::sinh, 12.0),
        (Op::Cosh, f64::cosh, 12.0),
        (Op::Tanh, f64::tanh, 24.0),
        (Op::Asinh, f64::asinh, 24.0),
        (Op::Acosh, f64::acosh, 24.0),
        (Op::Atanh, f64::atanh, 24.0),
        (Op::Exp, f64::exp, 10.0),
        (Op::Log, f64::ln, 8.0),
        (Op::Exp2, f64::exp2, 10.0),
        (Op::Log2, f64::log2, 8.0),
    ];
    for (op, meaning, ulps) in functions {
        // Outside its domain each gives NaN or an infinity here, which expects nothing.
        sheet.op(op, &[x], move |x| near(meaning(x[0].f()), ulps));
        if matches!(op, Op::Exp2 | Op::Log2 | Op::Atan) {
            sheet.op(op, &[(kind, Edges)], move |x| {
                x[0].f().is_finite().then(|| near(meaning(x[0].f()), ulps))
            });
        }
    }
    sheet.op(Op::Atan2, &[x, x], move |x| {
        let (y, x) = (x[0].f(), x[1].f());
        // GLSL does not say that the sign of a zero picks the side of the cut.
        let sides = [y, if y == 0.0 { -y } else { y }].map(|y| near(y.atan2(x), loose));
        (y != 0.0 || x != 0.0).then(|| Expected::either(sides))
    });
    sheet.op(Op::Pow, &[x, x], move |x| {
        let (x, y) = (x[0].f(), x[1].f());
        (x > 0.0 || x == 0.0 && y > 0.0).then(|| near(x.powf(y), 48.0))
    });
}
