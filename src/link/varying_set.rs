//! A bit for each component that can go from one stage to the next.

use std::ops::Range;

use crate::OutputSource;
use crate::limits::LOCATIONS;

pub(super) const BUILTINS: [OutputSource; 7] = [
    OutputSource::Position,
    OutputSource::PointSize,
    OutputSource::ClipDistances,
    OutputSource::CullDistances,
    OutputSource::Layer,
    OutputSource::ViewportIndex,
    OutputSource::PrimitiveId,
];

/// A set of 32-bit components of locations and built-ins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct VaryingSet {
    /// Four bits for each.
    locations: [u64; LOCATIONS as usize / 16],
    builtins: [u8; BUILTINS.len()],
}

impl VaryingSet {
    /// The same with these components too; for distances, these elements.
    #[must_use]
    pub fn with(mut self, varying: OutputSource, components: Range<u32>) -> Self {
        let components = components.start..components.end.min(varying.width());
        self.insert(varying, components.fold(0, |mask, component| mask | 1 << component));
        self
    }

    /// A bit for each component of a varying that is in the set, from the lowest.
    pub fn components(&self, varying: OutputSource) -> u8 {
        match varying {
            OutputSource::Location(at) => self
                .locations
                .get(at as usize / 16)
                .map_or(0, |word| (word >> (at % 16 * 4)) as u8 & 15),
            _ => BUILTINS.iter().position(|&it| it == varying).map_or(0, |it| self.builtins[it]),
        }
    }

    /// Each varying that has components in the set, with a bit for each of them.
    pub fn iter(&self) -> impl Iterator<Item = (OutputSource, u8)> {
        let all = (0..LOCATIONS).map(OutputSource::Location).chain(BUILTINS);
        all.map(|varying| (varying, self.components(varying))).filter(|it| it.1 != 0)
    }

    pub(crate) fn insert(&mut self, varying: OutputSource, components: u8) {
        if let OutputSource::Location(at) = varying
            && let Some(word) = self.locations.get_mut(at as usize / 16)
        {
            *word |= u64::from(components & 15) << (at % 16 * 4);
        } else if let Some(index) = BUILTINS.iter().position(|&it| it == varying) {
            self.builtins[index] |= components;
        }
    }
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! { VaryingSet { locations builtins } }
