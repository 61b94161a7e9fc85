//! The typed way to make a module.

pub(crate) mod flow;
pub(crate) mod nesting;
