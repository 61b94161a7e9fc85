use crate::error::Result;
use crate::ir::{Module, Rewriter};

pub(super) fn run(_m: &mut Module, _rewriter: &mut Rewriter) -> Result<()> {
    Ok(())
}
