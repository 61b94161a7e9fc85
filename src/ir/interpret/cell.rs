//! One scalar, and how far a driver must agree with it.

use crate::ir::Scalar;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Accuracy {
    #[default]
    Exact,
    /// Either zero would do. Only a run that holds drivers to their practice gives it.
    SomeZero,
    /// Any NaN would do.
    SomeNan,
    /// A driver may round otherwise, flush a denormal or pick the other zero.
    Inexact,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Cell {
    /// Zeros above the scalar's width.
    pub bits: u64,
    /// The bits that could be anything.
    pub undefined: u64,
    pub accuracy: Accuracy,
}

/// The scalars of a value in order: a matrix by columns, an address as one.
pub(super) type Data = Vec<Cell>;

pub(super) fn ones(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

impl Cell {
    pub const UNDEFINED: Self = Self { bits: 0, undefined: u64::MAX, accuracy: Accuracy::Exact };

    pub fn exact(bits: impl Into<u64>) -> Self {
        Self { bits: bits.into(), ..Self::default() }
    }

    pub fn is_defined(self) -> bool {
        self.undefined == 0
    }

    pub fn is_exact(self) -> bool {
        self.is_defined() && self.accuracy == Accuracy::Exact
    }

    pub fn word(self) -> u32 {
        self.bits as u32
    }

    pub(super) fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The number that an integer or a Boolean stands for.
    pub(super) fn integer(self, scalar: Scalar) -> i128 {
        let is_negative = scalar.is_signed() && self.bits >> (scalar.bits() - 1) & 1 != 0;
        i128::from(self.bits) - (i128::from(is_negative) << scalar.bits())
    }

    pub(super) fn of_integer(number: i128, scalar: Scalar) -> Self {
        Self::exact(number as u64).low(scalar.bits())
    }

    pub(super) fn low(self, width: u32) -> Self {
        Self { bits: self.bits & ones(width), undefined: self.undefined & ones(width), ..self }
    }

    /// Moves the bits, and with them which ones are undefined.
    pub(super) fn moved(self, how: impl Fn(u64) -> u64) -> Self {
        Self { bits: how(self.bits), undefined: how(self.undefined), ..self }
    }

    /// The bits of two cells that have none in common.
    pub(super) fn joined(self, other: Self) -> Self {
        let (bits, undefined) = (self.bits | other.bits, self.undefined | other.undefined);
        Self { bits, undefined, accuracy: self.accuracy.max(other.accuracy) }
    }

    pub(super) fn inexact_if(self, condition: bool) -> Self {
        if condition { Self { accuracy: Accuracy::Inexact, ..self } } else { self }
    }

    pub(super) fn undefined_if(self, condition: bool) -> Self {
        if condition { Self { undefined: u64::MAX, ..self } } else { self }
    }

    /// A result that depends on every bit of these.
    pub(super) fn computed_from(self, inputs: &[Self]) -> Self {
        self.undefined_if(inputs.iter().any(|input| !input.is_defined()))
            .inexact_if(inputs.iter().any(|input| input.accuracy != Accuracy::Exact))
    }

    /// The same for floats, where one NaN is as good as another.
    pub(super) fn computed_from_floats(self, inputs: &[Self]) -> Self {
        self.undefined_if(inputs.iter().any(|input| !input.is_defined()))
            .inexact_if(inputs.iter().any(|input| input.accuracy == Accuracy::Inexact))
    }
}
