//! Demotion on a host without it: the invocation runs on with its stores turned off, so that its
//! neighbours keep their derivatives, and discards when `main` ends. A host that miscompiles code
//! after a demotion gets the same, with one `demote` at the end.

use super::Context;
use crate::error::Result;
use crate::extension::Extension;
use crate::host::Quirk;
use crate::ir::{
    Builtin, Edit, Effect, Effects, Global, Module, Name, Op, Span, Storage, Type, Value,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_native = context.host.has(Extension::Demote);
    let is_needed = match is_native {
        true => {
            context.host.suffers(Quirk::MiscompilesEarlyDemote) && context.uses_any(&[Op::Demote])
        }
        false => context.uses_any(&[Op::Demote, Op::IsHelper]),
    };
    if !is_needed {
        return Ok(());
    }
    if !is_native && !is_needed_by_neighbours(context.m) {
        return context.rewrite(|m, value| match m[value].op {
            Op::Demote => m.op(Op::Discard, &[]).map(|_| Edit::Drop),
            Op::IsHelper => m.load_builtin(Builtin::HelperInvocation).map(Edit::Replace),
            _ => Ok(Edit::Keep),
        });
    }
    let m = &mut *context.m;
    let (name, initializer, main) =
        (m.add_name("demoted"), Some(m.boolean(false)), m.entry().function);
    let flag = m.add_global(name, Type::BOOL, Global { initializer, ..Global::default() });
    let finish = |m: &mut Module| {
        let is_demoted = m.load(flag)?;
        m.when(is_demoted, false, |m| m.op(if is_native { Op::Demote } else { Op::Discard }, &[]))
    };
    context.scratch.rewriter.run_in_functions(m, |m, function, value| match m[value].op {
        Op::Demote => {
            let yes = m.boolean(true);
            m.store(flag, yes).map(|_| Edit::Drop)
        }
        Op::IsHelper => {
            let args = [m.load_builtin(Builtin::HelperInvocation)?, m.load(flag)?];
            m.op(Op::Or, &args).map(Edit::Replace)
        }
        Op::Return if function == main && !is_native => finish(m).map(|_| Edit::Keep),
        _ if writes_memory(m, value) => guard(m, value, flag),
        _ => Ok(Edit::Keep),
    })?;
    if is_native {
        return context.at_end(|m| finish(m).map(drop));
    }
    // `main` is rewritten last, so its body ends the code.
    finish(m)?;
    let body = &mut m.functions[main.index()].body;
    *body = Span::new(body.start as usize, m.code.len());
    Ok(())
}

/// Something that needs the neighbours may run after a demotion.
fn is_needed_by_neighbours(m: &Module) -> bool {
    let converges = |value: Value| match m[value].op {
        Op::Call => m.function(m.callee(value)).effects.contains(Effects::CONVERGES),
        op => {
            op.row().effect == Effect::Converges
                || matches!(op, Op::BeginInterlock | Op::EndInterlock)
        }
    };
    let main = m.body(m.entry().function);
    let demotes = |&value: &Value| m[value].op == Op::Demote;
    let only_in_main =
        m.all_code().filter(demotes).count() == main.iter().copied().filter(demotes).count();
    let first = main.iter().position(|value| demotes(value) || m[*value].op == Op::Loop);
    match only_in_main {
        true => {
            main.iter().any(demotes)
                && main[first.unwrap_or(0)..].iter().any(|&value| converges(value))
        }
        false => m.all_code().any(|value| m[value].op != Op::Call && converges(value)),
    }
}

fn writes_memory(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    let writes_buffer = |index| {
        let place = m.arg(value, index);
        m.writes_arg(value, index)
            && (m.storage_of(place) == Some(Storage::StorageBuffer)
                || m[m.root(place)].op == Op::Deref)
    };
    op.is_atomic()
        || matches!(op, Op::ImageStore | Op::Print)
        || op.row().effect == Effect::Writes && (0..m.args(value).len()).any(writes_buffer)
}

fn guard(m: &mut Module, value: Value, flag: Value) -> Result<Edit> {
    let result = (m.ty(value) != Type::VOID).then(|| m.add_local(Name::NONE, m.ty(value)));
    // A swap that is left out seems to succeed, or a loop that retries it would never end.
    if let (Op::AtomicCompareSwap | Op::CounterCompareSwap, Some(result)) = (m[value].op, result) {
        m.store(result, m.arg(value, 1))?;
    }
    let is_demoted = m.load(flag)?;
    m.when(is_demoted, true, |m| {
        m.code.push(value);
        result.map_or(Ok(value), |result| m.store(result, value))
    })?;
    result.map_or(Ok(Edit::Drop), |result| m.load(result).map(Edit::Replace))
}
