//! Makes one critical section that takes in all of the source's. It starts before the first
//! statement of `main` that has any part of one, and ends after the last. A section that is wider
//! excludes and orders all that the narrower did, and only costs time.

use super::{Context, LastFences, misplaced};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::ir::{Builtin, Edit, Global, Interlock, Module, Op, Qualifiers, Span, Value};

pub(super) fn make_one_section(context: &mut Context<'_>) -> Result<()> {
    let m = &mut *context.m;
    m.entries[0].modes.interlock.get_or_insert(Interlock::PixelOrdered);
    let is_fence = |&value: &Value| matches!(m[value].op, Op::BeginInterlock | Op::EndInterlock);
    let fences = Vec::from_iter(m.all_code().filter(is_fence));
    let ops = fences.iter().map(|&value| m[value].op);
    if ops.clone().eq([Op::BeginInterlock, Op::EndInterlock]) && misplaced(m).is_none() {
        return Ok(());
    }
    if ops.clone().all(|op| op == Op::EndInterlock) {
        return Err(m.blame(fences[0], error!(Invalid, "a critical section that never begins")));
    }
    let (main, (first, after)) = (m.entry().function, find_section(m));
    let mut is_inside = false;
    context.scratch.rewriter.run_in_functions(m, |m, function, value| {
        let op = m[value].op;
        if value == first {
            is_inside = true;
            m.op(Op::BeginInterlock, &[])?;
        } else if Some(value) == after {
            is_inside = false;
            m.op(Op::EndInterlock, &[])?;
        }
        // These ends become one when they are brought to the top level.
        if is_inside && function == main && matches!(op, Op::Return | Op::Discard) {
            m.op(Op::EndInterlock, &[])?;
        }
        Ok(if matches!(op, Op::BeginInterlock | Op::EndInterlock) {
            Edit::Drop
        } else {
            Edit::Keep
        })
    })?;
    if is_inside {
        // `main` is rewritten last, so its body ends the code.
        m.op(Op::EndInterlock, &[])?;
        let body = &mut m.functions[main.index()].body;
        *body = Span::new(body.start as usize, m.code.len());
    }
    Ok(())
}

/// Intel's ordering has no end and no modes. It is in order, which serves an unordered section too.
pub(super) fn adapt(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Fragment || context.host.has(Extension::Interlock) {
        return Ok(());
    }
    let mode = context.m.entries[0].modes.interlock.take();
    let is_by_pixel = matches!(mode, Some(Interlock::PixelOrdered | Interlock::PixelUnordered));
    let asks_for_samples = |global: &Global| {
        global.varying.qualifiers.contains(Qualifiers::SAMPLE)
            || matches!(global.varying.builtin, Some(Builtin::SampleId | Builtin::SamplePosition))
    };
    if is_by_pixel && context.used_globals().any(asks_for_samples) {
        context.lose(
            Code::InterlockDropped,
            "the shader runs for each sample, so GL_INTEL_fragment_shader_ordering keeps apart only \
             the invocations of one sample, not all of a pixel",
        )?;
    }
    context.rewrite(|m, value| match m[value].op {
        Op::BeginInterlock => m.op(Op::BeginOrdering, &[]).map(|_| Edit::Drop),
        Op::EndInterlock => Ok(Edit::Drop),
        _ => Ok(Edit::Keep),
    })
}

/// The section's first instruction in `main`, and the first after it.
fn find_section(m: &Module) -> (Value, Option<Value>) {
    let (last_fences, body) = (LastFences::find(m), m.body(m.entry().function));
    let (mut depth, mut statement, mut latest) = (0, 0, None);
    let (mut first, mut after) = (None, body.len());
    for (index, &value) in body.iter().enumerate() {
        let op = m[value].op;
        statement = if depth == 0 { index } else { statement };
        depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
        if let Some(fence) = last_fences.at(m, value) {
            first.get_or_insert(statement);
            (latest, after) = (Some(fence), body.len());
        }
        // A section that is never ended lasts as long as the invocation.
        if depth == 0 && latest.take() == Some(Op::EndInterlock) {
            after = index + 1;
        }
    }
    (body[first.unwrap_or(0)], body.get(after).copied())
}
