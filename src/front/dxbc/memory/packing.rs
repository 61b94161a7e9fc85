//! HLSL packs members closer than GLSL does. One that GLSL cannot put at its offset is split into
//! parts that it can, so that the others keep their names and types.

use super::super::resources::{Field, Shape, Vector};

/// The longest array that is split into its elements.
const ELEMENTS: u32 = 16;
/// The members and parts that are looked at for one buffer.
const PARTS: u32 = 4096;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Std140,
    /// For the element of an array with this stride.
    Std430(u32),
}

/// What cannot be declared at all is left out.
pub(super) fn declarable<'a>(fields: &[Field<'a>], packing: Packing) -> Vec<Field<'a>> {
    let mut splitter = Splitter { packing, declared: Vec::new(), end: 0, parts: 0 };
    let limit = match packing {
        Packing::Std140 => u32::MAX,
        Packing::Std430(stride) => stride,
    };
    splitter.add_all(fields.to_vec(), limit);
    splitter.declared
}

struct Splitter<'a> {
    packing: Packing,
    declared: Vec<Field<'a>>,
    /// Of the last, with its padding.
    end: u32,
    parts: u32,
}

impl<'a> Splitter<'a> {
    fn add_all(&mut self, fields: Vec<Field<'a>>, limit: u32) {
        let mut fields = fields.into_iter().peekable();
        while let Some(field) = fields.next().filter(|_| self.parts < PARTS) {
            self.parts += 1;
            let limit = fields.peek().map_or(limit, |next| next.offset.min(limit));
            match self.padded_end(&field).filter(|&end| end <= limit) {
                Some(end) => {
                    self.end = end;
                    self.declared.push(field);
                }
                None => self.add_all(self.parts_of(field), limit),
            }
        }
    }

    fn padded_end(&self, field: &Field<'_>) -> Option<u32> {
        let (size, align) = self.extent(&field.shape)?;
        let repeats = !matches!(self.packing, Packing::Std430(stride) if stride % align != 0);
        let fits = repeats && field.offset >= self.end && field.offset.is_multiple_of(align);
        field.offset.checked_add(size).filter(|_| fits)
    }

    fn parts_of(&self, Field { name, offset, shape }: Field<'a>) -> Vec<Field<'a>> {
        let part = |suffix: &dyn ToString, distance: u32, shape| Field {
            name: format!("{name}_{}", suffix.to_string()),
            offset: offset.saturating_add(distance),
            shape,
        };
        let repeated = |shape: Shape<'a>, count: u32, stride: u32| {
            (0..count).map(|index| part(&index, index * stride, shape.clone())).collect()
        };
        let has_own_layout = self.extent(&shape).is_some();
        match shape {
            Shape::Vector(Vector { lanes: 1, .. }) => Vec::new(),
            Shape::Vector(vector) => {
                let lane = Shape::Vector(Vector { lanes: 1, ..vector });
                let lanes = (0..vector.lanes).zip("xyzw".chars());
                lanes
                    .map(|(at, letter)| part(&letter, at * vector.lane_size(), lane.clone()))
                    .collect()
            }
            Shape::Matrix { column, count, stride } => {
                repeated(Shape::Vector(column), count, stride)
            }
            Shape::Array { element, length, stride } if length <= ELEMENTS => {
                repeated(*element, length, stride)
            }
            // The next member lies in the padding of the last element.
            Shape::Array { element, length, stride } if has_own_layout => {
                let last = part(&(length - 1), (length - 1) * stride, (*element).clone());
                let shape = Shape::Array { element, length: length - 1, stride };
                let rest = Field { name: name.clone(), offset, shape };
                if self.padded_end(&rest).is_some() { vec![rest, last] } else { Vec::new() }
            }
            Shape::Array { .. } => Vec::new(),
            Shape::Struct { fields, .. } => {
                fields.into_iter().map(|it| part(&it.name, it.offset, it.shape)).collect()
            }
        }
    }

    /// GLSL's size and alignment, if it puts all parts where they are.
    fn extent(&self, shape: &Shape<'_>) -> Option<(u32, u32)> {
        let least = if matches!(self.packing, Packing::Std140) { 16 } else { 4 };
        let repeated = |(size, align): (u32, u32), count: u32, stride: u32| {
            let align = align.max(least);
            let fits = size.checked_next_multiple_of(align)? == stride;
            Some((stride.checked_mul(count).filter(|_| fits)?, align))
        };
        match *shape {
            Shape::Vector(vector) => Some((vector.size(), vector.size().next_power_of_two())),
            Shape::Matrix { column, count, stride } => {
                repeated(self.extent(&Shape::Vector(column))?, count, stride)
            }
            Shape::Array { ref element, length, stride } => {
                repeated(self.extent(element)?, length, stride)
            }
            Shape::Struct { ref fields, .. } => {
                let (mut end, mut most) = (0u32, least);
                for field in fields {
                    let (size, align) = self.extent(&field.shape)?;
                    let offset =
                        end.checked_next_multiple_of(align).filter(|&at| at == field.offset)?;
                    (end, most) = (offset.checked_add(size)?, most.max(align));
                }
                Some((end.checked_next_multiple_of(most)?, most))
            }
        }
    }
}
