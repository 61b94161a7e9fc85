//! ARB does not number the subgroups of a workgroup, nor say which invocations each has. So the
//! first lane of each sets a bit in shared memory, and the bits below it are the subgroup's number.

use super::{Context, builtins};
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Edit, Global, Length, Module, Op, Storage, Type, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_wanted = |builtin| matches!(builtin, Builtin::SubgroupId | Builtin::SubgroupCount);
    if context.stage() != Stage::Compute || !builtins(context).any(is_wanted) {
        return Ok(());
    }
    let [id, count] = ["subgroupId", "subgroupCount"].map(|name| {
        let (name, initializer) = (context.m.add_name(name), Some(context.m.uint(0)));
        context.m.add_global(name, Type::UINT, Global { initializer, ..Global::default() })
    });
    context.rewrite(|m, value| {
        let variable = match m.loaded_builtin(value).filter(|_| m[value].op == Op::Load) {
            Some(Builtin::SubgroupId) => id,
            Some(Builtin::SubgroupCount) => count,
            _ => return Ok(Edit::Keep),
        };
        let number = m.load(variable)?;
        m.bitcast(number, m.ty(value)).map(Edit::Replace)
    })?;
    context.at_start(|m| number(m, id, count))
}

fn number(m: &mut Module, id: Value, count: Value) -> Result<()> {
    let mut sizes = m.entry().modes.workgroup_size.into_iter().flatten();
    let invocations = sizes
        .try_fold(1u32, |all, size| m.evaluate(size).map(|size| all.saturating_mul(size as u32)))?;
    let words = invocations.div_ceil(32);
    let (name, ty) =
        (m.add_name("subgroupLeaders"), m.array_type(Type::UINT, Length::Fixed(words))?);
    let leaders = m.add_global(name, ty, Global { storage: Storage::Shared, ..Global::default() });

    let (own, zero, one) = (m.load_builtin(Builtin::LocalIndex)?, m.uint(0), m.uint(1));
    let clears = m.op_with(Op::Less, own, words.into())?;
    m.when(clears, false, |m| m.access(leaders, &[own]).and_then(|word| m.store(word, zero)))?;
    m.op(Op::Barrier, &[])?;
    let leader = m.op(Op::BroadcastFirst, &[own])?;
    let home = m.op_with(Op::ShiftRight, leader, 5)?;
    let bit = m.op_with(Op::BitAnd, leader, 31).and_then(|at| m.op(Op::ShiftLeft, &[one, at]))?;
    m.access(leaders, &[home]).and_then(|word| m.op(Op::AtomicOr, &[word, bit]))?;
    m.op(Op::Barrier, &[])?;

    let add_bits = |m: &mut Module, total: Value, word: Value| {
        let bits = m.op(Op::BitCount, &[word]).and_then(|bits| m.with_sign(bits, false))?;
        let sum = m.load(total).and_then(|so_far| m.op(Op::Add, &[so_far, bits]))?;
        m.store(total, sum).map(drop)
    };
    let words = m.uint(words);
    m.repeat(words, &mut |m, index| {
        let index = m.with_sign(index, false)?;
        let word = m.access(leaders, &[index]).and_then(|word| m.load(word))?;
        add_bits(m, count, word)?;
        let is_earlier = m.op(Op::Less, &[index, home])?;
        m.when(is_earlier, false, |m| add_bits(m, id, word))
    })?;
    let args = [
        m.access(leaders, &[home]).and_then(|word| m.load(word))?,
        m.op_with(Op::Subtract, bit, 1)?,
    ];
    let below = m.op(Op::BitAnd, &args)?;
    add_bits(m, id, below)
}
