//! NVIDIA's OpenGL binds no buffer to a block that is only measured. A load that never runs makes
//! it one that is used.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Type, Value};
use crate::passes::Scratch;

pub(super) fn use_their_blocks(context: &mut Context<'_>) -> Result<()> {
    let (m, Scratch { usage, rewriter, .. }) = (&mut *context.m, &mut *context.scratch);
    if !m.may_use(Op::ArrayLength) {
        return Ok(());
    }
    // In an array of blocks, the other uses may be of other elements.
    let is_idle = |m: &Module, value: Value| {
        m[value].op == Op::ArrayLength && {
            let block = m.root(m.arg(value, 0));
            usage[block].reads + usage[block].writes == 0 || !m.is_struct(m.ty(block))
        }
    };
    if !m.all_code().any(|value| is_idle(m, value)) {
        return Ok(());
    }
    rewriter.run(m, |m, value| {
        if !is_idle(m, value) {
            return Ok(Edit::Keep);
        }
        let (array, name) = (m.arg(value, 0), m.add_name("count"));
        let (count, length) = (m.add_local(name, Type::INT), m.op(Op::ArrayLength, &[array])?);
        m.store(count, length)?;
        let is_negative = m.load(count).and_then(|count| m.op_with(Op::Less, count, 0))?;
        m.when(is_negative, false, |m| first_number(m, array).and_then(|it| m.store(count, it)))?;
        m.load(count).map(Edit::Replace)
    })
}

fn first_number(m: &mut Module, mut place: Value) -> Result<Value> {
    while !m.ty(place).is_scalar() {
        place = m.part(place, 0)?;
    }
    m.load(place).and_then(|number| m.convert(number, Scalar::I32))
}
