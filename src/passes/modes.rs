//! Gives the entry point the modes and sizes that the state has.

use super::Context;
use crate::error::Result;

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
