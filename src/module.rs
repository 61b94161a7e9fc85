//! A shader between reading and emission.

use std::fmt;

use crate::{Stage, ir};

/// A shader that has been read or built, and checked. It never changes, and any translator can emit it.
#[derive(Clone)]
pub struct Module {
    pub(crate) ir: ir::Module,
    /// For naming instructions in errors.
    pub(crate) source: Box<[u8]>,
}

impl Module {
    pub(crate) fn built(ir: ir::Module) -> Self {
        Self { ir, source: Box::default() }
    }

    /// The name and stage of each entry point that can be emitted, in the source's order.
    pub fn entry_points(&self) -> impl Iterator<Item = (&str, Stage)> {
        self.ir.entries.iter().map(|entry| (self.ir.text(entry.name), entry.stage))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.entry_points().collect::<Vec<_>>()).finish()
    }
}
