//! Casts and conversions, folded where the operand is a constant or their inverse.

use super::{Module, Op, Scalar, Type, Value};
use crate::error::{Result, ensure};

impl Module {
    /// The same bits as another type with components of the same width.
    #[inline]
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Result<Value> {
        if self.ty(value) == ty { Ok(value) } else { self.bitcast_other(value, ty) }
    }

    fn bitcast_other(&mut self, value: Value, ty: Type) -> Result<Value> {
        self.result_type(Op::Bitcast, ty, &[value], 0)?;
        let inst = self[value];
        match inst.op {
            _ if !ty.is_numeric() || !inst.ty.is_numeric() => {}
            Op::Literal => return Ok(self.literal(ty, inst.immediate)),
            Op::Bitcast if self.ty(self.arg(value, 0)) == ty => return Ok(self.arg(value, 0)),
            Op::Construct if inst.is_literal() => {
                return self.vector_from(ty.rows(), |m, lane| {
                    let component = m.extract(value, lane)?;
                    m.bitcast(component, ty.component())
                });
            }
            _ => {}
        }
        Ok(self.push(Op::Bitcast, ty, &[value], 0))
    }

    /// An integer's bits as a signed or an unsigned one.
    #[inline]
    pub fn with_sign(&mut self, value: Value, signed: bool) -> Result<Value> {
        let ty = self.ty(value);
        ensure!(ty.is_integer(), "{} where an integer is needed", self.describe(ty));
        if ty.is_signed() == signed { Ok(value) } else { self.bitcast(value, ty.with_sign(signed)) }
    }

    /// The same number in another kind of scalar. Integers extend by the sign that they have.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Result<Value> {
        let from = self.ty(value);
        let ty = from.with_scalar(scalar);
        if from.scalar() == Some(scalar) {
            return Ok(value);
        }
        if !from.is_integer() || !scalar.is_integer() {
            return self.emit(Op::Convert, ty, &[value], 0);
        }
        let resized = match self.literal_bits(value) {
            Some(bits) if from.is_signed() => {
                self.literal(ty, super::sign_extend(bits, from.bits()) as u64)
            }
            Some(bits) => self.literal(ty, bits),
            None if from.bits() == scalar.bits() => value,
            None => self.emit(Op::Convert, ty.with_sign(from.is_signed()), &[value], 0)?,
        };
        self.bitcast(resized, ty)
    }

    /// An integer of any width as 32 bits, with the sign that it has.
    #[inline]
    pub fn word(&mut self, value: Value) -> Result<Value> {
        let ty = self.ty(value);
        ensure!(ty.is_integer(), "{} where an integer is needed", self.describe(ty));
        if ty.bits() == 32 {
            return Ok(value);
        }
        self.convert(value, if ty.is_signed() { Scalar::I32 } else { Scalar::U32 })
    }

    /// In SPIR-V it is `OpUConvert`, which constants may use only from version 1.4.
    pub fn resizes_unsigned(&self, value: Value) -> bool {
        self[value].op == Op::Convert && {
            let (from, to) = (self.ty(self.arg(value, 0)), self.ty(value));
            from.is_integer() && !from.is_signed() && to.is_integer() && from.bits() != to.bits()
        }
    }
}
