//! What a guest's instructions have that GLSL lacks: memory by bytes, attributes by address, and
//! rounding modes.

use bitflags::bitflags;

use super::{Memory, Module, Name, Op, Scalar, Type, Value};
use crate::ConstantWord;
use crate::error::{Result, refuse};

/// Which way a result goes that its type cannot hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest, and to the even one of two that are as near.
    #[default]
    NearestEven,
    /// Towards negative infinity.
    Down,
    /// Towards positive infinity.
    Up,
    /// Towards zero.
    Zero,
}

impl Rounding {
    /// As an operand it is a `u32` literal that indexes this.
    pub(crate) const ALL: [Self; 4] = [Self::NearestEven, Self::Down, Self::Up, Self::Zero];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    /// A slot and a byte offset. A slot that the module does not have reads 0.
    Constant,
    /// The same, and such a slot ignores stores.
    Storage,
    /// A byte offset.
    Shared,
    Local,
    /// An address as two words, the low one first. Outside every buffer it reads 0 and ignores stores.
    Global,
}

impl Space {
    pub const ALL: [Self; 5] =
        [Self::Constant, Self::Storage, Self::Shared, Self::Local, Self::Global];

    pub fn name(self) -> &'static str {
        ["constant", "storage", "shared", "local", "global"][self as usize]
    }

    pub fn has_slots(self) -> bool {
        matches!(self, Self::Constant | Self::Storage)
    }
}

/// The immediate of a `Bytes` place. Its offset is rounded down to a multiple of 4, or of the
/// size of a narrow access; a 64-bit atomic's to a multiple of 8.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bytes {
    pub space: Space,
    /// 8 or 16: memory has only that many bits of the place's 32-bit integer, which a load extends
    /// by its sign.
    pub narrow: Option<u32>,
}

impl Bytes {
    pub fn encode(self) -> u64 {
        self.space as u64 | u64::from(self.narrow.unwrap_or(0)) << 8
    }

    pub fn decode(immediate: u64) -> Self {
        let space = Space::ALL[(immediate as u8).min(Space::Global as u8) as usize];
        Self { space, narrow: Some((immediate >> 8) as u32).filter(|&bits| bits != 0) }
    }
}

bitflags! {
    /// The immediate of an `Attribute` place: which of the four address spaces it is in.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Attributes: u64 {
        const OUTPUT = 1;
        const PATCH = 2;
    }
}

/// A constant or storage buffer, or all of shared or of local memory, whose slot is 0. A literal
/// slot needs no such declaration.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Buffer {
    pub space: Space,
    pub slot: u32,
    pub name: Name,
    /// In bytes.
    pub size: Option<u32>,
    pub memory: Memory,
    /// It is a piece of global memory: here are its 64-bit address and then its 32-bit size.
    pub located_by: Option<ConstantWord>,
}

impl Module {
    pub fn bytes(&self, place: Value) -> Bytes {
        Bytes::decode(self[place].immediate)
    }

    /// The slot of the buffer that a `Bytes` place is in, if that is known in advance.
    pub fn slot_of(&self, place: Value) -> Option<u32> {
        match self.bytes(place).space {
            Space::Global => None,
            Space::Shared | Space::Local => Some(0),
            _ => self.literal_bits(self.arg(place, 0)).map(|slot| slot as u32),
        }
    }

    /// The byte offset of a `Bytes` place, or its address.
    pub fn offset_of(&self, place: Value) -> Value {
        self.arg(place, self.args(place).len() - 1)
    }

    /// A place in a constant or storage buffer.
    pub fn bytes_in(&mut self, bytes: Bytes, slot: u32, offset: Value, ty: Type) -> Result<Value> {
        self.buffer(bytes.space, slot);
        let slot = self.uint(slot);
        self.emit(Op::Bytes, ty, &[slot, offset], bytes.encode())
    }

    /// The `uint` that is some words after this one.
    pub fn load_constant(&mut self, word: ConstantWord, after: u32) -> Result<Value> {
        let offset = self.uint(word.offset.wrapping_add(4 * after));
        let bytes = Bytes { space: Space::Constant, narrow: None };
        self.bytes_in(bytes, word.slot, offset, Type::UINT).and_then(|place| self.load(place))
    }

    /// An offset as an index, if it has one, times a stride plus a constant.
    pub fn linear_form(&self, offset: Value) -> (Option<Value>, u32, u32) {
        let right =
            |value: Value| self.literal_bits(*self.args(value).get(1)?).map(|bits| bits as u32);
        let uncast = |value: Value| {
            let is_cast = self[value].op == Op::Bitcast && self.ty(self.arg(value, 0)).is_integer();
            if is_cast { self.arg(value, 0) } else { value }
        };
        let mut value = uncast(offset);
        let constant = match (self[value].op, right(value)) {
            (Op::Literal, _) => return (None, 1, self[value].immediate as u32),
            (Op::Add, Some(term)) => term,
            (Op::Subtract, Some(term)) => term.wrapping_neg(),
            _ => 0,
        };
        if constant != 0 {
            value = uncast(self.arg(value, 0));
        }
        let stride = match (self[value].op, right(value)) {
            (Op::Multiply, Some(factor @ 1..0x1_0000)) => factor,
            (Op::ShiftLeft | Op::ShiftLeftMasked | Op::ShiftLeftClamped, Some(count @ ..16)) => {
                1 << count
            }
            _ => return (Some(value), 1, constant),
        };
        (Some(uncast(self.arg(value, 0))), stride, constant)
    }

    pub fn attributes(&self, place: Value) -> Attributes {
        Attributes::from_bits_truncate(self[place].immediate)
    }

    pub fn rounding(&self, operand: Value) -> Rounding {
        Rounding::ALL[self[operand].immediate as usize & 3]
    }

    /// The index of a buffer, which is declared if it is new.
    pub fn buffer(&mut self, space: Space, slot: u32) -> usize {
        let found = self.buffers.iter().position(|it| it.space == space && it.slot == slot);
        found.unwrap_or_else(|| {
            let (name, memory) = (Name::NONE, Memory::empty());
            self.buffers.push(Buffer { space, slot, name, size: None, memory, located_by: None });
            self.buffers.len() - 1
        })
    }

    /// The bits of 32-bit components as another kind. True is all ones, and all but 0 is true.
    pub fn reinterpret(&mut self, value: Value, scalar: Scalar) -> Result<Value> {
        let from = self.value_type(value)?;
        let (to, words) = (from.with_scalar(scalar), from.with_scalar(Scalar::U32));
        if from == to && from.is_numeric() {
            Ok(value)
        } else if from.scalar() == Some(Scalar::Bool) {
            let words = if to.is_integer() { to } else { words };
            let (ones, zero) = (self.splat_literal(words, u64::MAX), self.splat_literal(words, 0));
            self.select(value, ones, zero).and_then(|mask| self.bitcast(mask, to))
        } else if scalar == Scalar::Bool {
            let bits = if from.is_integer() { value } else { self.bitcast(value, words)? };
            self.op_with(Op::NotEqual, bits, 0)
        } else {
            self.bitcast(value, to)
        }
    }

    /// An atomic on `ty`, where the place is a word of another type.
    pub fn atomic_as(
        &mut self,
        op: Op,
        place: Value,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value> {
        let word = self.ty(place);
        let emulated = match op {
            _ if word == ty => op,
            Op::AtomicAdd if ty.is_float() => Op::AtomicAddFloatBits,
            Op::AtomicMin if ty.is_float() => Op::AtomicMinFloatBits,
            Op::AtomicMax if ty.is_float() => Op::AtomicMaxFloatBits,
            _ if word.is_float() && op != Op::AtomicExchange => {
                refuse!(Unsupported, "an atomic on the bits of a float")
            }
            Op::AtomicMin => Op::AtomicMinOtherSign,
            Op::AtomicMax => Op::AtomicMaxOtherSign,
            Op::AtomicMinOtherSign => Op::AtomicMin,
            Op::AtomicMaxOtherSign => Op::AtomicMax,
            _ => op,
        };
        let takes_floats = ty.is_float() && emulated != op;
        let mut args = vec![place];
        for &operand in operands {
            let is_as_given = takes_floats || self.ty(operand) != ty;
            args.push(if is_as_given { operand } else { self.bitcast(operand, word)? });
        }
        let old = self.op(emulated, &args)?;
        if self.ty(old) == word { self.bitcast(old, ty) } else { Ok(old) }
    }
}

impl Op {
    /// On integers it gives the same bits whichever sign they have.
    pub fn ignores_sign(self) -> bool {
        use Op::*;
        matches!(
            self,
            Add | Subtract
                | Multiply
                | Negate
                | BitNot
                | BitAnd
                | BitOr
                | BitXor
                | ShiftLeft
                | ShiftLeftMasked
                | ShiftLeftClamped
                | FieldInsert
                | FieldInsertClamped
                | BitReverse
                | BitCount
                | FindLsb
                | Equal
                | NotEqual
        )
    }
}
