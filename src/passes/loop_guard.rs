//! Gives each loop a budget of passes.
//!
//! The budget is a global, so it holds across the passes of outer loops and across calls, and nested
//! loops add up where they would multiply. This runs before any pass that makes loops of its own.

use super::Context;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Edit, Effect, Global, Module, Op, Storage, Type, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let Some(passes) = context.options.loop_guard else { return Ok(()) };
    let m = &*context.m;
    // The instruction before which each guard goes, and its loop. The last comes first.
    let mut guards = Vec::new();
    // A function that returned only from inside a loop can now reach its end.
    let mut endings = Vec::new();
    for &function in &m.order {
        let (body, result, before) = (m.body(function), m.function(function).result, guards.len());
        for at in (0..body.len()).filter(|&at| m[body[at]].op == Op::Loop) {
            guards.push((body[at + 1 + exit_test_length(m, &body[at..])], body[at]));
        }
        if guards.len() > before && result != Type::VOID {
            let last = body.last().filter(|&&last| m[last].op.row().effect != Effect::Leaves);
            endings.extend(last.map(|&last| (last, result)));
        }
    }
    if guards.is_empty() {
        return Ok(());
    }
    guards.reverse();
    endings.reverse();
    let message = format!(
        "each loop ends once an invocation has made {passes} passes through it, so one that needs \
         more gives a wrong result"
    );
    context.report(Code::LoopGuarded, message);
    let (name, budget) = (context.m.add_name("passesLeft"), context.m.uint(passes.get()));
    context.rewrite(|m, value| {
        if let Some((_, construct)) = guards.pop_if(|guard| guard.0 == value) {
            let global = Global {
                storage: Storage::Private,
                initializer: Some(budget),
                ..Global::default()
            };
            let passes_left = m.add_global(name, Type::UINT, global);
            let is_spent = m.op(Op::IsOutOfPasses, &[passes_left])?;
            m.when(is_spent, false, |m| Ok(m.mark(Op::Break, construct)))?;
        }
        if let Some((_, result)) = endings.pop_if(|ending| ending.0 == value) {
            m.code.push(value);
            let zero = m.zero(result)?;
            return m.op(Op::Return, &[zero]).map(|_| Edit::Drop);
        }
        Ok(Edit::Keep)
    })
}

/// The length of a loop's own test, if it starts with one. The guard goes after that, so that a loop
/// of exactly as many passes as the budget is left alone, and still prints as `for` or `while`.
fn exit_test_length(m: &Module, code: &[Value]) -> usize {
    let computes =
        |&&value: &&Value| matches!(m[value].op.row().effect, Effect::None | Effect::Reads);
    let length = code[1..].iter().take_while(computes).count();
    let ops = code[1 + length..].iter().map(|&value| m[value].op);
    if ops.take(3).eq([Op::If, Op::Break, Op::End]) { length + 3 } else { 0 }
}
