//! The names under which outputs are kept: BLAKE3 of all that they follow from.
//!
//! The standard library's `Hash` may differ between platforms and toolchains, so each type lists its
//! fields here or beside itself. A list that lacks a field does not compile.

mod arguments;
mod module;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub(super) type Digest = [u8; blake3::OUT_LEN];

/// A value with bytes that are the same on every machine, and the start of no other value's.
pub(crate) trait Keyed {
    fn add_to(&self, key: &mut Vec<u8>);
}

pub(super) fn digest(value: impl Keyed) -> Digest {
    let mut key = Vec::with_capacity(1024);
    value.add_to(&mut key);
    digest_of_bytes(&key)
}

pub(super) fn digest_of_bytes(bytes: &[u8]) -> Digest {
    blake3::hash(bytes).into()
}

/// Keys structs by all their fields but those after `but`. An error that a pattern here "requires
/// `..`" or "does not mention" a field means that a new field has to be listed.
macro_rules! keyed_fields {
    ($($ty:ty { $($field:ident)* $(; but $($ignored:ident)*)? })*) => {$(
        impl $crate::cache::Keyed for $ty {
            fn add_to(&self, key: &mut Vec<u8>) {
                let Self { $($field,)* $($($ignored: _,)*)? } = self;
                $($crate::cache::Keyed::add_to($field, key);)*
            }
        }
    )*};
}

/// Keys types by another value, which must tell any two of them apart.
macro_rules! keyed_as {
    ($($($ty:ty),+ => |$it:ident| $value:expr;)*) => {$($(
        impl $crate::cache::Keyed for $ty {
            fn add_to(&self, key: &mut Vec<u8>) {
                let $it = self;
                $crate::cache::Keyed::add_to(&$value, key);
            }
        }
    )+)*};
}

/// Keys enumerations whose variants hold something, by the variant's name and then by that.
macro_rules! keyed_variants {
    ($($ty:ty { $($variant:ident $(($part:ident))? $({$($field:ident)*})?,)* })*) => {$(
        impl $crate::cache::Keyed for $ty {
            fn add_to(&self, key: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($part))? $({$($field),*})? => {
                        stringify!($variant).add_to(key);
                        $($part.add_to(key);)?
                        $($($field.add_to(key);)*)?
                    }
                )*}
            }
        }
    )*};
}

/// Keys types by the bytes that a stored shader has for them, which must be all of the value.
macro_rules! keyed_as_stored {
    ($($ty:ty),*) => {$(
        impl $crate::cache::Keyed for $ty {
            fn add_to(&self, key: &mut Vec<u8>) {
                $crate::shader::stored::Stored::put(self, key);
            }
        }
    )*};
}

pub(crate) use {keyed_as, keyed_fields};
use {keyed_as_stored, keyed_variants};

macro_rules! keyed_integers {
    ($($ty:ty),*) => {$(
        impl Keyed for $ty {
            #[inline]
            fn add_to(&self, key: &mut Vec<u8>) {
                key.extend_from_slice(&self.to_le_bytes());
            }
        }
    )*};
}

keyed_integers!(u8, u16, u32, i32, u64, u128);

keyed_as! {
    bool => |it| u8::from(*it);
    usize => |it| *it as u64;
    String => |it| it.as_str();
    Range<u32> => |it| (it.start, it.end);
}

impl Keyed for str {
    fn add_to(&self, key: &mut Vec<u8>) {
        self.len().add_to(key);
        key.extend_from_slice(self.as_bytes());
    }
}

fn add_all(values: impl ExactSizeIterator<Item = impl Keyed>, key: &mut Vec<u8>) {
    values.len().add_to(key);
    values.for_each(|value| value.add_to(key));
}

macro_rules! keyed_collections {
    ($([$($generics:tt)*] $ty:ty,)*) => {$(
        impl<$($generics)*> Keyed for $ty {
            fn add_to(&self, key: &mut Vec<u8>) {
                add_all(self.iter(), key);
            }
        }
    )*};
}

keyed_collections! {
    [T: Keyed] [T],
    [T: Keyed] Vec<T>,
    [T: Keyed] Option<T>,
    [T: Keyed, const N: usize] [T; N],
    [K: Keyed, V: Keyed] BTreeMap<K, V>,
    [K: Keyed, V: Keyed, S] indexmap::IndexMap<K, V, S>,
}

impl<T: Keyed + ?Sized> Keyed for &T {
    fn add_to(&self, key: &mut Vec<u8>) {
        T::add_to(self, key);
    }
}

impl<T: Keyed> Keyed for Arc<T> {
    fn add_to(&self, key: &mut Vec<u8>) {
        T::add_to(self, key);
    }
}

impl<A: Keyed, B: Keyed> Keyed for (A, B) {
    fn add_to(&self, key: &mut Vec<u8>) {
        self.0.add_to(key);
        self.1.add_to(key);
    }
}

impl<A: Keyed, B: Keyed, C: Keyed> Keyed for (A, B, C) {
    fn add_to(&self, key: &mut Vec<u8>) {
        (&self.0, (&self.1, &self.2)).add_to(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_little_endian_and_lengths_have_64_bits() {
        let mut key = Vec::new();
        (("ab", true), Some(0x0102_0304u32), vec![5usize]).add_to(&mut key);
        let [one, two, five] = [1, 2, 5].map(|low| [low, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!(key, [&two[..], b"ab", &[1], &one, &[4, 3, 2, 1], &one, &five].concat());
    }
}
