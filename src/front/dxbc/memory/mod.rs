//! Constant buffers, raw and structured memory, atomics and barriers.

mod atomics;
mod constants;
mod members;
mod packing;
mod storage;
mod survey;
mod transfers;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Reader;
use super::opcodes::Opcode as O;
use super::operand::Operand;
use super::program::{Instruction, Program};
use super::resources::{Declaration, Form, Resolved};
use crate::builder::{Block, Member, Variable};
use crate::error::{Result, ensure};
use crate::{ResourceClass, Stage};
use survey::{Survey, Uses};

/// What has been declared to the builder so far, by id.
pub(super) struct Memory<'a> {
    survey: Survey,
    constants: FxHashMap<u32, Rc<constants::Constants<'a>>>,
    storage: FxHashMap<(char, u32), Rc<storage::Storage<'a>>>,
    counters: FxHashMap<u32, Variable>,
}

impl Memory<'_> {
    pub fn new(program: &Program<'_>) -> Self {
        let (constants, storage, counters) = Default::default();
        Self { survey: Survey::of(program), constants, storage, counters }
    }
}

/// What a `sync` asks for.
pub(super) struct Fence {
    waits: bool,
    orders_shared: bool,
    /// For the workgroup at least.
    pub orders_views: bool,
    is_global: bool,
}

impl Fence {
    pub fn of(it: &Instruction<'_>) -> Self {
        let [waits, orders_shared, in_group, is_global] =
            [11, 12, 13, 14].map(|bit| it.bits(bit, 1) != 0);
        Self { waits, orders_shared, orders_views: in_group || is_global, is_global }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn memory(&mut self, it: &Instruction<'_>) -> Result<()> {
        match it.opcode {
            O::LdRaw | O::LdRawS | O::LdStructured | O::LdStructuredS => self.load_words(it),
            O::StoreRaw | O::StoreStructured => self.store_words(it),
            O::ImmAtomicAlloc | O::ImmAtomicConsume => self.count(it),
            O::Bufinfo => self.buffer_size(&it.operands[0], &it.operands[1]),
            O::Sync => {
                self.synchronise(Fence::of(it));
                Ok(())
            }
            _ => self.atomic(it),
        }
    }

    /// In texels, in structures, or for a raw buffer in bytes.
    fn buffer_size(&mut self, result: &Operand, source: &Operand) -> Result<()> {
        let size = match self.resources.declaration(source)?.form {
            Form::Typed { .. } => self.typed_buffer_size(source)?,
            _ => {
                let buffer = self.buffer(source)?;
                let length = self.length(&buffer);
                if buffer.stride.is_some() { length } else { self.b.mul(length, 4u32) }
            }
        };
        self.write(result, size)
    }

    fn synchronise(&self, fence: Fence) {
        if fence.is_global || self.program.stage != Stage::Compute {
            self.b.device_memory_barrier();
        } else if fence.orders_views || fence.orders_shared && !fence.waits {
            self.b.workgroup_memory_barrier();
        }
        if fence.waits {
            self.b.barrier();
        }
    }

    fn writable(&self, operand: &Operand) -> Result<Declaration<'a>> {
        let declaration = self.resources.declaration(operand)?;
        ensure!(matches!(declaration.letter, 'u' | 'g'), "{declaration} cannot be written");
        Ok(declaration)
    }

    /// For the one time that a buffer is declared.
    fn uses(&mut self, it: Declaration<'_>) -> Uses {
        self.resources.memory.survey.take(it.letter, it.id)
    }

    fn declare_block(
        &self,
        it: Declaration<'_>,
        class: ResourceClass,
        name: &str,
        members: &[Member],
        reflected: &[Member],
    ) -> Variable {
        let block =
            Block::new(class, (it.space, it.register), name, members).coherent(it.is_coherent);
        let block = if it.count == Some(1) { block } else { block.array(it.count) };
        self.b.block(if reflected.is_empty() { block } else { block.reflected_as(reflected) })
    }

    /// The block that an operand names among those of its range.
    fn one_of(&self, blocks: Variable, resolved: Resolved<'_>) -> Variable {
        match resolved.element {
            Some(index) if resolved.is_non_uniform => self.b.non_uniform_element(blocks, index),
            Some(index) => self.b.element(blocks, index),
            None => blocks,
        }
    }
}
