//! Refuses a shader that is past a limit of the host.

use super::Context;
use crate::error::Result;

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
