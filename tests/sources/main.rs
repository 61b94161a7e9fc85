//! Rules of the specifications, and habits of glslang, that are easy to miss.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod atomics;
mod barycentrics;
mod constants;
mod gathers;
mod images;
mod memory;
mod modes;
mod names;
mod sample_shading;
mod samples;
mod shell;
mod specialization;
mod subgroups;
mod varyings;
mod viewports;
