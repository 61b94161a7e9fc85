//! Texel offsets are lowered with the other fallbacks, after the state has been applied.

use crate::error::Result;
use crate::passes::Context;

pub(in crate::passes) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
