//! Operations and built-ins on hosts that lack them.

use super::Context;
use crate::error::Result;

pub(super) fn early(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn late(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
