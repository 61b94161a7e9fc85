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
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Most changes keep the instructions' lengths, so that they get past the first checks.
fn mutate(original: &[u32], seed: u64) -> Vec<u8> {
    let (mut words, mut random) = (original.to_vec(), Random::new(seed));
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

pub fn count(default: u64) -> u64 {
    env::var("GLSLGEN_MUTATIONS").map_or(default, |count| count.parse().unwrap())
}

/// Tries each named input on both targets. `translate` says whether it was translated.
pub fn try_all(
    inputs: impl Iterator<Item = (String, Vec<u8>)>,
    translate: fn(&mut Translator, &[u8]) -> bool,
) {
    let (send_input, received) = mpsc::channel::<Vec<u8>>();
    let (send_outcome, outcomes) = mpsc::channel();
    thread::spawn(move || {
        let mut translators = TARGETS.map(|target| Translator::new(Options::new(target)));
        for input in received {
            let on_both = || translators.each_mut().map(|it| translate(it, &input));
            send_outcome.send(catch_unwind(AssertUnwindSafe(on_both)).ok()).unwrap();
        }
    });
    let (mut translated, mut refused, mut panics) = (0, 0, Vec::new());
    for (name, input) in inputs {
        send_input.send(input.clone()).unwrap();
        match outcomes.recv_timeout(PATIENCE) {
            Ok(Some([true, true])) => translated += 1,
            Ok(Some(_)) => refused += 1,
            failure => {
                let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
                fs::write(&path, input).unwrap();
                assert!(failure != Err(RecvTimeoutError::Timeout), "{} hangs", path.display());
                eprintln!("{} panics", path.display());
                panics.push(path);
            }
        }
    }
    assert!(panics.is_empty(), "{} of the inputs panic", panics.len());
    // Otherwise the changes would not be testing the passes and the printer.
    assert!(translated > refused / 20 && refused > 0, "{translated} translated, {refused} refused");
}

#[test]
fn damaged_examples_neither_panic_nor_hang() {
    let inputs = examples().into_iter().flat_map(|(name, original)| {
        let words = Vec::from_iter(original.chunks(4).map(u32::from_bytes));
        (0..count(DEFAULT_COUNT)).map(move |seed| (format!("{seed}-{name}"), mutate(&words, seed)))
    });
    try_all(inputs, |translator, input| translator.translate(input).is_ok());
}
