//! The type of an array of vertices may be longer than the stage's primitive or patch. GLSL refuses
//! a constant index past that, which only dead code can have.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Global, Module, Op, Storage, Value};
use crate::stage::Stages;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let is_too_long = |global: &Global| {
        vertex_count(m, global).is_some_and(|count| m.last_part(m.ty(global.value)) >= count)
    };
    if !Stages::PRIMITIVE.has(context.stage()) || !context.used_globals().any(is_too_long) {
        return Ok(());
    }
    let mut is_changed = false;
    context.rewrite(|m, place| {
        let global = (m[place].op == Op::Access).then(|| m.global_of(place)).flatten();
        if let Some(count) = global.and_then(|global| vertex_count(m, global)) {
            let vertex = below(m, count, m.arg(place, 1));
            is_changed |= vertex != m.arg(place, 1);
            m.set_arg(place, 1, vertex);
        }
        Ok(Edit::Keep)
    })?;
    if is_changed {
        context.mark_changed();
    }
    Ok(())
}

/// `None` unless it is a varying with vertices, and the stage's modes say how many.
pub(super) fn vertex_count(m: &Module, global: &Global) -> Option<u32> {
    let count = m.entry().fixed_vertices(global.storage == Storage::Input);
    count.filter(|_| global.is_arrayed())
}

pub(super) fn below(m: &mut Module, count: u32, vertex: Value) -> Value {
    match m.literal_bits(vertex) {
        Some(bits) if bits >= count.into() => {
            m.literal(m.ty(vertex), count.saturating_sub(1).into())
        }
        _ => vertex,
    }
}
