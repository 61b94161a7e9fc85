//! Byte offsets, with as little left to compute at run time as can be.

use crate::error::Result;
use crate::ir::{Distance, Module, Op, Value};

/// A byte offset: `dynamic * unit + constant`.
#[derive(Clone, Copy)]
pub(in crate::passes) struct Offset {
    pub dynamic: Option<Value>,
    /// 16, 4 or 1: the largest that divides every stride so far.
    pub unit: u32,
    pub constant: u32,
}

impl Offset {
    pub fn plus(self, bytes: u32) -> Self {
        Self { constant: self.constant.wrapping_add(bytes), ..self }
    }

    pub fn after(self, distance: Distance, index: u32) -> Self {
        self.plus(match distance {
            Distance::Bytes(bytes) => bytes,
            Distance::Stride(stride) => stride.wrapping_mul(index),
        })
    }

    pub fn plus_scaled(self, m: &mut Module, index: Value, stride: u32) -> Result<Self> {
        let unit = [16, 4]
            .into_iter()
            .find(|&unit| unit <= self.unit && stride.is_multiple_of(unit))
            .unwrap_or(1);
        let index = m.with_sign(index, false)?;
        let mut sum = scaled(m, index, stride / unit)?;
        if let Some(dynamic) = self.dynamic {
            let earlier = scaled(m, dynamic, self.unit / unit)?;
            sum = m.op(Op::Add, &[earlier, sum])?;
        }
        Ok(Self { dynamic: Some(sum), unit, ..self })
    }

    /// The offset divided by `size`, and what is left over divided by `part`.
    pub fn divide(self, m: &mut Module, size: u32, part: u32) -> Result<(Value, Value)> {
        let (whole, rest) = (self.constant / size, m.uint(self.constant % size / part));
        let Some(dynamic) = self.dynamic else { return Ok((m.uint(whole), rest)) };
        if self.unit >= size {
            let start = scaled(m, dynamic, self.unit / size)?;
            return Ok((
                if whole == 0 { start } else { m.op_with(Op::Add, start, whole.into())? },
                rest,
            ));
        }
        let units = self.constant / self.unit;
        let total = if units == 0 { dynamic } else { m.op_with(Op::Add, dynamic, units.into())? };
        let within = m.op_with(Op::BitAnd, total, (size / self.unit - 1).into())?;
        let rest = if part == self.unit {
            within
        } else {
            m.op_with(Op::ShiftRight, within, (part / self.unit).ilog2().into())?
        };
        Ok((m.op_with(Op::ShiftRight, total, (size / self.unit).ilog2().into())?, rest))
    }

    /// The first bit of a narrow value in its word.
    pub fn bit(self, m: &mut Module) -> Result<Value> {
        if self.dynamic.is_none() || self.unit >= 4 {
            return Ok(m.int(self.constant as i32 % 4 * 8));
        }
        let byte = self.divide(m, 4, 1)?.1;
        let bit = scaled(m, byte, 8)?;
        m.with_sign(bit, true)
    }
}

pub(super) fn scaled(m: &mut Module, value: Value, factor: u32) -> Result<Value> {
    if factor == 1 { Ok(value) } else { m.op_with(Op::Multiply, value, factor.into()) }
}
