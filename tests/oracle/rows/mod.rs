//! A case for each row of the table that is not arithmetic or a guest's, and the test that no row
//! and no helper lacks one.

mod barriers;
mod control;
mod counters;
mod coverage;
mod debugging;
mod fragments;
mod helpers;
mod images;
mod memory;
mod primitives;
mod registry;
mod source;
mod subgroups;
mod textures;
