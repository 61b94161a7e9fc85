//! Instructions on doubles, which take two components each.

use super::Reader;
use super::program::Instruction;
use crate::error::{Result, refuse};

impl Reader<'_> {
    pub(super) fn double(&mut self, _: &Instruction<'_>) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }
}
