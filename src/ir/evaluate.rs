//! The values that expressions over specialisation constants have now.

use super::constant::truncate;
use super::{Flags, Length, Module, Op, Scalar, Shape, Value, sign_extend};
use crate::error::{Result, refuse};

impl Op {
    /// GLSL can compute it in a constant.
    pub fn is_constant_expression(self) -> bool {
        use Op::*;
        matches!(
            self,
            Construct
                | Extract
                | Swizzle
                | Select
                | Convert
                | Bitcast
                | Negate
                | Add
                | Subtract
                | Multiply
                | Divide
                | UnsignedModulo
                | BitNot
                | BitAnd
                | BitOr
                | BitXor
                | ShiftLeft
                | ShiftRight
                | Equal
                | NotEqual
                | Less
                | LessEqual
                | Greater
                | GreaterEqual
                | Not
                | And
                | Or
        )
    }
}

impl Module {
    /// The bits of an integer or Boolean constant under the present specialisation.
    pub fn evaluate(&self, value: Value) -> Result<u64> {
        let mut steps = 1 << 12;
        match self.evaluate_lane(value, 0, 64, &mut steps) {
            Some(bits) if self[value].is_constant() && self.ty(value).is_scalar() => Ok(bits),
            _ => {
                refuse!(Invalid, "a number that must be known in advance is not a simple constant")
            }
        }
    }

    /// The same for an expression of constants that stands in the code.
    pub fn evaluate_code(&self, value: Value) -> Option<u64> {
        self.evaluate_lane(value, 0, 64, &mut (1 << 12))
    }

    /// The length that a constant gives an array. A default is no part of a module's validity, so
    /// 1 stands for one that gives no length, until the request has had its say.
    pub fn length_from(&self, constant: Value) -> Result<Length> {
        let count = self.evaluate(constant).map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        if !self[constant].flags.contains(Flags::SPECIALIZED) || !self.ty(constant).is_integer() {
            return count.map(Length::Fixed);
        }
        let current = count.ok().filter(|&count| count as i32 > 0).unwrap_or(1);
        Ok(Length::Specialized { constant, current })
    }

    /// glslang takes it for a constant if its operands are: no call of `mix`, `not` or `lessThan`,
    /// and no choice between aggregates.
    pub fn is_constant_form(&self, value: Value) -> bool {
        let (op, ty) = (self[value].op, self.ty(value));
        match op {
            Op::Select => self.ty(self.arg(value, 0)).is_scalar() && ty.is_scalar_or_vector(),
            Op::Not | Op::Equal | Op::NotEqual => ty.is_scalar(),
            Op::Less | Op::LessEqual | Op::Greater | Op::GreaterEqual => ty.is_scalar(),
            _ => op.is_constant_expression(),
        }
    }

    fn evaluate_lane(&self, value: Value, lane: u32, depth: u32, steps: &mut u32) -> Option<u64> {
        let (inst, args) = (&self[value], self.args(value));
        let depth = depth.checked_sub(1)?;
        *steps = steps.checked_sub(1)?;
        let lane = if inst.ty.is_scalar() { 0 } else { lane };
        let mut operand =
            |index: usize, lane| self.evaluate_lane(*args.get(index)?, lane, depth, steps);
        let bits = match inst.op {
            Op::Literal => inst.immediate,
            _ if self.shape(inst.ty) != Shape::Numeric || inst.ty.is_float() => return None,
            Op::Specialization | Op::Bitcast => operand(0, lane)?,
            Op::Extract => operand(0, inst.immediate as u32)?,
            Op::Swizzle => operand(0, self.lanes(value).get(lane))?,
            Op::Construct => {
                let (part, lane) = self.lane_source(value, lane);
                self.evaluate_lane(part, lane, depth, steps)?
            }
            Op::Select => {
                let chosen = if operand(0, lane)? != 0 { 1 } else { 2 };
                operand(chosen, lane)?
            }
            op => {
                let scalar =
                    self.ty(*args.first()?).scalar().filter(|scalar| !scalar.is_float())?;
                let left = operand(0, lane)?;
                let right = if args.len() > 1 { operand(1, lane)? } else { 0 };
                fold_integers(op, scalar, left, right)?
            }
        };
        Some(truncate(bits, inst.ty))
    }
}

pub(crate) fn fold_integers(op: Op, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    let widen = |bits| match scalar.is_signed() {
        true => i128::from(sign_extend(bits, scalar.bits())),
        false => i128::from(bits),
    };
    let (a, b) = (widen(left), widen(right));
    let result = match op {
        Op::Convert => a,
        Op::Negate => -a,
        Op::BitNot => !a,
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => a.checked_div(b)?,
        Op::UnsignedModulo => a.checked_rem(b)?,
        Op::BitAnd | Op::And => a & b,
        Op::BitOr | Op::Or => a | b,
        Op::BitXor => a ^ b,
        Op::ShiftLeft => a << (right & 63),
        Op::ShiftRight => a >> (right & 63),
        Op::Not => (a == 0).into(),
        Op::Equal => (a == b).into(),
        Op::NotEqual => (a != b).into(),
        Op::Less => (a < b).into(),
        Op::LessEqual => (a <= b).into(),
        Op::Greater => (a > b).into(),
        Op::GreaterEqual => (a >= b).into(),
        _ => return None,
    };
    Some(result as u64)
}
