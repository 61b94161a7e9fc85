//! Entry points and their execution modes.

use bitflags::bitflags;

use super::{FunctionId, Name, Span, Value};
use crate::Stage;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Entry {
    pub name: Name,
    pub stage: Stage,
    pub function: FunctionId,
    /// The inputs and outputs that it declares, used or not, in the module's operands.
    pub interface: Span,
    pub modes: Modes,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Modes {
    pub flags: ModeFlags,
    pub workgroup_size: Option<[Value; 3]>,
    /// A geometry shader's input, or the tessellation domain.
    pub input: Option<Primitive>,
    pub output: Option<Primitive>,
    /// The most vertices that a geometry shader emits, or the size of the output patch.
    pub vertices: Option<u32>,
    pub invocations: Option<u32>,
    pub spacing: Option<Spacing>,
    pub winding: Option<Winding>,
    pub depth_test: Option<DepthTest>,
    pub interlock: Option<Interlock>,
    pub derivative_group: Option<DerivativeGroup>,
}

bitflags! {
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct ModeFlags: u16 {
        const ORIGIN_UPPER_LEFT = 1;
        const PIXEL_CENTER_INTEGER = 1 << 1;
        const EARLY_TESTS = 1 << 2;
        const POST_DEPTH_COVERAGE = 1 << 3;
        const POINT_MODE = 1 << 4;
        const CAPTURES = 1 << 5;
        /// Denormals, rounding or signed zeros are prescribed.
        const FLOAT_CONTROLS = 1 << 6;
        const FULL_QUADS = 1 << 7;
        const QUAD_DERIVATIVES = 1 << 8;
        const UNIFORM_CONTROL_FLOW = 1 << 9;
        const MAXIMAL_RECONVERGENCE = 1 << 10;
        /// The source's API has no point size, and its points are one pixel wide.
        const UNIT_POINTS = 1 << 11;
    }
}

/// Declares an enumeration with the layout qualifier of each variant.
macro_rules! qualifiers {
    ($(#[$meta:meta])* $visibility:vis $name:ident { $($variant:ident $qualifier:literal,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $visibility enum $name { $(#[doc = concat!("`", $qualifier, "`")] $variant,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the GLSL layout qualifier.
            pub fn qualifier(self) -> &'static str {
                match self { $(Self::$variant => $qualifier,)* }
            }
        }
    };
}
pub(super) use qualifiers;

qualifiers! {
    /// A geometry shader's input or output, or a tessellation domain.
    pub Primitive {
        Points "points",
        Lines "lines",
        LinesAdjacency "lines_adjacency",
        Triangles "triangles",
        TrianglesAdjacency "triangles_adjacency",
        Quads "quads",
        Isolines "isolines",
        LineStrip "line_strip",
        TriangleStrip "triangle_strip",
    }
}

qualifiers! {
    /// How the tessellator divides an edge.
    pub Spacing {
        Equal "equal_spacing",
        FractionalEven "fractional_even_spacing",
        FractionalOdd "fractional_odd_spacing",
    }
}

qualifiers! {
    /// The order of the vertices of tessellated triangles.
    pub Winding { Clockwise "cw", CounterClockwise "ccw", }
}

qualifiers! {
    pub(crate) DepthTest { Greater "depth_greater", Less "depth_less", Unchanged "depth_unchanged", }
}

qualifiers! {
    pub(crate) Interlock {
        PixelOrdered "pixel_interlock_ordered",
        PixelUnordered "pixel_interlock_unordered",
        SampleOrdered "sample_interlock_ordered",
        SampleUnordered "sample_interlock_unordered",
    }
}

qualifiers! {
    pub(crate) DerivativeGroup {
        Quads "derivative_group_quadsNV",
        Linear "derivative_group_linearNV",
    }
}

impl Primitive {
    /// The vertices of a geometry shader's input primitive.
    pub(crate) fn vertex_count(self) -> Option<u32> {
        match self {
            Self::Points => Some(1),
            Self::Lines => Some(2),
            Self::Triangles => Some(3),
            Self::LinesAdjacency => Some(4),
            Self::TrianglesAdjacency => Some(6),
            _ => None,
        }
    }
}

impl Entry {
    /// How many vertices its inputs or outputs have in GLSL, where its modes say that.
    pub fn fixed_vertices(&self, is_input: bool) -> Option<u32> {
        match (is_input, self.stage) {
            (true, Stage::Geometry) => self.modes.input.and_then(Primitive::vertex_count),
            (false, Stage::TessellationControl) => self.modes.vertices,
            _ => None,
        }
    }
}

impl Modes {
    /// What an evaluation shader with these modes hands on.
    pub fn tessellated_primitive(&self) -> Primitive {
        match self.input {
            _ if self.flags.contains(ModeFlags::POINT_MODE) => Primitive::Points,
            Some(Primitive::Isolines) => Primitive::Lines,
            _ => Primitive::Triangles,
        }
    }
}
