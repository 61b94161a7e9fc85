//! Atomics on other widths than a word, on a host that lacks them. Two atomics on words can stand
//! for one on 64 bits, as long as nothing looks in between; `flatten` makes those. Any other
//! becomes a plain read and write.

use rustc_hash::FxHashSet;

use super::{DOUBLES, INTEGERS};
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Value};
use crate::passes::Context;
use crate::passes::atomics::missing_extension;

/// More places than this are not compared one by one.
const MOST_TARGETS: usize = 1 << 10;

/// What an atomic does, and where, as far as that is known in advance.
#[derive(PartialEq, Eq, Hash)]
struct Target {
    op: Op,
    /// `None` for an address.
    variable: Option<Value>,
    path: Vec<Option<u64>>,
}

impl Target {
    fn of(m: &Module, atomic: Value) -> Self {
        let place = m.arg(atomic, 0);
        let variable = m.global_of(place).map(|global| global.value);
        let path = m.path(place).iter().map(|&index| m.literal_bits(index));
        Self { op: m[atomic].op, variable, path: path.filter(|_| variable.is_some()).collect() }
    }

    /// The halves of two different operations could interleave in a way that no order gives.
    fn clashes_with(&self, other: &Self) -> bool {
        let may_be_same =
            |(a, b): (&Option<u64>, &Option<u64>)| a.zip(*b).is_none_or(|(a, b)| a == b);
        self.op != other.op
            && self.variable == other.variable
            && self.path.iter().zip(&other.path).all(may_be_same)
    }
}

pub(in crate::passes) fn run(context: &mut Context<'_>) -> Result<()> {
    let (m, host) = (&*context.m, context.host);
    if m.scalars_seen & (INTEGERS | DOUBLES | Scalar::F16.bit()) == 0
        || !m.may_use_between(Op::AtomicLoad, Op::AtomicMaxOtherSign)
    {
        return Ok(());
    }
    let is_missing = |&value: &Value| {
        m[value].op.is_atomic()
            && m[m.arg(value, 0)].op != Op::Texel
            && m.ty(m.arg(value, 0)).bits() != 32
            && missing_extension(m, host, value).is_some()
    };
    let missing = Vec::from_iter(m.all_code().filter(is_missing));
    let targets = FxHashSet::from_iter(missing.iter().map(|&atomic| Target::of(m, atomic)));
    let are_all_alike = missing.iter().all(|&atomic| m[atomic].op == m[missing[0]].op);
    let obstacle = |atomic: Value| {
        let own = Target::of(m, atomic);
        let is_mixed =
            || targets.len() > MOST_TARGETS || targets.iter().any(|it| own.clashes_with(it));
        if !has_halves(m, atomic) {
            Some("two atomics on words cannot do the same")
        } else if context.scratch.usage.is_used(atomic) {
            Some("the result is used")
        } else {
            (!are_all_alike && is_mixed())
                .then_some("another kind of atomic may reach the same place")
        }
    };
    let Some((first, reason)) = missing.iter().find_map(|&it| Some((it, obstacle(it)?))) else {
        return Ok(());
    };
    let is_plain =
        |&atomic: &Value| !has_halves(m, atomic) || context.scratch.usage.is_used(atomic);
    let plain = FxHashSet::from_iter(missing.iter().copied().filter(is_plain));
    let message = format!(
        "the host has no atomics on {} (no {}), and {reason}, so this would not be atomic",
        m.describe(m.ty(first)),
        missing_extension(m, host, first).unwrap_or_default(),
    );
    context.lose(Code::AtomicityDropped, message).map_err(|error| context.m.blame(first, error))?;
    context.rewrite(|m, value| match plain.contains(&value) {
        true => read_and_write(m, value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

fn has_halves(m: &Module, atomic: Value) -> bool {
    m.ty(atomic).is_integer()
        && matches!(m[atomic].op, Op::AtomicAdd | Op::AtomicAnd | Op::AtomicOr | Op::AtomicXor)
}

fn read_and_write(m: &mut Module, atomic: Value) -> Result<Value> {
    let (place, operand) = (m.arg(atomic, 0), m.arg(atomic, m.args(atomic).len() - 1));
    let (old, ty) = (m.load(place)?, m.ty(atomic));
    let new = match m[atomic].op {
        Op::AtomicLoad => return Ok(old),
        Op::AtomicExchange => operand,
        Op::AtomicCompareSwap => {
            let is_expected = m.op(Op::Equal, &[old, m.arg(atomic, 1)])?;
            return m.when(is_expected, false, |m| m.store(place, operand)).map(|_| old);
        }
        op @ (Op::AtomicMinOtherSign | Op::AtomicMaxOtherSign) => {
            let args = [m.with_sign(old, !ty.is_signed())?, m.with_sign(operand, !ty.is_signed())?];
            let chosen =
                m.op(if op == Op::AtomicMinOtherSign { Op::Min } else { Op::Max }, &args)?;
            m.bitcast(chosen, ty)?
        }
        op => {
            let plain = match op {
                Op::AtomicMin if ty.is_float() => Op::NumberMin,
                Op::AtomicMax if ty.is_float() => Op::NumberMax,
                Op::AtomicMin => Op::Min,
                Op::AtomicMax => Op::Max,
                Op::AtomicAnd => Op::BitAnd,
                Op::AtomicOr => Op::BitOr,
                Op::AtomicXor => Op::BitXor,
                _ => Op::Add,
            };
            m.op(plain, &[old, operand])?
        }
    };
    m.store(place, new).map(|_| old)
}

/// Does to the low and the high word what an atomic, whose result is not used, does to both.
pub(in crate::passes) fn split(m: &mut Module, atomic: Value, places: [Value; 2]) -> Result<()> {
    let (op, operand) = (m[atomic].op, m.with_sign(m.arg(atomic, 1), false)?);
    let words = m.op(Op::UnpackUint64, &[operand])?;
    let (low, mut high) = (m.extract(words, 0)?, m.extract(words, 1)?);
    let old = m.op(op, &[places[0], low])?;
    if op == Op::AtomicAdd {
        // Whoever makes the low word wrap brings the carry, so the sum is right in the end.
        let carry = m.op(Op::AddCarries, &[old, low]).and_then(|it| m.convert(it, Scalar::U32))?;
        high = m.op(Op::Add, &[high, carry])?;
    }
    m.op(op, &[places[1], high]).map(drop)
}
