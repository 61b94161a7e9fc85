//! NVIDIA's OpenGL loses the high words of a constant array of 64-bit integers under a run-time
//! index. So the low and the high words get an array each.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Type, Value};

pub(super) fn as_words(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if context.host.is_vulkan() || !m.may_use(Op::Index) {
        return Ok(());
    }
    if !m.all_code().any(|value| is_lookup(m, value)) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if !is_lookup(m, value) {
            return Ok(Edit::Keep);
        }
        let halves = [words(m, value, 0)?, words(m, value, 32)?];
        let ty = m.ty(value);
        let whole = m.vector_from(ty.rows(), |m, lane| {
            let pair = [m.component(halves[0], lane)?, m.component(halves[1], lane)?];
            let pair = m.construct(Type::UVEC2, &pair)?;
            m.op(Op::PackUint64, &[pair])
        })?;
        m.bitcast(whole, ty).map(Edit::Replace)
    })
}

/// It takes a 64-bit scalar or vector out of a constant array.
fn is_lookup(m: &Module, value: Value) -> bool {
    let is_step = |value: Value| {
        matches!(m[value].op, Op::Index | Op::Extract)
            && m.as_array(m.ty(m.arg(value, 0))).is_some()
    };
    if !matches!(m.ty(value).scalar(), Some(Scalar::I64 | Scalar::U64)) || !is_step(value) {
        return false;
    }
    let mut table = value;
    while is_step(table) {
        table = m.arg(table, 0);
    }
    m[table].op == Op::Construct && m[table].is_literal()
}

/// The same constant or lookup, with the 32 bits from `first` on of each integer.
fn words(m: &mut Module, value: Value, first: u32) -> Result<Value> {
    let (inst, inner) = (m[value], m.innermost(m.ty(value)));
    let ty = m.with_innermost(inst.ty, inner.with_scalar(Scalar::U32))?;
    let mut args = m.args(value).to_vec();
    match inst.op {
        Op::Literal => Ok(m.uint((inst.immediate >> first) as u32)),
        Op::Zero => m.zero(ty),
        Op::Construct => {
            for arg in &mut args {
                *arg = words(m, *arg, first)?;
            }
            m.construct(ty, &args)
        }
        op => {
            args[0] = words(m, args[0], first)?;
            m.emit(op, ty, &args, inst.immediate)
        }
    }
}
