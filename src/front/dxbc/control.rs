//! Statements and subroutines.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Reader;
use super::opcodes::Opcode as O;
use super::operand::{File, Operand};
use super::program::Instruction;
use crate::builder::{Function, Value};
use crate::error::{Result, ensure};

/// By label.
#[derive(Default)]
pub(super) struct Subroutines(FxHashMap<u32, Function>);

impl Reader<'_> {
    /// Builds the code of a shader or a phase. Returns the subroutines that follow it.
    pub(super) fn run_body(&mut self, code: Range<usize>) -> Result<Range<usize>> {
        let end = self.next_label(code.clone());
        // Running off the end returns too, and lets code follow.
        let returns = end > code.start && self.program.get(end - 1).opcode == O::Ret;
        self.run(code.start..end - usize::from(returns))?;
        Ok(end..code.end)
    }

    pub(super) fn run_subroutines(&mut self, mut code: Range<usize>) -> Result<()> {
        while !code.is_empty() {
            let label = self.program.get(code.start);
            self.b.at(label.position);
            self.b.begin_function(self.subroutine(&label.operands[0])?);
            code = self.run_body(code.start + 1..code.end)?;
            self.b.end_function();
        }
        Ok(())
    }

    fn next_label(&self, code: Range<usize>) -> usize {
        code.clone().find(|&index| self.program.get(index).opcode == O::Label).unwrap_or(code.end)
    }

    fn subroutine(&mut self, label: &Operand) -> Result<Function> {
        ensure!(label.file == File::Label, "a subroutine needs a label");
        let declare = || self.b.function(&format!("subroutine{}", label.number()), &[], None);
        Ok(*self.subroutines.0.entry(label.number()).or_insert_with(declare))
    }

    fn condition(&mut self, it: &Instruction<'_>) -> Result<Value> {
        let is_set = self.truth(&it.operands[0], 1)?;
        Ok(if it.bits(18, 1) != 0 { is_set } else { self.b.not(is_set) })
    }

    pub(super) fn control(&mut self, it: &Instruction<'_>) -> Result<()> {
        let b = self.b;
        match it.opcode {
            O::If => b.begin_if(self.condition(it)?),
            O::Else => b.begin_else(),
            O::Endif => b.end_if(),
            O::Loop => b.begin_loop(),
            O::Endloop => b.end_loop(),
            O::Switch => b.begin_switch(self.read(&it.operands[0], 1, super::access::Kind::Int)?),
            O::Case => {
                ensure!(it.operands[0].file == File::Immediate, "a case needs a number");
                b.case(it.operands[0].words[0]);
            }
            O::Default => b.default_case(),
            O::Endswitch => b.end_switch(),
            O::Break => b.break_out(),
            O::Breakc => b.when(self.condition(it)?, || b.break_out()),
            O::Continue => b.continue_loop(),
            O::Continuec => b.when(self.condition(it)?, || b.continue_loop()),
            O::Ret => b.ret(),
            O::Retc => b.when(self.condition(it)?, || b.ret()),
            O::Discard => b.when(self.condition(it)?, || b.demote()),
            O::Call => _ = b.call(self.subroutine(&it.operands[0])?, &[]),
            O::Callc => {
                let (condition, callee) = (self.condition(it)?, self.subroutine(&it.operands[1])?);
                b.when(condition, || _ = b.call(callee, &[]));
            }
            // `abort` and `debug_break` act only under a debugger.
            _ => {}
        }
        Ok(())
    }
}
