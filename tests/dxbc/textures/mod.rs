//! Samples, gathers, typed loads and stores, and queries.

mod binding;
mod queries;
mod samples;
mod status;
mod table;
mod texels;
