//! The result of a translation.

#[cfg(feature = "serialize")]
mod bytes;
mod log;
mod losses;
#[cfg(feature = "serialize")]
pub(crate) mod stored;
mod style;

use crate::error::PositionUnit;
use crate::reflect::Data;
use crate::{Diagnostic, Reflection, Stage, StateDependencies, Target};

/// Changes whenever the output can: the crate's version, and a hash of its sources and of what its
/// dependencies print. Put it in the key of your own cache of shaders.
pub const GENERATOR_VERSION: &str =
    concat!(env!("CARGO_PKG_VERSION"), "+", env!("GLSLGEN_SOURCE_HASH"));

/// A translated shader. It owns its data, so it can go to any thread.
#[derive(Debug, Clone)]
pub struct Shader {
    pub(crate) glsl: String,
    pub(crate) target: Target,
    /// For each statement: where its line starts in the text, and its source position or 0.
    pub(crate) positions: Vec<(u32, u32)>,
    pub(crate) position_unit: PositionUnit,
    pub(crate) reflection: Data,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) dependencies: StateDependencies,
}

impl Shader {
    /// The text.
    pub fn glsl(&self) -> &str {
        &self.glsl
    }

    /// The API that the text is for.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The stage of the entry point.
    pub fn stage(&self) -> Stage {
        self.reflection.stage
    }

    /// What the shader takes and gives, and where to bind it.
    pub fn reflection(&self) -> Reflection<'_> {
        Reflection::of(&self.reflection)
    }

    /// What the translation lost or changed. If this is empty, the text means what the source does.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The parts of the state that the text follows from.
    pub fn state_dependencies(&self) -> &StateDependencies {
        &self.dependencies
    }

    /// Where the statement on a line of the text, counted from 1, comes from: for SPIR-V, in 32-bit
    /// words from the start of the file; for DXBC, in bytes; for text IR, its line; for a builder,
    /// the position that its caller gave.
    pub fn source_position(&self, line: usize) -> Option<u32> {
        let start: usize =
            self.glsl.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
        self.position_of_line_at(start)
    }

    fn position_of_line_at(&self, start: usize) -> Option<u32> {
        let index =
            self.positions.binary_search_by_key(&start, |statement| statement.0 as usize).ok()?;
        self.position_unit.decode(self.positions[index].1)
    }
}
