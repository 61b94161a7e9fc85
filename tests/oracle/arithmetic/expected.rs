//! What a component of a result may be.

use super::number::{Number, format};
use crate::ir::Scalar;

#[derive(Debug, Clone)]
pub enum Expected {
    /// These bits, or any NaN for a NaN.
    Is(Number),
    /// The same for each half of a word.
    Halves([Number; 2]),
    /// A float, and how far from it the result may be.
    Near(f64, f64),
    OneOf(Vec<Expected>),
    /// The row calls it undefined, or calls it inexact where no specification bounds the error.
    Any,
}

impl From<Number> for Expected {
    fn from(number: Number) -> Self {
        Self::Is(number)
    }
}

impl From<bool> for Expected {
    fn from(truth: bool) -> Self {
        Self::Is(Number::truth(truth))
    }
}

impl<T: Into<Self>> From<Option<T>> for Expected {
    fn from(defined: Option<T>) -> Self {
        defined.map_or(Self::Any, T::into)
    }
}

/// The kind that a result is kept as. It shows any stray bits that emulating a narrow one left.
pub fn widened(kind: Scalar) -> Scalar {
    match kind {
        Scalar::F16 => Scalar::F32,
        Scalar::I8 | Scalar::I16 => Scalar::I32,
        Scalar::U8 | Scalar::U16 | Scalar::Bool => Scalar::U32,
        _ => kind,
    }
}

fn is_same(a: Number, b: Number) -> bool {
    a == b || a.is_nan() && b.is_nan()
}

impl Expected {
    pub fn either(choices: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::OneOf(choices.into_iter().map(Into::into).collect())
    }

    /// Within so many units in the last place of `scale`, and a flushed denormal. GLSL asks no more
    /// of a double than of a float, and nothing where the result is not finite.
    pub fn within(kind: Scalar, value: f64, ulps: f64, scale: f64) -> Self {
        let (fraction, bias) = format(if kind == Scalar::F16 { kind } else { Scalar::F32 });
        let (scale, least_normal) = (scale.abs(), 2f64.powi(1 - bias));
        match value.abs().max(scale) < 2f64.powi(bias) && !value.is_nan() {
            true => Self::Near(value, ulps * scale * 2f64.powi(-fraction) + least_normal),
            false => Self::Any,
        }
    }

    /// A zero may have either sign.
    pub fn with_either_zero(self) -> Self {
        match self {
            Self::Is(x) if x.kind.is_float() && x.f() == 0.0 => Self::either([x, x.negated()]),
            _ => self,
        }
    }

    /// What a driver that flushes denormals may give instead.
    pub fn flushed(&self) -> Option<Self> {
        match *self {
            Self::Is(x) if x.flushed() != x => Some(Self::Is(x.flushed()).with_either_zero()),
            _ => None,
        }
    }

    /// `found` is of the widened kind.
    pub fn accepts(&self, found: Number) -> bool {
        match self {
            Self::Is(x) if x.kind == Scalar::F16 => {
                is_same(Number::float(Scalar::F32, x.f()), found)
            }
            Self::Is(x) if x.kind.is_float() => is_same(*x, found),
            Self::Is(x) => x.i() == found.i(),
            Self::Halves(halves) => (0..2)
                .all(|at| is_same(halves[at], Number::new(Scalar::F16, found.u() >> (16 * at)))),
            Self::Near(value, tolerance) => (found.f() - value).abs() <= *tolerance,
            Self::OneOf(choices) => choices.iter().any(|choice| choice.accepts(found)),
            Self::Any => true,
        }
    }

    pub fn is_any(&self) -> bool {
        match self {
            Self::OneOf(choices) => choices.iter().any(Self::is_any),
            _ => matches!(self, Self::Any),
        }
    }
}
