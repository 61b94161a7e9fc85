//! Constants, and the values that expressions over specialisation constants have now.

use super::{Flags, Length, Module, Op, Scalar, Shape, Type, Value};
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

fn truncate(bits: u64, ty: Type) -> u64 {
    match ty.bits() {
        _ if ty == Type::BOOL => u64::from(bits != 0),
        width @ 1..64 => bits & ((1 << width) - 1),
        _ => bits,
    }
}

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
