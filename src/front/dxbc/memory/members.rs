//! Reads and writes the words of a buffer through its typed members.

use super::super::Reader;
use super::super::access::Kind;
use super::super::operand::{Lanes, Operand};
use super::super::resources::{Shape, Vector};
use crate::builder::{Type, Value, Variable};
use crate::error::{Result, refuse};

pub(super) fn has_words(shape: &Shape<'_>, offset: u32, lanes: &[u32]) -> bool {
    lanes.iter().all(|lane| shape.locate(offset.saturating_add(4 * lane), &mut |_| {}).is_some())
}

/// Lanes that follow each other in an operand, and are words of one vector.
struct Run {
    place: Variable,
    vector: Vector,
    words: Lanes,
}

impl Reader<'_> {
    /// The run at the start of the lanes.
    fn run_of(&self, root: Variable, shape: &Shape<'_>, offset: u32, lanes: &[u32]) -> Result<Run> {
        let (mut place, first) = (root, offset + 4 * lanes[0]);
        let Some((vector, word)) =
            shape.locate(first, &mut |index| place = self.b.element(place, index as i32))
        else {
            refuse!(Invalid, "no member has byte {first}")
        };
        let word_of = |lane: &u32| (word + lane).checked_sub(lanes[0]);
        let words = lanes.iter().map_while(|it| word_of(it).filter(|&it| 4 * it < vector.size()));
        Ok(Run { place, vector, words: words.collect() })
    }

    /// Parts of several kinds become the `wanted` one.
    pub(super) fn load_members(
        &self,
        root: Variable,
        shape: &Shape<'_>,
        offset: u32,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        let (b, mut rest, mut parts) = (self.b, &lanes[..], Vec::new());
        while !rest.is_empty() {
            let Run { place, vector, words } = self.run_of(root, shape, offset, rest)?;
            rest = &rest[words.len()..];
            match vector.kind {
                Some(kind) if words.len() == lanes.len() => {
                    return Ok(self.pick(place, kind, vector.lanes, words));
                }
                Some(kind) => parts.push((self.pick(place, kind, vector.lanes, words), kind)),
                None => {
                    let doubles = b.get(place);
                    for pair in words.chunk_by(|a, b| a / 2 == b / 2) {
                        let halves = b.bitcast(b.extract(doubles, pair[0] / 2), Type::UVEC2);
                        let words = Lanes::from_iter(pair.iter().map(|word| word % 2));
                        parts.push((b.swizzle(halves, &words), Kind::Uint));
                    }
                }
            }
        }
        let common =
            parts.first().map(|it| it.1).filter(|&it| parts.iter().all(|part| part.1 == it));
        let kind = common.or(wanted).unwrap_or(Kind::Uint);
        Ok(b.construct(kind.ty(lanes.count()), parts.iter().map(|part| self.cast(part.0, kind))))
    }

    /// Some of a vector's `count` components.
    pub(super) fn pick(&self, place: Variable, kind: Kind, count: u32, lanes: Lanes) -> Value {
        match count {
            1 => self.b.construct(kind.ty(lanes.count()), [place]),
            _ => self.b.swizzle(place, &lanes),
        }
    }

    pub(super) fn store_members(
        &mut self,
        root: Variable,
        shape: &Shape<'_>,
        offset: u32,
        lanes: Lanes,
        source: &Operand,
    ) -> Result<()> {
        let (b, mut rest) = (self.b, &lanes[..]);
        while !rest.is_empty() {
            let Run { place, vector, words } = self.run_of(root, shape, offset, rest)?;
            let (own, kind) = (&rest[..words.len()], vector.kind.unwrap_or(Kind::Uint));
            rest = &rest[words.len()..];
            if words.count() == vector.lanes {
                b.set(place, self.read(source, own.iter().map(|lane| 1 << lane).sum(), kind)?);
                continue;
            }
            // Other invocations may be writing the other components.
            for (lane, &word) in own.iter().zip(words.iter()) {
                b.set(b.element(place, word as i32), self.read(source, 1 << lane, kind)?);
            }
        }
        Ok(())
    }
}
