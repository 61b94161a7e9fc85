//! Barriers that not every invocation of the workgroup may reach. A guest's hardware counts those
//! that have left as arrived; some drivers wait for them for ever.

use rustc_hash::FxHashSet;

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Edit, Op};
use crate::passes::fallbacks::divergence;

/// A control shader's barriers are all at the top level by now.
pub(super) fn drop_divergent(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Compute || !context.m.may_use(Op::Barrier) {
        return Ok(());
    }
    let divergent = divergence::among(context.m, |op| op == Op::Barrier);
    let Some(&first) = divergent.first() else { return Ok(()) };
    let message = format!(
        "the host hangs on a barrier that only some invocations reach, so it would be \
         removed ({} in all)",
        divergent.len()
    );
    context.lose(Code::BarrierDropped, message).map_err(|error| context.m.blame(first, error))?;
    let divergent = FxHashSet::from_iter(divergent);
    context.rewrite(|m, value| {
        if !divergent.contains(&value) {
            return Ok(Edit::Keep);
        }
        if m.code.last().is_none_or(|&last| m[last].op != Op::SharedBarrier) {
            m.op(Op::SharedBarrier, &[])?;
        }
        Ok(Edit::Drop)
    })
}
