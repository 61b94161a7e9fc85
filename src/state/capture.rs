//! The layout of transform feedback.

use std::ops::Range;

/// What transform feedback writes to one buffer for each vertex.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CaptureBuffer {
    /// The bytes from one vertex to the next; without it, up to the end of the last output.
    pub stride: Option<u32>,
    /// The geometry shader's stream whose vertices it takes.
    pub stream: u32,
    /// In any order. Bytes between them are left alone.
    pub outputs: Vec<CapturedOutput>,
}

/// Consecutive 32-bit components of one output, and where they go.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CapturedOutput {
    /// The output.
    pub source: OutputSource,
    /// Which of its components; for distances, which elements.
    pub components: Range<u32>,
    /// The byte offset of the first in a vertex's record: a multiple of 4.
    pub offset: u32,
}

/// An output that can be captured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OutputSource {
    /// The four components at a location.
    Location(u32),
    /// The guest's position, before any state changes it.
    Position,
    /// The point size.
    PointSize,
    /// The clip distances.
    ClipDistances,
    /// The cull distances.
    CullDistances,
    /// The layer.
    Layer,
    /// The viewport index.
    ViewportIndex,
    /// A geometry shader's primitive id.
    PrimitiveId,
}

impl OutputSource {
    /// How many components it can have.
    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Location(_) | Self::Position => 4,
            Self::ClipDistances | Self::CullDistances => 8,
            Self::PointSize | Self::Layer | Self::ViewportIndex | Self::PrimitiveId => 1,
        }
    }
}

impl CapturedOutput {
    /// The byte after its last.
    pub(crate) fn end(&self) -> u32 {
        self.offset.saturating_add((self.components.len() as u32).saturating_mul(4))
    }
}

impl CaptureBuffer {
    /// Adds components of an output at a byte offset.
    pub fn capture(&mut self, source: OutputSource, components: Range<u32>, offset: u32) {
        self.outputs.push(CapturedOutput { source, components, offset });
    }

    pub(crate) fn record_size(&self) -> u32 {
        let end = || self.outputs.iter().map(CapturedOutput::end).max().unwrap_or(0);
        self.stride.unwrap_or_else(end)
    }
}
