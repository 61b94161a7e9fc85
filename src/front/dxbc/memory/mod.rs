//! Constant buffers, raw and structured memory, atomics and barriers.

use super::Reader;
use super::access::Kind;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use crate::builder::Value;
use crate::error::{Result, refuse};

#[derive(Default)]
pub(super) struct Memory;

impl Reader<'_> {
    pub(super) fn memory(&mut self, _: &Instruction<'_>) -> Result<()> {
        refuse!(Unsupported, "not read yet")
    }

    pub(super) fn read_constants(
        &mut self,
        source: &Operand,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        let (b, row) =
            (self.b, self.index(source.indices[1 + usize::from(self.program.has_ranges)])?);
        Ok(b.swizzle(
            b.constant_memory(source.number(), b.mul(row, 16), wanted.unwrap_or(Kind::Uint).ty(4)),
            &lanes,
        ))
    }
}
