//! The few passes after which a module can tell its resources without any state.
