//! One numbering for every 32-bit component that can go from a stage to the next: those of the
//! vertices' locations, then those of a patch's, then the built-ins'.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use super::VaryingSet;
use super::varying_set::BUILTINS;
use crate::OutputSource;
use crate::ir::Builtin;

/// The locations that can be linked. No driver has more than half as many.
pub(crate) const LINKED_LOCATIONS: u32 = 64;
pub(crate) const FIRST_OF_PATCH: u32 = 4 * LINKED_LOCATIONS;
pub(crate) const FIRST_OF_BUILTINS: u32 = 2 * FIRST_OF_PATCH;
/// The room that each built-in has.
pub(crate) const BUILTIN_WORDS: u32 = 8;
const LIMBS: usize = FIRST_OF_BUILTINS as usize / 64 + 1;

/// Each with its first word.
fn builtins() -> impl Iterator<Item = (u32, OutputSource)> {
    (FIRST_OF_BUILTINS..).step_by(BUILTIN_WORDS as usize).zip(BUILTINS)
}

pub(crate) fn first_word_of(builtin: Builtin) -> Option<u32> {
    let source = OutputSource::of_builtin(builtin)?;
    builtins().find(|it| it.1 == source).map(|it| it.0)
}

pub(crate) fn builtin_at(word: u32) -> Option<Builtin> {
    BUILTINS.get((word.checked_sub(FIRST_OF_BUILTINS)? / BUILTIN_WORDS) as usize)?.to_builtin()
}

/// A word as messages show it.
pub(crate) fn describe_word(word: u32) -> String {
    let (location, component) =
        (word % FIRST_OF_PATCH / 4, ["x", "y", "z", "w"][word as usize % 4]);
    match builtin_at(word) {
        Some(builtin) => builtin.row().name.into(),
        None if word >= FIRST_OF_PATCH => format!("{component} of the patch's location {location}"),
        None => format!("{component} of location {location}"),
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Words([u64; LIMBS]);

impl Words {
    pub const NONE: Self = Self([0; LIMBS]);
    pub const ALL: Self = Self([u64::MAX; LIMBS]);

    pub fn of_builtins(builtins: &[Builtin]) -> Self {
        let mut words = Self::NONE;
        for first in builtins.iter().filter_map(|&builtin| first_word_of(builtin)) {
            words.insert(first..first + BUILTIN_WORDS);
        }
        words
    }

    pub fn insert(&mut self, words: Range<u32>) {
        for word in words {
            if let Some(limb) = self.0.get_mut(word as usize / 64) {
                *limb |= 1 << (word % 64);
            }
        }
    }

    pub fn has(&self, word: u32) -> bool {
        self.0.get(word as usize / 64).is_some_and(|limb| limb >> (word % 64) & 1 != 0)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn first(self) -> Option<u32> {
        let limb = self.0.iter().position(|&limb| limb != 0)?;
        Some(limb as u32 * 64 + self.0[limb].trailing_zeros())
    }

    /// Those of the vertices, with the built-ins.
    pub fn of_vertices(self) -> VaryingSet {
        let mut set = VaryingSet::default();
        for location in 0..LINKED_LOCATIONS {
            set.insert(OutputSource::Location(location), self.bits(4 * location, 4));
        }
        for (first, source) in builtins() {
            set.insert(source, self.bits(first, source.width()));
        }
        set
    }

    /// Those of the vertices for which `components` has a bit.
    pub fn within(self, components: impl Fn(OutputSource) -> u8) -> Self {
        let locations = (0..LINKED_LOCATIONS).map(|at| (4 * at, OutputSource::Location(at)));
        let mut allowed = Self::NONE;
        for (first, source) in locations.chain(builtins()) {
            for index in (0..source.width()).filter(|index| components(source) >> index & 1 != 0) {
                allowed.insert(first + index..first + index + 1);
            }
        }
        self & allowed
    }

    fn bits(&self, first: u32, count: u32) -> u8 {
        (0..count).fold(0, |bits, index| bits | u8::from(self.has(first + index)) << index)
    }

    fn combine(self, other: Self, limb: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| limb(self.0[index], other.0[index])))
    }
}

impl BitAnd for Words {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for Words {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for Words {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Words {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_as! { Words => |it| it.0; }
