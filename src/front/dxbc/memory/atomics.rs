//! Atomics, and the counters of views.

use super::super::Reader;
use super::super::access::Kind;
use super::super::opcodes::Opcode as O;
use super::super::program::Instruction;
use super::super::resources::Form;
use crate::ResourceClass;
use crate::builder::{Atomic, Layout, Member, Type, Variable};
use crate::error::{Result, ensure};

impl Reader<'_> {
    pub(super) fn atomic(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (atomic, own_kind) = match it.opcode {
            O::AtomicAnd | O::ImmAtomicAnd => (Some(Atomic::And), None),
            O::AtomicOr | O::ImmAtomicOr => (Some(Atomic::Or), None),
            O::AtomicXor | O::ImmAtomicXor => (Some(Atomic::Xor), None),
            O::AtomicIadd | O::ImmAtomicIadd => (Some(Atomic::Add), None),
            O::AtomicImax | O::ImmAtomicImax => (Some(Atomic::Max), Some(Kind::Int)),
            O::AtomicImin | O::ImmAtomicImin => (Some(Atomic::Min), Some(Kind::Int)),
            O::AtomicUmax | O::ImmAtomicUmax => (Some(Atomic::Max), Some(Kind::Uint)),
            O::AtomicUmin | O::ImmAtomicUmin => (Some(Atomic::Min), Some(Kind::Uint)),
            O::ImmAtomicExch => (Some(Atomic::Exchange), None),
            _ => (None, None),
        };
        // The memory, the address and one value, or two for a comparison, come last.
        let (result, operands) =
            it.operands.split_at(it.operands.len() - 3 - usize::from(atomic.is_none()));
        let (result, memory, address) = (result.first(), &operands[0], &operands[1]);
        let perform = |reader: &mut Self, place: Variable, kind: Kind| {
            let (b, kind) = (reader.b, own_kind.unwrap_or(kind));
            let value = reader.read(&operands[2], 1, kind)?;
            let old = match atomic {
                Some(atomic) => b.atomic(atomic, place, value),
                None => b.atomic_compare_swap(place, value, reader.read(&operands[3], 1, kind)?),
            };
            result.map_or(Ok(()), |result| reader.write(result, old))
        };
        if let Form::Typed { .. } = self.writable(memory)?.form {
            let (place, kind) = self.typed_texel(memory, address)?;
            return perform(self, place, kind);
        }
        let buffer = self.buffer(memory)?;
        let structure = buffer.stride.map(|_| address);
        let address = self.address(&buffer, structure, (address, structure.is_some().into()))?;
        let inside = |reader: &mut Self| {
            let place = reader.word(&buffer, reader.first_word(&buffer, address), 0);
            perform(reader, place, Kind::Uint)
        };
        self.guard(&buffer, (address, 0), inside, result)
    }

    /// Going up gives the count before, and going down the count after.
    pub(super) fn count(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, resolved) = (self.b, self.resolve(&it.operands[1])?);
        let view = resolved.declaration;
        let has_counter = view.letter == 'u' && matches!(view.form, Form::Structured { .. });
        ensure!(has_counter, "{view} has no counter, since it is no structured view");
        let known = self.resources.memory.counters.get(&view.id).copied();
        let blocks = known.unwrap_or_else(|| {
            let (name, count) = (view.label() + "_counter", Layout::Plain(Type::UINT));
            let members = [Member::new("count", 0, count)];
            self.declare_block(view, ResourceClass::BufferCounter, &name, &members, &[])
        });
        self.resources.memory.counters.insert(view.id, blocks);
        let counter = b.element(self.one_of(blocks, resolved), 0);
        let count = match it.opcode {
            O::ImmAtomicAlloc => b.atomic(Atomic::Add, counter, 1u32),
            _ => b.sub(b.atomic(Atomic::Add, counter, u32::MAX), 1u32),
        };
        self.write(&it.operands[0], count)
    }
}
