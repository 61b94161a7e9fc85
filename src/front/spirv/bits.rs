//! Shifts, bit fields, casts between widths, and integer arithmetic with two results.

use spirv::Op as Spv;

use super::Reader;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Module, Op, Scalar, Type, Value};

impl Reader<'_> {
    fn signed_operand(&mut self, a: Operands<'_>, index: usize, signed: bool) -> Result<Value> {
        let value = self.operand(a, index)?;
        self.m.with_sign(value, signed)
    }

    /// An operand for one of GLSL's bit functions, which are all of 32 bits. Narrower ones extend.
    pub(super) fn bits_operand(
        &mut self,
        a: Operands<'_>,
        index: usize,
        signed: bool,
    ) -> Result<Value> {
        let value = self.signed_operand(a, index, signed)?;
        if self.m.ty(value).bits() == 64 {
            refuse!(Unsupported, "GLSL has no such function of 64-bit integers");
        }
        self.m.word(value)
    }

    pub(super) fn compute_bits(
        &mut self,
        op: Spv,
        ty: Type,
        a: Operands<'_>,
    ) -> Result<Option<Value>> {
        let value = match op {
            Spv::ShiftLeftLogical | Spv::ShiftRightLogical | Spv::ShiftRightArithmetic => {
                let left = op == Spv::ShiftLeftLogical;
                let signed = if left { ty.is_signed() } else { op == Spv::ShiftRightArithmetic };
                let (base, count) = (self.signed_operand(a, 0, signed)?, self.operand(a, 1)?);
                let count = self.m.word(count)?;
                self.m.op(if left { Op::ShiftLeft } else { Op::ShiftRight }, &[base, count])?
            }
            Spv::BitFieldInsert => {
                let (base, field) = (
                    self.bits_operand(a, 0, ty.is_signed())?,
                    self.bits_operand(a, 1, ty.is_signed())?,
                );
                let args =
                    [base, field, self.word_operand(a, 2, true)?, self.word_operand(a, 3, true)?];
                self.m.op(Op::FieldInsert, &args)?
            }
            Spv::BitFieldSExtract | Spv::BitFieldUExtract => {
                let base = self.bits_operand(a, 0, op == Spv::BitFieldSExtract)?;
                let args = [base, self.word_operand(a, 1, true)?, self.word_operand(a, 2, true)?];
                self.m.op(Op::FieldExtract, &args)?
            }
            Spv::BitReverse => {
                let base = self.bits_operand(a, 0, ty.is_signed())?;
                match (self.m.op(Op::BitReverse, &[base])?, ty.bits()) {
                    (reversed, bits @ (8 | 16)) => {
                        self.m.op_with(Op::ShiftRight, reversed, (32 - bits).into())?
                    }
                    (reversed, _) => reversed,
                }
            }
            Spv::BitCount => {
                let base = self.operand(a, 0)?;
                count_bits(self.m, base)?
            }
            Spv::SDot | Spv::UDot | Spv::SUDot => {
                self.read_integer_dot([op != Spv::UDot, op == Spv::SDot], ty, a)?
            }
            Spv::SDotAccSat | Spv::UDotAccSat | Spv::SUDotAccSat => {
                let signed = op != Spv::UDotAccSat;
                let dot = self.read_integer_dot(
                    [signed, op == Spv::SDotAccSat],
                    ty.with_sign(signed),
                    a,
                )?;
                let accumulator = self.signed_operand(a, 2, signed)?;
                add_saturating(self.m, dot, accumulator)?
            }
            _ => return Ok(None),
        };
        self.m.convert(value, ty.scalar().unwrap_or(Scalar::Bool)).map(Some)
    }

    fn read_integer_dot(&mut self, signs: [bool; 2], ty: Type, a: Operands<'_>) -> Result<Value> {
        let mut factors = [Value::default(); 2];
        for (index, signed) in signs.into_iter().enumerate() {
            let mut vector = self.signed_operand(a, index, signed)?;
            if self.m.ty(vector).is_scalar() {
                vector = self.m.vector_from(4, |m, byte| {
                    let args = [vector, m.int(8 * byte as i32), m.int(8)];
                    m.op(Op::FieldExtract, &args)
                })?;
            }
            factors[index] = self.m.convert(vector, ty.scalar().unwrap_or(Scalar::Bool))?;
        }
        let products = self.m.op(Op::Multiply, &factors)?;
        let first = self.m.extract(products, 0)?;
        (1..self.m.ty(products).rows()).try_fold(first, |sum, lane| {
            let product = self.m.extract(products, lane)?;
            self.m.op(Op::Add, &[sum, product])
        })
    }

    pub(super) fn read_wide_arithmetic(
        &mut self,
        op: Spv,
        ty: Type,
        a: Operands<'_>,
    ) -> Result<Value> {
        let signed = op == Spv::SMulExtended;
        let inputs = [self.signed_operand(a, 0, signed)?, self.signed_operand(a, 1, signed)?];
        let half = self.m.ty(inputs[0]);
        let [low, high] = match op {
            _ if half.bits() != 32 => spell_out_wide(self.m, op, inputs)?,
            Spv::IAddCarry | Spv::ISubBorrow => {
                let op = if op == Spv::IAddCarry { Op::AddCarry } else { Op::SubtractBorrow };
                let (result, [carry]) = self.with_outputs(op, &inputs, half)?;
                [result, carry]
            }
            _ => {
                let op = if signed { Op::SignedMultiplyWide } else { Op::UnsignedMultiplyWide };
                let (_, [high, low]) = self.with_outputs(op, &inputs, half)?;
                [low, high]
            }
        };
        self.pair_of(ty, low, high)
    }
}

/// Limits one operand to the room that the other leaves, so that the sum cannot overflow.
fn add_saturating(m: &mut Module, a: Value, b: Value) -> Result<Value> {
    let ty = m.ty(a);
    let greatest = u64::MAX >> (64 - ty.bits() + u32::from(ty.is_signed()));
    let room = |m: &mut Module, bound: u64, part: Op| {
        let args = [m.literal(ty, bound), m.op_with(part, a, 0)?];
        m.op(Op::Subtract, &args)
    };
    let above = room(m, greatest, Op::Max)?;
    let below = if ty.is_signed() { room(m, !greatest, Op::Min)? } else { m.literal(ty, 0) };
    let limited = m.op(Op::Clamp, &[b, below, above])?;
    m.op(Op::Add, &[a, limited])
}

fn count_bits(m: &mut Module, value: Value) -> Result<Value> {
    if m.ty(value).bits() == 32 {
        return m.op(Op::BitCount, &[value]);
    }
    let value = m.with_sign(value, false)?;
    let low = m.word(value)?;
    let count = m.op(Op::BitCount, &[low])?;
    if m.ty(value).bits() < 32 {
        return Ok(count);
    }
    let high = m.op_with(Op::ShiftRight, value, 32)?;
    let high = m.word(high)?;
    let more = m.op(Op::BitCount, &[high])?;
    m.op(Op::Add, &[count, more])
}

/// The two results for the widths that GLSL's functions do not take.
fn spell_out_wide(m: &mut Module, op: Spv, [a, b]: [Value; 2]) -> Result<[Value; 2]> {
    let ty = m.ty(a);
    let scalar = ty.scalar().unwrap_or(Scalar::U32);
    if matches!(op, Spv::IAddCarry | Spv::ISubBorrow) {
        let result = m.op(if op == Spv::IAddCarry { Op::Add } else { Op::Subtract }, &[a, b])?;
        let wrapped = m.op(Op::Less, &if op == Spv::IAddCarry { [result, a] } else { [a, b] })?;
        return Ok([result, m.convert(wrapped, scalar)?]);
    }
    let low = m.op(Op::Multiply, &[a, b])?;
    if ty.bits() < 32 {
        let factors = [m.word(a)?, m.word(b)?];
        let product = m.op(Op::Multiply, &factors)?;
        let high = m.op_with(Op::ShiftRight, product, ty.bits().into())?;
        return Ok([low, m.convert(high, scalar)?]);
    }
    // Long multiplication in halves. The high halves carry the signs, and so do the sums.
    let halves = |m: &mut Module, x| {
        Ok((m.op_with(Op::BitAnd, x, 0xffff_ffff)?, m.op_with(Op::ShiftRight, x, 32)?))
    };
    let multiply_add = |m: &mut Module, x, y, z| {
        let product = m.op(Op::Multiply, &[x, y])?;
        m.op(Op::Add, &[product, z])
    };
    let ((a_low, a_high), (b_low, b_high)) = (halves(m, a)?, halves(m, b)?);
    let lowest = m.op(Op::Multiply, &[a_low, b_low])?;
    let (_, carry) = halves(m, lowest)?;
    let (carry, _) = halves(m, carry)?;
    let middle = multiply_add(m, a_high, b_low, carry)?;
    let (middle_low, middle_high) = halves(m, middle)?;
    let other = multiply_add(m, a_low, b_high, middle_low)?;
    let (_, other_high) = halves(m, other)?;
    let high = multiply_add(m, a_high, b_high, middle_high)?;
    Ok([low, m.op(Op::Add, &[high, other_high])?])
}

/// The same bits as another type, whose components may have another width.
pub(super) fn reinterpret(m: &mut Module, value: Value, ty: Type) -> Result<Value> {
    let from = m.value_type(value)?;
    if from.bits() == ty.bits() {
        return m.bitcast(value, ty);
    }
    if m.is_address(from) || m.is_address(ty) {
        let number = if m.is_address(from) { ty } else { from };
        let carrier = if number.is_vector() { Type::UVEC2 } else { Type::UINT64 };
        let resize = |m: &mut Module, value, ty: Type| match ty.scalar() {
            Some(scalar) if ty.is_scalar() => {
                let unsigned = m.with_sign(value, false)?;
                m.convert(unsigned, scalar)
            }
            _ => m.bitcast(value, ty),
        };
        let carried = if m.is_address(from) {
            m.bitcast(value, carrier)?
        } else {
            resize(m, value, carrier)?
        };
        return resize(m, carried, ty);
    }
    let fits = from.is_scalar_or_vector()
        && ty.is_scalar_or_vector()
        && from.bits() * from.rows() == ty.bits() * ty.rows();
    ensure!(fits, "no bitcast from {} to {}", m.describe(from), m.describe(ty));
    let mut pieces =
        (0..from.rows()).map(|lane| m.component(value, lane)).collect::<Result<Vec<_>>>()?;
    while pieces.len() < ty.rows() as usize {
        pieces = pieces.iter().map(|&piece| split(m, piece)).collect::<Result<Vec<_>>>()?.concat();
    }
    while pieces.len() > ty.rows() as usize {
        let is_double = ty.scalar() == Some(Scalar::F64);
        pieces = pieces
            .chunks(2)
            .map(|pair| join(m, pair[0], pair[1], is_double))
            .collect::<Result<_>>()?;
    }
    let vector = m.vector_from(ty.rows(), |_, lane| Ok(pieces[lane as usize]))?;
    m.bitcast(vector, ty)
}

fn unsigned(m: &mut Module, value: Value) -> Result<Value> {
    m.bitcast(value, m.ty(value).with_sign(false))
}

/// The low and high halves of a scalar.
fn split(m: &mut Module, value: Value) -> Result<[Value; 2]> {
    let ty = m.ty(value);
    let words = match ty.bits() {
        64 if ty.is_float() => m.op(Op::UnpackDouble, &[value])?,
        64 => unsigned(m, value).and_then(|bits| m.op(Op::UnpackUint64, &[bits]))?,
        width => {
            let half = Scalar::integer(width / 2, false).unwrap_or(Scalar::U8);
            let bits = unsigned(m, value)?;
            let high = m.op_with(Op::ShiftRight, bits, (width / 2).into())?;
            return Ok([m.convert(bits, half)?, m.convert(high, half)?]);
        }
    };
    Ok([m.extract(words, 0)?, m.extract(words, 1)?])
}

fn join(m: &mut Module, low: Value, high: Value, is_double: bool) -> Result<Value> {
    let (low, high, width) = (unsigned(m, low)?, unsigned(m, high)?, m.ty(low).bits());
    if width == 32 {
        let words = m.construct(Type::UVEC2, &[low, high])?;
        return m.op(if is_double { Op::PackDouble } else { Op::PackUint64 }, &[words]);
    }
    let whole = Scalar::integer(width * 2, false).unwrap_or(Scalar::U32);
    let (low, high) = (m.convert(low, whole)?, m.convert(high, whole)?);
    let high = m.op_with(Op::ShiftLeft, high, width.into())?;
    m.op(Op::BitOr, &[low, high])
}
