//! The text IR, which `docs/text-ir.md` describes.

mod lexer;
mod reach;
mod read;
mod source;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod words;
mod write;

pub(crate) use lexer::has_header;
pub(crate) use read::read;
pub(crate) use source::{excerpt, lines, show_line};
pub(crate) use write::{Item, write_as, write_with_places};

/// The version that is printed, and the newest that is read.
const VERSION: u32 = 1;
/// Expressions and types inside one another, which are read by recursion.
const DEPTH: u32 = 32;

impl crate::Module {
    /// The module as text IR, which reads back as the same shader.
    pub fn to_text(&self) -> String {
        write_as(&self.ir, true)
    }
}
