//! The forms of `GL_ARB_shader_ballot` and `GL_ARB_shader_group_vote`.

use super::{Context, all_equal, is_khr};
use crate::error::Result;
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::{Builtin, Edit, Module, Op, Scalar, Type, Value};

/// ARB's ballot has 64 bits.
pub(in crate::passes) const MOST_ARB_LANES: u32 = 64;

/// ARB's name for a built-in, which is its own unless it is one of KHR's.
pub(super) fn builtin(builtin: Builtin) -> Option<Builtin> {
    Some(match builtin {
        Builtin::SubgroupSize => Builtin::SubgroupSizeArb,
        Builtin::Lane => Builtin::LaneArb,
        Builtin::EqMask => Builtin::EqMaskArb,
        Builtin::GeMask => Builtin::GeMaskArb,
        Builtin::GtMask => Builtin::GtMaskArb,
        Builtin::LeMask => Builtin::LeMaskArb,
        Builtin::LtMask => Builtin::LtMaskArb,
        Builtin::SubgroupCount | Builtin::SubgroupId => return None,
        other => other,
    })
}

fn has_lanes(host: &Host) -> bool {
    host.has(Extension::ArbBallot) && host.subgroup_sizes[0] <= MOST_ARB_LANES
}

pub(super) fn has_ballot(host: &Host) -> bool {
    has_lanes(host) && host.has(Extension::ArbInt64)
}

pub(super) fn has_builtin(host: &Host, builtin: Builtin) -> bool {
    if builtin.row().ty == Type::UINT64 { has_ballot(host) } else { has_lanes(host) }
}

pub(super) fn has_form(host: &Host, op: Op, ty: Type) -> bool {
    // A host with KHR's ballot alone gets KHR's votes beside it.
    let has_votes =
        host.has(Extension::ArbVote) && (has_lanes(host) || !host.has(Extension::SubgroupVote));
    match op {
        Op::VoteAll | Op::VoteAny => has_votes,
        Op::VoteEqual => has_votes && (ty == Type::BOOL || has_lanes(host) && ty.bits() == 32),
        Op::Elect | Op::Broadcast | Op::BroadcastFirst => has_lanes(host) && ty.bits() == 32,
        Op::Ballot
        | Op::BallotCount
        | Op::BallotInclusiveCount
        | Op::BallotExclusiveCount
        | Op::InverseBallot => has_ballot(host),
        _ => false,
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    for global in &mut context.m.globals {
        global.varying.builtin = global.varying.builtin.map(|it| builtin(it).unwrap_or(it));
    }
    context.rewrite(|m, value| match is_khr(m[value].op) {
        true => arb_form(m, value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

pub(in crate::passes) fn mask_as_words(m: &mut Module, mask: Value) -> Result<Value> {
    let (words, zero) = (m.op(Op::UnpackUint64, &[mask])?, m.uint(0));
    m.construct(Type::UVEC4, &[words, zero, zero])
}

/// ARB's reads take no Booleans, and llvmpipe aborts on some floats, so all go as words.
fn read_lane(m: &mut Module, source: Value, lane: Option<Value>) -> Result<Value> {
    let ty = m.ty(source);
    let words = match ty.is_float() {
        true => m.bitcast(source, ty.with_scalar(Scalar::U32))?,
        false if ty.is_integer() => source,
        false => m.convert(source, Scalar::U32)?,
    };
    let read = match lane {
        Some(lane) => m.op(Op::ArbBroadcast, &[words, lane])?,
        None => m.op(Op::ArbBroadcastFirst, &[words])?,
    };
    if ty.scalar() == Some(Scalar::Bool) {
        m.convert(read, Scalar::Bool)
    } else {
        m.bitcast(read, ty)
    }
}

fn arb_form(m: &mut Module, value: Value) -> Result<Value> {
    let (op, first) = (m[value].op, m.args(value).first().copied().unwrap_or(value));
    match op {
        Op::VoteAll => m.op(Op::ArbVoteAll, &[first]),
        Op::VoteAny => m.op(Op::ArbVoteAny, &[first]),
        Op::VoteEqual if m.ty(first) == Type::BOOL => m.op(Op::ArbVoteEqual, &[first]),
        Op::VoteEqual => {
            let leader = read_lane(m, first, None)?;
            let same = all_equal(m, first, leader)?;
            m.op(Op::ArbVoteAll, &[same])
        }
        Op::Ballot => m.op(Op::ArbBallot, &[first]).and_then(|mask| mask_as_words(m, mask)),
        Op::Broadcast | Op::BroadcastFirst => read_lane(m, first, m.args(value).get(1).copied()),
        Op::Elect => {
            let lane = m.load_builtin(Builtin::LaneArb)?;
            let leader = read_lane(m, lane, None)?;
            m.op(Op::Equal, &[lane, leader])
        }
        _ => count_lanes(m, op, first),
    }
}

/// The bits of a ballot among the lanes that the operation looks at.
fn count_lanes(m: &mut Module, op: Op, ballot: Value) -> Result<Value> {
    let lanes = match op {
        Op::BallotInclusiveCount => m.load_builtin(Builtin::LeMaskArb)?,
        Op::BallotExclusiveCount => m.load_builtin(Builtin::LtMaskArb)?,
        Op::InverseBallot => m.load_builtin(Builtin::EqMaskArb)?,
        _ => {
            let args = [m.uint(64), m.load_builtin(Builtin::SubgroupSizeArb)?];
            let args = [m.literal(Type::UINT64, u64::MAX), m.op(Op::Subtract, &args)?];
            m.op(Op::ShiftRight, &args)?
        }
    };
    let args = [m.leading(ballot, 2)?, m.op(Op::UnpackUint64, &[lanes])?];
    let chosen = m.op(Op::BitAnd, &args)?;
    let counts = m.op(Op::BitCount, &[chosen])?;
    let halves = [m.extract(counts, 0)?, m.extract(counts, 1)?];
    let count = m.op(Op::Add, &halves)?;
    if op == Op::InverseBallot {
        m.op_with(Op::NotEqual, count, 0)
    } else {
        m.with_sign(count, false)
    }
}
