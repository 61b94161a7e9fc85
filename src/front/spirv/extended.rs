//! Extended instruction sets.

use spirv::GlslStd450Op as Glsl;

use super::Reader;
use super::arithmetic::Sign;
use super::ids::{Def, InstructionSet};
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Op, Scalar, Type, Value};

/// The instructions of GLSL.std.450 that are one operation of the IR.
fn direct(op: Glsl) -> Option<(Op, Sign)> {
    let plain = match op {
        Glsl::SAbs => return Some((Op::Abs, Sign::Signed)),
        Glsl::SSign => return Some((Op::Sign, Sign::Signed)),
        Glsl::SMin => return Some((Op::Min, Sign::Signed)),
        Glsl::SMax => return Some((Op::Max, Sign::Signed)),
        Glsl::SClamp => return Some((Op::Clamp, Sign::Signed)),
        Glsl::UMin => return Some((Op::Min, Sign::Unsigned)),
        Glsl::UMax => return Some((Op::Max, Sign::Unsigned)),
        Glsl::UClamp => return Some((Op::Clamp, Sign::Unsigned)),
        Glsl::PackDouble2x32 => return Some((Op::PackDouble, Sign::Unsigned)),
        Glsl::UnpackSnorm2x16 => return Some((Op::UnpackSnorm2x16, Sign::Unsigned)),
        Glsl::UnpackUnorm2x16 => return Some((Op::UnpackUnorm2x16, Sign::Unsigned)),
        Glsl::UnpackHalf2x16 => return Some((Op::UnpackHalf2x16, Sign::Unsigned)),
        Glsl::UnpackSnorm4x8 => return Some((Op::UnpackSnorm4x8, Sign::Unsigned)),
        Glsl::UnpackUnorm4x8 => return Some((Op::UnpackUnorm4x8, Sign::Unsigned)),
        Glsl::Round => Op::Round,
        Glsl::RoundEven => Op::RoundEven,
        Glsl::Trunc => Op::Trunc,
        Glsl::FAbs => Op::Abs,
        Glsl::FSign => Op::Sign,
        Glsl::Floor => Op::Floor,
        Glsl::Ceil => Op::Ceil,
        Glsl::Fract => Op::Fract,
        Glsl::Radians => Op::Radians,
        Glsl::Degrees => Op::Degrees,
        Glsl::Sin => Op::Sin,
        Glsl::Cos => Op::Cos,
        Glsl::Tan => Op::Tan,
        Glsl::Asin => Op::Asin,
        Glsl::Acos => Op::Acos,
        Glsl::Atan => Op::Atan,
        Glsl::Sinh => Op::Sinh,
        Glsl::Cosh => Op::Cosh,
        Glsl::Tanh => Op::Tanh,
        Glsl::Asinh => Op::Asinh,
        Glsl::Acosh => Op::Acosh,
        Glsl::Atanh => Op::Atanh,
        Glsl::Atan2 => Op::Atan2,
        Glsl::Pow => Op::Pow,
        Glsl::Exp => Op::Exp,
        Glsl::Log => Op::Log,
        Glsl::Exp2 => Op::Exp2,
        Glsl::Log2 => Op::Log2,
        Glsl::Sqrt => Op::Sqrt,
        Glsl::InverseSqrt => Op::InverseSqrt,
        Glsl::Determinant => Op::Determinant,
        Glsl::MatrixInverse => Op::Inverse,
        Glsl::FMin => Op::Min,
        Glsl::FMax => Op::Max,
        Glsl::FClamp => Op::Clamp,
        Glsl::NMin => Op::NumberMin,
        Glsl::NMax => Op::NumberMax,
        Glsl::NClamp => Op::NumberClamp,
        Glsl::FMix => Op::Mix,
        Glsl::Step => Op::Step,
        Glsl::SmoothStep => Op::SmoothStep,
        Glsl::Fma => Op::Fma,
        Glsl::PackSnorm4x8 => Op::PackSnorm4x8,
        Glsl::PackUnorm4x8 => Op::PackUnorm4x8,
        Glsl::PackSnorm2x16 => Op::PackSnorm2x16,
        Glsl::PackUnorm2x16 => Op::PackUnorm2x16,
        Glsl::PackHalf2x16 => Op::PackHalf2x16,
        Glsl::UnpackDouble2x32 => Op::UnpackDouble,
        Glsl::Length => Op::Length,
        Glsl::Distance => Op::Distance,
        Glsl::Cross => Op::Cross,
        Glsl::Normalize => Op::Normalize,
        Glsl::FaceForward => Op::FaceForward,
        Glsl::Reflect => Op::Reflect,
        _ => return None,
    };
    Some((plain, Sign::AsIs))
}

impl Reader<'_> {
    pub(super) fn read_extended(&mut self, a: Operands<'_>) -> Result<()> {
        match self.def(a.get(2)?)? {
            Def::Import(InstructionSet::Glsl) => {
                self.read_result(a, |reader, ty, a| reader.compute_glsl(ty, a.rest(1)))
            }
            Def::Import(InstructionSet::TrinaryMinMax) => {
                self.read_result(a, |reader, _, a| reader.compute_trinary(a.rest(1)))
            }
            Def::Import(InstructionSet::DebugPrintf) => self.read_print(a.rest(4)),
            Def::Import(InstructionSet::Ignorable) => Ok(()),
            Def::Import(_) => {
                refuse!(Unsupported, "this extended instruction set is not supported")
            }
            other => Err(self.misuse(a.get(2)?, other, "an instruction set")),
        }
    }

    fn compute_glsl(&mut self, ty: Type, a: Operands<'_>) -> Result<Value> {
        let (op, a) = (a.enumerant(0, "GLSL.std.450 instruction", Glsl::from_u32)?, a.rest(1));
        if let Some((op, sign)) = direct(op) {
            return self.apply(op, sign, ty, a);
        }
        let scalar = ty.scalar().unwrap_or(Scalar::Bool);
        match op {
            Glsl::Refract => {
                let ratio = self.operand(a, 2)?;
                let args =
                    [self.operand(a, 0)?, self.operand(a, 1)?, self.m.convert(ratio, scalar)?];
                self.m.op(Op::Refract, &args)
            }
            Glsl::Ldexp => {
                let exponent = self.bits_operand(a, 1, true)?;
                let args = [self.operand(a, 0)?, exponent];
                self.m.op(Op::Ldexp, &args)
            }
            Glsl::FindILsb | Glsl::FindSMsb | Glsl::FindUMsb => {
                let signed =
                    if op == Glsl::FindILsb { ty.is_signed() } else { op == Glsl::FindSMsb };
                let value = self.bits_operand(a, 0, signed)?;
                let found = self
                    .m
                    .op(if op == Glsl::FindILsb { Op::FindLsb } else { Op::FindMsb }, &[value])?;
                self.m.convert(found, scalar)
            }
            Glsl::Modf | Glsl::ModfStruct | Glsl::Frexp | Glsl::FrexpStruct => {
                self.read_split_float(op, ty, a)
            }
            Glsl::InterpolateAtCentroid => {
                let input = self.place(a.get(0)?)?;
                self.m.op(Op::AtCentroid, &[input])
            }
            Glsl::InterpolateAtSample => {
                let args = [self.place(a.get(0)?)?, self.word_operand(a, 1, true)?];
                self.m.op(Op::AtSample, &args)
            }
            Glsl::InterpolateAtOffset => {
                let args = [self.place(a.get(0)?)?, self.operand(a, 1)?];
                self.m.op(Op::AtOffset, &args)
            }
            _ => refuse!(Unsupported, "GLSL.std.450's {op:?} is reserved"),
        }
    }

    fn read_split_float(&mut self, op: Glsl, ty: Type, a: Operands<'_>) -> Result<Value> {
        let value = self.operand(a, 0)?;
        let (split, second_type) = match op {
            Glsl::Modf | Glsl::ModfStruct => (Op::Modf, self.m.ty(value)),
            _ => (Op::Frexp, self.m.ty(value).with_scalar(Scalar::I32)),
        };
        let (first, [second]) = self.with_outputs(split, &[value], second_type)?;
        if matches!(op, Glsl::ModfStruct | Glsl::FrexpStruct) {
            let second = self
                .m
                .convert(second, self.m.part_type(ty, 1)?.scalar().unwrap_or(Scalar::Bool))?;
            return self.pair_of(ty, first, second);
        }
        let place = self.place(a.get(1)?)?;
        let second = self.m.convert(second, self.m.ty(place).scalar().unwrap_or(Scalar::Bool))?;
        self.m.store(place, second).map(|_| first)
    }

    /// The least, greatest or middle of three floats, unsigned or signed integers.
    fn compute_trinary(&mut self, a: Operands<'_>) -> Result<Value> {
        let number = a.get(0)?.wrapping_sub(1);
        ensure!(number < 9 && a.len() == 4, "an unknown trinary instruction");
        let mut args = [self.operand(a, 1)?, self.operand(a, 2)?, self.operand(a, 3)?];
        for arg in args.iter_mut().filter(|_| number % 3 != 0) {
            *arg = self.m.with_sign(*arg, number % 3 == 2)?;
        }
        let [x, y, z] = args;
        let op = if number / 3 == 1 { Op::Max } else { Op::Min };
        let of_two = self.m.op(op, &[x, y])?;
        if number / 3 < 2 {
            return self.m.op(op, &[of_two, z]);
        }
        let greater = self.m.op(Op::Max, &[x, y])?;
        self.m.op(Op::Clamp, &[z, of_two, greater])
    }

    fn read_print(&mut self, a: Operands<'_>) -> Result<()> {
        let format = match self.def(a.get(0)?)? {
            Def::String(at) => {
                self.m.add_name(&self.stream.instruction(at)?.operands.rest(1).string())
            }
            other => return Err(self.misuse(a.get(0)?, other, "a string")),
        };
        self.m.check_size()?;
        self.with_values(a.rest(1), |m, args| m.emit(Op::Print, Type::VOID, args, format.0.into()))
            .map(drop)
    }
}
