//! What depends on the stage: which operations it has, and where GLSL lets some of them stand.

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::ir::{Edit, Module, Op, Storage};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let stage = context.stage();
    if stage != Stage::Compute
        && context.m.may_use_any(&[Op::SharedBarrier, Op::WorkgroupMemoryBarrier])
    {
        context.rewrite(|m, value| match m[value].op {
            Op::SharedBarrier => Ok(Edit::Drop),
            Op::WorkgroupMemoryBarrier => m.op(Op::MemoryBarrier, &[]).map(|_| Edit::Drop),
            _ => Ok(Edit::Keep),
        })?;
    }
    if stage == Stage::Compute
        && context.host.moves_loads_past_barriers
        && context.used_globals().any(|global| global.storage == Storage::Shared)
    {
        context.rewrite(|m, value| {
            let is_fenced = |m: &Module| {
                m.code.last().is_some_and(|&last| {
                    matches!(
                        m[last].op,
                        Op::SharedBarrier | Op::WorkgroupMemoryBarrier | Op::MemoryBarrier
                    )
                })
            };
            if m[value].op == Op::Barrier && !is_fenced(m) {
                m.op(Op::SharedBarrier, &[])?;
            }
            Ok(Edit::Keep)
        })?;
    }
    if !context.host.has(Extension::DebugPrintf) && context.uses_any(&[Op::Print]) {
        context.report(
            Code::PrintDropped,
            "OpenGL has no debug printing, so the shader prints nothing",
        );
        context.rewrite(|m, value| {
            Ok(if m[value].op == Op::Print { Edit::Drop } else { Edit::Keep })
        })?;
    }
    if stage == Stage::TessellationControl && context.m.may_use(Op::Barrier)
        || context.m.may_use(Op::BeginInterlock)
    {
        check_placement(context.m)?;
    }
    Ok(())
}

fn check_placement(m: &Module) -> Result<()> {
    for &function in &m.order {
        let (mut depth, mut may_have_left) = (0, function != m.entry().function);
        for &value in m.body(function) {
            let op = m[value].op;
            depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
            may_have_left |= op == Op::Return;
            if matches!(op, Op::Barrier | Op::BeginInterlock | Op::EndInterlock)
                && (depth > 0 || may_have_left)
            {
                let error = error!(
                    Unsupported,
                    "GLSL allows this only at the top level of main, before any return"
                );
                return Err(m.blame(value, error));
            }
        }
    }
    Ok(())
}
