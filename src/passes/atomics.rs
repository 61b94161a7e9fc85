//! Atomic loads, which GLSL lacks, and atomic counters, which have functions of their own.

use super::{Context, wide, widen};
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{Edit, Memory, Module, Op, Scalar, Storage, Value};

/// The name of what the host would need for an atomic on a buffer or on shared memory.
pub(super) fn missing_extension(m: &Module, host: &Host, atomic: Value) -> Option<&'static str> {
    use Extension::*;
    let scalar = m.ty(m.arg(atomic, 0)).scalar()?;
    let compares = matches!(m[atomic].op, Op::AtomicMin | Op::AtomicMax);
    let (extension, has_other) = match scalar {
        Scalar::I64 | Scalar::U64 if host.is_vulkan() => (AtomicInt64, false),
        Scalar::U64 if host.has(NvAtomicInt64) => (NvGpuShader5, false),
        Scalar::I64 | Scalar::U64 => (NvAtomicInt64, false),
        _ if !scalar.is_float() => return None,
        _ if compares || scalar == Scalar::F16 => (AtomicFloat2, false),
        _ => (AtomicFloat, scalar == Scalar::F32 && host.has(NvAtomicFloat)),
    };
    if !host.has(extension) && !has_other {
        return Some(extension.name());
    }
    let feature = match scalar {
        Scalar::F16 => Some(Feature::Float16Atomics),
        Scalar::F64 => Some(Feature::Float64Atomics),
        _ => None,
    };
    if let Some(feature) = feature.filter(|&feature| !host.offers(feature)) {
        return Some(feature.name());
    }
    let missing_kinds = wide::missing_kinds(host) | widen::missing_kinds(m, host);
    (scalar.bit() & missing_kinds != 0).then_some("such type")
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let has_counters = context.used_globals().any(|global| global.storage == Storage::Counter);
    let has_counter_rows = context.m.may_use_between(Op::CounterLoad, Op::CounterCompareSwap);
    if !has_counters && !has_counter_rows && !context.m.may_use(Op::AtomicLoad) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let op = m[value].op;
        let on_counter = !op.is_place()
            && m.args(value).first().and_then(|&place| m.storage_of(place))
                == Some(Storage::Counter);
        match op {
            _ if (Op::CounterLoad..=Op::CounterCompareSwap).contains(&op) => match on_counter {
                true => Ok(Edit::Keep),
                false => counter_in_buffer(m, value).map(Edit::Replace),
            },
            _ if on_counter => counter(m, value),
            Op::AtomicLoad => load(m, m.arg(value, 0)).map(Edit::Replace),
            _ => Ok(Edit::Keep),
        }
    })
}

fn load(m: &mut Module, place: Value) -> Result<Value> {
    let (ty, root) = (m.ty(place), m.root(place));
    let is_word = m[place].op != Op::Texel && ty.bits() <= 32;
    if let Some(global) = m.as_global_mut(root).filter(|it| it.memory.contains(Memory::READ_ONLY))
        && is_word
    {
        // Others may write it through another variable.
        global.memory |= Memory::COHERENT | Memory::VOLATILE;
        return m.load(place);
    }
    // Adding -0 changes no float, not even -0.
    let nothing = m.literal(ty, if ty.is_float() { 1 << (ty.bits() - 1) } else { 0 });
    m.op(if ty.is_float() { Op::AtomicAdd } else { Op::AtomicOr }, &[place, nothing])
}

/// A counter's operation on any other word, such as a counter that was moved into a buffer.
fn counter_in_buffer(m: &mut Module, value: Value) -> Result<Value> {
    let args = m.args(value).to_vec();
    let op = match m[value].op {
        Op::CounterLoad => return load(m, args[0]),
        Op::CounterIncrement => return m.op_with(Op::AtomicAdd, args[0], 1),
        Op::CounterDecrement => {
            let old = m.op_with(Op::AtomicAdd, args[0], u64::MAX)?;
            return m.op_with(Op::Subtract, old, 1);
        }
        Op::CounterAdd => Op::AtomicAdd,
        Op::CounterMin => Op::AtomicMin,
        Op::CounterMax => Op::AtomicMax,
        Op::CounterAnd => Op::AtomicAnd,
        Op::CounterOr => Op::AtomicOr,
        Op::CounterXor => Op::AtomicXor,
        Op::CounterExchange => Op::AtomicExchange,
        _ => Op::AtomicCompareSwap,
    };
    m.op(op, &args)
}

fn counter(m: &mut Module, value: Value) -> Result<Edit> {
    let place = m.arg(value, 0);
    let step = m.args(value).get(1).and_then(|&step| m.literal_bits(step));
    let op = match m[value].op {
        Op::Load | Op::AtomicLoad => return m.op(Op::CounterLoad, &[place]).map(Edit::Replace),
        Op::AtomicAdd if step == Some(1) => {
            return m.op(Op::CounterIncrement, &[place]).map(Edit::Replace);
        }
        Op::AtomicAdd if step == Some(u32::MAX.into()) => {
            let new = m.op(Op::CounterDecrement, &[place])?;
            return m.op_with(Op::Add, new, 1).map(Edit::Replace);
        }
        Op::AtomicAdd => Op::CounterAdd,
        Op::AtomicMin => Op::CounterMin,
        Op::AtomicMax => Op::CounterMax,
        Op::AtomicAnd => Op::CounterAnd,
        Op::AtomicOr => Op::CounterOr,
        Op::AtomicXor => Op::CounterXor,
        Op::AtomicExchange => Op::CounterExchange,
        Op::AtomicCompareSwap => Op::CounterCompareSwap,
        _ => refuse!(Unsupported, "GLSL has no such operation on an atomic counter"),
    };
    m.set_op(value, op);
    Ok(Edit::Keep)
}
