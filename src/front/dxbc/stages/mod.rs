//! What each stage has of its own: modes, phases and streams.

use super::Reader;
use super::opcodes::Opcode;
use super::program::Instruction;
use crate::error::{Result, refuse};

#[derive(Default)]
pub(super) struct StageState {}

impl Reader<'_> {
    pub(super) fn run_stage(&mut self) -> Result<()> {
        let subroutines = self.run_body(self.program.all())?;
        self.run_subroutines(subroutines)
    }

    pub(super) fn stage(&mut self, it: &Instruction<'_>) -> Result<()> {
        match it.opcode {
            Opcode::DclThreadGroup => {
                self.b.set_workgroup_size([it.word(0)?, it.word(1)?, it.word(2)?])
            }
            Opcode::DclGlobalFlags
                if it.bits(13, 1) != 0 && self.program.stage == crate::Stage::Fragment =>
            {
                self.b.set_early_tests()
            }
            Opcode::DclGlobalFlags => {}
            _ => refuse!(Unsupported, "not read yet"),
        }
        Ok(())
    }
}
