//! What a run left, and what it should have left.

use std::collections::BTreeMap;

use crate::harness::{Plain, bytes};
use crate::ir::interpret::{Accuracy, Cell, Class, Key};

/// Where a shader's results go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sink {
    Resource(Key),
    Pixels,
    /// A buffer of transform feedback.
    Captured(usize),
}

impl From<u32> for Sink {
    fn from(slot: u32) -> Self {
        Self::Resource(Key::new(Class::Storage, slot))
    }
}

impl From<Key> for Sink {
    fn from(key: Key) -> Self {
        Self::Resource(key)
    }
}

/// What one word may be.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Want {
    Bits(u32),
    OneOf(Vec<u32>),
    /// A float, and how far from it the word may be.
    Near(f32, f32),
    Nan,
    /// Even undefined.
    Any,
}

impl Want {
    pub fn all<T: Plain>(values: &[T]) -> Vec<Self> {
        super::words(values).into_iter().map(Self::Bits).collect()
    }

    fn takes(&self, cell: Cell) -> bool {
        let (word, float) = (cell.word(), f32::from_bits(cell.word()));
        match self {
            Self::Any => true,
            _ if !cell.is_defined() => false,
            Self::Bits(bits) => word == *bits,
            Self::OneOf(choices) => choices.contains(&word),
            Self::Near(number, tolerance) => {
                float == *number || (float - number).abs() <= *tolerance
            }
            Self::Nan => float.is_nan(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Observed {
    pub sinks: BTreeMap<Sink, Vec<Cell>>,
    /// A driver may have gone another way.
    pub is_doubtful: bool,
}

impl Observed {
    /// Fails if the interpreter found a word undefined.
    #[track_caller]
    pub fn read<T: Plain>(&self, sink: impl Into<Sink>) -> Vec<T> {
        let cells = self.cells(sink.into());
        assert_eq!(cells.iter().position(|cell| !cell.is_defined()), None, "an undefined word");
        let words = Vec::from_iter(cells.iter().map(|cell| cell.word()));
        bytes(&words).chunks(size_of::<T>()).map(T::from_bytes).collect()
    }

    #[track_caller]
    pub fn cells(&self, sink: impl Into<Sink>) -> &[Cell] {
        let sink = sink.into();
        self.sinks.get(&sink).unwrap_or_else(|| panic!("the case has no {sink:?}"))
    }

    pub(super) fn assert_has(&self, sink: Sink, wanted: &[Want]) {
        let found = self.cells(sink);
        assert_eq!(found.len(), wanted.len(), "the words of {sink:?}, and those expected");
        let wrong = (0..found.len()).filter(|&index| !wanted[index].takes(found[index]));
        report(sink, wrong.map(|index| (index, found[index], format!("{:x?}", wanted[index]))));
    }

    /// Compares the words of a sink that the reference is sure of.
    pub fn assert_agrees(&self, sink: Sink, reference: &Self) {
        let pairs = self.cells(sink).iter().zip(reference.cells(sink)).enumerate();
        let wrong = pairs.filter(|(_, (found, sure))| {
            let differing = (found.bits ^ sure.bits | found.undefined) & !sure.undefined;
            sure.accuracy == Accuracy::Exact && differing as u32 != 0
        });
        report(
            sink,
            wrong.map(|(index, (found, sure))| {
                (index, *found, format!("the interpreter's {:#x}", sure.bits))
            }),
        );
    }
}

fn report(sink: Sink, wrong: impl Iterator<Item = (usize, Cell, String)>) {
    let lines = Vec::from_iter(wrong.map(|(index, cell, wanted)| match cell.is_defined() {
        true => format!(
            "word {index} is {:#x} ({:?}), not {wanted}",
            cell.bits,
            f32::from_bits(cell.word())
        ),
        false => format!("word {index} is undefined, not {wanted}"),
    }));
    assert!(
        lines.is_empty(),
        "{} wrong in {sink:?}:\n{}",
        lines.len(),
        lines[..lines.len().min(24)].join("\n")
    );
}
