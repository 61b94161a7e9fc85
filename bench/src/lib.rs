//! What the benchmarks share.

pub mod allocations;
pub mod input;
pub mod timing;
