//! GLSL has no initializer for an output or for shared memory, so `main` starts with stores.

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Global, Module, Op, Storage, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let needs_stores = |context: &Context<'_>, global: &Global| {
        let is_live = global.is_interface || context.is_used(global);
        global.initializer.is_some()
            && matches!(global.storage, Storage::Output | Storage::Shared)
            && is_live
    };
    let pending: Vec<Global> =
        context.m.globals.iter().filter(|global| needs_stores(context, global)).copied().collect();
    if pending.is_empty() {
        return Ok(());
    }
    context.at_start(|m| store_all(m, &pending))
}

fn store_all(m: &mut Module, pending: &[Global]) -> Result<()> {
    for global in pending {
        let Some(value) =
            m.as_global_mut(global.value).and_then(|global| global.initializer.take())
        else {
            continue;
        };
        if global.storage == Storage::Shared {
            let index = m.load_builtin(Builtin::LocalIndex)?;
            let is_first = m.op_with(Op::Equal, index, 0)?;
            m.when(is_first, false, |m| fill(m, global.value, value))?;
        } else if global.is_arrayed() {
            let vertex = m.load_builtin(Builtin::InvocationId)?;
            let (place, own) =
                (m.access(global.value, &[vertex])?, m.op(Op::Index, &[value, vertex])?);
            m.store(place, own)?;
        } else {
            fill(m, global.value, value)?;
        }
    }
    if matches!(m.entry().stage, Stage::Compute | Stage::TessellationControl) {
        m.op(Op::Barrier, &[])?;
    }
    Ok(())
}

/// Stores a value; shared zeros in a loop, since those arrays are long.
fn fill(m: &mut Module, place: Value, value: Value) -> Result<()> {
    if m[value].op == Op::Zero && m.storage_of(place) == Some(Storage::Shared) {
        m.copy_by_parts(place, None)
    } else {
        m.store(place, value).map(drop)
    }
}
