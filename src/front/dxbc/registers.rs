//! Temporaries, arrays of them, and the immediate constant buffer.

use rustc_hash::FxHashMap;

use super::Reader;
use super::opcodes::Opcode;
use super::operand::{File, Lanes, Operand};
use super::program::Instruction;
use crate::builder::{self, Register, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};

/// Direct3D's limit on temporaries, and on the rows of each kind of array.
const ROWS: u32 = 4096;
const IMMEDIATE_BUFFER: u32 = 3;

#[derive(Default)]
pub(super) struct Registers {
    temporaries: Vec<Option<Register>>,
    /// With their rows and components.
    arrays: FxHashMap<u32, (Variable, u32, u32)>,
    immediates: Option<(Value, u32)>,
}

impl Reader<'_> {
    pub(super) fn declare_register(&mut self, it: &Instruction<'_>) -> Result<()> {
        let b = self.b;
        match it.opcode {
            Opcode::DclIndexableTemp => {
                let (number, rows, components) = (it.word(0)?, it.word(1)?, it.word(2)?);
                ensure!((1..=ROWS).contains(&rows), "an array of {rows} temporaries");
                let array = b.global_variable(
                    &format!("x{number}"),
                    Type::UINT.vector(components).array(rows),
                );
                self.registers.arrays.insert(number, (array, rows, components));
            }
            Opcode::CustomData if it.bits(11, 21) == IMMEDIATE_BUFFER && it.words().len() >= 4 => {
                let words = Vec::from_iter(it.words());
                let rows = words.as_chunks::<4>().0;
                ensure!(rows.len() <= ROWS as usize, "an immediate buffer of {} rows", rows.len());
                let all = rows.iter().map(|&row| b.construct(Type::UVEC4, row));
                let count = rows.len() as u32;
                self.registers.immediates =
                    Some((b.construct(Type::UVEC4.array(count), all), count));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn temporary(&mut self, operand: &Operand) -> Result<Register> {
        let (number, all) = (operand.number(), &mut self.registers.temporaries);
        ensure!(
            number < ROWS && operand.indices[0].relative.is_none(),
            "there is no temporary r{number}"
        );
        all.resize(all.len().max(number as usize + 1), None);
        Ok(*all[number as usize].get_or_insert_with(|| self.b.vector_register(4)))
    }

    /// The row of an array of temporaries, and its components.
    fn row(&mut self, operand: &Operand) -> Result<(Variable, u32)> {
        let Some(&(array, rows, components)) = self.registers.arrays.get(&operand.number()) else {
            refuse!(Invalid, "x{} is not declared", operand.number())
        };
        let index = self.b.min(self.index(operand.indices[1])?, rows - 1);
        Ok((self.b.element(array, index), components))
    }

    pub(super) fn read_array(&mut self, source: &Operand, lanes: Lanes) -> Result<Value> {
        let b = self.b;
        if source.file == File::IndexableTemp {
            let (row, components) = self.row(source)?;
            return Ok(b.swizzle(
                row,
                &Lanes::from_iter(lanes.iter().map(|&lane| lane % components.max(1))),
            ));
        }
        let Some((array, rows)) = self.registers.immediates else {
            refuse!(Invalid, "there is no immediate constant buffer")
        };
        let index = self.index(source.indices[0])?;
        let row = b.swizzle(b.extract(array, b.min(index, rows - 1)), &lanes);
        Ok(b.select(b.less(index, rows), row, 0u32))
    }

    pub(super) fn write_array(
        &mut self,
        destination: &Operand,
        value: builder::Operand,
    ) -> Result<()> {
        let (b, (row, components), lanes) =
            (self.b, self.row(destination)?, Lanes::of(destination.mask));
        let spread = b.vector_register(4).mask(destination.mask);
        b.set(spread, value);
        for (index, &lane) in (0..).zip(lanes.iter()).filter(|it| *it.1 < components) {
            let place = if components == 1 { row } else { b.element(row, lane) };
            b.set(place, b.extract(spread, index));
        }
        Ok(())
    }
}
