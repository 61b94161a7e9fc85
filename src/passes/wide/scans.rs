//! Subgroup operations on a 64-bit integer that is two words.

use super::{arithmetic, literal_words};
use crate::error::Result;
use crate::ir::{Builtin, Module, Name, Op, Type, Value};

pub(super) fn lower(m: &mut Module, op: Op, signed: bool, args: &[Value]) -> Result<Value> {
    use Op::*;
    let sign = u64::from(signed) << 63;
    let (step, identity) = match op {
        ReduceAdd | InclusiveAdd | ExclusiveAdd | ClusteredAdd => (Add, 0),
        ReduceMultiply | InclusiveMultiply | ExclusiveMultiply | ClusteredMultiply => (Multiply, 1),
        ReduceMin | InclusiveMin | ExclusiveMin | ClusteredMin => (Min, !sign),
        ReduceMax | InclusiveMax | ExclusiveMax | ClusteredMax => (Max, sign),
        // No other carries anything from one word to the next.
        _ => return m.op(op, args),
    };
    let (total, identity) = (m.add_local(Name::NONE, Type::UVEC2), literal_words(m, identity)?);
    m.store(total, identity)?;
    let yes = m.boolean(true);
    let (active, size) = (m.op(Ballot, &[yes])?, m.load_builtin(Builtin::SubgroupSize)?);
    m.repeat(size, &mut |m, lane| {
        let (lane, own) = (m.with_sign(lane, false)?, m.load_builtin(Builtin::Lane)?);
        let (theirs, is_active) =
            (m.op(Shuffle, &[args[0], lane])?, m.op(BallotBit, &[active, lane])?);
        let is_in_reach = match op {
            _ if op >= ClusteredAdd => {
                m.op(BitXor, &[lane, own]).and_then(|distance| m.op(Less, &[distance, args[1]]))?
            }
            _ if op >= ExclusiveAdd => m.op(Less, &[lane, own])?,
            _ if op >= InclusiveAdd => m.op(LessEqual, &[lane, own])?,
            _ => yes,
        };
        let counts = m.select(is_in_reach, is_active, is_in_reach)?;
        m.when(counts, false, |m| {
            let so_far = m.load(total)?;
            let next = arithmetic::compute(m, step, signed, &[so_far, theirs])?;
            m.store(total, next).map(drop)
        })
    })?;
    m.load(total)
}
