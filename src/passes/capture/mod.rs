//! Transform feedback.

mod builtins;

use super::Context;
use crate::error::Result;

pub(super) fn from_state(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    builtins::run(context)
}
