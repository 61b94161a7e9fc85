//! Every row from `Construct` to `All`, and every atomic, against meanings that are written here.

mod atomics;
mod composites;
pub(crate) mod contention;
mod conversions;
mod domain;
mod expected;
mod floats;
mod guards;
mod integers;
mod kernel;
mod linear;
mod number;
pub(crate) mod pairs;
mod rounding;
pub(crate) mod rows;
mod sheet;
