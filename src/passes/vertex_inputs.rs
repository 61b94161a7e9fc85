//! Gives a vertex shader's inputs the types of the attributes.

use super::Context;
use crate::error::Result;

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
