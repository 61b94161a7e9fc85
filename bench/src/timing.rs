//! Keeps the best of several times.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Dropping the result is timed too.
pub fn time<T, E>(best: &mut Duration, work: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
    let start = Instant::now();
    black_box(work()?);
    *best = start.elapsed().min(*best);
    Ok(())
}
