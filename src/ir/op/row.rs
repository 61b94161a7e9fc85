//! What a row of the table of operations says.

use crate::extension::Extension;
use crate::ir::{Scalar, Type};
use crate::stage::Stages;

/// The types that an operation is generic over. Its first operand fixes which one: call it T.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Class {
    pub scalars: u16,
    /// A mask of the types' `size_bit`s.
    sizes: u16,
}

impl Class {
    const VECTORS: u16 = 0b1111;

    /// The scalars and vectors of some kinds.
    pub const fn of(scalars: &[Scalar]) -> Self {
        Self { scalars: Scalar::mask(scalars), sizes: Self::VECTORS }
    }

    pub const fn or(self, other: Self) -> Self {
        Self { scalars: self.scalars | other.scalars, ..self }
    }

    pub const fn rows(self, min_rows: u32, max_rows: u32) -> Self {
        Self { sizes: (1 << max_rows) - (1 << (min_rows - 1)), ..self }
    }

    pub const fn with_matrices(self) -> Self {
        Self { sizes: self.sizes | !Self::VECTORS, ..self }
    }

    pub fn min_rows(self) -> u32 {
        self.sizes.trailing_zeros() + 1
    }

    #[cfg(test)]
    pub fn max_rows(self) -> u32 {
        (self.sizes & Self::VECTORS).ilog2() + 1
    }

    #[cfg(test)]
    pub fn has_matrices(self) -> bool {
        self.sizes > Self::VECTORS
    }

    #[inline]
    pub fn has(self, ty: Type) -> bool {
        self.scalars & ty.kind() != 0 && self.sizes & ty.size_bit() != 0
    }
}

/// The type of an operand or a result, in terms of T.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    /// T.
    Same,
    /// T, or one scalar for all its components.
    Spread,
    /// A component of T.
    Component,
    /// As many of a scalar as T has components.
    Many(Scalar),
    /// As many 32-bit integers of either sign.
    Counts,
    Is(Type),
    Constant(Type),
    /// A place of type T that receives a second result.
    Out,
    /// The same, of signed integers.
    OutInts,
    /// A place of type T that other invocations can reach.
    Atomic,
    /// A place of type T in a fragment input.
    Interpolant,
}

impl Operand {
    #[inline]
    pub fn resolve(self, generic: Type) -> Type {
        match self {
            Self::Component => generic.component(),
            Self::Many(scalar) => generic.with_scalar(scalar),
            Self::Counts | Self::OutInts => generic.with_scalar(Scalar::I32),
            Self::Is(ty) | Self::Constant(ty) => ty,
            Self::Same | Self::Spread | Self::Out | Self::Atomic | Self::Interpolant => generic,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Signature {
    pub class: Class,
    pub operands: &'static [Operand],
    pub result: Operand,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// The result follows from the operands.
    None,
    /// It reads memory.
    Reads,
    /// The result depends on which invocations run it together.
    Converges,
    /// It writes the places among its operands.
    Writes,
    /// It orders, or depends on, everything around it.
    Orders,
    /// It opens, divides or closes a construct.
    Structure,
    /// Nothing after it in its arm runs.
    Leaves,
}

/// GLSL's operators, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    Conditional,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Infix(&'static str, Precedence),
    Prefix(&'static str),
    /// An operator for scalars and a function for vectors.
    Compare(&'static str, Precedence, &'static str),
    Call(&'static str),
    /// `atomic` or `imageAtomic`, and this.
    Atomic(&'static str),
    /// A function in `helpers-glsl/`.
    Helper(&'static str),
    /// The printer has code for it.
    Special,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Row {
    pub name: &'static str,
    /// `None` where the validator has code for it.
    pub signature: Option<Signature>,
    pub effect: Effect,
    pub spelling: Spelling,
    pub extension: Option<Extension>,
    pub stages: Stages,
    /// Every conforming driver gives the same bits.
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the reference of operations"))]
    pub exact: bool,
    /// When the result is undefined.
    #[cfg_attr(not(test), expect(dead_code, reason = "read by the reference of operations"))]
    pub undefined: &'static str,
}

pub(super) const fn special(name: &'static str) -> Row {
    Row {
        name,
        signature: None,
        effect: Effect::None,
        spelling: Spelling::Special,
        extension: None,
        stages: Stages::ALL,
        exact: true,
        undefined: "",
    }
}

pub(super) const fn row(
    name: &'static str,
    class: Class,
    operands: &'static [Operand],
    result: Operand,
) -> Row {
    Row { signature: Some(Signature { class, operands, result }), ..special(name) }
}

impl Row {
    pub(super) const fn infix(self, symbol: &'static str, precedence: Precedence) -> Self {
        Self { spelling: Spelling::Infix(symbol, precedence), ..self }
    }

    pub(super) const fn prefix(self, symbol: &'static str) -> Self {
        Self { spelling: Spelling::Prefix(symbol), ..self }
    }

    pub(super) const fn compare(
        self,
        symbol: &'static str,
        precedence: Precedence,
        function: &'static str,
    ) -> Self {
        Self { spelling: Spelling::Compare(symbol, precedence, function), ..self }
    }

    pub(super) const fn call(self, function: &'static str) -> Self {
        Self { spelling: Spelling::Call(function), ..self }
    }

    pub(super) const fn atomic(self, suffix: &'static str) -> Self {
        Self { spelling: Spelling::Atomic(suffix), effect: Effect::Writes, ..self }
    }

    pub(super) const fn helper(self, function: &'static str) -> Self {
        Self { spelling: Spelling::Helper(function), ..self }
    }

    pub(super) const fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) const fn needs(self, extension: Extension) -> Self {
        Self { extension: Some(extension), ..self }
    }

    pub(super) const fn only(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    pub(super) const fn inexact(self) -> Self {
        Self { exact: false, ..self }
    }

    pub(super) const fn undefined(self, undefined: &'static str) -> Self {
        Self { undefined, ..self }
    }
}
