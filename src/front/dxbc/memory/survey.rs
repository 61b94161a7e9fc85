//! What the code does with each buffer, which decides how that is declared.

use rustc_hash::FxHashMap;

use super::super::opcodes::{Group, Opcode as O};
use super::super::operand::{File, Lanes, Operand};
use super::super::program::{Instruction, Program};
use super::super::resources::letter_of;

#[derive(Default)]
pub(super) struct Uses {
    /// For a constant buffer: a row is chosen at run time.
    pub is_indexed: bool,
    /// For a constant buffer: integers are read from a fixed row, and from one that is chosen.
    pub has_integers: [bool; 2],
    /// For a structured buffer: it has an atomic, or an offset that is not a number.
    pub needs_words: bool,
    /// For a structured buffer: the offset and the lanes of each access.
    pub accesses: Vec<(u32, Lanes)>,
}

/// By letter and id.
#[derive(Default)]
pub(super) struct Survey(FxHashMap<(char, u32), Uses>);

impl Survey {
    pub fn of(program: &Program<'_>) -> Self {
        let mut survey = Self::default();
        for it in program.iter().filter(|it| it.opcode.group() != Group::Resource) {
            let group = it.opcode.group();
            let takes_integers = !matches!(group, Group::Float | Group::Move | Group::Texture);
            it.operands.iter().for_each(|it| survey.note_constant(program, it, takes_integers));
            if group == Group::Memory {
                survey.note_access(&it);
            }
        }
        program.relatives.iter().for_each(|index| survey.note_constant(program, index, true));
        survey
    }

    pub fn take(&mut self, letter: char, id: u32) -> Uses {
        self.0.remove(&(letter, id)).unwrap_or_default()
    }

    fn uses(&mut self, buffer: &Operand) -> Option<&mut Uses> {
        Some(self.0.entry((letter_of(buffer.file)?, buffer.number())).or_default())
    }

    fn note_constant(&mut self, program: &Program<'_>, operand: &Operand, is_integer: bool) {
        if operand.file == File::ConstantBuffer
            && let Some(uses) = self.uses(operand)
        {
            let is_indexed =
                operand.indices[1 + usize::from(program.has_ranges)].relative.is_some();
            uses.is_indexed |= is_indexed;
            uses.has_integers[usize::from(is_indexed)] |= is_integer;
        }
    }

    fn note_access(&mut self, it: &Instruction<'_>) {
        let (buffer, offset, lanes) = match (it.opcode, it.operands) {
            (O::LdStructured | O::LdStructuredS, [result, .., offset, buffer]) => {
                (buffer, offset, buffer.lanes(result.mask))
            }
            (O::StoreStructured, [buffer, _, offset, _]) => {
                (buffer, offset, Lanes::of(buffer.mask))
            }
            (O::Bufinfo | O::ImmAtomicAlloc | O::ImmAtomicConsume, _) => return,
            (_, operands) => {
                for operand in operands {
                    self.uses(operand).into_iter().for_each(|uses| uses.needs_words = true);
                }
                return;
            }
        };
        let Some(uses) = self.uses(buffer) else { return };
        match number_in(offset, 0) {
            Some(offset) => uses.accesses.push((offset & !3, lanes)),
            None => uses.needs_words = true,
        }
    }
}

/// A component of an operand that is a plain number.
pub(super) fn number_in(operand: &Operand, lane: usize) -> Option<u32> {
    (operand.file == File::Immediate && !operand.negates)
        .then(|| operand.words[usize::from(operand.swizzle[lane])])
}
