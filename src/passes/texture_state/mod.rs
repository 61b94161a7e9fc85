//! The state that concerns textures.

use super::Context;
use crate::error::Result;

pub(super) fn early(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
