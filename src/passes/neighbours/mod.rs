//! Makes the inputs and outputs agree with the stages before and after.

use super::Context;
use crate::error::Result;

#[derive(Debug, Default)]
pub(crate) struct Scratch {}

impl Scratch {
    /// Only the interface was asked for, and it is known.
    pub fn is_done(&self) -> bool {
        false
    }
}

pub(super) fn modes(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn inputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn defaults(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn outputs(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn finish(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
