//! A type's handle, which spells out scalars, vectors and matrices.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Self; 12] = {
        use Scalar::*;
        [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]
    };
    /// The mask of the 8- and 16-bit scalars.
    pub const NARROW: u16 = Self::mask(&[Self::I8, Self::U8, Self::I16, Self::U16, Self::F16]);

    const BITS: [u8; 12] = [32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64];
    const FLOATS: u16 = Self::mask(&[Self::F16, Self::F32, Self::F64]);
    const SIGNED: u16 = Self::mask(&[Self::I8, Self::I16, Self::I32, Self::I64]);
    const INTEGERS: u16 = Self::SIGNED | Self::mask(&[Self::U8, Self::U16, Self::U32, Self::U64]);

    pub const fn bit(self) -> u16 {
        1 << self as u8
    }

    pub const fn mask(scalars: &[Self]) -> u16 {
        match scalars {
            [] => 0,
            [first, rest @ ..] => first.bit() | Self::mask(rest),
        }
    }

    pub fn integer(bits: u32, signed: bool) -> Option<Self> {
        let first = [8, 16, 32, 64].iter().position(|&width| width == bits)? * 2 + 1;
        Some(Self::ALL[first + usize::from(!signed)])
    }

    pub fn bits(self) -> u32 {
        Self::BITS[self as usize].into()
    }

    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    pub fn is_float(self) -> bool {
        self.bit() & Self::FLOATS != 0
    }

    pub fn is_integer(self) -> bool {
        self.bit() & Self::INTEGERS != 0
    }

    pub fn is_signed(self) -> bool {
        self.bit() & Self::SIGNED != 0
    }

    /// The integer of the same width.
    pub fn with_sign(self, signed: bool) -> Self {
        Self::integer(self.bits(), signed).unwrap_or(self)
    }
}

/// Below `VOID`: the scalar in bits 4 to 7, columns less one in bits 2 and 3, rows less one below.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(u32);

impl Default for Type {
    fn default() -> Self {
        Self::VOID
    }
}

impl Type {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::I32, 1);
    pub const UINT: Self = Self::vector(Scalar::U32, 1);
    pub const UINT64: Self = Self::vector(Scalar::U64, 1);
    pub const FLOAT: Self = Self::vector(Scalar::F32, 1);
    pub const DOUBLE: Self = Self::vector(Scalar::F64, 1);
    pub const VEC2: Self = Self::vector(Scalar::F32, 2);
    pub const VEC3: Self = Self::vector(Scalar::F32, 3);
    pub const VEC4: Self = Self::vector(Scalar::F32, 4);
    pub const IVEC2: Self = Self::vector(Scalar::I32, 2);
    pub const UVEC2: Self = Self::vector(Scalar::U32, 2);
    pub const UVEC3: Self = Self::vector(Scalar::U32, 3);
    pub const UVEC4: Self = Self::vector(Scalar::U32, 4);
    pub const VOID: Self = Self(192);
    pub const SAMPLER: Self = Self(193);
    const FIRST_INTERNED: u32 = 194;

    /// One to four rows; one row is a scalar.
    pub const fn vector(scalar: Scalar, rows: u32) -> Self {
        Self::matrix(scalar, 1, rows)
    }

    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Self {
        Self((scalar as u32) << 4 | ((columns - 1) & 3) << 2 | (rows - 1) & 3)
    }

    #[inline]
    pub fn is_numeric(self) -> bool {
        self.0 < Self::VOID.0
    }

    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        Scalar::ALL.get(self.0 as usize >> 4).copied()
    }

    /// The scalar's bit in a mask of kinds; 0 unless the type is numeric.
    #[inline]
    pub fn kind(self) -> u16 {
        (1u32 << (self.0.min(Self::VOID.0) >> 4)) as u16 & ((1 << Scalar::ALL.len()) - 1)
    }

    /// The components of a vector or of a matrix's column; 1 for anything else.
    #[inline]
    pub fn rows(self) -> u32 {
        if self.is_numeric() { (self.0 & 3) + 1 } else { 1 }
    }

    #[inline]
    pub fn columns(self) -> u32 {
        if self.is_numeric() { (self.0 >> 2 & 3) + 1 } else { 1 }
    }

    /// A bit for its columns and rows, if it is numeric.
    #[inline]
    pub const fn size_bit(self) -> u16 {
        1 << (self.0 & 15)
    }

    pub fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & 15 == 0
    }

    pub fn is_vector(self) -> bool {
        self.is_numeric() && self.0 & 12 == 0 && self.0 & 3 != 0
    }

    pub fn is_matrix(self) -> bool {
        self.is_numeric() && self.0 & 12 != 0
    }

    pub fn is_scalar_or_vector(self) -> bool {
        self.is_numeric() && !self.is_matrix()
    }

    pub fn is_integer(self) -> bool {
        self.kind() & Scalar::INTEGERS != 0
    }

    pub fn is_float(self) -> bool {
        self.kind() & Scalar::FLOATS != 0
    }

    pub fn is_signed(self) -> bool {
        self.kind() & Scalar::SIGNED != 0
    }

    /// The width of a component; 0 unless the type is numeric.
    pub fn bits(self) -> u32 {
        Scalar::BITS.get(self.0 as usize >> 4).map_or(0, |&bits| bits.into())
    }

    // The conversions below leave a type that is not numeric as it is, for the validator to name.

    pub fn with_scalar(self, scalar: Scalar) -> Self {
        if self.is_numeric() { Self::matrix(scalar, self.columns(), self.rows()) } else { self }
    }

    pub fn with_rows(self, rows: u32) -> Self {
        if self.is_numeric() { Self(self.0 & !15 | rows.wrapping_sub(1) & 3) } else { self }
    }

    pub fn with_sign(self, signed: bool) -> Self {
        self.scalar().map_or(self, |scalar| self.with_scalar(scalar.with_sign(signed)))
    }

    #[inline]
    pub fn component(self) -> Self {
        if self.is_numeric() { Self(self.0 & !15) } else { self }
    }

    /// The position among the interned types. Parts come before what holds them.
    #[inline]
    pub fn interned(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_INTERNED).map(|index| index as usize)
    }

    pub fn from_interned(index: usize) -> Self {
        Self(index as u32 + Self::FIRST_INTERNED)
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_as! { Type => |it| it.0; }
