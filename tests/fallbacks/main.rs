//! Types, atomics, layers and viewports on hosts that lack them.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod atomics;
mod doubles;
mod hosts;
mod integers;
mod layers;
mod masks;
mod narrow;
mod wide_varyings;
