//! Scalars, and IEEE 754 arithmetic on integers of any length. Nothing here comes from the library.

use std::fmt;

use crate::Rounding;
use crate::ir::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub kind: Scalar,
    pub bits: u64,
}

/// A finite number: the magnitude times two to the exponent.
#[derive(Clone, Copy)]
struct Term {
    negative: bool,
    magnitude: u128,
    exponent: i32,
}

/// The bits of a float's fraction, and its bias.
pub fn format(kind: Scalar) -> (i32, i32) {
    match kind {
        Scalar::F16 => (10, 15),
        Scalar::F32 => (23, 127),
        _ => (52, 1023),
    }
}

pub fn range(bits: u32, signed: bool) -> (i128, i128) {
    if signed { (-(1 << (bits - 1)), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}

impl Number {
    /// From the low bits.
    pub fn new(kind: Scalar, bits: i128) -> Self {
        let width = if kind == Scalar::Bool { 1 } else { kind.bits() };
        Self { kind, bits: bits as u64 & u64::MAX >> (64 - width) }
    }

    pub fn truth(value: bool) -> Self {
        Self::new(Scalar::Bool, value.into())
    }

    /// The nearest float.
    pub fn float(kind: Scalar, value: f64) -> Self {
        match kind {
            Scalar::F64 => Self { kind, bits: value.to_bits() },
            Scalar::F32 => Self { kind, bits: (value as f32).to_bits().into() },
            _ => Self::float(Scalar::F64, value).rounded(kind, Rounding::NearestEven),
        }
    }

    pub fn i(self) -> i128 {
        i128::from(self.bits)
            - (i128::from(self.kind.is_signed() && self.top()) << self.kind.bits())
    }

    pub fn u(self) -> i128 {
        self.bits.into()
    }

    pub fn f(self) -> f64 {
        let magnitude = match (self.kind, self.bits & 0x7fff) {
            (Scalar::F64, _) => return f64::from_bits(self.bits),
            (Scalar::F32, _) => return f32::from_bits(self.bits as u32).into(),
            (_, 0x7c00) => f64::INFINITY,
            (_, 0x7c01..) => f64::NAN,
            _ => self.term().magnitude as f64 * 2f64.powi(self.term().exponent),
        };
        if self.top() { -magnitude } else { magnitude }
    }

    /// The sign bit.
    pub fn top(self) -> bool {
        self.bits >> (self.kind.bits() - 1) != 0
    }

    pub fn negated(self) -> Self {
        Self { bits: self.bits ^ 1 << (self.kind.bits() - 1), ..self }
    }

    pub fn is_nan(self) -> bool {
        self.kind.is_float() && self.f().is_nan()
    }

    pub fn flushed(self) -> Self {
        let sign = 1 << (self.kind.bits() - 1);
        let is_tiny = self.kind.is_float() && (self.bits & !sign) >> format(self.kind).0 == 0;
        if is_tiny { Self { bits: self.bits & sign, ..self } } else { self }
    }

    fn term(self) -> Term {
        if !self.kind.is_float() {
            return Term {
                negative: self.i() < 0,
                magnitude: self.i().unsigned_abs(),
                exponent: 0,
            };
        }
        let (fraction, bias) = format(self.kind);
        let biased = (self.bits >> fraction) as i32 & (2 * bias + 1);
        let magnitude = self.bits & ((1 << fraction) - 1) | u64::from(biased != 0) << fraction;
        let exponent = biased.max(1) - bias - fraction;
        Term { negative: self.top(), magnitude: magnitude.into(), exponent }
    }

    /// An integer or a float as a float.
    pub fn rounded(self, kind: Scalar, mode: Rounding) -> Self {
        match self.kind.is_float() && !self.f().is_finite() {
            true => non_finite(kind, self.f()),
            false => round_sum(&[self.term()], kind, mode),
        }
    }

    /// The product of the factors, plus the addend if there is one, rounded once.
    pub fn fused(factors: &[Self], addend: Option<Self>, mode: Rounding) -> Self {
        let kind = factors[0].kind;
        if factors.iter().chain(&addend).any(|x| !x.f().is_finite()) {
            // Only the signs of the finite ones matter, and whether they are zero.
            let tamed =
                |x: &Self| if x.f().is_finite() && x.f() != 0.0 { x.f().signum() } else { x.f() };
            let product: f64 = factors.iter().map(tamed).product();
            return non_finite(kind, product + addend.as_ref().map_or(0.0, tamed));
        }
        let product = factors.iter().map(|x| x.term()).reduce(|a, b| Term {
            negative: a.negative != b.negative,
            magnitude: a.magnitude * b.magnitude,
            exponent: a.exponent + b.exponent,
        });
        round_sum(&Vec::from_iter(product.into_iter().chain(addend.map(Self::term))), kind, mode)
    }
}

fn non_finite(kind: Scalar, value: f64) -> Number {
    let (fraction, bias) = format(kind);
    let bits = i128::from(2 * bias + 1) << fraction | i128::from(value.is_nan()) << (fraction - 1);
    if value < 0.0 { Number::new(kind, bits).negated() } else { Number::new(kind, bits) }
}

/// The magnitude of a sum in 32-bit digits, the last of which has the place `unit`, and its sign.
fn exact_sum(terms: &[Term], unit: i32) -> (Vec<i128>, bool) {
    let length = terms.iter().map(|term| (term.exponent - unit) as usize / 32 + 6).max().unwrap();
    let sum_with = |negated: bool| {
        let mut digits = vec![0i128; length];
        for term in terms {
            let place = (term.exponent - unit) as usize;
            for index in 0..4 {
                let digit = i128::from((term.magnitude >> (32 * index)) as u32) << (place % 32);
                digits[place / 32 + index] += if term.negative == negated { digit } else { -digit };
            }
        }
        let mut carry = 0;
        for digit in &mut digits {
            (carry, *digit) = ((*digit + carry) >> 32, (*digit + carry) & 0xffff_ffff);
        }
        (carry == 0).then_some((digits, negated))
    };
    sum_with(false).or_else(|| sum_with(true)).unwrap()
}

fn round_sum(terms: &[Term], kind: Scalar, mode: Rounding) -> Number {
    let signed = |bits, negative| match negative {
        true => Number::new(kind, bits).negated(),
        false => Number::new(kind, bits),
    };
    let unit = terms.iter().map(|term| term.exponent).min().unwrap();
    let (digits, negative) = exact_sum(terms, unit);
    let Some(last) = digits.iter().rposition(|&digit| digit != 0) else {
        let agree = terms.iter().all(|term| term.negative == terms[0].negative);
        return signed(0, if agree { terms[0].negative } else { mode == Rounding::Down });
    };
    let first = digits.iter().position(|&digit| digit != 0).unwrap();
    let highest = unit + 32 * last as i32 + digits[last].ilog2() as i32;
    let lowest = unit + 32 * first as i32 + digits[first].trailing_zeros() as i32;
    let bit = |place: i32| match (lowest..=highest).contains(&place) {
        true => digits[(place - unit) as usize / 32] >> ((place - unit) % 32) & 1,
        false => 0,
    };
    let (fraction, bias) = format(kind);
    let top = highest.max(1 - bias);
    let end = top - fraction;
    let kept = (end..=top).rev().fold(0, |kept, place| 2 * kept + bit(place));
    let is_outwards = mode == if negative { Rounding::Down } else { Rounding::Up };
    let goes_up = match mode {
        Rounding::NearestEven => bit(end - 1) == 1 && (lowest < end - 1 || kept % 2 == 1),
        _ => is_outwards && lowest < end,
    };
    let infinity = i128::from(2 * bias + 1) << fraction;
    let largest = infinity - i128::from(!is_outwards && mode != Rounding::NearestEven);
    let bits = (i128::from(top + bias - 1) << fraction) + kept + i128::from(goes_up);
    signed(bits.min(largest), negative)
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind.is_float() {
            true => write!(f, "{:e} ({:#x})", self.f(), self.bits),
            false => write!(f, "{} ({:#x})", self.i(), self.bits),
        }
    }
}

/// The processor knows the nearest result, and on which side of a float's the exact one lies.
#[test]
fn the_reference_agrees_with_the_processor() {
    use super::domain::Domain;
    let same = |a: Number, b: Number| a == b || a.is_nan() && b.is_nan();
    for (domain, row) in (0..4096).flat_map(|row| [(Domain::Edges, row), (Domain::Hard, row)]) {
        let [a, b, c] = [0, 1, 2].map(|position| domain.at(Scalar::F64, position, row, 0));
        let wanted = Number::float(Scalar::F64, a.f().mul_add(b.f(), c.f()));
        let found = Number::fused(&[a, b], Some(c), Rounding::NearestEven);
        assert!(same(found, wanted), "{a:?} * {b:?} + {c:?} is {wanted:?}, not {found:?}");

        let [a, b] = [0, 1].map(|position| domain.at(Scalar::F32, position, row, 0));
        let (exact, nearest) = (a.f() * b.f(), (a.f() * b.f()) as f32);
        let down = if f64::from(nearest) > exact { nearest.next_down() } else { nearest };
        let up = if f64::from(nearest) < exact { nearest.next_up() } else { nearest };
        let zero = if exact < 0.0 { up } else { down };
        for (mode, wanted) in Rounding::ALL.into_iter().zip([nearest, down, up, zero]) {
            let found = Number::fused(&[a, b], None, mode);
            assert!(
                same(found, Number::float(Scalar::F32, wanted.into())),
                "{a:?} * {b:?} {mode:?}"
            );
        }
    }
}
