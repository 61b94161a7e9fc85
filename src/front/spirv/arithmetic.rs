//! The instructions that compute a value from values.

use spirv::Op as Spv;

use super::Reader;
use super::bits::reinterpret;
use super::ids::Def;
use super::memory::copy_logical;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Name, Op, Scalar, Type, Value};

/// How an instruction reads its integer operands, whatever their types say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// They are not integers, or they have one type already.
    AsIs,
    /// It makes no difference, so they take the result's sign or each other's.
    Either,
    Signed,
    Unsigned,
}

/// The instructions that are one operation of the IR.
#[inline(always)]
pub(super) fn direct(op: Spv) -> Option<(Op, Sign)> {
    use Sign::*;
    Some(match op {
        Spv::FAdd => (Op::Add, AsIs),
        Spv::FSub => (Op::Subtract, AsIs),
        Spv::FMul | Spv::VectorTimesScalar => (Op::Multiply, AsIs),
        Spv::FDiv => (Op::Divide, AsIs),
        Spv::FNegate => (Op::Negate, AsIs),
        Spv::FRem => (Op::FloatRemainder, AsIs),
        Spv::FMod => (Op::FloatModulo, AsIs),
        Spv::IAdd => (Op::Add, Either),
        Spv::ISub => (Op::Subtract, Either),
        Spv::IMul => (Op::Multiply, Either),
        Spv::SNegate => (Op::Negate, Either),
        Spv::SDiv => (Op::Divide, Signed),
        Spv::UDiv => (Op::Divide, Unsigned),
        Spv::UMod => (Op::UnsignedModulo, Unsigned),
        Spv::SRem => (Op::SignedRemainder, Signed),
        Spv::SMod => (Op::SignedModulo, Signed),
        Spv::MatrixTimesScalar
        | Spv::VectorTimesMatrix
        | Spv::MatrixTimesVector
        | Spv::MatrixTimesMatrix => (Op::Product, AsIs),
        Spv::OuterProduct => (Op::OuterProduct, AsIs),
        Spv::Transpose => (Op::Transpose, AsIs),
        Spv::Dot => (Op::Dot, AsIs),
        Spv::QuantizeToF16 => (Op::QuantizeToHalf, AsIs),
        Spv::Not => (Op::BitNot, Either),
        Spv::BitwiseAnd => (Op::BitAnd, Either),
        Spv::BitwiseOr => (Op::BitOr, Either),
        Spv::BitwiseXor => (Op::BitXor, Either),
        Spv::Any => (Op::Any, AsIs),
        Spv::All => (Op::All, AsIs),
        Spv::IsNan => (Op::IsNan, AsIs),
        Spv::IsInf => (Op::IsInf, AsIs),
        Spv::FOrdEqual => (Op::Equal, AsIs),
        Spv::FUnordNotEqual => (Op::NotEqual, AsIs),
        Spv::IEqual => (Op::Equal, Either),
        Spv::INotEqual => (Op::NotEqual, Either),
        Spv::SLessThan => (Op::Less, Signed),
        Spv::SLessThanEqual => (Op::LessEqual, Signed),
        Spv::SGreaterThan => (Op::Greater, Signed),
        Spv::SGreaterThanEqual => (Op::GreaterEqual, Signed),
        Spv::ULessThan => (Op::Less, Unsigned),
        Spv::ULessThanEqual => (Op::LessEqual, Unsigned),
        Spv::UGreaterThan => (Op::Greater, Unsigned),
        Spv::UGreaterThanEqual => (Op::GreaterEqual, Unsigned),
        Spv::FOrdLessThan => (Op::Less, AsIs),
        Spv::FOrdLessThanEqual => (Op::LessEqual, AsIs),
        Spv::FOrdGreaterThan => (Op::Greater, AsIs),
        Spv::FOrdGreaterThanEqual => (Op::GreaterEqual, AsIs),
        Spv::FOrdNotEqual => (Op::OrderedNotEqual, AsIs),
        Spv::FUnordEqual => (Op::UnorderedEqual, AsIs),
        Spv::FUnordLessThan => (Op::UnorderedLess, AsIs),
        Spv::FUnordLessThanEqual => (Op::UnorderedLessEqual, AsIs),
        Spv::DPdx => (Op::Dx, AsIs),
        Spv::DPdy => (Op::Dy, AsIs),
        Spv::Fwidth => (Op::Width, AsIs),
        Spv::DPdxFine => (Op::DxFine, AsIs),
        Spv::DPdyFine => (Op::DyFine, AsIs),
        Spv::FwidthFine => (Op::WidthFine, AsIs),
        Spv::DPdxCoarse => (Op::DxCoarse, AsIs),
        Spv::DPdyCoarse => (Op::DyCoarse, AsIs),
        Spv::FwidthCoarse => (Op::WidthCoarse, AsIs),
        Spv::IsHelperInvocationEXT => (Op::IsHelper, AsIs),
        _ => return None,
    })
}

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn read_direct(&mut self, op: Op, sign: Sign, a: Operands<'_>) -> Result<()> {
        self.read_result(
            a,
            #[inline(always)]
            |reader, ty, a| match a.exactly() {
                Some([left, right]) if sign == Sign::AsIs => {
                    let args = [reader.value(left)?, reader.value(right)?];
                    reader.m.op_in_line(op, &args)
                }
                _ => reader.apply(op, sign, ty, a),
            },
        )
    }

    /// One operation on all the operands, three at most.
    pub(super) fn apply(&mut self, op: Op, sign: Sign, ty: Type, a: Operands<'_>) -> Result<Value> {
        let mut args = [Value::default(); 3];
        ensure!(a.len() <= args.len(), "too many operands");
        let args = &mut args[..a.len()];
        for (arg, id) in args.iter_mut().zip(a.iter()) {
            *arg = self.value(id)?;
        }
        if sign != Sign::AsIs {
            let signed = match args.iter().find(|&&arg| !self.m[arg].is_literal()) {
                _ if sign != Sign::Either => sign == Sign::Signed,
                Some(&variable) if !ty.is_integer() => self.m.ty(variable).is_signed(),
                _ => ty.is_signed(),
            };
            for arg in &mut *args {
                *arg = self.m.with_sign(*arg, signed)?;
            }
        }
        self.m.op(op, args)
    }

    /// Any instruction with a result type, but for those that define places.
    #[inline]
    pub(super) fn compute(&mut self, op: Spv, ty: Type, a: Operands<'_>) -> Result<Value> {
        if let Some((op, sign)) = direct(op) {
            return self.apply(op, sign, ty, a);
        }
        match op {
            Spv::CompositeExtract => self.extract(a),
            Spv::CompositeConstruct => self.with_values(a, |m, parts| m.construct(ty, parts)),
            Spv::VectorShuffle => self.read_shuffle(a),
            _ => self.compute_other(op, ty, a),
        }
    }

    #[inline(always)]
    pub(super) fn read_extract(&mut self, a: Operands<'_>) -> Result<()> {
        if let Some([_, _, composite, index]) = a.exactly()
            && let Some(&Def::Value(composite)) = self.usual_def(composite)
        {
            return self.read_result(a, |reader, _, _| reader.m.extract(composite, index));
        }
        match self.def(a.get(2)?)? {
            Def::Place(_) => self.read_opaque_part(a),
            _ => self.read_result(a, |reader, _, a| reader.extract(a)),
        }
    }

    fn extract(&mut self, a: Operands<'_>) -> Result<Value> {
        let composite = self.operand(a, 0)?;
        a.rest(1).iter().try_fold(composite, |whole, index| self.m.extract(whole, index))
    }

    fn compute_other(&mut self, op: Spv, ty: Type, a: Operands<'_>) -> Result<Value> {
        match op {
            Spv::Undef => self.m.zero(ty),
            Spv::CompositeInsert => {
                let (part, composite) = (self.operand(a, 0)?, self.operand(a, 1)?);
                let mut path = [0; crate::limits::TYPE_DEPTH as usize + 2];
                ensure!((3..path.len() + 3).contains(&a.len()), "a wrong number of indices");
                path.iter_mut().zip(a.rest(2).iter()).for_each(|(slot, index)| *slot = index);
                self.m.insert(composite, &path[..a.len() - 2], part)
            }
            Spv::VectorExtractDynamic => {
                let (vector, index) = (self.operand(a, 0)?, self.operand(a, 1)?);
                match (self.m.literal_bits(index), self.m.word(index)?) {
                    (Some(lane), _) => {
                        self.m.extract(vector, (lane as u32).min(self.m.ty(vector).rows() - 1))
                    }
                    (None, index) => self.m.op(Op::Index, &[vector, index]),
                }
            }
            Spv::VectorInsertDynamic => {
                let (vector, part, index) =
                    (self.operand(a, 0)?, self.operand(a, 1)?, self.operand(a, 2)?);
                self.m.insert_at(vector, index, part)
            }
            Spv::CopyLogical => {
                let value = self.operand(a, 0)?;
                copy_logical(self.m, value, ty)
            }
            Spv::ArrayLength => {
                let block = self.place(a.get(0)?)?;
                let array = self.m.part(block, a.get(1)?)?;
                let length = self.m.op(Op::ArrayLength, &[array])?;
                self.with_width(length, ty)
            }
            Spv::Select => {
                let (condition, yes, no) =
                    (self.operand(a, 0)?, self.operand(a, 1)?, self.operand(a, 2)?);
                self.m.select(condition, yes, no)
            }
            Spv::LogicalNot => {
                let value = self.operand(a, 0)?;
                self.m.not(value)
            }
            Spv::LogicalEqual | Spv::LogicalNotEqual => {
                let (args, is_equal) =
                    ([self.operand(a, 0)?, self.operand(a, 1)?], op == Spv::LogicalEqual);
                match [0, 1]
                    .into_iter()
                    .find(|&index| self.m[args[index]].op == Op::Literal && ty == Type::BOOL)
                {
                    Some(known) if self.m.is_zero(args[known]) == is_equal => {
                        self.m.not(args[1 - known])
                    }
                    Some(known) => Ok(args[1 - known]),
                    None => self.m.op(if is_equal { Op::Equal } else { Op::NotEqual }, &args),
                }
            }
            Spv::LogicalAnd | Spv::LogicalOr => {
                // GLSL has `&&` and `||` for scalars only, and `select` gives those where it can.
                let (left, right) = (self.operand(a, 0)?, self.operand(a, 1)?);
                let (yes, no) = if op == Spv::LogicalAnd { (right, left) } else { (left, right) };
                self.m.select(left, yes, no)
            }
            Spv::FUnordGreaterThan | Spv::FUnordGreaterThanEqual => {
                let mirrored = if op == Spv::FUnordGreaterThan {
                    Op::UnorderedLess
                } else {
                    Op::UnorderedLessEqual
                };
                let args = [self.operand(a, 1)?, self.operand(a, 0)?];
                self.m.op(mirrored, &args)
            }
            Spv::ConvertFToU | Spv::ConvertFToS | Spv::FConvert => {
                self.read_conversion(None, op == Spv::ConvertFToS, ty, a)
            }
            Spv::ConvertSToF | Spv::SConvert => self.read_conversion(Some(true), true, ty, a),
            Spv::ConvertUToF | Spv::UConvert => self.read_conversion(Some(false), false, ty, a),
            Spv::Bitcast | Spv::ConvertUToPtr | Spv::ConvertPtrToU => {
                let value = self.operand(a, 0)?;
                reinterpret(self.m, value, ty)
            }
            Spv::IAddCarry | Spv::ISubBorrow | Spv::UMulExtended | Spv::SMulExtended => {
                self.read_wide_arithmetic(op, ty, a)
            }
            Spv::ReadClockKHR => {
                let is_device = self.number(a, 0)? == spirv::Scope::Device as u32;
                let ticks =
                    self.m.op(if is_device { Op::RealtimeClock } else { Op::Clock }, &[])?;
                reinterpret(self.m, ticks, ty)
            }
            _ => {
                let families = [
                    Self::compute_bits,
                    Self::compute_image,
                    Self::compute_atomic,
                    Self::compute_subgroup,
                ];
                for family in families {
                    if let Some(value) = family(self, op, ty, a)? {
                        return Ok(value);
                    }
                }
                refuse!(Unsupported, "this instruction is not supported")
            }
        }
    }

    fn read_shuffle(&mut self, a: Operands<'_>) -> Result<Value> {
        let (first, second) = (self.operand(a, 0)?, self.operand(a, 1)?);
        let (ty, lanes) = (self.m.ty(first), a.rest(2));
        let mut sources = [(first, 0); 4];
        ensure!(
            ty.is_vector() && lanes.len() <= sources.len(),
            "a shuffle of {} components",
            lanes.len()
        );
        for (source, lane) in sources.iter_mut().zip(lanes.iter()) {
            *source = match lane.checked_sub(ty.rows()) {
                _ if lane == u32::MAX => (self.m.literal(ty.component(), 0), 0),
                Some(lane) => (second, lane),
                None => (first, lane),
            };
        }
        self.m.shuffle(&sources[..lanes.len()])
    }

    /// `from_signed` says how an integer operand is read, and `to_signed` what an integer result is.
    fn read_conversion(
        &mut self,
        from_signed: Option<bool>,
        to_signed: bool,
        ty: Type,
        a: Operands<'_>,
    ) -> Result<Value> {
        let mut value = self.operand(a, 0)?;
        if let Some(signed) = from_signed {
            value = self.m.with_sign(value, signed)?;
        }
        let scalar = ty.scalar().unwrap_or(Scalar::Bool);
        self.m
            .convert(value, if scalar.is_integer() { scalar.with_sign(to_signed) } else { scalar })
    }

    /// GLSL counts in 32 bits, where the source may ask for an integer of any width.
    pub(super) fn with_width(&mut self, result: Value, ty: Type) -> Result<Value> {
        let found = self.m.ty(result);
        match ty.scalar().filter(|_| found.is_integer() && found.bits() != ty.bits()) {
            Some(scalar) if scalar.is_integer() => self.m.convert(result, scalar),
            _ => Ok(result),
        }
    }

    /// Runs an operation that also writes `N` places of type `ty`, and loads those.
    pub(super) fn with_outputs<const N: usize>(
        &mut self,
        op: Op,
        inputs: &[Value],
        ty: Type,
    ) -> Result<(Value, [Value; N])> {
        let mut outputs = [(); N].map(|()| self.m.add_local(Name::NONE, ty));
        let result = self.m.op(op, &[inputs, &outputs].concat())?;
        for output in &mut outputs {
            *output = self.m.load(*output)?;
        }
        Ok((result, outputs))
    }

    /// A struct of two results, each with the sign that its member has.
    pub(super) fn pair_of(&mut self, ty: Type, first: Value, second: Value) -> Result<Value> {
        let first = self.m.bitcast(first, self.m.part_type(ty, 0)?)?;
        let second = self.m.bitcast(second, self.m.part_type(ty, 1)?)?;
        self.m.construct(ty, &[first, second])
    }
}
