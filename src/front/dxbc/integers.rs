//! Instructions on integers and bits.

use super::Reader;
use super::access::Kind::{Int, Uint};
use super::opcodes::Opcode as O;
use super::program::Instruction;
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
            O::Msad => {
                let [reference, source, sum] = self.sources(it, Uint)?;
                [0, 8, 16, 24].into_iter().fold(sum, |sum, first| {
                    let [x, y] =
                        [reference, source].map(|word| b.bit_and(b.shift_right(word, first), 255));
                    b.add(sum, b.select(b.equal(x, 0), 0u32, b.sub(b.max(x, y), b.min(x, y))))
                })
            }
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
                    O::Itof | O::Utof => b.convert(x, Type::FLOAT),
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
            (O::Udiv, 0) => b.select(b.equal(y, 0), u32::MAX, b.div(x, y)),
            (O::Udiv, _) => b.select(b.equal(y, 0), u32::MAX, b.rem(x, y)),
            (O::Uaddc, 0) => b.add(x, y),
            (O::Uaddc, _) => b.select(b.less(b.add(x, y), x), 1u32, 0u32),
            (_, 0) => b.sub(x, y),
            _ => b.select(b.less(x, y), 1u32, 0u32),
        }
    }

    fn field(&mut self, it: &Instruction<'_>) -> Result<Value> {
        let (b, mask, kind) =
            (self.b, it.operands[0].mask, if it.opcode == O::Ibfe { Int } else { Uint });
        let mut parts = Vec::new();
        for mask in (0..4).map(|lane| mask & 1 << lane).filter(|&mask| mask != 0) {
            let [width, first] =
                self.read_all(&it.operands[1..], mask, Uint)?.map(|it| b.bit_and(it, 31));
            let x = self.read(&it.operands[3], mask, kind)?;
            parts.push(match it.operands.get(4) {
                Some(base) => b.insert_field(self.read(base, mask, kind)?, x, first, width),
                None => b.extract_field(x, first, width),
            });
        }
        Ok(b.construct(kind.ty(parts.len() as u32), parts))
    }
}
