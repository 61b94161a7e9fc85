//! Loads and stores of raw and structured memory.

use super::super::Reader;
use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::operand::{Lanes, Operand};
use super::super::program::Instruction;
use super::super::resources::Shape;
use super::storage::{Address, Buffer, Words};
use crate::builder::Variable;
use crate::error::Result;

impl Reader<'_> {
    pub(super) fn load_words(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, result) = (self.b, &it.operands[0]);
        let has_status = matches!(it.opcode, O::LdRawS | O::LdStructuredS);
        let sources = &it.operands[1 + usize::from(has_status)..];
        let (source, offset) = (&sources[sources.len() - 1], &sources[sources.len() - 2]);
        let buffer = self.buffer(source)?;
        let address =
            self.address(&buffer, (sources.len() == 3).then(|| &sources[0]), (offset, 0))?;
        for mask in self.guarded_together(&buffer, result.mask) {
            let (result, lanes) = (Operand { mask, ..*result }, source.lanes(mask));
            let inside = |reader: &mut Self| {
                let value = match reader.typed_structure(&buffer, address) {
                    Some((place, shape, offset)) => {
                        reader.load_members(place, shape, offset, lanes, None)?
                    }
                    None => {
                        let first = reader.first_word(&buffer, address);
                        let words =
                            lanes.iter().map(|&lane| b.get(reader.word(&buffer, first, lane)));
                        b.construct(Kind::Uint.ty(lanes.count()), words)
                    }
                };
                reader.write(&result, value)
            };
            let last = lanes.iter().copied().max().unwrap_or(0);
            self.guard(&buffer, (address, last), inside, Some(&result))?;
        }
        if has_status && it.operands[1].mask != 0 {
            self.write(&it.operands[1], b.assume_resident())?;
        }
        Ok(())
    }

    pub(super) fn store_words(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, operands, count) = (self.b, it.operands, it.operands.len());
        let (target, offset, source) = (&operands[0], &operands[count - 2], &operands[count - 1]);
        self.writable(target)?;
        let buffer = self.buffer(target)?;
        let address = self.address(&buffer, (count == 4).then(|| &operands[1]), (offset, 0))?;
        for lanes in self.guarded_together(&buffer, target.mask).map(Lanes::of) {
            let inside = |reader: &mut Self| {
                if let Some((place, shape, offset)) = reader.typed_structure(&buffer, address) {
                    return reader.store_members(place, shape, offset, lanes, source);
                }
                let first = reader.first_word(&buffer, address);
                for &lane in lanes.iter() {
                    b.set(
                        reader.word(&buffer, first, lane),
                        reader.read(source, 1 << lane, Kind::Uint)?,
                    );
                }
                Ok(())
            };
            self.guard(&buffer, (address, lanes[lanes.len() - 1]), inside, None)?;
        }
        Ok(())
    }

    /// The masks of the components that are in range or out of it as one. A raw buffer may end
    /// between any two, and an access that runs past the end of shared memory is undefined.
    fn guarded_together(
        &self,
        buffer: &Buffer<'_>,
        mask: u32,
    ) -> impl Iterator<Item = u32> + use<> {
        let is_whole =
            buffer.stride.is_some() || buffer.declaration.letter == 'g' || self.options.unguarded;
        let masks = if is_whole { [15, 0, 0, 0] } else { [1, 2, 4, 8] };
        masks.into_iter().map(move |part| part & mask).filter(|&part| part != 0)
    }

    /// The structure at an address, its type, and the byte offset in it.
    fn typed_structure<'b, 'a>(
        &self,
        buffer: &'b Buffer<'a>,
        address: Address,
    ) -> Option<(Variable, &'b Shape<'a>, u32)> {
        let (shape, Words::Known(words)) = (buffer.storage.element.as_ref()?, address.offset)
        else {
            return None;
        };
        Some((self.b.element(buffer.array, address.structure?), shape, 4 * words))
    }
}
