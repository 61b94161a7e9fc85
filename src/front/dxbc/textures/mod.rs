//! Sampling, typed loads and stores, and queries.

use super::Reader;
use super::program::Instruction;
use crate::error::{Result, refuse};

impl Reader<'_> {
    pub(super) fn texture(&mut self, _: &Instruction<'_>) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }
}
