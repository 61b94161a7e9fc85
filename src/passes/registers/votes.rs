//! Chooses a type for some bits by how they are made and used.
//!
//! It is the one that needs the fewest casts, but no integer's bits pass through a float on their
//! way to an integer, since a driver may flush a denormal or change a NaN there.

use crate::ir::Scalar;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Votes {
    floats: u32,
    signed: u32,
    unsigned: u32,
    /// It is given, or gives, bits that are no plain float.
    takes_bits: bool,
    gives_bits: bool,
    /// It is given a truth, or something else.
    takes_truth: bool,
    takes_number: bool,
}

impl Votes {
    fn count(&mut self, scalar: Scalar) {
        self.floats += u32::from(scalar == Scalar::F32);
        self.signed += u32::from(scalar == Scalar::I32);
        self.unsigned += u32::from(scalar == Scalar::U32);
    }

    /// `None` is bits of no type.
    pub fn take(&mut self, scalar: Option<Scalar>) {
        scalar.inspect(|&scalar| self.count(scalar));
        self.takes_bits |= scalar != Some(Scalar::F32);
        self.takes_truth |= scalar == Some(Scalar::Bool);
        self.takes_number |= scalar != Some(Scalar::Bool);
    }

    pub fn take_literal(&mut self, bits: u32) {
        self.takes_bits |= !crate::passes::simplify::is_plain_float(bits);
        self.takes_number |= bits != 0 && bits != u32::MAX;
    }

    #[inline]
    pub fn give(&mut self, scalar: Option<Scalar>) {
        scalar.inspect(|&scalar| self.count(scalar));
        self.gives_bits |= scalar != Some(Scalar::F32);
    }

    pub fn include(&mut self, other: Self) {
        self.floats += other.floats;
        self.signed += other.signed;
        self.unsigned += other.unsigned;
        self.takes_bits |= other.takes_bits;
        self.gives_bits |= other.gives_bits;
        self.takes_truth |= other.takes_truth;
        self.takes_number |= other.takes_number;
    }

    pub fn scalar(self) -> Scalar {
        let is_safe = !self.takes_bits || !self.gives_bits;
        match self.floats {
            _ if self.takes_truth && !self.takes_number => Scalar::Bool,
            floats if is_safe && floats > 0 && floats >= self.signed + self.unsigned => Scalar::F32,
            _ if self.signed > 0 && self.signed >= self.unsigned => Scalar::I32,
            _ => Scalar::U32,
        }
    }
}
