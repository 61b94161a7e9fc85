//! Direct3D bytecode: assembled from listings, translated, and run on both drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod arithmetic;
mod assembler;
mod buffers;
mod case;
mod coverage;
mod hardware;
mod primitives;
mod registers;
mod stages;
mod textures;
mod varyings;
