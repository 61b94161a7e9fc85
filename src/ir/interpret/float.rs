//! IEEE 754 in integers: sums, products and conversions that round once, in any direction.

use super::cell::{Accuracy, Cell, ones};
use crate::ir::{Rounding, Scalar};

/// A finite number: the magnitude times two to the exponent.
#[derive(Debug, Clone, Copy)]
struct Finite {
    is_negative: bool,
    magnitude: u128,
    exponent: i32,
}

fn fraction_bits(format: Scalar) -> u32 {
    match format {
        Scalar::F16 => 10,
        Scalar::F32 => 23,
        _ => 52,
    }
}

fn infinity(format: Scalar) -> u64 {
    ones(format.bits() - 1) & !ones(fraction_bits(format))
}

/// The exponent of the least denormal.
fn least_exponent(format: Scalar) -> i32 {
    match format {
        Scalar::F16 => -24,
        Scalar::F32 => -149,
        _ => -1074,
    }
}

impl Finite {
    fn decode(bits: u64, format: Scalar) -> Self {
        let width = fraction_bits(format);
        let field = (bits & infinity(format)) >> width;
        Self {
            is_negative: bits >> (format.bits() - 1) & 1 != 0,
            magnitude: (bits & ones(width) | u64::from(field != 0) << width).into(),
            exponent: least_exponent(format) + field.max(1) as i32 - 1,
        }
    }

    fn of(number: f64) -> Self {
        Self::decode(number.to_bits(), Scalar::F64)
    }

    /// With its highest bit at 125, which leaves room for a carry.
    fn normalized(self) -> Self {
        let shift = self.magnitude.leading_zeros() - 2;
        Self { magnitude: self.magnitude << shift, exponent: self.exponent - shift as i32, ..self }
    }

    /// Bits that do not fit are far below the last one kept, so one sticky bit stands for them.
    fn plus(self, other: Self, rounding: Rounding) -> Self {
        let is_down = rounding == Rounding::Down;
        let agree = self.is_negative == other.is_negative;
        match (self.magnitude, other.magnitude) {
            (0, 0) if !agree => return Self { is_negative: is_down, ..self },
            (_, 0) => return self,
            (0, _) => return other,
            _ => {}
        }
        let mut pair = [self.normalized(), other.normalized()];
        pair.sort_by_key(|number| (number.exponent, number.magnitude));
        let [small, large] = pair;
        let shift = (large.exponent - small.exponent).min(127) as u32;
        let kept = small.magnitude >> shift;
        let aligned = kept | u128::from(kept << shift != small.magnitude);
        let magnitude = if agree { large.magnitude + aligned } else { large.magnitude - aligned };
        let is_negative = if magnitude == 0 { is_down } else { large.is_negative };
        Self { is_negative, magnitude, ..large }
    }

    fn encode(self, format: Scalar, rounding: Rounding) -> u64 {
        let sign = u64::from(self.is_negative) << (format.bits() - 1);
        if self.magnitude == 0 {
            return sign;
        }
        let width = fraction_bits(format);
        let top = self.exponent + self.magnitude.ilog2() as i32;
        let last = (top - width as i32).max(least_exponent(format));
        let (kept, is_half_set, has_more) = match last - self.exponent {
            shift @ ..=0 => (self.magnitude << -shift, false, false),
            shift @ 1..128 => {
                let has_more = self.magnitude.trailing_zeros() < shift as u32 - 1;
                (self.magnitude >> shift, self.magnitude >> (shift - 1) & 1 != 0, has_more)
            }
            _ => (0, false, true),
        };
        let is_outward = rounding == if self.is_negative { Rounding::Down } else { Rounding::Up };
        let goes_up = match rounding {
            Rounding::NearestEven => is_half_set && (has_more || kept & 1 != 0),
            _ => is_outward && (is_half_set || has_more),
        };
        let field = (last - least_exponent(format)) as u128;
        let bits = (field << width) + kept + u128::from(goes_up);
        let overflows_to_infinity = is_outward || rounding == Rounding::NearestEven;
        let greatest = infinity(format) - u64::from(!overflows_to_infinity);
        sign | bits.min(greatest.into()) as u64
    }
}

impl Cell {
    /// A double holds every half and float.
    pub(super) fn float(self, format: Scalar) -> f64 {
        match format {
            Scalar::F16 => {
                let half = Finite::decode(self.bits, format);
                let magnitude = match self.bits & 0x7fff {
                    0x7c00 => f64::INFINITY,
                    0x7c01.. => f64::NAN,
                    _ => half.magnitude as f64 * 2f64.powi(half.exponent),
                };
                if half.is_negative { -magnitude } else { magnitude }
            }
            Scalar::F32 => f32::from_bits(self.word()).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub(super) fn of_float(number: f64, format: Scalar) -> Self {
        Self::rounded(number, format, Rounding::NearestEven)
    }

    pub(super) fn rounded(number: f64, format: Scalar, rounding: Rounding) -> Self {
        if number.is_nan() {
            let bits = infinity(format) | 1 << (fraction_bits(format) - 1);
            Self { accuracy: Accuracy::SomeNan, ..Self::exact(bits) }
        } else if number.is_infinite() {
            Self::exact(infinity(format) | u64::from(number < 0.0) << (format.bits() - 1))
        } else {
            Self::exact(Finite::of(number).encode(format, rounding))
        }
    }

    pub(super) fn rounded_integer(number: i128, format: Scalar, rounding: Rounding) -> Self {
        let finite =
            Finite { is_negative: number < 0, magnitude: number.unsigned_abs(), exponent: 0 };
        Self::exact(finite.encode(format, rounding))
    }

    pub(super) fn is_denormal(self, format: Scalar) -> bool {
        self.bits & infinity(format) == 0 && self.bits & ones(fraction_bits(format)) != 0
    }
}

/// `a * b + c`, rounded once.
pub(super) fn fused([a, b, c]: [f64; 3], format: Scalar, rounding: Rounding) -> Cell {
    if !a.is_finite() || !b.is_finite() {
        return Cell::of_float(a * b + c, format);
    }
    if !c.is_finite() {
        return Cell::of_float(c, format);
    }
    let (a, b) = (Finite::of(a), Finite::of(b));
    let product = Finite {
        is_negative: a.is_negative != b.is_negative,
        magnitude: a.magnitude * b.magnitude,
        exponent: a.exponent + b.exponent,
    };
    Cell::exact(product.plus(Finite::of(c), rounding).encode(format, rounding))
}

pub(super) fn product(a: f64, b: f64, format: Scalar, rounding: Rounding) -> Cell {
    // A zero of the product's own sign changes nothing in any direction.
    let zero = if a.is_sign_negative() == b.is_sign_negative() { 0.0 } else { -0.0 };
    fused([a, b, zero], format, rounding)
}

/// The number times two to the exponent.
pub(super) fn scaled(number: f64, exponent: i32, format: Scalar) -> Cell {
    if !number.is_finite() {
        return Cell::of_float(number, format);
    }
    let finite = Finite::of(number);
    let exponent = finite.exponent + exponent.clamp(-4096, 4096);
    Cell::exact(Finite { exponent, ..finite }.encode(format, Rounding::NearestEven))
}

/// The exponent that leaves a finite number between a half and one.
pub(super) fn exponent_of(number: f64) -> i32 {
    let finite = Finite::of(number);
    finite.magnitude.checked_ilog2().map_or(0, |top| finite.exponent + top as i32 + 1)
}

#[test]
fn rounding_agrees_with_the_processor_and_directions_bracket_it() {
    let mut state = 1u64;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state
    };
    for round in 0..30_000 {
        // Near exponents cancel; any exponents overflow and underflow.
        let near = |bits: u64| bits & 0x801f_ffff_ffff_ffff | 0x3fe << 52;
        let [a, b, c] =
            [(); 3].map(|()| f64::from_bits(if round % 2 == 0 { next() } else { near(next()) }));
        let nearest = fused([a, b, c], Scalar::F64, Rounding::NearestEven).float(Scalar::F64);
        assert!(nearest.to_bits() == a.mul_add(b, c).to_bits() || a.mul_add(b, c).is_nan());

        let [a, b] = [(); 2].map(|()| f64::from(f32::from_bits((next() >> 32) as u32)));
        let exact = a * b;
        if exact.is_finite() {
            let [nearest, down, up, zero] = Rounding::ALL
                .map(|rounding| product(a, b, Scalar::F32, rounding).float(Scalar::F32) as f32);
            assert_eq!(nearest.to_bits(), (exact as f32).to_bits());
            assert!(f64::from(down) <= exact && exact <= f64::from(up));
            assert_eq!(up, if f64::from(down) == exact { down } else { down.next_up() });
            assert_eq!(zero, if exact < 0.0 { up } else { down });
        }
    }
}
