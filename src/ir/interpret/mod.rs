//! Runs a module, as the oracle for passes and helpers.
