//! A case for each row of the table that is not arithmetic or a guest's, and the test that no row
//! and no helper lacks one.

mod barriers;
mod control;
mod corpus;
mod counters;
mod coverage;
mod debugging;
mod fragments;
mod helpers;
mod images;
mod judging;
mod memory;
mod primitives;
mod registry;
mod source;
mod subgroups;
mod textures;
