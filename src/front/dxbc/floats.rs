//! Instructions on 32-bit floats.

use super::Reader;
use super::access::Kind::{Float, Uint};
use super::opcodes::Opcode as O;
use super::operand::{Lanes, Operand};
use super::program::Instruction;
use crate::Rounding;
use crate::builder::{FloatMode, Type, Value};
use crate::error::Result;

impl Reader<'_> {
    pub(super) fn float(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, destination) = (self.b, &it.operands[0]);
        let value = match it.opcode {
            O::Sincos => return self.sine_and_cosine(it),
            _ if destination.mask == 0 => return Ok(()),
            O::Dp2 | O::Dp3 | O::Dp4 => {
                let mask = (4 << (it.opcode as u32 - O::Dp2 as u32)) - 1;
                let [x, y] = self.read_all(&it.operands[1..], mask, Float)?;
                self.rounding(it, || b.dot(x, y))
            }
            O::Mad => self.multiply_and_add(it)?,
            O::F16tof32 => {
                let [halves] = self.sources(it, Uint)?;
                self.each(halves, it, Float.ty(1), |half| b.extract(b.unpack_halves(half), 0))
            }
            _ if it.operands.len() == 3 => {
                let [x, y] = self.sources(it, Float)?;
                match it.opcode {
                    O::Add => self.rounding(it, || b.add(x, y)),
                    O::Mul => self.rounding(it, || b.mul(x, y)),
                    O::Div => self.rounding(it, || b.div(x, y)),
                    O::Min => self.lesser(x, y),
                    O::Max => self.greater(x, y),
                    O::Eq => b.equal(x, y),
                    O::Ne => b.not_equal(x, y),
                    O::Lt => b.less(x, y),
                    _ => b.greater_equal(x, y),
                }
            }
            _ => {
                let [x] = self.sources(it, Float)?;
                self.unary(it, x)
            }
        };
        self.write_floats(it, destination, value)
    }

    fn multiply_and_add(&mut self, it: &Instruction<'_>) -> Result<Value> {
        let b = self.b;
        // A precise one must not be split.
        if self.is_precise(it) {
            let [x, y, z] = self.sources(it, Float)?;
            return Ok(self.rounding(it, || b.fma(x, y, z)));
        }
        let factors = [1, 2].map(|index| Operand { negates: false, ..it.operands[index] });
        let sources = [factors[0], factors[1], it.operands[3]];
        let [x, y, z] = self.read_all(&sources, it.operands[0].mask, Float)?;
        let (product, is_negated) = (b.mul(x, y), it.operands[1].negates != it.operands[2].negates);
        Ok(if is_negated { b.sub(z, product) } else { b.add(product, z) })
    }

    fn unary(&self, it: &Instruction<'_>, x: Value) -> Value {
        let b = self.b;
        match it.opcode {
            O::Exp => self.rounding(it, || b.exp2(x)),
            O::Log => self.rounding(it, || b.log2(x)),
            O::Frc => b.fract(x),
            O::Rcp => self.rounding(it, || b.rcp(x)),
            O::Rsq => self.rounding(it, || b.rsqrt(x)),
            O::Sqrt => self.rounding(it, || b.sqrt(x)),
            O::RoundNe => b.round_even(x),
            O::RoundNi => b.floor(x),
            O::RoundPi => b.ceil(x),
            O::RoundZ => b.trunc(x),
            O::Ftoi => self.to_integer(x, Type::INT),
            O::Ftou => self.to_integer(x, Type::UINT),
            O::F32tof16 => self.each(x, it, Type::UINT, |x| {
                b.pack_halves(b.construct(Type::VEC2, [x, b.get(0f32)]), Rounding::Zero)
            }),
            O::DerivRtx => b.dx(x),
            O::DerivRty => b.dy(x),
            O::DerivRtxCoarse => b.dx_coarse(x),
            O::DerivRtyCoarse => b.dy_coarse(x),
            O::DerivRtxFine => b.dx_fine(x),
            _ => b.dy_fine(x),
        }
    }

    fn is_precise(&self, it: &Instruction<'_>) -> bool {
        self.is_all_precise || it.is_precise()
    }

    /// Builds an operation that rounds. If it is precise, no driver may merge it with another.
    pub(super) fn rounding(&self, it: &Instruction<'_>, build: impl FnOnce() -> Value) -> Value {
        self.b.set_float_mode(FloatMode { precise: self.is_precise(it), ..FloatMode::default() });
        let result = build();
        self.b.set_float_mode(FloatMode::default());
        result
    }

    pub(super) fn lesser(&self, x: Value, y: Value) -> Value {
        if self.options.unguarded { self.b.min(x, y) } else { self.b.number_min(x, y) }
    }

    pub(super) fn greater(&self, x: Value, y: Value) -> Value {
        if self.options.unguarded { self.b.max(x, y) } else { self.b.number_max(x, y) }
    }

    pub(super) fn saturated(&self, it: &Instruction<'_>, x: Value) -> Value {
        match it.saturates() {
            true if self.options.unguarded => self.b.clamp(x, 0.0, 1.0),
            true => self.b.saturate(x),
            false => x,
        }
    }

    pub(super) fn to_integer(&self, x: Value, ty: Type) -> Value {
        match self.options.unguarded {
            true => self.b.convert(x, ty),
            false => self.b.convert_exactly(x, ty, Rounding::Zero),
        }
    }

    /// Applies a function of scalars to a value that has a component for each of the result's.
    pub(super) fn each(
        &self,
        x: Value,
        it: &Instruction<'_>,
        ty: Type,
        f: impl Fn(Value) -> Value,
    ) -> Value {
        let count = Lanes::of(it.operands[0].mask).count();
        self.b.construct(ty.vector(count), (0..count).map(|lane| f(self.b.extract(x, lane))))
    }

    fn sine_and_cosine(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, mut results) = (self.b, [None; 2]);
        for index in (0..2).filter(|&index| it.operands[index].mask != 0) {
            let angle = self.read(&it.operands[2], it.operands[index].mask, Float)?;
            results[index] = Some(if index == 0 { b.sin(angle) } else { b.cos(angle) });
        }
        self.write_both(it, results)
    }

    /// Writes the results of an instruction with two, once all its sources have been read.
    pub(super) fn write_both(
        &mut self,
        it: &Instruction<'_>,
        results: [Option<Value>; 2],
    ) -> Result<()> {
        let mut wanted =
            it.operands.iter().zip(results).filter_map(|(to, result)| Some((to, result?)));
        wanted.try_for_each(|(destination, result)| self.write_floats(it, destination, result))
    }
}
