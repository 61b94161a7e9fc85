//! Computes with floats in the place of doubles. Where a double's bits show, they are converted.

use super::{Before, DOUBLES, literal_words};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Edit, Module, Op, Rounding, Scalar, Type, Value};
use crate::passes::Context;
use crate::passes::retype::{TypeMap, freeze, live_operands};

fn is_double(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::F64)
}

/// A finite constant stays finite, since a driver may take it that no operand is infinite.
fn narrowed(constant: f64) -> f32 {
    if constant.is_finite() { (constant as f32).clamp(f32::MIN, f32::MAX) } else { constant as f32 }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    context.report(
        Code::DoubleNarrowed,
        "the host has no doubles, so they have a float's precision and range; buffers and \
         varyings still hold a double's bits",
    );
    for constant in live_operands(context) {
        let (m, inst) = (&*context.m, context.m[constant]);
        match inst.op {
            Op::Specialization if is_double(inst.ty) => freeze(context, constant, "doubles"),
            Op::Bitcast if is_double(inst.ty) || is_double(m.ty(m.arg(constant, 0))) => {
                refuse!(Unsupported, "a constant casts the bits of a double, which the host lacks")
            }
            _ => {}
        }
    }
    let m = &mut *context.m;
    let before = Before::of(m);
    for inst in m.insts.iter_mut().filter(|inst| inst.op == Op::Literal && is_double(inst.ty)) {
        inst.immediate = narrowed(f64::from_bits(inst.immediate)).to_bits().into();
    }
    TypeMap::new(m, DOUBLES, |_, ty| Ok(ty.with_scalar(Scalar::F32)))?.apply(m);
    context.mark_changed();
    context.rewrite(|m, value| {
        let Some(&source) = before.args(value).first() else { return Ok(Edit::Keep) };
        let (x, ty) = (m.arg(value, 0), m.ty(value));
        let (was_double, gave_double) = (is_double(before.ty(source)), is_double(before.ty(value)));
        Ok(Edit::Replace(match m[value].op {
            Op::Extract if x != source => m.extract(x, m[value].immediate as u32)?,
            _ if !was_double && !gave_double => return Ok(Edit::Keep),
            Op::PackDouble => from_bits(m, x)?,
            // What is only moved keeps all its bits.
            Op::UnpackDouble => match before.insts[source.index()] {
                inst if inst.op == Op::PackDouble => m.arg(source, 0),
                inst if inst.op == Op::Literal => literal_words(m, inst.immediate)?,
                _ => m.op(Op::DoubleBitsFromFloat, &[x])?,
            },
            Op::Bitcast if was_double != gave_double => m.vector_from(ty.rows(), |m, lane| {
                let component = m.component(x, lane)?;
                cast(m, component, ty.component())
            })?,
            Op::Convert | Op::ToFloatRounded if m.ty(x) == ty => x,
            Op::ToDoubleRounded => m.op(Op::ToFloatRounded, &[x, m.arg(value, 1)])?,
            Op::DoubleFromUnsigned64 => m.op(Op::FloatFromUnsigned64, &[x, m.arg(value, 1)])?,
            Op::DoubleFromSigned64 => m.op(Op::FloatFromSigned64, &[x, m.arg(value, 1)])?,
            _ => return Ok(Edit::Keep),
        }))
    })
}

fn from_bits(m: &mut Module, words: Value) -> Result<Value> {
    let nearest = m.uint(Rounding::NearestEven as u32);
    m.op(Op::FloatFromDoubleBits, &[words, nearest])
}

/// Between a 64-bit integer and what was a double.
fn cast(m: &mut Module, x: Value, to: Type) -> Result<Value> {
    if to.is_float() {
        let words = m.with_sign(x, false).and_then(|bits| m.op(Op::UnpackUint64, &[bits]))?;
        return from_bits(m, words);
    }
    let words = m.op(Op::DoubleBitsFromFloat, &[x])?;
    m.op(Op::PackUint64, &[words]).and_then(|bits| m.bitcast(bits, to))
}
