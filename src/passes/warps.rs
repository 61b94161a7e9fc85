//! A guest's warp of 32 lanes on the host's subgroup.

use super::Context;
use crate::error::Result;

pub(super) fn run(_context: &mut Context<'_>) -> Result<()> {
    Ok(())
}
