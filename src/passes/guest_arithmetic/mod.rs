//! A guest's arithmetic in terms of GLSL's and of helpers. A guard that the operands prove needless
//! is left out.

mod bits;
mod conversions;
mod rounding;

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.m.may_use_between(Op::ShiftLeftMasked, Op::ConvertSaturated) {
        return Ok(());
    }
    let read_as_signed = conversions::words_converted_as_signed(context.m);
    context.rewrite(|m, value| {
        let lowered = match m[value].op {
            Op::ShiftLeftMasked => bits::masked_shift(m, Op::ShiftLeft, value)?,
            Op::ShiftRightMasked => bits::masked_shift(m, Op::ShiftRight, value)?,
            Op::ShiftLeftClamped => bits::clamped_shift(m, Op::ShiftLeft, value)?,
            Op::ShiftRightClamped => bits::clamped_shift(m, Op::ShiftRight, value)?,
            Op::FieldInsertClamped => bits::field(m, Op::FieldInsert, value)?,
            Op::FieldExtractClamped => bits::field(m, Op::FieldExtract, value)?,
            Op::AddRounded | Op::MultiplyRounded | Op::FmaRounded => {
                rounding::arithmetic(m, value)?
            }
            Op::ConvertRounded => conversions::rounded(m, value, &read_as_signed)?,
            Op::ConvertSaturated => conversions::saturated(m, value)?,
            _ => value,
        };
        Ok(if lowered == value { Edit::Keep } else { Edit::Replace(lowered) })
    })
}

/// The helpers that round and convert take one component at a time.
fn each_component(
    m: &mut Module,
    vector: Value,
    mut lower: impl FnMut(&mut Module, Value) -> Result<Value>,
) -> Result<Value> {
    m.vector_from(m.ty(vector).rows(), |m, lane| {
        let component = m.component(vector, lane)?;
        lower(m, component)
    })
}
