//! Workarounds for the faults of drivers, and fallbacks for operations that a host lacks.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod all_flags;
mod barriers;
mod constant_buffers;
mod demote;
mod draw_parameters;
mod expressions;
mod extensions;
mod interlock;
mod precision;
mod quads;
mod scaffold;
mod seen_on_nvidia;
mod stepped_indices;
mod subgroups;
