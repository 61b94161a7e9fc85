//! The layer, the viewport index and the viewport mask on hosts that lack them.

use super::Context;
use crate::error::Result;
use crate::ir::Module;

/// Which of them a stage writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LayerWrites {}

impl LayerWrites {
    pub fn of(_: &Module) -> Self {
        Self {}
    }
}

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
