//! Texels by their integer coordinates: loads, stores, and places for atomics.

use super::super::Reader;
use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::operand::Operand;
use super::super::program::Instruction;
use super::views::View;
use super::{Parts, first};
use crate::builder::{Sampling, Value, Variable};
use crate::error::{Result, ensure};

/// Among a shader's features: it loads from views of other formats than one 32-bit component.
const LOADS_MORE_FORMATS: u32 = 0x800;

impl Reader<'_> {
    /// `opcode` is the form without a status.
    pub(super) fn load_typed(
        &mut self,
        it: &Instruction<'_>,
        opcode: O,
        parts: Parts<'_>,
    ) -> Result<()> {
        let (b, address, resource) = (self.b, &parts.sources[0], &parts.sources[1]);
        let (view, at) = self.texel_address(resource, address, opcode == O::LdUavTyped)?;
        let mut how = self.immediate_offset(it, view);
        if opcode == O::LdMs {
            how = how.sample(self.read(&parts.sources[2], 1, Kind::Int)?);
        } else if view.has_levels() {
            how = how.lod(self.read(address, 1 << 3, Kind::Int)?);
        } else if view.is_image
            && self.features & LOADS_MORE_FORMATS == 0
            && !self.resources.declaration(resource)?.is_normalized
        {
            b.guess_word_format(view.texture);
        }
        let texel = self.with_status(parts, how, |how| b.fetch(view.texture, at, how))?;
        self.write_swizzled(it, resource, texel, view.texel)
    }

    pub(super) fn store_typed(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (view, at) = self.texel_address(&it.operands[0], &it.operands[1], true)?;
        let texel = self.read(&it.operands[2], first(4), view.texel)?;
        self.b.store_texel(view.texture, at, texel, Sampling::new());
        Ok(())
    }

    /// For an atomic, which needs no guard of its own. The kind is that of the texels.
    pub(in super::super) fn typed_texel(
        &mut self,
        view: &Operand,
        address: &Operand,
    ) -> Result<(Variable, Kind)> {
        let (view, at) = self.texel_address(view, address, true)?;
        Ok((self.b.texel(view.texture, at, Sampling::new()), view.texel))
    }

    fn texel_address(
        &mut self,
        resource: &Operand,
        address: &Operand,
        is_image: bool,
    ) -> Result<(View, Value)> {
        let view = self.view(resource, None)?;
        let letter = if is_image { 'u' } else { 't' };
        ensure!(view.is_image == is_image, "the resource must be a {letter}#");
        if !self.options.unguarded {
            self.b.make_bounded(view.texture);
        }
        Ok((view, self.read(address, first(view.coordinates()), Kind::Int)?))
    }
}
