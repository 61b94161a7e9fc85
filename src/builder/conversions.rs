//! From one type to another: the same bits, the same number, or packed.

use super::arithmetic::operations;
use super::handles::Given;
use super::{Builder, Operand, State, Type, Value};
use crate::Rounding;
use crate::error::{Result, ensure};
use crate::ir::{self, Op, Scalar};

impl Builder {
    /// The bits of a register or a 32-bit value as floats.
    pub fn as_float(&self, x: impl Into<Operand>) -> Value {
        self.view("as_float", x.into(), Scalar::F32)
    }

    /// The same as signed integers. True is -1.
    pub fn as_int(&self, x: impl Into<Operand>) -> Value {
        self.view("as_int", x.into(), Scalar::I32)
    }

    /// The same as unsigned integers. True is all ones.
    pub fn as_uint(&self, x: impl Into<Operand>) -> Value {
        self.view("as_uint", x.into(), Scalar::U32)
    }

    /// Whether any of the bits is set.
    pub fn as_bool(&self, x: impl Into<Operand>) -> Value {
        self.view("as_bool", x.into(), Scalar::Bool)
    }

    fn view(&self, call: &str, x: Operand, scalar: Scalar) -> Value {
        self.compute(call, |s| match x.0 {
            Given::Register(register) => s.read(register, scalar),
            _ => {
                let value = s.any_value(x)?;
                let ty = s.m.value_type(value)?;
                ensure!(ty.is_numeric(), "{} where a scalar or vector is needed", s.m.describe(ty));
                s.m.reinterpret(value, scalar)
            }
        })
    }

    /// The same bits as another type. Two words, the low one first, make a 64-bit scalar.
    pub fn bitcast(&self, x: impl Into<Operand>, ty: Type) -> Value {
        let x = x.into();
        self.compute("bitcast", |s| {
            let (value, ty) = (s.any_value(x)?, ty.numeric()?);
            let (m, from) = (&mut s.m, |m: &ir::Module| m.ty(value));
            match [from(m), ty].map(|ty| (ty.bits(), ty.rows())) {
                [(32, 2), (64, 1)] => {
                    let words = m.bitcast(value, ir::Type::UVEC2)?;
                    let pack = if ty.is_float() { Op::PackDouble } else { Op::PackUint64 };
                    m.op(pack, &[words]).and_then(|packed| m.bitcast(packed, ty))
                }
                [(64, 1), (32, 2)] => {
                    let words = match from(m).is_float() {
                        true => m.op(Op::UnpackDouble, &[value])?,
                        false => m
                            .with_sign(value, false)
                            .and_then(|bits| m.op(Op::UnpackUint64, &[bits]))?,
                    };
                    m.bitcast(words, ty)
                }
                _ => m.bitcast(value, ty),
            }
        })
    }

    /// The same number in the kind of scalar that `ty` has, as GLSL converts it: an integer wraps,
    /// and a float goes towards zero and is undefined outside an integer's range.
    pub fn convert(&self, x: impl Into<Operand>, ty: Type) -> Value {
        let x = x.into();
        self.compute("convert", |s| {
            let (value, to, narrow) = s.conversion(x, ty)?;
            let converted = s.m.convert(value, to.scalar().unwrap_or(Scalar::U32))?;
            match narrow {
                Some(bits) => s.m.op(if bits == 8 { Op::Wrap8 } else { Op::Wrap16 }, &[converted]),
                None => s.flushed(converted),
            }
        })
    }

    /// The same, with one result on every driver: it is rounded as stated, an integer is clamped
    /// to the range of `ty`, and NaN becomes the integer 0.
    pub fn convert_exactly(&self, x: impl Into<Operand>, ty: Type, rounding: Rounding) -> Value {
        let x = x.into();
        self.compute("convert_exactly", |s| {
            let (mut value, to, narrow) = s.conversion(x, ty)?;
            if to.is_float() {
                let rounding = s.m.uint(rounding as u32);
                let converted = s.m.emit(Op::ConvertRounded, to, &[value, rounding], 0)?;
                return s.flushed(converted);
            }
            let first = [Op::RoundEven, Op::Floor, Op::Ceil].get(rounding as usize);
            if let Some(&round) = first.filter(|_| s.m.ty(value).is_float()) {
                value = s.m.op(round, &[value])?;
            }
            let range = s.m.uint(narrow.unwrap_or(to.bits()));
            s.m.emit(Op::ConvertSaturated, to, &[value, range], 0)
        })
    }

    /// A `vec2` as the two halves of a `uint`, with x in the low one. Adding or multiplying
    /// [unpacked](Self::unpack_halves) halves and packing the result to the nearest is exact.
    pub fn pack_halves(&self, x: impl Into<Operand>, rounding: Rounding) -> Value {
        let given = [x.into(), (rounding as u32).into()];
        self.compute("pack_halves", |s| {
            let [floats, rounding] = s.operands(Op::PackHalves, given)?;
            let floats = s.flushed(floats)?;
            s.emit(Op::PackHalves, &[floats, rounding])
        })
    }

    operations! {
        /// The two halves of a word as a `vec2`.
        unpack_halves(x) = UnpackHalves;
        /// `x * y + z` on words of two halves each, rounded once.
        fma_halves(x, y, z) = FmaHalves;
    }
}

impl State {
    /// The operand, the result's type, and its range in bits if that is narrower.
    fn conversion(&mut self, x: Operand, ty: Type) -> Result<(ir::Value, ir::Type, Option<u32>)> {
        ensure!(
            self.common_scalar([x].into_iter()).is_some(),
            "a register has no type to convert from: give it as as_float, as_int or as_uint"
        );
        let (value, (to, narrow)) = (self.any_value(x)?, ty.widened()?);
        Ok((self.flushed(value)?, to.with_rows(self.m.value_type(value)?.rows()), narrow))
    }
}
