//! Geometry shaders that pass their primitive through.

use super::Context;
use crate::error::Result;
use crate::ir::Module;

/// What decides whether a passthrough shader can be native.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PassthroughFacts {}

impl PassthroughFacts {
    /// `None` unless the selected entry point passes through.
    pub fn of(m: &Module) -> Option<Self> {
        m.is_passthrough().then_some(Self {})
    }

    /// The components of a varying that the mask, if there is one, lets through.
    pub fn passes(&self, _: crate::OutputSource) -> u8 {
        u8::MAX
    }
}

/// This stage applies the state that concerns the position.
pub(super) fn finishes_position(context: &Context<'_>) -> bool {
    context.is_last_before_raster()
}

pub(super) fn decide(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}

pub(super) fn run(_: &mut Context<'_>) -> Result<()> {
    Ok(())
}
