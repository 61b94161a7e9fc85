//! What the benchmarks share.

pub mod allocations;
pub mod contest;
pub mod input;
pub mod timing;
