//! The rules for a guest's registers, memory, attributes, handles and conversions.

use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Attributes, Bytes, ImageKind, Lanes, Module, Op, Rounding, Scalar, Space, Type, Value,
};

fn is_words(ty: Type) -> bool {
    ty.is_scalar_or_vector() && ty.bits() == 32
}

fn is_numbers(ty: Type) -> bool {
    ty.is_scalar_or_vector() && ty.scalar() != Some(Scalar::Bool)
}

impl Module {
    pub(super) fn guest_result(
        &self,
        op: Op,
        wanted: Type,
        args: &[Value],
        immediate: u64,
    ) -> Result<Type> {
        match (op, args) {
            (Op::Read, &[register]) => self.check_lanes(register, Lanes(immediate), wanted)?,
            (Op::Write, &[register, value]) => {
                let lanes = Lanes(immediate);
                self.check_lanes(register, lanes, self.value_type(value)?)?;
                let distinct = lanes.mask().count_ones() == lanes.count();
                ensure!(distinct, "a write mask names a component twice");
                return Ok(Type::VOID);
            }
            (Op::Bytes, _) => self.check_bytes(Bytes::decode(immediate), wanted, args)?,
            (Op::Attribute, [_] | [_, _]) => {
                args.iter().try_for_each(|&arg| self.expect_value(arg, Type::UINT))?;
                let is_word = wanted.is_scalar() && is_numbers(wanted) && is_words(wanted);
                ensure!(is_word, "an attribute of {}", self.describe(wanted));
            }
            (Op::Handle | Op::Bindless, &[handle]) => {
                self.expect_value(handle, if op == Op::Handle { Type::UINT } else { Type::UVEC2 })?;
                let image = self.as_image(wanted);
                let fits = image.is_some_and(|image| image.kind != ImageKind::Subpass)
                    || wanted == Type::SAMPLER;
                ensure!(fits, "a handle cannot name {}", self.describe(wanted));
            }
            (Op::ConvertRounded | Op::ConvertSaturated, &[value, how]) => {
                let from = self.value_type(value)?;
                let is_result = match op {
                    Op::ConvertRounded => self.check_rounding(how).map(|()| wanted.is_float())?,
                    _ => {
                        self.expect_value(how, Type::UINT)?;
                        let bits = self.literal_bits(how).unwrap_or(0);
                        let fits = matches!(bits, 8 | 16 | 32 | 64) && bits <= wanted.bits().into();
                        ensure!(
                            fits,
                            "a range must be of 8, 16, 32 or 64 bits, and fit the result"
                        );
                        wanted.is_integer() && wanted.bits() >= 32
                    }
                };
                ensure!(
                    is_result && is_numbers(from) && wanted == wanted.with_rows(from.rows()),
                    "no {} from {} to {}",
                    op.row().name,
                    self.describe(from),
                    self.describe(wanted)
                );
            }
            _ => refuse!(Invalid, "{} cannot take {} operands", op.row().name, args.len()),
        }
        Ok(wanted)
    }

    #[inline]
    fn check_lanes(&self, register: Value, lanes: Lanes, ty: Type) -> Result<()> {
        ensure!(self[register].op == Op::Register, "a register is needed here");
        let words = self.ty(register).rows();
        ensure!(
            (1..=4).contains(&lanes.count()) && lanes.mask() >> words == 0,
            "a component that a register of {words} does not have"
        );
        ensure!(
            is_words(ty) && ty.rows() == lanes.count(),
            "{} does not fit {} of a register's 32-bit components",
            self.describe(ty),
            lanes.count()
        );
        Ok(())
    }

    fn check_bytes(&self, bytes: Bytes, ty: Type, args: &[Value]) -> Result<()> {
        let name = bytes.space.name();
        let operands: &[Type] = match bytes.space {
            Space::Constant | Space::Storage => &[Type::UINT; 2],
            Space::Shared | Space::Local => &[Type::UINT],
            Space::Global => &[Type::UVEC2],
        };
        ensure!(args.len() == operands.len(), "{name} memory takes {} operands", operands.len());
        args.iter().zip(operands).try_for_each(|(&arg, &ty)| self.expect_value(arg, ty))?;
        let fits = match bytes.narrow {
            Some(bits) => matches!(bits, 8 | 16) && (ty == Type::INT || ty == Type::UINT),
            None => is_numbers(ty) && ty.bits() >= 32 && ty.bits() * ty.rows() <= 128,
        };
        ensure!(fits, "{name} memory cannot be reached as {}", self.describe(ty));
        Ok(())
    }

    pub(super) fn check_rounding(&self, operand: Value) -> Result<()> {
        let is_mode = |bits| bits < Rounding::ALL.len() as u64;
        let fits =
            self.ty(operand) == Type::UINT && self.literal_bits(operand).is_some_and(is_mode);
        ensure!(fits, "a rounding mode is needed here");
        Ok(())
    }

    #[inline]
    pub(super) fn check_guest_write(&self, place: Value) -> Result<()> {
        match self[place].op {
            Op::Bytes if self.bytes(place).space == Space::Constant => {
                refuse!(Invalid, "a write to a constant buffer, which can only be read")
            }
            Op::Attribute if !self.attributes(place).contains(Attributes::OUTPUT) => {
                refuse!(Invalid, "a write to an input, which can only be read")
            }
            _ => Ok(()),
        }
    }

    /// Such a place has no parts, and cannot be handed on.
    #[inline]
    pub fn check_not_guest(&self, place: Value) -> Result<()> {
        let op = self[place].op;
        let is_guest = matches!(op, Op::Register | Op::Bytes | Op::Attribute | Op::Handle);
        ensure!(!is_guest, "a guest's {} can only be used whole and directly", op.row().name);
        Ok(())
    }
}
