//! Brings interlock and a control shader's barriers to the top level of `main`.

use super::Context;
use crate::error::Result;

pub(super) fn run(_context: &mut Context<'_>) -> Result<()> {
    Ok(())
}
