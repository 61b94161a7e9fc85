//! Sums and products with a rounding mode. The helpers take scalars of 32 and 64 bits.

use super::conversions::{half_from_bits, to_half};
use crate::error::Result;
use crate::ir::{Flags, Module, Op, Rounding, Scalar, Type, Value};

/// Gives `value` itself where a helper takes it as it is.
pub(super) fn arithmetic(m: &mut Module, value: Value) -> Result<Value> {
    let (op, ty, count) = (m[value].op, m.ty(value), m.args(value).len() - 1);
    let mode = m.arg(value, count);
    let is_nearest = m.rounding(mode) == Rounding::NearestEven;
    if is_nearest && op != Op::FmaRounded {
        let plain = if op == Op::AddRounded { Op::Add } else { Op::Multiply };
        let result = m.op(plain, &[m.arg(value, 0), m.arg(value, 1)])?;
        m.set_flag(result, Flags::PRECISE);
        return Ok(result);
    }
    if ty.is_scalar() && ty.bits() > 16 {
        return Ok(value);
    }
    m.vector_from(ty.rows(), |m, lane| {
        let mut args = [mode; 4];
        for (index, arg) in args[..count].iter_mut().enumerate() {
            *arg = m.component(m.arg(value, index), lane)?;
        }
        match ty.bits() {
            16 if is_nearest => fma_of_halves(m, [args[0], args[1], args[2]]),
            16 => {
                // Rounding twice in one direction is the same as rounding once.
                for arg in &mut args[..count] {
                    *arg = m.convert(*arg, Scalar::F32)?;
                }
                let float = m.op(op, &args[..=count])?;
                to_half(m, float, mode)
            }
            _ => m.op(op, &args[..=count]),
        }
    })
}

fn fma_of_halves(m: &mut Module, mut operands: [Value; 3]) -> Result<Value> {
    for operand in &mut operands {
        let bits = m.bitcast(*operand, Type::vector(Scalar::U16, 1))?;
        *operand = m.convert(bits, Scalar::U32)?;
    }
    let bits = m.op(Op::FmaHalves, &operands)?;
    half_from_bits(m, bits)
}
