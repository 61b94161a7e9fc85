//! Constants, and the bits of numbers.

use super::{Flags, Module, Op, Type, Value};
use crate::error::{Result, refuse};

pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

pub(crate) fn half_to_f32(half: u16) -> f32 {
    let fraction = u32::from(half & 0x3ff);
    let magnitude = match u32::from(half >> 10 & 31) {
        0 => fraction as f32 / (1 << 24) as f32,
        31 => f32::from_bits(0x7f80_0000 | fraction << 13),
        exponent => f32::from_bits((exponent + 112) << 23 | fraction << 13),
    };
    if half >> 15 == 0 { magnitude } else { -magnitude }
}

pub(crate) const HALF_INFINITY: u32 = 0x7c00;

/// The bits of the nearest half. A driver's own conversion may round towards zero.
pub(crate) fn nearest_half(number: f64) -> u32 {
    let exponent = ((number.abs().to_bits() >> 52) as i32 - 1023).clamp(-14, 16);
    let steps = (number.abs() * 2f64.powi(10 - exponent)).round_ties_even();
    let magnitude = (((exponent + 14) as u32) << 10).saturating_add(steps as u32);
    let magnitude = if number.is_nan() { 0x7e00 } else { magnitude.min(HALF_INFINITY) };
    magnitude | u32::from(number.is_sign_negative()) << 15
}

pub(super) fn truncate(bits: u64, ty: Type) -> u64 {
    match ty.bits() {
        _ if ty == Type::BOOL => u64::from(bits != 0),
        width @ 1..64 => bits & ((1 << width) - 1),
        _ => bits,
    }
}

impl Module {
    /// A scalar constant, from as many of the low bits as its type has.
    pub fn literal(&mut self, ty: Type, bits: u64) -> Value {
        let bits = truncate(bits, ty);
        let next = Value(self.insts.len() as u32);
        let value = *self.literals.entry((ty, bits)).or_insert(next);
        if value == next {
            self.add_constant(Op::Literal, ty, &[], bits);
        }
        value
    }

    pub fn int(&mut self, value: i32) -> Value {
        self.literal(Type::INT, value as u64)
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.literal(Type::UINT, value.into())
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.literal(Type::FLOAT, value.to_bits().into())
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.literal(Type::BOOL, value.into())
    }

    /// A scalar or vector with the same bits in each component.
    pub fn splat_literal(&mut self, ty: Type, bits: u64) -> Value {
        let component = self.literal(ty.component(), bits);
        if ty.is_scalar() {
            component
        } else {
            self.add_constant(Op::Construct, ty, &[component], 0)
        }
    }

    pub fn zero(&mut self, ty: Type) -> Result<Value> {
        if ty.is_scalar_or_vector() {
            return Ok(self.splat_literal(ty, 0));
        }
        let traits = self.traits(ty);
        if ty == Type::VOID || traits.opaque || traits.runtime_sized {
            refuse!(Invalid, "{} has no zero", self.describe(ty));
        }
        Ok(self.add_constant(Op::Zero, ty, &[], 0))
    }

    pub fn add_constant(&mut self, op: Op, ty: Type, args: &[Value], immediate: u64) -> Value {
        let value = self.add(op, ty, args, immediate);
        self.mark_constant(value);
        value
    }

    /// Takes an instruction whose operands are constants to be one too.
    pub fn mark_constant(&mut self, value: Value) {
        let plain = matches!(self[value].op, Op::Literal | Op::Zero | Op::Construct);
        let literal = plain && self.args(value).iter().all(|&arg| self[arg].is_literal());
        let flags = if literal { Flags::CONSTANT } else { Flags::CONSTANT | Flags::SPECIALIZED };
        self.set_flag(value, flags);
    }

    #[inline]
    pub fn literal_bits(&self, value: Value) -> Option<u64> {
        (self[value].op == Op::Literal).then(|| self[value].immediate)
    }

    pub fn is_zero(&self, value: Value) -> bool {
        match self[value].op {
            Op::Literal => self[value].immediate == 0,
            Op::Zero => true,
            Op::Construct if self[value].is_literal() && self.ty(value).is_numeric() => {
                self.args(value).iter().all(|&part| self.is_zero(part))
            }
            _ => false,
        }
    }

    /// The bits of a scalar literal, or those in each component of a vector.
    pub fn uniform_bits(&self, value: Value) -> Option<u64> {
        self.literal_bits(self.as_splat(value).unwrap_or(value))
    }
}
