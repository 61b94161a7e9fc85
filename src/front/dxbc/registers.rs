//! Temporaries, and arrays of them.

use rustc_hash::FxHashMap;

use super::Reader;
use super::immediates::Immediates;
use super::opcodes::Opcode;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use crate::builder::{self, Register, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};

/// Direct3D's limit on temporaries, and on the rows of each kind of array.
pub(super) const ROWS: u32 = 4096;
const IMMEDIATE_BUFFER: u32 = 3;

#[derive(Default)]
pub(super) struct Registers {
    temporaries: Vec<Option<Register>>,
    /// With their rows and components.
    arrays: FxHashMap<u32, (Variable, u32, u32)>,
    pub immediates: Option<Immediates>,
}

impl Reader<'_> {
    pub(super) fn declare_register(&mut self, it: &Instruction<'_>) -> Result<()> {
        let b = self.b;
        match it.opcode {
            Opcode::DclIndexableTemp => {
                let (number, rows, components) = (it.word(0)?, it.word(1)?, it.word(2)?);
                ensure!((1..=ROWS).contains(&rows), "an array of {rows} temporaries");
                ensure!((1..=4).contains(&components), "temporaries of {components} components");
                let array = b.global_variable(
                    &format!("x{number}"),
                    Type::UINT.vector(components).array(rows),
                );
                self.registers.arrays.insert(number, (array, rows, components));
            }
            Opcode::CustomData if it.bits(11, 21) == IMMEDIATE_BUFFER => {
                self.registers.immediates = Some(self.declare_immediates(it)?);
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
        if all.len() <= number as usize {
            all.resize(number as usize + 1, None);
        }
        Ok(*all[number as usize].get_or_insert_with(|| self.b.vector_register(4)))
    }

    /// A row of an array of temporaries that has these components.
    fn row(&mut self, operand: &Operand, lanes: Lanes) -> Result<Variable> {
        let number = operand.number();
        let Some(&(array, rows, components)) = self.registers.arrays.get(&number) else {
            refuse!(Invalid, "x{number} is not declared")
        };
        ensure!(
            lanes.iter().all(|&lane| lane < components),
            "x{number} has {components} components"
        );
        // Direct3D leaves open what an index out of range reaches, as long as it is a temporary.
        let index = self.index(operand.indices[1])?;
        let is_trusted = self.options.unguarded && operand.indices[1].relative.is_some();
        Ok(self.b.element(array, if is_trusted { index } else { self.b.min(index, rows - 1) }))
    }

    pub(super) fn read_array(&mut self, source: &Operand, lanes: Lanes) -> Result<Value> {
        // A swizzle may name a missing component where the instruction does not look.
        let last = self.registers.arrays.get(&source.number()).map_or(0, |array| array.2 - 1);
        let lanes = Lanes::from_iter(lanes.iter().map(|&lane| lane.min(last)));
        Ok(self.b.swizzle(self.row(source, lanes)?, &lanes))
    }

    pub(super) fn write_array(
        &mut self,
        destination: &Operand,
        value: builder::Operand,
    ) -> Result<()> {
        let (b, row) = (self.b, self.row(destination, Lanes::of(destination.mask))?);
        b.set_masked(row, destination.mask, b.as_uint(value));
        Ok(())
    }
}
