//! Moves, arithmetic and control flow, and the container that they come in.

mod listings;
