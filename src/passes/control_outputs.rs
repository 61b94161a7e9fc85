//! A control shader may write a vertex's outputs only with `gl_InvocationID` itself as the index,
//! so copies of it are traced back.

use super::Context;
use crate::Stage;
use crate::error::{Result, refuse};
use crate::ir::{Builtin, Edit, Module, Op, Qualifiers, Storage, Table, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::TessellationControl {
        return Ok(());
    }
    let m = &*context.m;
    if m.all_code().filter_map(|value| vertex_index(m, value)).all(|index| is_plain_id(m, index)) {
        return Ok(());
    }
    let is_other = trace(m);
    context.rewrite(|m, value| {
        let Some(index) = vertex_index(m, value) else { return Ok(Edit::Keep) };
        if is_other[index] {
            refuse!(
                Unsupported,
                "a control shader writes the outputs of a vertex that may not be its own"
            );
        }
        let (place, own) = (m.arg(value, 0), m.load_builtin(Builtin::InvocationId)?);
        let vertex = m.access(m.root(place), &[own])?;
        let place = m.reroot(place, 1, vertex)?;
        m.set_arg(value, 0, place);
        Ok(Edit::Keep)
    })
}

/// For a store to a vertex's output, the index of the vertex.
fn vertex_index(m: &Module, store: Value) -> Option<Value> {
    let place = m[store].op.is_store().then(|| m.arg(store, 0))?;
    let is_arrayed = m.global_of(place)?.varying.qualifiers.contains(Qualifiers::ARRAYED);
    m.path(place).first().copied().filter(|_| is_arrayed)
}

fn is_plain_id(m: &Module, index: Value) -> bool {
    m[index].op == Op::Load
        && !m[index].name.is_some()
        && m.loaded_builtin(index) == Some(Builtin::InvocationId)
}

/// Marks each value and variable that can be something other than the invocation's id.
fn trace(m: &Module) -> Table<bool> {
    let mut is_other = Table::default();
    is_other.reset(m.insts.len());
    for value in (0..m.insts.len() as u32).map(Value) {
        is_other[value] = match m[value].op {
            Op::Local | Op::Param | Op::Load | Op::Bitcast => false,
            _ => m.as_global(value).is_none_or(|global| match global.varying.builtin {
                Some(builtin) => builtin != Builtin::InvocationId,
                None => global.storage != Storage::Private || global.initializer.is_some(),
            }),
        };
    }
    // Copies are chained a few deep at most. What has not settled by then is not trusted.
    for _ in 0..16 {
        let mut has_changed = false;
        let mut flow = |from: Value, to: Value, is_write: bool| {
            let taints = is_write || is_other[from];
            has_changed |= taints && !is_other[to];
            is_other[to] |= taints;
        };
        for value in m.all_code() {
            let args = m.args(value);
            match m[value].op {
                Op::Load | Op::Bitcast => flow(args[0], value, false),
                Op::Store => flow(args[1], args[0], false),
                op => {
                    for (index, &arg) in args.iter().enumerate() {
                        flow(arg, arg, m.writes_arg(value, index));
                        if op == Op::Call {
                            flow(arg, m.params(m.callee(value))[index], false);
                        }
                    }
                }
            }
        }
        if !has_changed {
            return is_other;
        }
    }
    m.all_code().for_each(|value| is_other[value] = !is_plain_id(m, value));
    is_other
}
