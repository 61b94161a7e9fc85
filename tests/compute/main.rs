//! Compute shaders, translated and run on both drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod assembly;
mod random;
mod table;
mod words;

mod addresses;
mod atomics;
mod constants;
mod control;
mod conversions;
mod dialects;
mod floats;
mod integers;
mod layouts;
mod ordering;
mod pointers;
mod random_graphs;
mod random_programs;
mod subgroups;
