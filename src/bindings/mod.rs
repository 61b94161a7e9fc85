//! Bindings that the caller places.

/// Where the caller wants resources bound.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct BindingMap {}
