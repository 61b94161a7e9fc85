//! The values that an operand takes.

use std::sync::LazyLock;

use super::number::{Number, format};
use crate::Rounding;
use crate::ir::Scalar;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    /// At most 16 values, so that the first two operands meet in every pair within 256 rows.
    Edges,
    /// Those, and the values around every limit of range and precision: at most 128.
    Limits,
    /// Floats for which inexact functions have a stated precision.
    Moderate,
    /// Shift counts, first bits and widths.
    Counts,
    Exponents,
    /// Words that hold two of a half's edges.
    HalfPairs,
    /// Random numbers that are hard to round: runs of bits, near ties, cancellation, underflow.
    Hard,
    HardHalfPairs,
    /// For `a * b + c` of halves: so near a tie that the sum as a float is the tie itself.
    HalfTies,
    HalfTiePairs,
}

pub fn hash(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

const MODERATE: [f64; 16] =
    [0.0, -0.0, 1.0, -1.0, 0.125, 0.4, -0.6, 0.9, 1.25, -1.5, 2.0, 2.5, 3.0, -3.1, 0.5, -0.25];
const COUNTS: [i128; 16] = [0, 1, 5, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 256, 1 << 31, -1];
const EXPONENTS: [i128; 16] = [0, 1, -1, 2, -4, 10, -10, 14, -14, 24, -24, 100, -100, 127, -126, 5];

impl Domain {
    pub fn at(self, kind: Scalar, position: usize, row: usize, lane: usize) -> Number {
        let seed = (row * 4 + lane) as u64;
        // The four lanes of 64 rows hold the same pairs as one lane of 256.
        let turn = (row + lane) % 64 + 64 * (row / 64 + lane);
        let index = match position {
            0 => turn,
            1 => turn / 16 + turn,
            _ => hash(seed * 16 + position as u64) as usize,
        };
        let pick = |values: &[Number]| values[index % values.len().max(16) % values.len()];
        let pair = |domain: Self| {
            let [low, high] = [0, 5].map(|step| domain.at(Scalar::F16, position, row, lane + step));
            Number::new(kind, low.u() | high.u() << 16)
        };
        static EDGES: LazyLock<[Vec<Number>; 12]> = LazyLock::new(|| Scalar::ALL.map(edges));
        static LIMITS: LazyLock<[Vec<Number>; 12]> = LazyLock::new(|| Scalar::ALL.map(limits));
        match self {
            Self::Edges => pick(&EDGES[kind as usize]),
            Self::Limits => pick(&LIMITS[kind as usize]),
            Self::Moderate => Number::float(kind, MODERATE[index % 16]),
            Self::Counts => Number::new(kind, COUNTS[index % 16]),
            Self::Exponents => Number::new(kind, EXPONENTS[index % 16]),
            Self::HalfPairs => pair(Self::Edges),
            Self::Hard => hard(kind, position, (row * 16 + lane) as u64),
            Self::HardHalfPairs => pair(Self::Hard),
            Self::HalfTies => near_half_tie(position, (row * 16 + lane) as u64),
            Self::HalfTiePairs => pair(Self::HalfTies),
        }
    }
}

fn edges(kind: Scalar) -> Vec<Number> {
    let top = 1 << (kind.bits() - 1);
    if !kind.is_float() {
        let patterns = [0x1234_5678_9abc_def3, -0x0fed_cba9_8765_4329, 1 << (kind.bits() / 2)];
        let ends = [0, 1, -1, top, top - 1, top + 1, 2, -2, 7, -7, 100, 3, top / 2];
        return ends.into_iter().chain(patterns).map(|bits| Number::new(kind, bits)).collect();
    }
    let (fraction, bias) = format(kind);
    let (normal, infinity) = (1 << fraction, i128::from(2 * bias + 1) << fraction);
    let ulp = 2f64.powi(-fraction);
    let values = [0.0, -0.0, 1.0, -1.0, 1.0 + ulp, ulp / 2.0, -2.5, 0.1];
    let [largest, nan] = [infinity - 1, infinity | normal >> 1];
    let bits =
        [nan, infinity, top | infinity, largest, top | largest, normal, 1, top | (normal - 1)];
    let values = values.into_iter().map(|value| Number::float(kind, value));
    values.chain(bits.map(|bits| Number::new(kind, bits))).collect()
}

fn limits(kind: Scalar) -> Vec<Number> {
    let around = |center: Number| [-1, 0, 1].map(|step| Number::new(kind, center.u() + step));
    let mut values = Vec::new();
    if kind.is_float() {
        let power = |exponent| 2f64.powi(exponent);
        let ends = [7, 8, 15, 16, 31, 32, 63, 64, -1, -25].map(power);
        let ties = [1.0 + power(-11), 1.0 + power(-24), 65520.0, power(128) - power(103)];
        values.extend(ends.into_iter().chain(ties).flat_map(|x| around(Number::float(kind, x))));
        let tiny = [power(-24), 1.5 * power(-24), power(-14) - power(-25), power(-150)];
        let halves = [1.5, 2.5, 127.5, 255.5, power(23) - 0.5, power(52) - 0.5];
        let others = [1.0 + 3.0 * power(-11), 1.0 + 3.0 * power(-24), 1.234_567_890_123e15, 1e300];
        values
            .extend([&tiny[..], &halves, &others].concat().iter().map(|&x| Number::float(kind, x)));
        values.extend(values.clone().into_iter().map(Number::negated));
    } else {
        let ends = [7, 8, 11, 15, 16, 24, 31, 32, 53].map(|exponent| 1 << exponent);
        let ties = [2051, (1 << 24) + 3, (1 << 53) + 3, 65520, (1 << 30) + 64, (1 << 31) + 128];
        let long_ties = [(1 << 62) + (1 << 38), (1 << 63) + (1 << 39), (1 << 63) + (1 << 10)];
        let centers = [&ends[..], &ties, &long_ties].concat();
        values.extend(centers.into_iter().flat_map(|x| around(Number::new(kind, x))));
        values.extend(values.clone().into_iter().map(|x| Number::new(kind, -x.u())));
    }
    values.extend(edges(kind));
    assert!(values.len() <= 128);
    values
}

/// From 2,048 up, each odd number is midway between two halves.
fn near_half_tie(position: usize, seed: u64) -> Number {
    let (shared, step) = (hash(seed), 2f64.powi(-10));
    let even = (shared / 2 % 256 * 2) as f64;
    let sizes = match shared % 2 {
        0 => [3.0, 683.0 + even, 2f64.powi(-24 + (shared / 512 % 14) as i32)],
        _ => [1.0 + step, 1.0 - step, 2050.0 + even],
    };
    let number = Number::float(Scalar::F16, sizes[position % 3]);
    if shared >> (32 + position) & 1 == 0 { number } else { number.negated() }
}

/// `GLSLGEN_TEST_FIRST_SEED` picks other numbers.
fn hard(kind: Scalar, position: usize, seed: u64) -> Number {
    static FIRST: LazyLock<u64> = LazyLock::new(|| {
        std::env::var("GLSLGEN_TEST_FIRST_SEED").map_or(0, |text| text.parse().unwrap())
    });
    let shared = hash(seed ^ *FIRST << 32);
    let random = |salt: u64| hash(shared.wrapping_add(position as u64 * 16 + salt));
    let run = |salt| u64::MAX >> (random(salt) % 64);
    let pattern = match random(0) % 4 {
        0 => random(1),
        1 => random(1) & !run(2),
        2 => run(1) ^ run(2),
        _ => run(1) ^ run(2) ^ run(3) ^ run(4),
    };
    if !kind.is_float() {
        return Number::new(kind, (pattern >> (64 - kind.bits())).into());
    }
    let (fraction, bias) = format(kind);
    if position == 2 && shared.is_multiple_of(3) {
        let product = [0, 1].map(|position| hard(kind, position, seed));
        let cancelling = Number::fused(&product, None, Rounding::Zero).negated();
        return Number::new(kind, cancelling.u() ^ i128::from(random(5) % 4));
    }
    // Sums near 1, underflow and overflow; products near those; what narrower floats can hold.
    let centers = match shared / 3 % 8 {
        0 | 1 => [0, 0, 0],
        2 => [-bias; 3],
        3 => [bias; 3],
        4 => [-bias / 2, -bias / 2, -bias],
        5 => [bias / 2, bias / 2, bias],
        6 => [-16, 0, -16],
        _ => [-bias.min(130), 0, -bias.min(130)],
    };
    let spread = if random(6) % 2 == 0 { 2 } else { fraction + 3 };
    let exponent = centers[position % 3] + (random(7) % (2 * spread as u64 + 1)) as i32 - spread;
    let biased = i128::from((exponent + bias).clamp(0, 2 * bias));
    let number = Number::new(kind, biased << fraction | i128::from(pattern >> (64 - fraction)));
    if random(8) % 2 == 0 { number } else { number.negated() }
}
