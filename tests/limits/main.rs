//! What `docs/limits.md` promises: limits, bounded time, memory and stack, and repeatable results.

#[path = "../dxbc/assembler/mod.rs"]
mod assembler;
#[path = "../harness/mod.rs"]
mod harness;
#[path = "../library/inputs.rs"]
#[allow(dead_code, reason = "these tests use a part")]
mod inputs;
#[path = "../support/mod.rs"]
mod support;

mod allocator;
#[cfg(unix)]
mod capped;
mod damage;
mod history;
mod kit;
mod memory;
mod numbers;
mod options;
mod shapes;
