//! Instructions that move bits without looking at them.

use super::Reader;
use super::access::Kind;
use super::opcodes::Opcode;
use super::operand::Operand;
use super::program::Instruction;
use crate::builder::Value;
use crate::error::Result;

impl Reader<'_> {
    pub(super) fn move_bits(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, operands, mask) = (self.b, it.operands, it.operands[0].mask);
        // Modifiers say that the bits are floats.
        let is_modified = it.is_modified();
        let kind = if is_modified { Kind::Float } else { Kind::Uint };
        match it.opcode {
            Opcode::Swapc => {
                let mut results = [None; 2];
                for (index, result) in
                    results.iter_mut().enumerate().filter(|it| operands[it.0].mask != 0)
                {
                    let mask = operands[index].mask;
                    let (swaps, pair) = (
                        self.truth(&operands[2], mask)?,
                        self.read_all::<2>(&operands[3..], mask, kind)?,
                    );
                    *result = Some(b.select(swaps, pair[1 - index], pair[index]));
                }
                results.into_iter().zip(operands).try_for_each(|(result, destination)| {
                    result.map_or(Ok(()), |result| self.write(destination, result))
                })
            }
            _ if mask == 0 => Ok(()),
            Opcode::Movc => {
                let (condition, [yes, no]) =
                    (self.truth(&operands[1], mask)?, self.read_all(&operands[2..], mask, kind)?);
                self.write_floats(it, &operands[0], b.select(condition, yes, no))
            }
            _ if is_modified => {
                let [value] = self.sources(it, kind)?;
                self.write_floats(it, &operands[0], value)
            }
            _ => {
                let bits = self.fetch(&operands[1], operands[1].lanes(mask), None)?;
                self.write(&operands[0], bits)
            }
        }
    }

    /// Whether each component is not 0; a scalar if the same one is read for all.
    pub(super) fn truth(&mut self, source: &Operand, mask: u32) -> Result<Value> {
        let lanes = source.lanes(mask);
        let is_scalar = lanes.iter().all(|&lane| lane == lanes[0]);
        let lanes = if is_scalar { lanes.iter().copied().take(1).collect() } else { lanes };
        Ok(self.b.as_bool(self.fetch(source, lanes, None)?))
    }
}
