//! The state that concerns the position, the point size and clipping.

use super::Context;
use crate::error::Result;

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
