//! The reflection data of the chunk RDEF: what the source calls its resources, and their members.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::super::access::Kind;
use super::super::container::Chunk;
use super::Declaration;
use super::shape::{Field, Shape, Vector};
use crate::error::Result;

/// Structs within structs. Each may be in an array, and the builder takes 32 levels.
const DEPTH: u32 = 12;
/// Types and names can be shared, so a small chunk can describe very much. A name costs its bytes
/// and `NAME_COST`.
const BUDGET: usize = 1 << 21;
const NAME_COST: usize = 32;
const STRUCTURED: u32 = 3;

#[derive(Default)]
pub(in super::super) struct Definitions<'a> {
    source: Option<Source<'a>>,
    /// By letter, space and register.
    names: FxHashMap<(char, u32, u32), &'a str>,
    /// The offsets of the buffers' records, by name and by whether they are structured. `None` if
    /// several have that name.
    buffers: FxHashMap<(&'a str, bool), Option<usize>>,
}

struct Source<'a> {
    chunk: Chunk<'a>,
    /// Such as 0x501. The records have grown with it.
    model: u32,
    budget: Cell<usize>,
}

impl<'a> Definitions<'a> {
    pub(super) fn read(chunk: Option<Chunk<'a>>) -> Result<Self> {
        let mut all = Self::default();
        let Some(chunk) = chunk else { return Ok(all) };
        let source = Source { chunk, model: chunk.word(16)? & 0xffff, budget: BUDGET.into() };
        let has_spaces = source.model >= 0x501;
        for at in chunk.records(8, if has_spaces { 40 } else { 32 })? {
            let letter = match chunk.word(at + 4)? {
                0 => 'b',
                3 => 's',
                1 | 2 | 5 | 7 => 't',
                _ => 'u',
            };
            let space = if has_spaces { chunk.word(at + 32)? } else { 0 };
            all.names.insert((letter, space, chunk.word(at + 20)?), source.name(at)?);
        }
        for at in chunk.records(0, 24)? {
            let key = (source.name(at)?, chunk.word(at + 20)? == STRUCTURED);
            all.buffers.entry(key).and_modify(|record| *record = None).or_insert(Some(at));
        }
        Ok(Self { source: Some(source), ..all })
    }

    pub(super) fn name_of(&self, it: &Declaration<'_>) -> &'a str {
        self.names.get(&(it.letter, it.space, it.register)).copied().unwrap_or_default()
    }

    /// The members of a constant buffer, or as one member the element of a structured buffer.
    pub fn fields_of(&self, it: &Declaration<'a>) -> Result<Vec<Field<'a>>> {
        let is_tight = it.letter != 'b';
        let (Some(source), Some(&Some(record))) =
            (&self.source, self.buffers.get(&(it.name, is_tight)))
        else {
            return Ok(Vec::new());
        };
        let records =
            source.chunk.records(record + 4, if source.model >= 0x500 { 40 } else { 24 })?;
        source.fields(records.map(|at| [at, at + 4, at + 16]), is_tight, 0)
    }
}

impl<'a> Source<'a> {
    fn name(&self, at: usize) -> Result<&'a str> {
        let name = self.chunk.name_at(at)?;
        let Some(left) = self.budget.get().checked_sub(name.len() + NAME_COST) else {
            return Err(self
                .chunk
                .error(at, format_args!("the names come to over {BUDGET} bytes")));
        };
        self.budget.set(left);
        Ok(name)
    }

    /// Each record says where the words are that give a name, an offset and a type.
    fn fields(
        &self,
        records: impl Iterator<Item = [usize; 3]>,
        is_tight: bool,
        depth: u32,
    ) -> Result<Vec<Field<'a>>> {
        let mut fields = Vec::new();
        for [name, offset, ty] in records {
            let (name, offset) = (self.name(name)?, self.chunk.word(offset)?);
            let shape = self.shape(self.chunk.word(ty)? as usize, is_tight, depth)?;
            // Textures and samplers among the members take no memory.
            let shape = shape.filter(|_| offset % 4 == 0 && offset < 1 << 20);
            fields.extend(shape.map(|shape| Field { name: name.into(), offset, shape }));
        }
        fields.sort_by_key(|field| field.offset);
        Ok(fields)
    }

    fn shape(&self, at: usize, is_tight: bool, depth: u32) -> Result<Option<Shape<'a>>> {
        let halves = |at| self.chunk.word(at).map(|word| (word & 0xffff, word >> 16));
        let ((class, scalar), (rows, columns)) = (halves(at)?, halves(at + 4)?);
        let (length, member_count) = halves(at + 8)?;
        let stride = |size: u32| size.min(1 << 20).next_multiple_of(if is_tight { 4 } else { 16 });
        let array = |element: Shape<'a>, length| Shape::Array {
            stride: stride(element.size()),
            element: element.into(),
            length,
        };
        let element = if class == 5 {
            if depth == DEPTH {
                return Err(self.chunk.error(at, format_args!("structs nest over {DEPTH} deep")));
            }
            let first = self.chunk.word(at + 12)? as usize;
            let records = (0..member_count as usize).map(|index| first + 12 * index);
            let fields =
                self.fields(records.map(|at| [at, at + 8, at + 4]), is_tight, depth + 1)?;
            let is_named = self.model >= 0x500 && self.chunk.word(at + 32)? != 0;
            let name = if is_named { self.name(at + 32)? } else { "" };
            if fields.is_empty() {
                return Ok(None);
            }
            Shape::Struct { name, fields }
        } else {
            // The higher numbers are types of minimum precision, which take 32 bits in memory.
            let kind = match scalar {
                3 | 52..=54 => Some(Kind::Float),
                2 | 55 | 56 => Some(Kind::Int),
                1 | 19 | 57 => Some(Kind::Uint),
                39 => None,
                _ => return Ok(None),
            };
            let (count, lanes) = if class == 3 { (columns, rows) } else { (rows, columns) };
            if class > 3 || !(1..=4).contains(&count) || !(1..=4).contains(&lanes) {
                return Ok(None);
            }
            let column = Vector { kind, lanes };
            match count {
                1 => Shape::Vector(column),
                _ if lanes == 1 || kind != Some(Kind::Float) => array(Shape::Vector(column), count),
                _ => Shape::Matrix { column, count, stride: stride(column.size()) },
            }
        };
        Ok(Some(if length == 0 { element } else { array(element, length) }))
    }
}
