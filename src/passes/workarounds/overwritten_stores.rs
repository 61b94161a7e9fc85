//! Mesa's OpenGL drops a store to a buffer for a later one to the same place. It overlooks that a
//! `discard` between them skips the second, and that an atomic between them reads the first.

use rustc_hash::FxHashMap;

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Global, Module, Op, Storage, Value};

pub(super) fn fence_discards(context: &mut Context<'_>) -> Result<()> {
    if !context.m.may_use(Op::Discard) || !has_buffer(context, |stores, _| stores > 0) {
        return Ok(());
    }
    context.rewrite(|m, value| match m[value].op {
        Op::Discard => m.op(Op::BufferBarrier, &[]).map(|_| Edit::Keep),
        _ => Ok(Edit::Keep),
    })
}

pub(super) fn fence_atomics(context: &mut Context<'_>) -> Result<()> {
    if !has_buffer(context, |stores, atomics| stores > 0 && atomics > 0) {
        return Ok(());
    }
    let (m, mut stores) = (&*context.m, FxHashMap::<_, u32>::default());
    for &function in &m.order {
        let mut loops = 0;
        for &value in m.body(function) {
            match m[value].op {
                Op::Loop => loops += 1,
                Op::End if m[m.arg(value, 0)].op == Op::Loop => loops -= 1,
                op if op.is_store() => {
                    // The driver's unrolling and inlining make several of one.
                    let repeats = loops > 0 || function != m.entry().function;
                    *stores.entry(member(m, m.arg(value, 0))).or_default() +=
                        1 + u32::from(repeats);
                }
                _ => {}
            }
        }
    }
    context.rewrite(|m, value| {
        if m[value].op.is_atomic()
            && m.storage_of(m.arg(value, 0)) == Some(Storage::StorageBuffer)
            && stores.get(&member(m, m.arg(value, 0))).is_some_and(|&count| count > 1)
        {
            m.op(Op::BufferBarrier, &[])?;
        }
        Ok(Edit::Keep)
    })
}

/// The test gets the numbers of a storage buffer's plain stores and of its atomics.
fn has_buffer(context: &Context<'_>, test: impl Fn(u32, u32) -> bool) -> bool {
    let passes = |global: &Global| {
        let uses = context.scratch.usage[global.value];
        test(uses.writes.saturating_sub(uses.atomics), uses.atomics)
    };
    context.m.globals.iter().any(|it| it.storage == Storage::StorageBuffer && passes(it))
}

/// A place's variable, and which member of the outermost struct it is in.
fn member(m: &Module, place: Value) -> (Value, Option<u64>) {
    let step = m.steps(place).find(|&(holder, _)| m.is_struct(holder));
    (m.root(place), step.and_then(|(_, index)| m.literal_bits(index)))
}
