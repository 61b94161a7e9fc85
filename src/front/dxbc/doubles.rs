//! Instructions on doubles, which take two components each.

use super::Reader;
use super::access::Kind;
use super::opcodes::Opcode as O;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use crate::Rounding;
use crate::builder::{Type, Value};
use crate::error::{Result, ensure};

/// The masks of the first and the second double.
const PAIRS: [u32; 2] = [0b0011, 0b1100];

impl Reader<'_> {
    pub(super) fn double(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (destination, mask) = (it.operands[0], it.operands[0].mask);
        let gives_words =
            matches!(it.opcode, O::Deq | O::Dne | O::Dlt | O::Dge | O::Dtof | O::Dtoi | O::Dtou);
        let mut masks = PAIRS.map(|pair| pair & mask);
        if gives_words {
            ensure!(mask.count_ones() <= 2, "two doubles give two components at most");
            masks = [0, 1].map(|half| Lanes::of(mask).get(half).map_or(0, |lane| 1 << lane));
        } else {
            ensure!(matches!(mask, 0 | 3 | 12 | 15), "doubles are written to .xy, .zw or .xyzw");
        }
        let mut results = [None; 2];
        for half in (0..2).filter(|&half| masks[half] != 0) {
            results[half] = Some(match gives_words {
                true => self.word_of_doubles(it, half)?,
                false => self.words_of_double(it, half)?,
            });
        }
        let mut wanted = masks.into_iter().zip(results).filter_map(|(mask, it)| Some((mask, it?)));
        wanted.try_for_each(|(mask, result)| self.write(&Operand { mask, ..destination }, result))
    }

    fn read_words(&mut self, source: &Operand, half: usize) -> Result<Value> {
        Ok(self.b.as_uint(self.fetch(source, source.lanes(PAIRS[half]), Some(Kind::Uint))?))
    }

    fn read_double(&mut self, source: &Operand, half: usize) -> Result<Value> {
        let (b, words) = (self.b, self.read_words(source, half)?);
        let value = b.bitcast(words, Type::DOUBLE);
        let value = if source.takes_magnitude { b.abs(value) } else { value };
        Ok(if source.negates { b.neg(value) } else { value })
    }

    /// A comparison, or a conversion to 32 bits.
    fn word_of_doubles(&mut self, it: &Instruction<'_>, half: usize) -> Result<Value> {
        let (b, x) = (self.b, self.read_double(&it.operands[1], half)?);
        let y = it.operands.get(2).map_or(Ok(x), |source| self.read_double(source, half))?;
        Ok(match it.opcode {
            O::Deq => b.equal(x, y),
            O::Dne => b.not_equal(x, y),
            O::Dlt => b.less(x, y),
            O::Dge => b.greater_equal(x, y),
            O::Dtoi => self.to_integer(x, Type::INT),
            O::Dtou => self.to_integer(x, Type::UINT),
            _ => self.saturated(it, b.convert_exactly(x, Type::FLOAT, Rounding::NearestEven)),
        })
    }

    fn words_of_double(&mut self, it: &Instruction<'_>, half: usize) -> Result<Value> {
        let (b, sources) = (self.b, &it.operands[1..]);
        let value = match it.opcode {
            O::Ftod => b.convert(self.read(&sources[0], 1 << half, Kind::Float)?, Type::DOUBLE),
            O::Itod => b.convert(self.read(&sources[0], 1 << half, Kind::Int)?, Type::DOUBLE),
            O::Utod => b.convert(self.read(&sources[0], 1 << half, Kind::Uint)?, Type::DOUBLE),
            O::Dmov if !it.is_modified() => return self.read_words(&sources[0], half),
            O::Dmov => self.read_double(&sources[0], half)?,
            O::Dmovc => {
                let read = if it.is_modified() { Self::read_double } else { Self::read_words };
                let condition = self.truth(&sources[0], 1 << half)?;
                let (yes, no) = (read(self, &sources[1], half)?, read(self, &sources[2], half)?);
                match b.select(condition, yes, no) {
                    words if !it.is_modified() => return Ok(words),
                    value => value,
                }
            }
            _ => {
                let mut values = [self.read_double(&sources[0], half)?; 3];
                for (value, source) in values.iter_mut().zip(sources).skip(1) {
                    *value = self.read_double(source, half)?;
                }
                self.double_arithmetic(it, values)
            }
        };
        Ok(b.bitcast(self.saturated(it, value), Type::UVEC2))
    }

    fn double_arithmetic(&self, it: &Instruction<'_>, [x, y, z]: [Value; 3]) -> Value {
        let b = self.b;
        match it.opcode {
            O::Dmin => self.lesser(x, y),
            O::Dmax => self.greater(x, y),
            opcode => self.rounding(it, || match opcode {
                O::Dadd => b.add(x, y),
                O::Dmul => b.mul(x, y),
                O::Ddiv => b.div(x, y),
                O::Drcp => b.rcp(x),
                _ if self.options.unguarded => b.fma(x, y, z),
                _ => b.fused_fma(x, y, z),
            }),
        }
    }
}
