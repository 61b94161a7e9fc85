//! The state that concerns a fragment shader.

use super::Context;
use crate::error::Result;

pub(super) fn inputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn outputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
