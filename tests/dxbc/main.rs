//! Direct3D bytecode: assembled from listings, translated, and run on both drivers.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod assembler;
mod case;
mod registers;

mod arithmetic;

mod buffers;

mod stages;

mod textures;

mod varyings;
