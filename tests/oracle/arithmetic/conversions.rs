//! Every conversion from one kind of scalar.

use super::domain::Domain::{Hard, Limits};
use super::expected::Expected;
use super::number::{Number, range};
use super::rounding::with_mode;
use super::sheet::{Device, Sheet};
use crate::Rounding::{self, NearestEven};
use crate::error::Result;
use crate::ir::Scalar::{self, Bool, F16, F32, F64, I32, I64, U32, U64};
use crate::ir::{Module, Op, Value};

/// A row that is told the kind of its result, and perhaps a mode or a width.
pub fn to(
    op: Op,
    kind: Scalar,
    how: Option<u32>,
) -> impl Fn(&mut Module, &[Value]) -> Result<Value> + Clone {
    move |m, x| {
        let args = Vec::from_iter([x[0]].into_iter().chain(how.map(|how| m.uint(how))));
        m.emit(op, m.ty(x[0]).with_scalar(kind), &args, 0)
    }
}

/// Towards zero, and 0 for NaN.
fn whole(x: Number) -> i128 {
    if x.kind.is_float() { x.f() as i128 } else { x.i() }
}

pub fn saturated(x: Number, kind: Scalar, bits: u32) -> Number {
    let (least, most) = range(bits, kind.is_signed());
    Number::new(kind, whole(x).clamp(least, most))
}

fn converted(x: Number, kind: Scalar) -> Expected {
    let is_in_range = || {
        let is_number = !x.is_nan() && (kind.is_signed() || x.f() >= 0.0);
        is_number && saturated(x, kind, kind.bits()).i() == whole(x)
    };
    match kind {
        Bool if x.kind.is_float() => (x.f() != 0.0).into(),
        Bool => (x.bits != 0).into(),
        // GLSL lets a conversion that is not exact go to either neighbour.
        _ if kind.is_float() => {
            Expected::either([Rounding::Down, Rounding::Up].map(|it| x.rounded(kind, it)))
        }
        _ => (!x.kind.is_float() || is_in_range()).then(|| Number::new(kind, whole(x))).into(),
    }
}

pub fn plain(from: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("conversions of {from:?}"), 128);
    let x = [(from, Limits)];
    for kind in Scalar::ALL.into_iter().filter(|&kind| kind != from) {
        sheet.may_flush = true;
        let name = format!("convert to {kind:?}");
        sheet.each(&name, &x, to(Op::Convert, kind, None), move |x| converted(x[0], kind));
        if kind.bits() == from.bits() && kind != Bool && from != Bool {
            sheet.may_flush = false;
            let name = format!("bitcast to {kind:?}");
            sheet.each(&name, &x, to(Op::Bitcast, kind, None), move |x| match x[0].is_nan() {
                // A half that is kept as a float may come back as another NaN.
                true if from == F16 => Expected::either(
                    [0, -1].map(|high| Expected::Halves([x[0], Number::new(F16, high)])),
                ),
                _ => Number::new(kind, x[0].u()).into(),
            });
        }
    }
    if from == F32 {
        // On OpenGL these saturate at 32 bits.
        sheet.excuse(Device::Nvidia, "convert to I64", |x| x[0].f().abs() >= 2f64.powi(31));
        sheet.excuse(Device::Nvidia, "convert to U64", |x| x[0].f() >= 2f64.powi(32));
        // On Vulkan it cancels against the conversion back, by which the result is kept.
        sheet.excuse(Device::Nvidia, "convert to F16", |x| {
            Number::float(F16, x[0].f()).f() != x[0].f()
        });
    }
    sheet
}

/// Every form runs on scalars, and one in four on vectors too.
pub fn guarded(from: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("guarded conversions of {from:?}"), 128);
    sheet.interpreted_rows = 128;
    let x = [(from, Limits)];
    for (index, kind) in [F16, F32, F64].into_iter().enumerate() {
        for mode in Rounding::ALL {
            // Only the driver's own conversions may flush.
            let is_widening = kind.bits() >= from.bits();
            sheet.may_flush = is_widening || kind == F32 && mode == NearestEven;
            let name = format!("convert_rounded to {kind:?} {mode:?}");
            let emit = to(Op::ConvertRounded, kind, Some(mode as u32));
            let meaning = move |x: &[Number]| x[0].rounded(kind, mode);
            sheet.sized(1, &name, &x, emit.clone(), meaning);
            if (index + from as usize) % 4 == mode as usize {
                sheet.sized(sheet.vector_size(), &name, &x, emit, meaning);
            }
        }
    }
    sheet.may_flush = false;
    for kind in [I32, U32, I64, U64] {
        for bits in [8, 16, 32, 64].into_iter().filter(|&bits| bits <= kind.bits()) {
            let name = format!("convert_saturated to {bits} bits of {kind:?}");
            let emit = to(Op::ConvertSaturated, kind, Some(bits));
            let meaning = move |x: &[Number]| saturated(x[0], kind, bits);
            sheet.sized(1, &name, &x, emit.clone(), meaning);
            if bits == kind.bits() || bits == 8 && kind == I32 {
                sheet.sized(sheet.vector_size(), &name, &x, emit, meaning);
            }
        }
    }
    sheet
}

/// The rows that conversions become, on random numbers.
pub fn lowered() -> Sheet {
    let mut sheet = Sheet::new("lowered conversions", 512);
    let rounding: [(_, _, &[_]); _] = [
        (Op::ToFloatRounded, F32, &[I32, U32, I64, U64, F64]),
        (Op::ToDoubleRounded, F64, &[I64, U64]),
        (Op::ToHalfRounded, F16, &[F32, F64]),
    ];
    for (op, kind, sources) in rounding {
        for (&from, mode) in sources.iter().flat_map(|from| Rounding::ALL.map(|it| (from, it))) {
            let name = format!("{} {mode:?}", op.row().name);
            sheet.sized(1, &name, &[(from, Hard)], with_mode(op, mode), move |x| match kind {
                F16 => Expected::Halves([x[0].rounded(kind, mode), Number::new(F16, 0)]),
                _ => x[0].rounded(kind, mode).into(),
            });
        }
    }
    let saturating = [
        (Op::ToIntSaturated, I32),
        (Op::ToUintSaturated, U32),
        (Op::ToInt64Saturated, I64),
        (Op::ToUint64Saturated, U64),
    ];
    for (from, (op, kind)) in saturating.into_iter().flat_map(|it| [(F32, it), (F64, it)]) {
        let emit = move |m: &mut Module, x: &[Value]| {
            let x = m.leading(x[0], 1)?;
            Ok(vec![m.op(op, &[x])?])
        };
        sheet.whole(op.row().name, &[(from, Limits)], emit, move |x| {
            let result = saturated(x[0][0], kind, kind.bits());
            match kind.bits() {
                32 => vec![result],
                _ => vec![Number::new(U32, result.u()), Number::new(U32, result.u() >> 32)],
            }
        });
    }
    sheet
}
