//! A guest's memory, attributes, handles and special registers, built as a front end builds them.

pub(super) mod addresses;
pub(super) mod atomics;
pub(super) mod attributes;
mod bindings;
pub(super) mod builtins;
pub(super) mod handles;
pub(super) mod memory;
mod misuse;
mod readability;
mod scaffold;
pub(super) mod tables;
pub(super) mod textures;
