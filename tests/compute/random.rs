//! Repeatable random numbers, and the loop over seeds.

use std::ops::Range;
use std::panic::{RefUnwindSafe, catch_unwind};

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn words(&mut self, count: usize) -> Vec<u32> {
        (0..count).map(|_| self.bits() as u32).collect()
    }

    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() % end as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// `GLSLGEN_TEST_SEEDS` seeds from `GLSLGEN_TEST_FIRST_SEED`.
pub fn seeds(default_count: u64) -> Range<u64> {
    let setting = |name, default| match std::env::var(name) {
        Ok(text) => text.parse().unwrap_or_else(|_| panic!("{name} is `{text}`, not a number")),
        Err(_) => default,
    };
    let first = setting("GLSLGEN_TEST_FIRST_SEED", 0);
    let seeds = first..first + setting("GLSLGEN_TEST_SEEDS", default_count);
    assert!(!seeds.is_empty(), "GLSLGEN_TEST_SEEDS is 0");
    seeds
}

/// Names all the seeds that fail.
pub fn for_each_seed(default_count: u64, test: impl Fn(u64) + RefUnwindSafe) {
    let seeds = seeds(default_count);
    let failed = Vec::from_iter(seeds.filter(|&seed| catch_unwind(|| test(seed)).is_err()));
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
}
