//! What goes through a sampler: samples, gathers, and the level of detail.

use super::super::Reader;
use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::operand::{File, Operand};
use super::super::program::Instruction;
use super::views::View;
use super::{Parts, first};
use crate::Dimension;
use crate::builder::{Sampling, Type, Value};
use crate::error::Result;

/// The bits that count of a gather's programmable offset.
const OFFSET_BITS: u32 = 6;

impl Reader<'_> {
    /// `opcode` is the form without a status.
    pub(super) fn sample(
        &mut self,
        it: &Instruction<'_>,
        opcode: O,
        parts: Parts<'_>,
    ) -> Result<()> {
        let (b, sources) = (self.b, parts.sources);
        let view = self.view(&sources[1], Some(&sources[2]))?;
        let (at, how) = (self.coordinate(view, &sources[0])?, self.immediate_offset(it, view));
        let mut how = match opcode {
            O::SampleB => how.bias(self.read(&sources[3], 1, Kind::Float)?),
            O::SampleL => how.lod(self.read(&sources[3], 1, Kind::Float)?),
            O::SampleC => how.compare(self.read(&sources[3], 1, Kind::Float)?),
            O::SampleCLz => how.compare(self.read(&sources[3], 1, Kind::Float)?).lod(0.0),
            O::SampleD => {
                let [dx, dy] = self.read_all(&sources[3..], first(view.axes()), Kind::Float)?;
                how.gradients(dx, dy)
            }
            _ => how,
        };
        if matches!(it.opcode, O::SampleClS | O::SampleBClS | O::SampleDClS | O::SampleCClS) {
            // fxc writes 0 where the source asks only for the status.
            let least = &sources[sources.len() - 1];
            if least.file != File::Null && (least.file != File::Immediate || least.words != [0; 4])
            {
                how = how.min_lod(self.read(least, 1, Kind::Float)?);
            }
        }
        let texel = self.with_status(parts, how, |how| b.sample(view.texture, at, how))?;
        match opcode {
            O::SampleC | O::SampleCLz => self.write_floats(it, parts.destination, texel),
            _ => self.write_swizzled(it, &sources[1], texel, view.texel),
        }
    }

    pub(super) fn gather_texels(
        &mut self,
        it: &Instruction<'_>,
        opcode: O,
        parts: Parts<'_>,
    ) -> Result<()> {
        let is_programmable = matches!(opcode, O::Gather4Po | O::Gather4PoC);
        let (b, rest) = (self.b, &parts.sources[1 + usize::from(is_programmable)..]);
        let view = self.view(&rest[0], Some(&rest[1]))?;
        let at = self.coordinate(view, &parts.sources[0])?;
        let how = match is_programmable {
            true => Sampling::new().offset(self.programmable_offset(&parts.sources[1])?),
            false => self.immediate_offset(it, view),
        };
        let (how, component) = match rest.get(2) {
            Some(reference) => (how.compare(self.read(reference, 1, Kind::Float)?), 0),
            None => (how, rest[1].swizzle[0].into()),
        };
        let texels =
            self.with_status(parts, how, |how| b.gather(view.texture, at, component, how))?;
        self.write_swizzled(it, &rest[0], texels, view.texel)
    }

    pub(super) fn level_of_detail(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, view) = (self.b, self.view(&it.operands[2], Some(&it.operands[3]))?);
        let at = self.read(&it.operands[1], first(view.axes()), Kind::Float)?;
        let levels = [b.texture_lod(view.texture, at), b.constant(Type::VEC2, 0.0)];
        self.write_swizzled(it, &it.operands[2], b.construct(Type::VEC4, levels), Kind::Float)
    }

    /// A layer halfway between two is the even one, where GLSL lets a driver take the higher.
    fn coordinate(&mut self, view: View, address: &Operand) -> Result<Value> {
        let (b, axes) = (self.b, view.axes());
        if !view.is_arrayed || self.options.unguarded {
            return self.read(address, first(view.coordinates()), Kind::Float);
        }
        let position = self.read(address, first(axes), Kind::Float)?;
        let layer = b.round_even(self.read(address, 1 << axes, Kind::Float)?);
        Ok(b.construct(Type::FLOAT.vector(axes + 1), [position, layer]))
    }

    /// Cubes and buffers have none.
    pub(super) fn immediate_offset(&self, it: &Instruction<'_>, view: View) -> Sampling {
        let offset = &it.texel_offset[..view.axes() as usize];
        if matches!(view.dimension, Dimension::Cube | Dimension::Buffer)
            || offset.iter().all(|&texels| texels == 0)
        {
            return Sampling::new();
        }
        let ty = Type::INT.vector(view.axes());
        Sampling::new().offset(self.b.construct(ty, offset.iter().copied()))
    }

    fn programmable_offset(&mut self, source: &Operand) -> Result<Value> {
        let (b, offset) = (self.b, self.read(source, first(2), Kind::Int)?);
        Ok(if self.options.unguarded { offset } else { b.extract_field(offset, 0u32, OFFSET_BITS) })
    }
}
