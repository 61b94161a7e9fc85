//! The stages of one pipeline, made to agree.

mod interface;
mod varying_set;

pub use interface::Interface;
pub use varying_set::VaryingSet;
