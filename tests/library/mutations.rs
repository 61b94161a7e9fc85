//! Damaged modules are translated or refused, never with a panic or a hang.
//!
//! `GLSLGEN_MUTATIONS` sets how many are tried for each example. In a debug build the IR is also
//! validated after each pass.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use glslgen::{Options, Translator};

use crate::harness::{Plain, bytes};
use crate::inputs::examples;
use crate::support::TARGETS;

const DEFAULT_COUNT: u64 = 400;
const PATIENCE: Duration = Duration::from_secs(30);
const HEADER_WORDS: usize = 5;

/// A linear congruential generator, so that a seed means the same everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Most changes keep the instructions' lengths, so that they get past the first checks.
fn mutate(original: &[u32], seed: u64) -> Vec<u8> {
    let (mut words, mut random) =
        (original.to_vec(), Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)));
    let next =
        |&at: &usize| Some(at + (original[at] >> 16) as usize).filter(|&at| at < original.len());
    let starts = Vec::from_iter(std::iter::successors(Some(HEADER_WORDS), next));
    for _ in 0..1 + random.below(2) {
        let [start, other] = [(); 2].map(|()| starts[random.below(starts.len())]);
        let length = (original[start] >> 16) as usize;
        let at = start + (1 + random.below(length)).min(length - 1);
        match random.below(12) {
            0 => words[random.below(original.len())] ^= 1 << random.below(32),
            1 => words[at] ^= 1 << random.below(5),
            2 => words[at] = [0, 1, 0xffff, 0x7fff_ffff, 0x8000_0000, u32::MAX][random.below(6)],
            3 | 4 => words[at] = random.below(original[3] as usize) as u32,
            5 | 6 => words[at] = words[at].wrapping_add(random.below(9) as u32).wrapping_sub(4),
            7 => words[at] = random.below(48) as u32,
            8 => words[start] = words[start] & !0xffff | original[other] & 0xffff,
            9 => words[start] ^= 1 << random.below(4),
            10 => return bytes(&[&words[..start], &words[start + length..]].concat()),
            _ => {
                words[start] = words[start].wrapping_sub(1 << 16);
                return bytes(&[&words[..at], &words[at + 1..]].concat());
            }
        }
    }
    bytes(&words)
}

#[test]
fn damaged_examples_neither_panic_nor_hang() {
    let count = env::var("GLSLGEN_MUTATIONS").map_or(DEFAULT_COUNT, |count| count.parse().unwrap());
    let (send_input, inputs) = mpsc::channel::<Vec<u8>>();
    let (send_outcome, outcomes) = mpsc::channel();
    thread::spawn(move || {
        let mut translators = TARGETS.map(|target| Translator::new(Options::new(target)));
        for input in inputs {
            let translate = || translators.each_mut().map(|it| it.translate(&input).is_ok());
            send_outcome.send(catch_unwind(AssertUnwindSafe(translate)).ok()).unwrap();
        }
    });
    let (mut translated, mut refused) = (0, 0);
    for (name, original) in examples() {
        let words = Vec::from_iter(original.chunks(4).map(u32::from_bytes));
        for seed in 0..count {
            send_input.send(mutate(&words, seed)).unwrap();
            match outcomes.recv_timeout(PATIENCE) {
                Ok(Some([true, true])) => translated += 1,
                Ok(Some(_)) => refused += 1,
                failure => {
                    let path =
                        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{name}"));
                    fs::write(&path, mutate(&words, seed)).unwrap();
                    let hangs = failure == Err(RecvTimeoutError::Timeout);
                    panic!("{} {}", path.display(), if hangs { "hangs" } else { "panics" });
                }
            }
        }
    }
    // Otherwise the changes would not be testing the passes and the printer.
    assert!(translated > refused / 20 && refused > 0, "{translated} translated, {refused} refused");
}
