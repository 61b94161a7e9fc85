//! Shifts and bit fields that are defined for every count.

use crate::error::Result;
use crate::ir::bounds;
use crate::ir::{Module, Op, Value};

pub(super) fn masked_shift(m: &mut Module, shift: Op, value: Value) -> Result<Value> {
    let (x, count) = (m.arg(value, 0), m.arg(value, 1));
    let count = masked(m, count, m.ty(x).bits() - 1)?;
    m.op(shift, &[x, count])
}

fn masked(m: &mut Module, count: Value, last: u32) -> Result<Value> {
    let bounds = bounds::of_integer(m, count);
    match bounds {
        _ if bounds.is_within(0, last.into()) => Ok(count),
        _ if bounds.least == bounds.most => {
            Ok(m.splat_literal(m.ty(count), bounds.least as u64 & u64::from(last)))
        }
        _ => m.op_with(Op::BitAnd, count, last.into()),
    }
}

pub(super) fn clamped_shift(m: &mut Module, shift: Op, value: Value) -> Result<Value> {
    let (x, count, ty) = (m.arg(value, 0), m.arg(value, 1), m.ty(value));
    let last = ty.bits() - 1;
    if bounds::of_integer(m, count).is_within(0, last.into()) {
        return m.op(shift, &[x, count]);
    }
    let count = m.with_sign(count, false)?;
    let shifts_all_out = bounds::of_integer(m, count).least > last.into();
    if shift == Op::ShiftRight && ty.is_signed() {
        if shifts_all_out {
            return m.op_with(shift, x, last.into());
        }
        let count = m.op_with(Op::Min, count, last.into())?;
        return m.op(shift, &[x, count]);
    }
    let zero = m.zero(ty)?;
    if shifts_all_out {
        return Ok(zero);
    }
    let is_in_range = m.op_with(Op::Less, count, ty.bits().into())?;
    // Both sides of a selection may be computed.
    let count = masked(m, count, last)?;
    let shifted = m.op(shift, &[x, count])?;
    m.select(is_in_range, shifted, zero)
}

/// Gives `value` itself where the helper is needed.
pub(super) fn field(m: &mut Module, plain: Op, value: Value) -> Result<Value> {
    let count = m.args(value).len();
    let (first, mut width) = (m.arg(value, count - 2), m.arg(value, count - 1));
    let room = 32 - bounds::of_integer(m, first).most;
    let widths = bounds::of_integer(m, width);
    if widths.most > room {
        if room <= 0 || widths.least < room || m.literal_bits(first).is_none() {
            return Ok(value);
        }
        width = m.uint(room as u32);
    }
    let mut args = [m.arg(value, 0), m.arg(value, 1), first, width];
    args[count - 2] = m.with_sign(first, true)?;
    args[count - 1] = m.with_sign(width, true)?;
    m.op(plain, &args[..count])
}
