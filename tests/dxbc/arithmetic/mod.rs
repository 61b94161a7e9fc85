//! Moves, arithmetic and control flow, and the container that they come in.

mod arrays;
mod containers;
mod control;
mod doubles;
mod floats;
mod integers;
mod listings;
mod primitives;
mod table;
mod text;
