//! Loads and stores of raw and structured memory.

use super::super::Reader;
use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::operand::Lanes;
use super::super::program::Instruction;
use super::super::resources::Shape;
use super::storage::{Address, Buffer, Fit, Words};
use crate::builder::{Value, Variable};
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
        if result.mask != 0 {
            let lanes = source.lanes(result.mask);
            let value = match self.is_guarded_by_word(&buffer) {
                true => self.load_each_word(&buffer, address, lanes),
                false => self.load_together(&buffer, address, lanes)?,
            };
            self.write(result, value)?;
        }
        if has_status && it.operands[1].mask != 0 {
            self.write(&it.operands[1], b.assume_resident())?;
        }
        Ok(())
    }

    /// A load outside goes to the start instead and its result is dropped, which needs no branch.
    fn load_together(&self, buffer: &Buffer<'_>, at: Address, lanes: Lanes) -> Result<Value> {
        let b = self.b;
        let (address, condition) =
            match self.fit(buffer, at, lanes.iter().copied().max().unwrap_or(0)) {
                Fit::Outside => return Ok(b.get(0u32)),
                Fit::Inside => (at, None),
                Fit::If(is_inside) => {
                    let or_start = |index: Value| b.select(is_inside, index, 0u32);
                    let offset = match at.offset {
                        Words::Computed(offset) => Words::Computed(or_start(offset)),
                        known => known,
                    };
                    (Address { structure: at.structure.map(or_start), offset }, Some(is_inside))
                }
            };
        let value = match self.typed_structure(buffer, address) {
            Some((place, shape, offset)) => self.load_members(place, shape, offset, lanes, None)?,
            None => {
                let first = self.first_word(buffer, address);
                let words = lanes.iter().map(|&lane| self.word(buffer, first, lane));
                b.construct(Kind::Uint.ty(lanes.count()), words)
            }
        };
        Ok(condition.map_or(value, |is_inside| b.select(is_inside, value, 0)))
    }

    fn load_each_word(&self, buffer: &Buffer<'_>, address: Address, lanes: Lanes) -> Value {
        let (b, ty) = (self.b, Kind::Uint.ty(lanes.count()));
        let indices = b.add(self.value_of(address.offset), b.construct(ty, lanes.iter().copied()));
        let are_inside = b.less(indices, self.length(buffer));
        let indices = b.select(are_inside, indices, 0u32);
        let words = (0..lanes.count()).map(|at| b.element(buffer.array, b.extract(indices, at)));
        b.select(are_inside, b.construct(ty, words), 0u32)
    }

    pub(super) fn store_words(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, operands, count) = (self.b, it.operands, it.operands.len());
        let (target, offset, source) = (&operands[0], &operands[count - 2], &operands[count - 1]);
        self.writable(target)?;
        let buffer = self.buffer(target)?;
        let address = self.address(&buffer, (count == 4).then(|| &operands[1]), (offset, 0))?;
        let parts = if self.is_guarded_by_word(&buffer) { &[1, 2, 4, 8][..] } else { &[15] };
        let masks = parts.iter().map(|part| part & target.mask).filter(|&mask| mask != 0);
        for lanes in masks.map(Lanes::of) {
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

    /// A raw buffer may end between any two words. A structure is in range or out of it as one, and
    /// an access that runs past the end of shared memory is undefined.
    fn is_guarded_by_word(&self, buffer: &Buffer<'_>) -> bool {
        buffer.stride.is_none() && buffer.declaration.letter != 'g' && !self.options.unguarded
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
