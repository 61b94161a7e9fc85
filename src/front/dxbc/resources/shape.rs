//! The types of a buffer's members, and where their words lie.

use super::super::access::Kind;
use crate::builder::{Layout, Member, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in super::super) struct Vector {
    /// `None` for doubles.
    pub kind: Option<Kind>,
    pub lanes: u32,
}

/// A matrix has a column for each vector in memory, which is a row if HLSL says `row_major`.
#[derive(Debug, Clone)]
pub(in super::super) enum Shape<'a> {
    Vector(Vector),
    Matrix { column: Vector, count: u32, stride: u32 },
    Array { element: Box<Shape<'a>>, length: u32, stride: u32 },
    Struct { name: &'a str, fields: Vec<Field<'a>> },
}

/// Lists of them are in the order of their offsets.
#[derive(Debug, Clone)]
pub(in super::super) struct Field<'a> {
    pub name: String,
    pub offset: u32,
    pub shape: Shape<'a>,
}

impl Vector {
    pub fn lane_size(self) -> u32 {
        if self.kind.is_some() { 4 } else { 8 }
    }

    pub fn size(self) -> u32 {
        self.lanes * self.lane_size()
    }

    fn ty(self) -> Type {
        self.kind.map_or(Type::DOUBLE.vector(self.lanes), |kind| kind.ty(self.lanes))
    }
}

impl Shape<'_> {
    /// The bytes up to the end of its last word.
    pub fn size(&self) -> u32 {
        let strided = |count: u32, stride: u32, last: u32| {
            stride.saturating_mul(count - 1).saturating_add(last)
        };
        match self {
            Self::Vector(vector) => vector.size(),
            Self::Matrix { column, count, stride } => strided(*count, *stride, column.size()),
            Self::Array { element, length, stride } => strided(*length, *stride, element.size()),
            Self::Struct { fields, .. } => {
                fields.last().map_or(0, |last| last.offset.saturating_add(last.shape.size()))
            }
        }
    }

    pub fn layout(&self) -> Layout {
        match *self {
            Self::Vector(vector) => Layout::Plain(vector.ty()),
            Self::Matrix { column, count, stride } => {
                Layout::Matrix { column: column.ty(), count, stride }
            }
            Self::Array { ref element, length, stride } => {
                Layout::Array { element: element.layout().into(), length: Some(length), stride }
            }
            Self::Struct { name, ref fields } => {
                Layout::Struct { name: name.into(), members: members(fields) }
            }
        }
    }

    /// The vector that has the word at an offset, and which of its words that is. `step` is told
    /// each index on the way there.
    pub fn locate(&self, offset: u32, step: &mut dyn FnMut(u32)) -> Option<(Vector, u32)> {
        let mut enter = |count: u32, stride: u32| {
            (offset / stride < count).then(|| step(offset / stride)).map(|()| offset % stride)
        };
        match *self {
            Self::Vector(vector) => (offset < vector.size()).then_some((vector, offset / 4)),
            Self::Matrix { column, count, stride } => {
                Self::Vector(column).locate(enter(count, stride)?, step)
            }
            Self::Array { ref element, length, stride } => {
                element.locate(enter(length, stride)?, step)
            }
            Self::Struct { ref fields, .. } => {
                let index = field_at(fields, offset)?;
                step(index as u32);
                fields[index].shape.locate(offset - fields[index].offset, step)
            }
        }
    }
}

/// The last that starts at the offset or before it.
pub(in super::super) fn field_at(fields: &[Field<'_>], offset: u32) -> Option<usize> {
    fields.partition_point(|field| field.offset <= offset).checked_sub(1)
}

pub(in super::super) fn members(fields: &[Field<'_>]) -> Vec<Member> {
    fields.iter().map(|it| Member::new(&it.name, it.offset, it.shape.layout())).collect()
}
