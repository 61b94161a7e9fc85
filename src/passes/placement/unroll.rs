//! Writes out each pass of a loop that has a barrier, where the passes can be counted.

use super::Copies;
use super::counting::{Known, Passes, construct_length};
use crate::error::Result;
use crate::ir::{Module, Op, Span, Value};

/// Each copy of a nested loop counts.
const MOST_LOOPS: usize = 256;

pub(super) fn loops_with_barriers(m: &mut Module) -> Result<()> {
    let (main, start) = (m.entry().function, m.code.len());
    // The code still to come, from its end. Loops in the copies get their turn there.
    let mut pending = Vec::from_iter(m.body(main).iter().rev().copied());
    let (mut known, mut unrolled) = (Known::default(), 0);
    while let Some(&value) = pending.last() {
        if m[value].op == Op::Loop {
            let length = construct_length(m, pending.iter().rev().copied());
            let code = Vec::from_iter(pending.iter().rev().take(length).copied());
            if unrolled < MOST_LOOPS
                && code.iter().any(|&value| m[value].op == Op::Barrier)
                && let Some(passes) = known.count_passes(m, &code)
            {
                unrolled += 1;
                let first = m.code.len();
                unroll(m, &code, passes).map_err(|error| m.blame(value, error))?;
                pending.truncate(pending.len() - length);
                pending.extend(m.code.drain(first..).rev());
                continue;
            }
            known.forget_writes(m, &code);
        }
        known.pass(m, value);
        m.code.extend(pending.pop());
    }
    m.functions[main.index()].body = Span::new(start, m.code.len());
    Ok(())
}

fn unroll(m: &mut Module, code: &[Value], passes: Passes) -> Result<()> {
    let (construct, mut copies) = (code[0], Copies::default());
    let is_own = |m: &Module, value: Value| m.args(value).first() == Some(&construct);
    let is_continued = code.iter().any(|&value| m[value].op == Op::Continue && is_own(m, value));
    let whole = m.op(Op::Block, &[])?;
    for pass in 0..=passes.whole {
        m.check_size()?;
        let end = if pass == passes.whole { passes.last_ends } else { code.len() - 1 };
        let mut body = is_continued.then(|| m.op(Op::Block, &[])).transpose()?;
        for &value in &code[1..end] {
            match m[value].op {
                _ if !is_own(m, value) => copies.emit(m, value)?,
                Op::Continuing => _ = body.take().map(|body| m.mark(Op::End, body)),
                Op::Continue => _ = body.map(|body| m.mark(Op::Break, body)),
                _ => _ = m.mark(Op::Break, whole),
            }
        }
        body.map(|body| m.mark(Op::End, body));
    }
    m.mark(Op::End, whole);
    Ok(())
}
