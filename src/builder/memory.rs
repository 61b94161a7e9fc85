//! Memory that is addressed by bytes, and atomics.

use super::{Builder, Operand, State, Type, Value, Variable};
use crate::ConstantWord;
use crate::error::{Result, ensure};
use crate::ir::{self, Buffer, Bytes, Memory, Op, Scalar, Space};

/// What an atomic does to its place. The place's type says whether it is signed or a float.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Atomic {
    /// Adds the operand.
    Add,
    /// Keeps the lesser.
    Min,
    /// Keeps the greater.
    Max,
    /// `&`.
    And,
    /// `|`.
    Or,
    /// `^`.
    Xor,
    /// Stores the operand.
    Exchange,
    /// Stores 0 if the word has reached the operand, else one more.
    IncrementWrap,
    /// Stores the operand if the word is 0 or above it, else one less.
    DecrementWrap,
    /// `Add` on a `uint` of two halves.
    AddHalves,
    /// `Min` on the same.
    MinHalves,
    /// `Max` on the same.
    MaxHalves,
}

impl Atomic {
    fn op(self) -> Op {
        match self {
            Self::Add => Op::AtomicAdd,
            Self::Min => Op::AtomicMin,
            Self::Max => Op::AtomicMax,
            Self::And => Op::AtomicAnd,
            Self::Or => Op::AtomicOr,
            Self::Xor => Op::AtomicXor,
            Self::Exchange => Op::AtomicExchange,
            Self::IncrementWrap => Op::AtomicIncrementWrap,
            Self::DecrementWrap => Op::AtomicDecrementWrap,
            Self::AddHalves => Op::AtomicAddHalves,
            Self::MinHalves => Op::AtomicMinHalves,
            Self::MaxHalves => Op::AtomicMaxHalves,
        }
    }
}

impl Builder {
    /// 8 to 128 bits of a constant buffer. The byte offset is rounded down to a multiple of 4, or
    /// of the size if that is less. A slot that is known only at run time can be any that the
    /// shader declares or names with a number; another reads 0.
    pub fn constant_memory(
        &self,
        slot: impl Into<Operand>,
        offset: impl Into<Operand>,
        ty: Type,
    ) -> Variable {
        self.memory("constant_memory", Space::Constant, [slot.into(), offset.into()], ty)
    }

    /// The same in a storage buffer, where another slot also ignores stores.
    pub fn storage_memory(
        &self,
        slot: impl Into<Operand>,
        offset: impl Into<Operand>,
        ty: Type,
    ) -> Variable {
        self.memory("storage_memory", Space::Storage, [slot.into(), offset.into()], ty)
    }

    /// The same in the workgroup's memory.
    pub fn shared_memory(&self, offset: impl Into<Operand>, ty: Type) -> Variable {
        self.memory("shared_memory", Space::Shared, [offset.into()], ty)
    }

    /// The same in the invocation's own memory.
    pub fn local_memory(&self, offset: impl Into<Operand>, ty: Type) -> Variable {
        self.memory("local_memory", Space::Local, [offset.into()], ty)
    }

    /// The same at a 64-bit address, given as its two words.
    ///
    /// If the address is one from a constant buffer plus an offset, the memory becomes a
    /// [storage buffer](crate::Module::global_buffers). Any other is searched for in those buffers
    /// at run time; outside them it reads 0 and ignores stores.
    pub fn global_memory(
        &self,
        low: impl Into<Operand>,
        high: impl Into<Operand>,
        ty: Type,
    ) -> Variable {
        self.memory("global_memory", Space::Global, [low.into(), high.into()], ty)
    }

    fn memory<const N: usize>(
        &self,
        call: &str,
        space: Space,
        given: [Operand; N],
        ty: Type,
    ) -> Variable {
        self.locate(call, |s| {
            let mut args = [ir::Value::default(); N];
            for (arg, operand) in args.iter_mut().zip(given) {
                *arg = s.typed(operand, ir::Type::UINT)?;
            }
            let (ty, narrow) = ty.widened()?;
            let bytes = Bytes { space, narrow }.encode();
            if space == Space::Global {
                let address = s.m.construct(ir::Type::UVEC2, &args)?;
                return s.m.emit(Op::Bytes, ty, &[address], bytes);
            }
            s.m.emit(Op::Bytes, ty, &args, bytes)
        })
    }

    /// Gives a constant buffer a name, which may be empty, and a size in bytes. Without one, a
    /// buffer that is indexed at run time is taken to have 65,536.
    pub fn declare_constant_buffer(&self, slot: u32, name: &str, size: Option<u32>) {
        self.act("declare_constant_buffer", |s| {
            s.declare_buffer(Space::Constant, slot, name, size).map(drop)
        });
    }

    /// Gives a storage buffer a name. If it is `coherent`, other invocations see its stores.
    pub fn declare_storage_buffer(&self, slot: u32, name: &str, coherent: bool) {
        self.act("declare_storage_buffer", |s| {
            s.declare_buffer(Space::Storage, slot, name, None)?
                .memory
                .set(Memory::COHERENT, coherent);
            Ok(())
        });
    }

    /// Says that a storage buffer is a piece of global memory, whose 64-bit address and then
    /// 32-bit size in bytes are at this word. Addresses that cannot be traced are searched for in it.
    pub fn declare_global_buffer(&self, slot: u32, located_by: ConstantWord) {
        self.act("declare_global_buffer", |s| {
            let is_word = located_by.offset.is_multiple_of(4) && located_by.offset < 1 << 16;
            ensure!(is_word, "{:#x} is no offset of a constant buffer's word", located_by.offset);
            let buffer = s.declare_buffer(Space::Storage, slot, "", None)?;
            let earlier = buffer.located_by.replace(located_by).unwrap_or(located_by);
            ensure!(earlier == located_by, "slot {slot} is another piece of global memory already");
            s.m.buffer(Space::Constant, located_by.slot);
            Ok(())
        });
    }

    /// States the bytes of shared memory, which is needed if it is indexed at run time.
    pub fn set_shared_size(&self, size: u32) {
        self.act("set_shared_size", |s| {
            s.declare_buffer(Space::Shared, 0, "", Some(size)).map(drop)
        });
    }

    /// The same for local memory.
    pub fn set_local_size(&self, size: u32) {
        self.act("set_local_size", |s| s.declare_buffer(Space::Local, 0, "", Some(size)).map(drop));
    }

    /// Changes storage, shared or global memory or a [texel](Self::texel) in one step, and gives
    /// what was there before.
    pub fn atomic(&self, atomic: Atomic, place: Variable, operand: impl Into<Operand>) -> Value {
        let operand = operand.into();
        self.compute("atomic", |s| s.atomic(atomic.op(), place, [operand]))
    }

    /// Stores `new` if the place holds `expected`, and gives what was there before.
    pub fn atomic_compare_swap(
        &self,
        place: Variable,
        expected: impl Into<Operand>,
        new: impl Into<Operand>,
    ) -> Value {
        let given = [expected.into(), new.into()];
        self.compute("atomic_compare_swap", |s| s.atomic(Op::AtomicCompareSwap, place, given))
    }
}

impl State {
    fn declare_buffer(
        &mut self,
        space: Space,
        slot: u32,
        name: &str,
        size: Option<u32>,
    ) -> Result<&mut Buffer> {
        let (index, name) = (self.m.buffer(space, slot), self.m.add_name(name));
        let buffer = &mut self.m.buffers[index];
        let earlier = buffer.size.filter(|&earlier| size.is_some_and(|size| size != earlier));
        ensure!(earlier.is_none(), "it was given {} bytes before", earlier.unwrap_or(0));
        (buffer.name, buffer.size) = (buffer.name.max(name), buffer.size.or(size));
        Ok(buffer)
    }

    fn atomic<const N: usize>(
        &mut self,
        op: Op,
        place: Variable,
        given: [Operand; N],
    ) -> Result<ir::Value> {
        let place = self.inst(place.0)?;
        // An image or a member has one type, though a guest's atomics on it may be of any.
        let own = self.own_scalar(given[0]).filter(|_| self.m[place].op != Op::Bytes);
        let ty =
            self.m.ty(place).with_scalar(own.or(self.m.ty(place).scalar()).unwrap_or(Scalar::U32));
        let mut operands = [ir::Value::default(); N];
        for (value, operand) in operands.iter_mut().zip(given) {
            *value = self.typed(operand, ty)?;
        }
        self.m.atomic_as(op, place, ty, &operands)
    }
}
