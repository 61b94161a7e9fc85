//! The most heap memory that a new translator holds, with its result.

use std::cmp::Reverse;

use glslgen_bench::allocations;
use glslgen_bench::contest::{Glslgen, Outcome, Translate};
use glslgen_bench::input::Input;

use crate::translators::{Naga, SpirvCross};

/// For the largest file that each peer translates.
pub fn run(mut inputs: Vec<Input>, _rounds: usize) -> Outcome {
    inputs.sort_by_key(|input| Reverse(input.bytes.len()));
    // A peer's panic is a refusal.
    std::panic::set_hook(Box::new(|_| {}));
    compare(&inputs, "SPIRV-Cross", SpirvCross::new)?;
    compare(&inputs, "naga", Naga::new)
}

fn compare<T: Translate>(inputs: &[Input], name: &str, peer: fn() -> T) -> Outcome {
    let both = |input| Some((input, peak(input, Glslgen::default)?, peak(input, peer)?));
    let (input, ours, theirs) = inputs.iter().find_map(both).ok_or("no file is translated")?;
    println!("{} ({} bytes)", input.path.display(), input.bytes.len());
    println!("  glslgen {ours} bytes, {name} {theirs}: {:.2} of that", ours as f64 / theirs as f64);
    Ok(())
}

fn peak<T: Translate>(input: &Input, new: fn() -> T) -> Option<usize> {
    let mut is_translated = false;
    let bytes = allocations::peak_bytes(|| {
        is_translated =
            std::panic::catch_unwind(|| new().translate(input).is_ok()).unwrap_or(false);
    });
    is_translated.then_some(bytes)
}
