//! The rules of the IR. Each has a test of the same name.
//!
//! An instruction is checked when it is emitted, and the call graph when a module is finished.
//! Debug builds check everything again after each pass.
//!
//! | rule | what must hold |
//! |---|---|
//! | `operand_types` | Operands have the number and the types that the operation's row gives. |
//! | `result_type` | An instruction's type is the one that follows from its operands. |
//! | `places_and_values` | A place stands only where a place is asked for, and a value likewise. |
//! | `opaque_values` | Textures, images and samplers are never loaded, stored or selected. |
//! | `constant_operands` | An operand that GLSL needs in advance is a constant. |
//! | `access_paths` | An index is a 32-bit integer, and a struct's is a literal in range. |
//! | `writable_places` | Inputs, uniforms and push constants are not written. |
//! | `atomic_places` | An atomic acts on a buffer, shared memory, an image or a counter. |
//! | `composites` | A composite is built from parts of exactly its types. |
//! | `texture_operands` | A texture operation has the operands that its image's type allows. |
//! | `calls` | Arguments match the parameters in number, type and passing. |
//! | `no_recursion` | No function reaches itself. |
//! | `nesting` | Constructs close in order, and an arm belongs to the innermost one. |
//! | `exits` | `Break` and `Continue` name a construct of the right kind that is open. |
//! | `continuing` | The continuing part of a loop does not `Continue` it. |
//! | `cases` | Labels are distinct literals of the selector's type, with one default at most. |
//! | `returns` | `Return` gives a value of the function's type. |
//! | `visibility` | A value is used after its instruction and inside its arm. |
//! | `ownership` | A local or a parameter is used in one function only. |

mod calls;
mod guest;
mod instruction;
mod places;
mod signatures;
mod structure;
#[cfg(test)]
mod tests;
mod texture;
mod varyings;

pub(crate) use calls::CallOrder;
pub(crate) use structure::check_module;
