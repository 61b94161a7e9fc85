//! The public API, without a driver.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod bindings;
mod decorated;
mod deep_inputs;
mod diagnostics;
mod errors;
mod file_kinds;
mod fuzzed;
mod inputs;
mod mutations;
mod names;
mod positions;
mod reflection;
mod strings;
mod text;
mod translator;
mod unreachable;
