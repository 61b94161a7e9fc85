//! The builder and the clean-up of its registers.

mod methods;
pub(super) mod random;
