//! A guest's arithmetic in terms of GLSL's and of helpers.

use super::Context;
use crate::error::Result;

pub(super) fn run(_context: &mut Context<'_>) -> Result<()> {
    Ok(())
}
