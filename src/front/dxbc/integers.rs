//! Instructions on integers and bits.

use super::Reader;
use super::access::Kind::{Int, Uint};
use super::opcodes::Opcode as O;
use super::operand::{File, Operand};
use super::program::Instruction;
use crate::Rounding;
use crate::builder::{Type, Value};
use crate::error::Result;

impl Reader<'_> {
    pub(super) fn integer(&mut self, it: &Instruction<'_>) -> Result<()> {
        let b = self.b;
        let is_signed = matches!(
            it.opcode,
            O::Iadd
                | O::Ieq
                | O::Ige
                | O::Ilt
                | O::Imad
                | O::Imax
                | O::Imin
                | O::Imul
                | O::Ine
                | O::Ineg
                | O::Ishl
                | O::Ishr
                | O::Itof
                | O::Ibfe
                | O::FirstbitShi
        );
        let kind = if is_signed { Int } else { Uint };
        let value = match it.opcode {
            O::Imul | O::Umul | O::Udiv | O::Uaddc | O::Usubb => {
                let mut results = [None; 2];
                for index in (0..2).filter(|&index| it.operands[index].mask != 0) {
                    let [x, y] = self.read_all(&it.operands[2..], it.operands[index].mask, kind)?;
                    results[index] = Some(self.one_of_two(it.opcode, index, x, y));
                }
                return self.write_both(it, results);
            }
            _ if it.operands[0].mask == 0 => return Ok(()),
            O::Imad | O::Umad => self.sources(it, kind).map(|[x, y, z]| b.add(b.mul(x, y), z))?,
            O::Ubfe | O::Ibfe | O::Bfi => self.field(it)?,
            O::Msad => self.sources(it, Uint).map(|sources| self.sum_of_differences(sources))?,
            _ if it.operands.len() == 3 => {
                let [x, y] = self.sources(it, kind)?;
                match it.opcode {
                    O::And => b.bit_and(x, y),
                    O::Or => b.bit_or(x, y),
                    O::Xor => b.bit_xor(x, y),
                    O::Iadd => b.add(x, y),
                    O::Ieq => b.equal(x, y),
                    O::Ine => b.not_equal(x, y),
                    O::Ilt | O::Ult => b.less(x, y),
                    O::Ige | O::Uge => b.greater_equal(x, y),
                    O::Imin | O::Umin => b.min(x, y),
                    O::Imax | O::Umax => b.max(x, y),
                    O::Ishl => b.shift_left(x, y),
                    _ => b.shift_right(x, y),
                }
            }
            _ => {
                let [x] = self.sources(it, kind)?;
                match it.opcode {
                    O::Not => b.bit_not(x),
                    O::Ineg => b.neg(x),
                    O::Itof | O::Utof => b.convert_exactly(x, Type::FLOAT, Rounding::NearestEven),
                    O::Bfrev => b.reverse_bits(x),
                    O::Countbits => b.count_bits(x),
                    O::FirstbitLo => b.find_lsb(x),
                    _ => {
                        let bit = b.find_msb(x);
                        b.select(b.less(bit, 0), bit, b.sub(31, bit))
                    }
                }
            }
        };
        self.write(&it.operands[0], value)
    }

    fn one_of_two(&self, opcode: O, index: usize, x: Value, y: Value) -> Value {
        let b = self.b;
        match (opcode, index) {
            (O::Imul | O::Umul, 0) => b.mul_high(x, y),
            (O::Imul | O::Umul, _) => b.mul(x, y),
            (O::Udiv, _) => {
                let divide = |by| if index == 0 { b.div(x, by) } else { b.rem(x, by) };
                match self.options.unguarded {
                    true => divide(y),
                    // Both sides of a selection may be computed.
                    false => b.select(b.equal(y, 0), u32::MAX, divide(b.max(y, 1))),
                }
            }
            (O::Uaddc, 0) => b.add(x, y),
            (O::Uaddc, _) => b.select(b.less(b.add(x, y), x), 1u32, 0u32),
            (_, 0) => b.sub(x, y),
            _ => b.select(b.less(x, y), 1u32, 0u32),
        }
    }

    /// Direct3D lets the sum wrap, but recommends that it stop at the greatest number.
    fn sum_of_differences(&self, [reference, source, sum]: [Value; 3]) -> Value {
        let b = self.b;
        let [first, rest @ ..] = [0, 8, 16, 24].map(|first| {
            let [x, y] = [reference, source].map(|word| b.bit_and(b.shift_right(word, first), 255));
            b.select(b.equal(x, 0), 0u32, b.sub(b.max(x, y), b.min(x, y)))
        });
        let total = rest.into_iter().fold(first, |total, difference| b.add(total, difference));
        b.add(sum, if self.options.unguarded { total } else { b.min(total, b.bit_not(sum)) })
    }

    /// GLSL takes one place for the fields of all components.
    fn field(&mut self, it: &Instruction<'_>) -> Result<Value> {
        let (b, mask, kind) =
            (self.b, it.operands[0].mask, if it.opcode == O::Ibfe { Int } else { Uint });
        let is_one_place = it.operands[1..3].iter().all(|source| is_uniform(source, mask));
        let masks =
            if is_one_place { [mask, 0, 0, 0] } else { [1, 2, 4, 8].map(|lane| mask & lane) };
        let mut parts = Vec::new();
        for mask in masks.into_iter().filter(|&mask| mask != 0) {
            let lowest = 1 << mask.trailing_zeros();
            let [width, first] =
                self.read_all(&it.operands[1..], lowest, Uint)?.map(|it| b.bit_and(it, 31));
            let x = self.read(&it.operands[3], mask, kind)?;
            parts.push(match it.operands.get(4) {
                Some(base) => b.insert_field(self.read(base, mask, kind)?, x, first, width),
                None => b.extract_field(x, first, width),
            });
        }
        Ok(b.construct(kind.ty(mask.count_ones()), parts))
    }
}

/// All the components that are read for a mask are sure to be equal.
fn is_uniform(source: &Operand, mask: u32) -> bool {
    let word =
        |lane: u32| if source.file == File::Immediate { source.words[lane as usize] } else { lane };
    source.lanes(mask).windows(2).all(|pair| word(pair[0]) == word(pair[1]))
}
