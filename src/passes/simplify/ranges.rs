//! Guards against numbers that an operand cannot be.

use crate::error::Result;
use crate::ir::bounds::{self, Known};
use crate::ir::{Module, Op, Scalar, Value};

/// A `Min`, a `Max` or a comparison of integers with a literal.
#[inline]
pub(in crate::passes) fn decide_guard(
    m: &mut Module,
    op: Op,
    [x, y]: [Value; 2],
    known: Known<'_>,
) -> Result<Option<Value>> {
    let is_guard =
        matches!(op, Op::Min | Op::Max | Op::Less | Op::GreaterEqual | Op::Equal | Op::NotEqual);
    if !is_guard || !m[y].is_literal() || m.ty(x).scalar() != m.ty(y).scalar() {
        return Ok(None);
    }
    let (a, b) = (bounds::of_integer_given(m, x, known), bounds::of_integer(m, y));
    let truth = match op {
        Op::Min => return Ok((a.most <= b.least).then_some(x)),
        Op::Max => return Ok((a.least >= b.most).then_some(x)),
        Op::Less | Op::GreaterEqual if a.most < b.least => op == Op::Less,
        Op::Less | Op::GreaterEqual if a.least >= b.most => op != Op::Less,
        Op::Equal | Op::NotEqual if a.most < b.least || a.least > b.most => op != Op::Equal,
        _ => return Ok(None),
    };
    let ty = m.ty(x).with_scalar(Scalar::Bool);
    Ok(Some(m.splat_literal(ty, truth.into())))
}

/// A `NumberMin` or a `NumberMax`, where no operand is NaN or it ends a clamp.
pub(super) fn number_limit(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let (op, x, y) = (m[value].op, m.arg(value, 0), m.arg(value, 1));
    let Some(limit) = bounds::of_float(m, y) else { return Ok(None) };
    if bounds::of_float(m, x).is_some() {
        m.set_op(value, if op == Op::NumberMin { Op::Min } else { Op::Max });
    } else if (op, m[x].op) == (Op::NumberMin, Op::NumberMax)
        && !m[x].name.is_some()
        && m[value].flags.is_empty()
        && bounds::of_float(m, m.arg(x, 1)).is_some_and(|low| low.most < limit.least)
    {
        return m.op(Op::NumberClamp, &[m.arg(x, 0), m.arg(x, 1), y]).map(Some);
    }
    Ok(None)
}
