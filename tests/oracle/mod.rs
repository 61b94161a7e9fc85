//! Tests that need the library's insides: the interpreter beside the drivers, and the table of
//! operations. `src/lib.rs` includes them.

mod arithmetic;
mod flow;
mod guest;
mod kit;
mod near_misses;
mod programs;
#[path = "../compute/random.rs"]
mod random;
mod registers;
mod rows;
mod warps;
