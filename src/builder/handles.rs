//! What a builder hands out and takes back.

use super::flow::BlockId;
use crate::ir::{self, FunctionId, Lanes, Scalar};

/// An instruction, with where it was made so that a misuse can be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    pub builder: u32,
    pub inst: ir::Value,
    pub function: FunctionId,
    pub block: u32,
}

impl Handle {
    pub fn block(self) -> BlockId {
        BlockId(self.block)
    }
}

/// The result of an operation. It never changes, and can be used wherever it is sure to have been
/// computed; what has to cross a join goes in a [`Register`] or a [`Variable`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub(super) Handle);

/// Something with a type that can be read or written: a variable, a varying, a part of one, or a
/// piece of memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable(pub(super) Handle);

/// One to four 32-bit components without a type, or a selection of them. All functions share it,
/// and it reads 0 until it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register {
    pub(super) builder: u32,
    /// Into the builder's registers.
    pub(super) index: u32,
    /// The bits of the `Lanes`; 0 after a selection that the register does not have.
    pub(super) lanes: u16,
    pub(super) is_predicate: bool,
}

impl Register {
    /// These components in this order, with 0 for x. They may repeat in what is read.
    #[inline]
    #[must_use]
    pub fn swizzle(self, components: &[u32]) -> Self {
        let old = self.lanes();
        let fits = components.len() <= 4 && components.iter().all(|&index| index < old.count());
        let chosen = components.iter().filter(|_| fits).map(|&index| old.get(index));
        Self { lanes: chosen.fold(Lanes::default(), Lanes::and).0 as u16, ..self }
    }

    /// One component.
    #[inline]
    #[must_use]
    pub fn component(self, index: u32) -> Self {
        self.swizzle(&[index])
    }

    /// The components whose bits are set, with bit 0 for x. A value that is written there has just
    /// as many.
    #[inline]
    #[must_use]
    pub fn mask(self, mask: u32) -> Self {
        let old = self.lanes();
        let chosen = (0..4).filter(|index| mask >> index & 1 != 0 && mask >> old.count() == 0);
        let lanes = chosen.fold(Lanes::default(), |lanes, index| lanes.and(old.get(index)));
        Self { lanes: lanes.0 as u16, ..self }
    }

    pub(super) fn lanes(self) -> Lanes {
        Lanes(self.lanes.into())
    }
}

/// A place in a function's code to jump to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label {
    pub(super) builder: u32,
    pub(super) index: u32,
}

/// A function that can be called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Function {
    pub(super) builder: u32,
    pub(super) id: FunctionId,
}

/// A texture with its sampler, or an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texture {
    pub(super) image: Handle,
    pub(super) sampler: Option<Handle>,
}

/// What an operation takes: a [`Value`], a [`Variable`] or [`Register`] that is read there and
/// then, or a Rust number or `bool`.
///
/// A register or a number takes the type that the operation or its other operands call for. A
/// number keeps its value, and a register its bits. Where only numbers give a type, `1` is an
/// `int`, `1u32` a `uint` and `1.0` a `float`.
#[derive(Debug, Clone, Copy)]
pub struct Operand(pub(super) Given);

impl Operand {
    pub(super) fn is_place(self) -> bool {
        matches!(self.0, Given::Variable(_) | Given::Register(_))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Given {
    Value(Handle),
    Variable(Handle),
    Register(Register),
    /// The bits of a Rust number; a signed one's are extended.
    Number(Scalar, u64),
}

/// What can be written: a [`Variable`] or a [`Register`].
#[derive(Debug, Clone, Copy)]
pub struct Place(pub(super) Given);

macro_rules! conversions {
    ($($to:ident: $from:ty, |$it:ident| $given:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from($it: $from) -> Self {
                Self($given)
            }
        }
    )*};
}

conversions! {
    Operand: Value, |value| Given::Value(value.0);
    Operand: Variable, |variable| Given::Variable(variable.0);
    Operand: Register, |register| Given::Register(register);
    Operand: Place, |place| place.0;
    Operand: bool, |truth| Given::Number(Scalar::Bool, truth.into());
    Operand: i32, |number| Given::Number(Scalar::I32, number as u64);
    Operand: u32, |number| Given::Number(Scalar::U32, number.into());
    Operand: i64, |number| Given::Number(Scalar::I64, number as u64);
    Operand: u64, |number| Given::Number(Scalar::U64, number);
    Operand: f32, |number| Given::Number(Scalar::F32, number.to_bits().into());
    Operand: f64, |number| Given::Number(Scalar::F64, number.to_bits());
    Place: Variable, |variable| Given::Variable(variable.0);
    Place: Register, |register| Given::Register(register);
}

/// What a call returns once the builder has failed.
pub(super) trait Blank {
    const BLANK: Self;
}

macro_rules! blanks {
    ($($ty:ty = $blank:expr;)*) => {$(
        impl Blank for $ty {
            const BLANK: Self = $blank;
        }
    )*};
}

blanks! {
    () = ();
    Handle = Self { builder: 0, inst: ir::Value(0), function: FunctionId(0), block: 0 };
    Value = Self(Handle::BLANK);
    Variable = Self(Handle::BLANK);
    Register = Self { builder: 0, index: 0, lanes: 0, is_predicate: false };
    Label = Self { builder: 0, index: 0 };
    Function = Self { builder: 0, id: FunctionId(0) };
    Texture = Self { image: Handle::BLANK, sampler: None };
}
