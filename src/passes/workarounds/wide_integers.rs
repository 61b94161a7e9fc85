//! Operations on 64-bit integers that a driver miscompiles, in other words with the same value.

use super::Context;
use super::expressions::replace;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Value};

fn has_wide_integers(m: &Module) -> bool {
    m.scalars_seen & Scalar::mask(&[Scalar::I64, Scalar::U64]) != 0
}

/// Mesa gets the order of `int64_t(x)` and a constant wrong, however far apart the extension and the
/// comparison are. It does not see an extension in `(x + 2^31) - 2^31`, with the sum in 32 bits.
pub(super) fn hide_extensions(context: &mut Context<'_>) -> Result<()> {
    use Op::{Clamp, Greater, GreaterEqual, Less, LessEqual, Max, Min};
    const SIGN: u64 = 1 << 31;
    let m = &*context.m;
    let may_compare = |value: Value| {
        let op = m[value].op;
        (matches!(op, Less | LessEqual | Greater | GreaterEqual | Min | Max | Clamp)
            || op.calls_helper())
            && m.args(value).iter().any(|&arg| m.ty(arg).scalar() == Some(Scalar::I64))
    };
    if !has_wide_integers(m) || !m.all_code().any(may_compare) {
        return Ok(());
    }
    replace(context, Op::Convert, |m, value| {
        let (x, to) = (m.arg(value, 0), m.ty(value));
        if m.ty(x).scalar() != Some(Scalar::I32) || !to.is_integer() || to.bits() != 64 {
            return Ok(None);
        }
        let bits = m.convert(x, Scalar::U32)?;
        let raised = m.op_with(Op::BitXor, bits, SIGN).and_then(|it| m.convert(it, Scalar::U64))?;
        m.op_with(Op::Subtract, raised, SIGN).and_then(|it| m.bitcast(it, to)).map(Some)
    })
}

pub(super) fn for_opengl(context: &mut Context<'_>) -> Result<()> {
    if !has_wide_integers(context.m) {
        return Ok(());
    }
    extensions(context)?;
    extremes(context)?;
    vector_shifts(context)
}

/// NVIDIA's OpenGL takes `int64_t(x)` and `int64_t(int(x))` of an unsigned `x` for one value. It
/// tells them apart if each keeps its sign while it grows.
fn extensions(context: &mut Context<'_>) -> Result<()> {
    replace(context, Op::Convert, |m, value| {
        let (from, to) = (m.ty(m.arg(value, 0)), m.ty(value));
        let grows = from.is_integer() && from.bits() < 64 && to.is_integer() && to.bits() == 64;
        let scalar = to.scalar().filter(|_| grows && from.is_signed() != to.is_signed());
        scalar.map(|scalar| m.convert(m.arg(value, 0), scalar)).transpose()
    })
}

/// Mesa's OpenGL crashes where it compares the constant bounds of nested minima and maxima.
fn extremes(context: &mut Context<'_>) -> Result<()> {
    let pick = |m: &mut Module, order: Op, a: Value, b: Value| {
        let b = if m.ty(b) == m.ty(a) { b } else { m.vector_from(m.ty(a).rows(), |_, _| Ok(b))? };
        m.op(order, &[a, b]).and_then(|is_first| m.select(is_first, a, b))
    };
    context.rewrite(|m, value| {
        let chosen = match (m[value].op, m.args(value)) {
            _ if !m.ty(value).is_integer() || m.ty(value).bits() != 64 => return Ok(Edit::Keep),
            (Op::Min, &[a, b]) => pick(m, Op::Less, a, b)?,
            (Op::Max, &[a, b]) => pick(m, Op::Greater, a, b)?,
            (Op::Clamp, &[x, least, most]) => {
                let raised = pick(m, Op::Greater, x, least)?;
                pick(m, Op::Less, raised, most)?
            }
            _ => return Ok(Edit::Keep),
        };
        Ok(Edit::Replace(chosen))
    })
}

/// Where Mesa's OpenGL finds both operands constant, it reads a vector of counts as 64-bit ones.
fn vector_shifts(context: &mut Context<'_>) -> Result<()> {
    [Op::ShiftLeft, Op::ShiftRight].into_iter().try_for_each(|op| {
        replace(context, op, |m, value| {
            let (ty, operands) = (m.ty(value), [m.arg(value, 0), m.arg(value, 1)]);
            if ty.is_scalar() || ty.bits() != 64 {
                return Ok(None);
            }
            let shifted = m.vector_from(ty.rows(), |m, lane| {
                let args = [m.component(operands[0], lane)?, m.component(operands[1], lane)?];
                m.op(op, &args)
            });
            shifted.map(Some)
        })
    })
}
