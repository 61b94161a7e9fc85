//! Numbers to bytes and back.

/// A number, or an array of them, with no padding.
pub trait Plain: Copy {
    /// The type of the innermost element.
    const SCALAR: Scalar;

    fn append_to(self, bytes: &mut Vec<u8>);
    fn from_bytes(bytes: &[u8]) -> Self;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
}

macro_rules! plain_numbers {
    ($($number:ty => $scalar:ident),*) => {$(
        impl Plain for $number {
            const SCALAR: Scalar = Scalar::$scalar;

            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_ne_bytes());
            }

            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_ne_bytes(bytes.try_into().unwrap())
            }
        }
    )*};
}

plain_numbers!(f32 => F32, f64 => F64);
plain_numbers!(i8 => I8, i16 => I16, i32 => I32, i64 => I64);
plain_numbers!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);

impl<T: Plain, const N: usize> Plain for [T; N] {
    const SCALAR: Scalar = T::SCALAR;

    fn append_to(self, bytes: &mut Vec<u8>) {
        for element in self {
            element.append_to(bytes);
        }
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        std::array::from_fn(|i| T::from_bytes(&bytes[i * size_of::<T>()..][..size_of::<T>()]))
    }
}

/// Concatenate the results to fill a buffer with mixed types.
pub fn bytes<T: Plain>(values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(values));
    for value in values {
        value.append_to(&mut bytes);
    }
    bytes
}

pub fn values<T: Plain>(bytes: &[u8]) -> Vec<T> {
    let size = size_of::<T>();
    assert!(
        bytes.len().is_multiple_of(size),
        "{} bytes do not divide into values of {size}",
        bytes.len()
    );
    bytes.chunks(size).map(T::from_bytes).collect()
}
