//! Steers clear of the faults of drivers.

use super::Context;
use crate::error::Result;

pub(super) fn early(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn late(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
