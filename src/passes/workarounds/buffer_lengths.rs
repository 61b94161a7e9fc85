//! NVIDIA's OpenGL binds no buffer to a block that is only measured, once it has dropped dead code.
//! A load that never runs makes it one that is used.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Type, Usage, Value};
use crate::passes::Scratch;

/// The source's own, since it is not known which of the other uses the driver finds dead.
pub(super) fn of_source(context: &mut Context<'_>) -> Result<()> {
    guard(context, |_, _, _| true)
}

/// Those that passes have made check the bounds of an access beside them, or stand alone.
pub(super) fn of_idle_blocks(context: &mut Context<'_>) -> Result<()> {
    guard(context, |m, usage, length| {
        let counts = usage[m.root(m.arg(length, 0))];
        counts.reads + counts.writes == 0
    })
}

fn guard(context: &mut Context<'_>, is_at_risk: fn(&Module, &Usage, Value) -> bool) -> Result<()> {
    let (m, Scratch { usage, rewriter, .. }) = (&mut *context.m, &mut *context.scratch);
    let applies =
        |m: &Module, value: Value| m[value].op == Op::ArrayLength && is_at_risk(m, usage, value);
    if !m.may_use(Op::ArrayLength) || !m.all_code().any(|value| applies(m, value)) {
        return Ok(());
    }
    rewriter.run(m, |m, value| {
        if !applies(m, value) {
            return Ok(Edit::Keep);
        }
        let (array, name) = (m.arg(value, 0), m.add_name("count"));
        let (count, length) = (m.add_local(name, Type::INT), m.op(Op::ArrayLength, &[array])?);
        m.store(count, length)?;
        let is_negative = m.load(count).and_then(|count| m.op_with(Op::Less, count, 0))?;
        m[is_negative].name = m.add_name("neverButKeepsBufferBound");
        m.when(is_negative, false, |m| first_number(m, array).and_then(|it| m.store(count, it)))?;
        m.load(count).map(Edit::Replace)
    })
}

fn first_number(m: &mut Module, mut place: Value) -> Result<Value> {
    while !m.ty(place).is_scalar() {
        if m.part_or_void(m.ty(place), 0) == Type::VOID {
            return Ok(m.int(0));
        }
        place = m.part(place, 0)?;
    }
    m.load(place).and_then(|number| m.convert(number, Scalar::I32))
}
