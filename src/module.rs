//! A shader between reading and emission.

use std::collections::BTreeMap;
use std::fmt;

use crate::{ConstantWord, Error, HandleSource, Outline, Request, ResourceKind, Stage, ir};

/// A shader that has been read or built, and checked. It never changes, and any translator can emit it.
///
/// ```
/// use glslgen::{Options, Stage, Translator};
///
/// let mut translator = Translator::new(Options::default());
/// let module = translator.read(&std::fs::read("examples/shaders/lit.frag.spv")?)?;
/// assert_eq!(Vec::from_iter(module.entry_points()), [("main", Stage::Fragment)]);
///
/// // Text IR is the form in which to keep one.
/// let again = translator.read(module.to_text().as_bytes())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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

    /// What an entry point uses and what it still needs to be told, before any state is given.
    /// The request chooses the entry point and specialises it; the rest of it makes no difference.
    pub fn outline(&self, request: &Request) -> Result<Outline, Error> {
        Outline::of(&self.ir, request).map_err(|error| error.counted_in(self.ir.position_unit))
    }

    /// Each handle of a guest's that was traced to its constant buffers, and what the code takes it
    /// for. Look them up, and give their types in the [state](crate::PipelineState::set_texture_type).
    pub fn handles(&self) -> impl Iterator<Item = (HandleSource, ResourceKind)> {
        let traced =
            |global: &ir::Global| Some((global.handle?, ResourceKind::of(&self.ir, global)));
        BTreeMap::from_iter(
            self.ir.globals.iter().filter_map(traced).map(|it| ((it.0, it.1 as u8), it)),
        )
        .into_values()
    }

    /// The storage slot of each piece of a guest's global memory, and where its address is.
    pub fn global_buffers(&self) -> impl Iterator<Item = (u32, ConstantWord)> {
        self.ir.buffers.iter().filter_map(|buffer| Some((buffer.slot, buffer.located_by?)))
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Module").field(&self.entry_points().collect::<Vec<_>>()).finish()
    }
}
