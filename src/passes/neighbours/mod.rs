//! Makes the inputs and outputs agree with the stages before and after.

use super::Context;
use crate::error::Result;

pub(super) fn modes(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn inputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn outputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
