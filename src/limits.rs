//! Bounds that keep time, memory and stack in proportion to the input.

/// Nested arrays and structs. Recursion over types and constants relies on it.
pub(crate) const TYPE_DEPTH: u32 = 32;
/// Members of a struct, with those of the structs inside it.
pub(crate) const TYPE_PARTS: u32 = 1 << 16;
/// SPIR-V's own universal limit on ids.
pub(crate) const IDS: u32 = 0x3f_ffff;
/// Instructions and constants in a module, with all that passes add.
pub(crate) const VALUES: usize = 1 << 22;
/// Scalars in a value that has to be written out piece by piece.
pub(crate) const EXPANDED_SCALARS: u32 = 1 << 16;
/// Locations that one struct, block or array of them takes among the varyings.
pub(crate) const LOCATIONS: u32 = 256;
/// Outputs that the state captures in one buffer.
pub(crate) const CAPTURED_OUTPUTS: usize = 1024;
/// Nested `if`, `switch` and loop statements.
pub(crate) const NESTING: usize = 1024;
/// Bytes of generated text.
pub(crate) const TEXT: usize = 1 << 28;
