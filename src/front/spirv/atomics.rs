//! Atomics and barriers. GLSL's atomics are relaxed, so any ordering becomes barriers around them.

use spirv::{MemorySemantics as Semantics, Op as Spv, Scope};

use super::Reader;
use super::stream::Operands;
use crate::error::{Result, refuse};
use crate::ir::{Op, Storage, Type, Value};

const BOTH_WAYS: Semantics = Semantics::ACQUIRE_RELEASE.union(Semantics::SEQUENTIALLY_CONSISTENT);
const BUFFERS: Semantics = Semantics::UNIFORM_MEMORY.union(Semantics::CROSS_WORKGROUP_MEMORY);
const MEMORY: Semantics = BUFFERS
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::ATOMIC_COUNTER_MEMORY);

impl Reader<'_> {
    /// The scope at `index`, and the semantics after it.
    fn ordering(&mut self, a: Operands<'_>, index: usize) -> Result<(Option<Scope>, Semantics)> {
        Ok((
            Scope::from_u32(self.number(a, index)?),
            Semantics::from_bits_truncate(self.number(a, index + 1)?),
        ))
    }

    fn memory_barrier(&mut self, scope: Option<Scope>, semantics: Semantics) -> Result<()> {
        let memory = semantics & MEMORY;
        let op = match scope {
            _ if memory.is_empty() => return Ok(()),
            Some(Scope::Invocation) => return Ok(()),
            Some(Scope::Subgroup) => Op::SubgroupMemoryBarrier,
            _ if memory == Semantics::WORKGROUP_MEMORY => Op::SharedBarrier,
            Some(Scope::Workgroup) => Op::WorkgroupMemoryBarrier,
            _ if BUFFERS.contains(memory) => Op::BufferBarrier,
            _ if memory == Semantics::IMAGE_MEMORY => Op::ImageBarrier,
            _ => Op::MemoryBarrier,
        };
        self.m.op(op, &[]).map(drop)
    }

    pub(super) fn read_synchronisation(&mut self, op: Spv, a: Operands<'_>) -> Result<()> {
        if op == Spv::AtomicStore {
            return self.atomic(Op::AtomicExchange, a, &[3], None).map(drop);
        }
        let (scope, semantics) = self.ordering(a, usize::from(op == Spv::ControlBarrier))?;
        if op == Spv::MemoryBarrier {
            return self.memory_barrier(scope, semantics);
        }
        let barrier = match Scope::from_u32(self.number(a, 0)?) {
            Some(Scope::Workgroup) => Op::Barrier,
            Some(Scope::Subgroup) => Op::SubgroupBarrier,
            _ => refuse!(Unsupported, "GLSL has barriers for workgroups and subgroups only"),
        };
        let is_implied = match barrier {
            Op::Barrier => semantics & MEMORY == Semantics::WORKGROUP_MEMORY,
            _ => scope == Some(Scope::Subgroup),
        };
        if !is_implied {
            self.memory_barrier(scope, semantics)?;
        }
        self.m.op(barrier, &[]).map(drop)
    }

    /// `values` are the indices of its value operands, and `step` stands in for one.
    fn atomic(
        &mut self,
        op: Op,
        a: Operands<'_>,
        values: &[usize],
        step: Option<i64>,
    ) -> Result<Value> {
        let place = self.place(a.get(0)?)?;
        let ty = self.m.ty(place);
        let mut args = [place; 3];
        for (arg, &index) in args[1..].iter_mut().zip(values) {
            let value = self.operand(a, index)?;
            *arg = self.m.bitcast(value, ty)?;
        }
        if op == Op::Subtract {
            args[1] = match self.m.literal_bits(args[1]) {
                Some(bits) => self.m.literal(ty, bits.wrapping_neg()),
                None => self.m.op(Op::Negate, &args[1..2])?,
            };
        } else if let Some(step) = step.filter(|_| ty.is_scalar()) {
            args[1] = self.m.literal(ty, step as u64);
        }
        let (scope, semantics) = self.ordering(a, 1)?;
        if semantics.intersects(Semantics::RELEASE | BOTH_WAYS) {
            self.memory_barrier(scope, semantics)?;
        }
        let op = match op {
            Op::Subtract => Op::AtomicAdd,
            Op::AtomicLoad if self.m.storage_of(place) == Some(Storage::UniformBuffer) => Op::Load,
            _ => op,
        };
        let old = self.m.op(op, &args[..1 + values.len() + usize::from(step.is_some())])?;
        if semantics.intersects(Semantics::ACQUIRE | BOTH_WAYS) {
            self.memory_barrier(scope, semantics)?;
        }
        Ok(old)
    }

    pub(super) fn compute_atomic(
        &mut self,
        op: Spv,
        _: Type,
        a: Operands<'_>,
    ) -> Result<Option<Value>> {
        let atomic = match op {
            Spv::AtomicLoad => return self.atomic(Op::AtomicLoad, a, &[], None).map(Some),
            Spv::AtomicIIncrement => return self.atomic(Op::AtomicAdd, a, &[], Some(1)).map(Some),
            Spv::AtomicIDecrement => return self.atomic(Op::AtomicAdd, a, &[], Some(-1)).map(Some),
            Spv::AtomicCompareExchange | Spv::AtomicCompareExchangeWeak => {
                return self.atomic(Op::AtomicCompareSwap, a, &[5, 4], None).map(Some);
            }
            Spv::AtomicSMin | Spv::AtomicUMin | Spv::AtomicSMax | Spv::AtomicUMax => {
                let place = self.place(a.get(0)?)?;
                let is_native =
                    self.m.ty(place).is_signed() == matches!(op, Spv::AtomicSMin | Spv::AtomicSMax);
                match (matches!(op, Spv::AtomicSMin | Spv::AtomicUMin), is_native) {
                    (true, true) => Op::AtomicMin,
                    (false, true) => Op::AtomicMax,
                    (true, false) => Op::AtomicMinOtherSign,
                    (false, false) => Op::AtomicMaxOtherSign,
                }
            }
            Spv::AtomicExchange => Op::AtomicExchange,
            Spv::AtomicIAdd | Spv::AtomicFAddEXT => Op::AtomicAdd,
            Spv::AtomicISub => Op::Subtract,
            Spv::AtomicFMinEXT => Op::AtomicMin,
            Spv::AtomicFMaxEXT => Op::AtomicMax,
            Spv::AtomicAnd => Op::AtomicAnd,
            Spv::AtomicOr => Op::AtomicOr,
            Spv::AtomicXor => Op::AtomicXor,
            _ => return Ok(None),
        };
        self.atomic(atomic, a, &[3], None).map(Some)
    }
}
