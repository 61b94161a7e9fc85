//! The numbers that shaders are fed.

use std::fmt::Debug;
use std::ops::Range;

use crate::spirv::Number;

/// Each has its own ranges, so that between them more branches are taken. Integers are small: they
/// are counts of passes, indices and flags.
#[derive(Clone, Debug)]
pub struct Seed {
    pub index: u32,
    pub floats: Range<f32>,
    pub integers: Range<u32>,
    /// What the words of a buffer without types are.
    pub words: Number,
    /// Above 0, each float is moved by up to four units in its last place, in a way that depends on this.
    pub nudge: u32,
}

pub const SEEDS: [Seed; 4] = [
    Seed { index: 0, floats: 0.0..1.0, integers: 0..2, words: Number::Float, nudge: 0 },
    Seed { index: 1, floats: -1.0..1.0, integers: 0..4, words: Number::Uint, nudge: 0 },
    Seed { index: 2, floats: -0.5..3.5, integers: 1..9, words: Number::Float, nudge: 0 },
    Seed { index: 3, floats: -0.25..0.75, integers: 0..40, words: Number::Float, nudge: 0 },
];

/// Tried in turn while the result is the same for all seeds. Their integers reach the fields of
/// packed words.
pub const FURTHER_SEEDS: [Seed; 4] = [
    Seed { index: 4, floats: 0.0..30.0, integers: 0..1 << 8, words: Number::Uint, nudge: 0 },
    Seed { index: 5, floats: -30.0..30.0, integers: 0..1 << 12, words: Number::Float, nudge: 0 },
    Seed { index: 6, floats: 0.0..0.01, integers: 0..1 << 16, words: Number::Float, nudge: 0 },
    Seed { index: 7, floats: 0.9..1.1, integers: 0..1 << 20, words: Number::Float, nudge: 0 },
];

/// SplitMix64, started from a seed and from what it is to fill.
pub struct Stream {
    state: u64,
    seed: Seed,
}

impl Seed {
    pub fn stream(&self, purpose: impl Debug) -> Stream {
        let mut stream = Stream { state: self.index.into(), seed: self.clone() };
        for byte in format!("{purpose:?}").bytes() {
            stream.state = stream.bits() ^ u64::from(byte);
        }
        stream
    }
}

impl Stream {
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, end: u32) -> u32 {
        (self.bits() % u64::from(end)) as u32
    }

    /// From 0 to 1.
    pub fn fraction(&mut self) -> f32 {
        self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    pub fn float(&mut self) -> f32 {
        let Range { start, end } = self.seed.floats;
        let float = start + (end - start) * self.fraction();
        self.nudged(float)
    }

    pub fn nudged(&self, float: f32) -> f32 {
        if self.seed.nudge == 0 || float == 0.0 {
            return float;
        }
        let state = self.state ^ u64::from(self.seed.nudge) << 32 ^ u64::from(float.to_bits());
        let step = Self { state, seed: self.seed.clone() }.below(9);
        f32::from_bits(float.to_bits() + step - 4)
    }

    pub fn word(&mut self, number: Number) -> u32 {
        let Range { start, end } = self.seed.integers;
        match number {
            Number::Float => self.float().to_bits(),
            Number::Int | Number::Uint => start + self.below(end - start),
        }
    }

    /// The low `bits` of the result count.
    pub fn number(&mut self, number: Number, bits: u32) -> u64 {
        const HALF_OF_AN_EIGHTH: u32 = 0x3000;
        match (number, bits) {
            (Number::Float, 16) => (HALF_OF_AN_EIGHTH + self.below(0x1000)).into(),
            (Number::Float, 64) => f64::from(self.float()).to_bits(),
            _ => self.word(number).into(),
        }
    }
}
