//! Sizes, and the number and the positions of samples.

use super::super::Reader;
use super::super::access::Kind;
use super::super::operand::{File, Operand};
use super::super::program::Instruction;
use crate::Dimension;
use crate::builder::{Type, Value};
use crate::error::{Result, ensure};

const MOST_SAMPLES: u32 = 16;

/// The standard patterns, in sixteenths of a pixel from its centre. That of n samples starts at n.
#[rustfmt::skip]
const POSITIONS: [[i8; 2]; 2 * MOST_SAMPLES as usize] = [
    [0, 0],
    [0, 0],
    [4, 4], [-4, -4],
    [-2, -6], [6, -2], [-6, 2], [2, 6],
    [1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7],
    [1, 1], [-1, -3], [-3, 2], [4, -1], [-5, -2], [2, 5], [5, 3], [3, -5],
    [-2, 6], [0, -7], [-4, -6], [-6, 4], [-8, 0], [7, -4], [6, 7], [-7, -8],
];

/// What `resinfo` gives.
const RECIPROCALS: u32 = 1;
const INTEGERS: u32 = 2;

impl Reader<'_> {
    pub(super) fn resource_info(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, form, view) = (self.b, it.bits(11, 2), self.view(&it.operands[2], None)?);
        ensure!(view.dimension != Dimension::Buffer, "a buffer's size is for bufinfo to give");
        ensure!(form <= INTEGERS, "{form} is no type of result");
        let level = self.read(&it.operands[1], 1, Kind::Int)?;
        let levels = if view.has_levels() { b.texture_levels(view.texture) } else { b.get(1) };
        let axes = if view.dimension == Dimension::Cube { 2 } else { view.axes() };
        let (lanes, count) = ([0, 1, 2], axes + u32::from(view.is_arrayed));
        let mut size = b.swizzle(b.texture_size(view.texture, level), &lanes[..count as usize]);
        let is_first = it.operands[1].file == File::Immediate && it.operands[1].words == [0; 4];
        if !is_first && !self.options.unguarded {
            size = b.select(b.less(b.as_uint(level), b.as_uint(levels)), size, 0);
        }
        let kind = if form == INTEGERS { Kind::Uint } else { Kind::Float };
        let size = b.convert(size, kind.ty(count));
        let mut parts = [b.constant(kind.ty(1), 0); 4];
        for (lane, part) in (0..count).zip(&mut parts) {
            let extent = b.extract(size, lane);
            *part = if form == RECIPROCALS && lane < axes { b.div(1.0, extent) } else { extent };
        }
        parts[3] = b.convert(levels, kind.ty(1));
        self.write_swizzled(it, &it.operands[2], b.construct(kind.ty(4), parts), kind)
    }

    /// As a `uint`.
    pub(in super::super) fn typed_buffer_size(&mut self, resource: &Operand) -> Result<Value> {
        let (b, view) = (self.b, self.view(resource, None)?);
        ensure!(view.dimension == Dimension::Buffer, "a texture's size is for resinfo to give");
        Ok(b.as_uint(b.extract(b.texture_size(view.texture, 0), 0)))
    }

    pub(super) fn sample_info(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, kind) = (self.b, if it.bits(11, 1) != 0 { Kind::Uint } else { Kind::Float });
        let count = b.convert(self.sample_count(&it.operands[1])?, kind.ty(1));
        let result = b.construct(kind.ty(4), [count, b.constant(kind.ty(3), 0)]);
        self.write_swizzled(it, &it.operands[1], result, kind)
    }

    pub(super) fn sample_position(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, count) = (self.b, self.sample_count(&it.operands[1])?);
        let sample = self.read(&it.operands[2], 1, Kind::Uint)?;
        let rows = POSITIONS.map(|at| b.construct(Type::VEC2, at.map(|it| f32::from(it) / 16.0)));
        let table = b.construct(Type::VEC2.array(rows.len() as u32), rows);
        let is_there = b.and(b.less(sample, count), b.less_equal(count, MOST_SAMPLES));
        let position = b.extract(table, b.select(is_there, b.add(count, sample), 0u32));
        let result = b.construct(Type::VEC4, [position, b.constant(Type::VEC2, 0.0)]);
        self.write_swizzled(it, &it.operands[1], result, Kind::Float)
    }

    /// Of a texture or the rasteriser, as a `uint`.
    fn sample_count(&mut self, resource: &Operand) -> Result<Value> {
        if resource.file == File::Rasterizer {
            return Ok(self.b.rasterizer_samples());
        }
        let (b, view) = (self.b, self.view(resource, None)?);
        ensure!(view.is_multisampled, "the texture is not multisampled");
        Ok(b.as_uint(b.texture_samples(view.texture)))
    }
}
