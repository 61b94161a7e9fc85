//! The stages of a pipeline.

use std::fmt;

/// A shader stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
#[non_exhaustive]
pub enum Stage {
    /// A vertex shader.
    #[default]
    Vertex,
    /// A tessellation control (hull) shader.
    TessellationControl,
    /// A tessellation evaluation (domain) shader.
    TessellationEvaluation,
    /// A geometry shader.
    Geometry,
    /// A fragment (pixel) shader.
    Fragment,
    /// A compute shader.
    Compute,
}

impl Stage {
    /// The usual file suffix: `vert`, `tesc`, `tese`, `geom`, `frag` or `comp`.
    pub fn suffix(self) -> &'static str {
        ["vert", "tesc", "tese", "geom", "frag", "comp"][self as usize]
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Vertex => "vertex",
            Self::TessellationControl => "tessellation control",
            Self::TessellationEvaluation => "tessellation evaluation",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
        })
    }
}

/// A set of stages.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stages(u8);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const VERTEX: Self = Self(1);
    pub const CONTROL: Self = Self(2);
    pub const EVALUATION: Self = Self(4);
    pub const GEOMETRY: Self = Self(8);
    pub const FRAGMENT: Self = Self(16);
    pub const COMPUTE: Self = Self(32);
    pub const TESSELLATION: Self = Self::CONTROL.or(Self::EVALUATION);
    /// The stages whose inputs are arrays with an element for each vertex.
    pub const PRIMITIVE: Self = Self::TESSELLATION.or(Self::GEOMETRY);
    pub const BEFORE_RASTER: Self = Self::VERTEX.or(Self::PRIMITIVE);
    pub const GRAPHICS: Self = Self::BEFORE_RASTER.or(Self::FRAGMENT);
    pub const ALL: Self = Self::GRAPHICS.or(Self::COMPUTE);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[cfg(feature = "user-helpers")]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn is_all(self) -> bool {
        self.0 == Self::ALL.0
    }

    pub fn has(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u8 != 0
    }
}
