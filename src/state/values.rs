//! The types of the state's fields.

use std::hash::{Hash, Hasher};

use crate::{Primitive, Spacing, Winding};

/// A value that is compiled in, or that can change between draws without a new shader.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Setting<T> {
    /// The text holds it.
    Fixed(T),
    /// The text reads it from the [support block](crate::SupportBlock).
    InBlock,
}

impl<T> From<T> for Setting<T> {
    fn from(value: T) -> Self {
        Self::Fixed(value)
    }
}

impl<T: Default> Default for Setting<T> {
    fn default() -> Self {
        Self::Fixed(T::default())
    }
}

/// Floats are compared by their bits, since those are what the text holds.
macro_rules! by_bits {
    ($($ty:ty => $bits:expr,)*) => {$(
        impl Setting<$ty> {
            fn bits(self) -> Option<impl Eq + Hash> {
                if let Self::Fixed(value) = self { Some($bits(value)) } else { None }
            }
        }

        impl PartialEq for Setting<$ty> {
            fn eq(&self, other: &Self) -> bool {
                self.bits() == other.bits()
            }
        }

        impl Eq for Setting<$ty> {}

        impl Hash for Setting<$ty> {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.bits().hash(hasher);
            }
        }
    )*};
}

by_bits! {
    bool => u32::from,
    f32 => f32::to_bits,
    [f32; 2] => |pair: [f32; 2]| pair.map(f32::to_bits),
    [f32; 4] => |plane: [f32; 4]| plane.map(f32::to_bits),
}

/// Declares an enumeration with the word that a state file has for each variant.
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident $word:literal,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* $variant,)* }

        #[cfg(feature = "serialize")]
        impl $name {
            pub(crate) const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant),)*];
        }
    };
}

choices! {
    /// The range of z over w that is not clipped.
    DepthRange {
        /// Direct3D's, and Vulkan's default.
        ZeroToOne "zero-to-one",
        /// OpenGL's default.
        MinusOneToOne "minus-one-to-one",
    }
}

choices! {
    /// When a fragment passes the alpha test.
    Comparison {
        /// It never does.
        Never "never",
        /// `alpha < reference`.
        Less "less",
        /// `alpha == reference`.
        Equal "equal",
        /// `alpha <= reference`.
        LessEqual "less-equal",
        /// `alpha > reference`.
        Greater "greater",
        /// `alpha != reference`.
        NotEqual "not-equal",
        /// `alpha >= reference`.
        GreaterEqual "greater-equal",
        /// It always does.
        Always "always",
    }
}

choices! {
    /// The format of a vertex attribute. Code that declares another type reads the same bits.
    AttributeType {
        /// Floats, or normalised integers.
        Float "float",
        /// Signed integers.
        Int "int",
        /// Unsigned integers.
        Uint "uint",
        /// Signed integers that the guest reads as floats of the same value.
        SignedScaled "signed-scaled",
        /// The same for unsigned ones.
        UnsignedScaled "unsigned-scaled",
        /// Nothing is fetched, and the guest reads (0, 0, 0, 1).
        Disabled "disabled",
    }
}

choices! {
    /// The format of a colour target. Code that declares another type writes the same bits.
    ColorType {
        /// Floats, or normalised integers.
        Float "float",
        /// Signed integers.
        Int "int",
        /// Unsigned integers.
        Uint "uint",
    }
}

/// What a fragment shader's output is written to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ColorTarget {
    /// Its format; without one, the output keeps its declared type.
    pub ty: Option<ColorType>,
    /// The host's target is RGBA where the guest's is BGRA, so red and blue change places.
    pub bgra: Setting<bool>,
}

/// The test that a fragment's alpha must pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct AlphaTest {
    /// How it is compared.
    pub compare: Comparison,
    /// With what.
    pub reference: Setting<f32>,
}

impl AlphaTest {
    /// The test that `alpha` compares in this way with `reference`.
    pub fn new(compare: Comparison, reference: impl Into<Setting<f32>>) -> Self {
        Self { compare, reference: reference.into() }
    }
}

/// The modes of the tessellation stages. What is given here takes the place of a shader's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tessellation {
    /// Triangles, quads or isolines.
    pub domain: Option<Primitive>,
    /// How an edge is divided.
    pub spacing: Option<Spacing>,
    /// The order of a triangle's vertices.
    pub winding: Option<Winding>,
    /// Reverses that order, wherever it was stated: for a domain whose origin is in another corner.
    pub invert_winding: bool,
    /// The tessellator gives points.
    pub point_mode: Option<bool>,
    /// The size of the control shader's output patch.
    pub output_vertices: Option<u32>,
}
