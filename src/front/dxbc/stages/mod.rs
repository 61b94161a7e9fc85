//! What each stage has of its own: modes, phases and streams.

mod geometry;
mod hull;
mod tessellation;

use std::ops::Range;

use super::Reader;
use super::opcodes::Opcode as O;
use super::program::Instruction;
use super::varyings::Bank;
use crate::Stage;
use crate::builder::Register;
use crate::error::{Result, ensure};

#[derive(Default)]
pub(super) struct StageState {
    /// The vertices or control points that come in, and the control points that go out.
    pub vertices: [u32; 2],
    /// In a fork or join phase, the outputs are the patch constants.
    pub is_patch_phase: bool,
    /// The number of such a phase's instance.
    pub instance: Option<Register>,
    /// A geometry shader gives points.
    gives_points: bool,
}

impl Reader<'_> {
    pub(super) fn run_stage(&mut self) -> Result<()> {
        let stage = self.program.stage;
        match stage {
            Stage::Geometry => self.declare_geometry()?,
            Stage::TessellationControl | Stage::TessellationEvaluation => {
                self.declare_tessellation()?;
            }
            _ => {}
        }
        if matches!(stage, Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry) {
            self.b.set_unit_points();
        }
        self.declare_varyings()?;
        let subroutines = match stage {
            Stage::TessellationControl => return self.run_phases(),
            Stage::Geometry | Stage::Compute => self.run_body(self.program.all())?,
            _ => {
                let subroutines = self.run_to_end(self.program.all())?;
                self.store_outputs(Bank::Outputs, 0);
                subroutines
            }
        };
        self.run_subroutines(subroutines)
    }

    /// Builds a body whose `ret` goes on with what is built next. Returns the subroutines after it.
    fn run_to_end(&mut self, code: Range<usize>) -> Result<Range<usize>> {
        let (b, program) = (self.b, self.program);
        let end = code.clone().find(|&at| program.get(at).opcode == O::Label).unwrap_or(code.end);
        let (mut start, mut done) = (code.start, None);
        for at in code.start..end {
            let it = program.get(at);
            if !matches!(it.opcode, O::Ret | O::Retc) {
                continue;
            }
            self.run(start..at)?;
            start = at + 1;
            b.at(it.position);
            if it.opcode == O::Retc {
                let is_set = self.truth(&it.operands[0], 1).map_err(|error| placed(error, &it))?;
                let condition = if it.bits(18, 1) != 0 { is_set } else { b.not(is_set) };
                b.jump_if(condition, *done.get_or_insert_with(|| b.label()));
            } else if start < end {
                b.jump(*done.get_or_insert_with(|| b.label()));
            }
        }
        self.run(start..end)?;
        done.inspect(|&done| b.place(done));
        Ok(end..code.end)
    }

    /// Reads the declarations that have to be known before any code.
    fn for_each_mode(
        &mut self,
        mut read: impl FnMut(&mut Self, &Instruction<'_>) -> Result<()>,
    ) -> Result<()> {
        let program = self.program;
        for it in program.iter().filter(|it| it.opcode.group() == super::opcodes::Group::Stage) {
            self.b.at(it.position);
            read(self, &it).map_err(|error| placed(error, &it))?;
        }
        Ok(())
    }

    pub(super) fn stage(&mut self, it: &Instruction<'_>) -> Result<()> {
        let stage = self.program.stage;
        match it.opcode {
            O::DclThreadGroup => self.b.set_workgroup_size([it.word(0)?, it.word(1)?, it.word(2)?]),
            O::DclGlobalFlags if it.bits(13, 1) != 0 && stage == Stage::Fragment => {
                self.b.set_early_tests();
            }
            O::Emit | O::EmitStream => self.emit(it, true, false)?,
            O::Cut | O::CutStream => self.emit(it, false, true)?,
            O::EmitThenCut | O::EmitThenCutStream => self.emit(it, true, true)?,
            O::HsDecls | O::HsControlPointPhase | O::HsForkPhase | O::HsJoinPhase => {
                ensure!(stage == Stage::TessellationControl, "only a hull shader has phases");
            }
            _ => {}
        }
        Ok(())
    }
}

fn placed(error: crate::Error, it: &Instruction<'_>) -> crate::Error {
    error.at(it.opcode.name(), it.position + 1)
}
