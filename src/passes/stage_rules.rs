//! Adapts barriers and printing to what the stage and the host have.

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::host::Quirk;
use crate::ir::{Edit, Module, Op, Storage};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (stage, m) = (context.stage(), &*context.m);
    let shared = context.used_globals().find(|global| global.storage == Storage::Shared);
    let has_shared = shared.is_some();
    if let Some(global) = shared.filter(|_| stage != Stage::Compute) {
        let name = m.describe_global(global);
        let error =
            error!(Invalid, "{name} is shared memory, which a {stage} shader does not have");
        return Err(m.blame(global.value, error));
    }
    if stage != Stage::Compute
        && context.m.may_use_any(&[Op::SharedBarrier, Op::WorkgroupMemoryBarrier])
    {
        context.rewrite(|m, value| match m[value].op {
            Op::SharedBarrier => Ok(Edit::Drop),
            Op::WorkgroupMemoryBarrier => m.op(Op::MemoryBarrier, &[]).map(|_| Edit::Drop),
            _ => Ok(Edit::Keep),
        })?;
    }
    if has_shared && context.host.suffers(Quirk::MovesLoadsPastBarriers) {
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
            "the host has no debug printing, so the shader prints nothing",
        );
        context.rewrite(|m, value| {
            Ok(if m[value].op == Op::Print { Edit::Drop } else { Edit::Keep })
        })?;
    }
    Ok(())
}
