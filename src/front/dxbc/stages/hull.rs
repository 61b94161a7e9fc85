//! A hull shader's phases as one control shader. Each invocation makes its control point; the first
//! then runs the fork and join phases, so that their stores to memory happen once.

use std::ops::Range;

use super::placed;
use crate::builder::Builtin;
use crate::error::{Result, ensure};
use crate::front::dxbc::Reader;
use crate::front::dxbc::opcodes::Opcode as O;
use crate::front::dxbc::operand::File;
use crate::front::dxbc::varyings::Bank;

/// Each instance writes a component of its own, of 32 registers.
const MOST_INSTANCES: u32 = 128;

impl Reader<'_> {
    pub(super) fn run_phases(&mut self) -> Result<()> {
        let (b, program) = (self.b, self.program);
        let opens = |&at: &usize| {
            matches!(
                program.get(at).opcode,
                O::HsControlPointPhase | O::HsForkPhase | O::HsJoinPhase
            )
        };
        let starts = Vec::from_iter(program.all().filter(opens).chain([program.all().end]));
        let mut phases = starts.windows(2).map(|pair| pair[0]..pair[1]).peekable();
        self.run(0..starts[0])?;

        let makes_points =
            |it: &Range<usize>| program.get(it.start).opcode == O::HsControlPointPhase;
        match phases.next_if(makes_points) {
            Some(phase) => {
                let subroutines = self.run_to_end(phase)?;
                self.store_outputs(Bank::Outputs, 0);
                self.run_own_subroutines(subroutines)?;
            }
            None if self.stage.vertices[1] > 0 => self.pass_control_point(),
            None => {}
        }

        let is_shared = self.stage.vertices[1] > 1;
        if is_shared && self.reads_output_points() {
            b.barrier();
        }
        if is_shared {
            b.begin_if(b.equal(b.builtin_input(Builtin::InvocationId), 0));
        }
        self.stage.is_patch_phase = true;
        for phase in phases {
            let first = program.get(phase.start);
            let result = self.run_patch_phase(phase);
            result.map_err(|error| placed(error, &first))?;
        }
        self.store_outputs(Bank::Patch, 0);
        if is_shared {
            b.end_if();
        }
        Ok(())
    }

    fn reads_output_points(&self) -> bool {
        let operands = self.program.iter().flat_map(|it| it.operands);
        operands.chain(&self.program.relatives).any(|it| it.file == File::OutputControlPoint)
    }

    fn run_patch_phase(&mut self, phase: Range<usize>) -> Result<()> {
        let (b, program) = (self.b, self.program);
        let is_late = program.get(phase.start).opcode == O::HsControlPointPhase;
        ensure!(!is_late, "the control-point phase must be the first");
        let declaration = phase.clone().map(|at| program.get(at)).find(|it| {
            matches!(it.opcode, O::DclHsForkPhaseInstanceCount | O::DclHsJoinPhaseInstanceCount)
        });
        let count = declaration.map_or(Ok(1), |it| it.word(0))?;
        ensure!(count <= MOST_INSTANCES, "a phase of {count} instances");

        let instance = *self.stage.instance.get_or_insert_with(|| b.register());
        b.name(instance, "instance");
        b.set(instance, 0u32);
        if count > 1 {
            b.begin_loop();
            b.when(b.greater_equal(instance, count), || b.break_out());
        }
        let subroutines = self.run_to_end(phase)?;
        if count > 1 {
            b.set(instance, b.add(instance, 1u32));
            b.end_loop();
        }
        self.run_own_subroutines(subroutines)
    }

    /// The next phase may use the same labels for others.
    fn run_own_subroutines(&mut self, code: Range<usize>) -> Result<()> {
        if !code.is_empty() {
            self.run_subroutines(code)?;
            self.subroutines = Default::default();
        }
        Ok(())
    }
}
