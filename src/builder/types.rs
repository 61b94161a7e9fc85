//! The types that a front end names.

use crate::error::{Result, ensure, refuse};
use crate::ir::{self, Length, Scalar};

/// A scalar, a vector, or an array of either.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    scalar: Scalar,
    components: u32,
    length: Option<u32>,
    /// `array` was asked of an array, which the method that gets the type refuses.
    is_nested: bool,
}

macro_rules! types {
    ($($name:ident $scalar:ident $components:literal $doc:literal,)*) => {$(
        #[doc = $doc]
        pub const $name: Self = Self { scalar: Scalar::$scalar, components: $components, length: None, is_nested: false };
    )*};
}

impl Type {
    types! {
        BOOL Bool 1 "`bool`",
        INT I32 1 "`int`",
        UINT U32 1 "`uint`",
        FLOAT F32 1 "`float`",
        INT64 I64 1 "`int64_t`",
        UINT64 U64 1 "`uint64_t`",
        DOUBLE F64 1 "`double`",
        HALF F16 1 "`float16_t`, or a `float` that is rounded after each step. Packed halves need neither.",
        INT8 I8 1 "A signed byte, in memory or as the range of a conversion. Its value is an `int`.",
        UINT8 U8 1 "The same without a sign. Its value is a `uint`.",
        INT16 I16 1 "Two bytes with a sign, likewise.",
        UINT16 U16 1 "Two bytes without a sign, likewise.",
        VEC2 F32 2 "`vec2`",
        VEC3 F32 3 "`vec3`",
        VEC4 F32 4 "`vec4`",
        IVEC2 I32 2 "`ivec2`",
        IVEC3 I32 3 "`ivec3`",
        IVEC4 I32 4 "`ivec4`",
        UVEC2 U32 2 "`uvec2`",
        UVEC3 U32 3 "`uvec3`",
        UVEC4 U32 4 "`uvec4`",
    }

    /// One to four components of this type's kind.
    #[must_use]
    pub const fn vector(self, components: u32) -> Self {
        Self { components, ..self }
    }

    /// An array of this scalar or vector.
    #[must_use]
    pub const fn array(self, length: u32) -> Self {
        Self { length: Some(length), is_nested: self.length.is_some(), ..self }
    }

    /// The type of a value, and its bits in memory if those are fewer.
    pub(super) fn widened(self) -> Result<(ir::Type, Option<u32>)> {
        ensure!(self.length.is_none(), "an array where a scalar or vector is needed");
        ensure!((1..=4).contains(&self.components), "a vector of {} components", self.components);
        let narrow = Some(self.scalar.bits()).filter(|&bits| bits < 32 && self.scalar.is_integer());
        let wide = narrow.and(Scalar::integer(32, self.scalar.is_signed()));
        Ok((ir::Type::vector(wide.unwrap_or(self.scalar), self.components), narrow))
    }

    pub(super) fn numeric(self) -> Result<ir::Type> {
        match self.widened()? {
            (ty, None) => Ok(ty),
            (_, Some(bits)) => {
                refuse!(Invalid, "{bits}-bit integers are only for memory and conversions")
            }
        }
    }

    pub(super) fn intern(self, m: &mut ir::Module) -> Result<ir::Type> {
        ensure!(!self.is_nested, "an array of arrays");
        let element = Self { length: None, ..self }.numeric()?;
        self.length.map_or(Ok(element), |length| m.array_type(element, Length::Fixed(length)))
    }
}
