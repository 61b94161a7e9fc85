//! Gives each loop a budget of passes.

use super::Context;
use crate::error::Result;

pub(super) fn run(_context: &mut Context<'_>) -> Result<()> {
    Ok(())
}
