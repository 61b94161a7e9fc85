//! Chooses between the ARB and KHR forms of subgroup operations. More OpenGL drivers have the ARB
//! ones, so they are used where they can say everything that the shader does.

use super::Context;
use crate::error::Result;
use crate::extension::Extension;
use crate::host::Quirk;
use crate::ir::{Builtin, Edit, Module, Op, Scalar, Type, Value};

/// ARB's ballot has 64 bits.
pub(super) const MOST_ARB_LANES: u32 = 64;

fn arb_builtin(builtin: Builtin) -> Option<Builtin> {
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

fn is_khr(op: Op) -> bool {
    op.is_subgroup() && op < Op::ArbVoteAll
}

fn has_arb_form(m: &Module, value: Value) -> bool {
    match m[value].op {
        Op::Elect | Op::VoteAll | Op::VoteAny | Op::Ballot => true,
        Op::VoteEqual | Op::Broadcast | Op::BroadcastFirst => m.ty(m.arg(value, 0)).bits() == 32,
        Op::BallotCount
        | Op::BallotInclusiveCount
        | Op::BallotExclusiveCount
        | Op::InverseBallot => true,
        op => !is_khr(op),
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let builtins = || context.used_globals().filter_map(|global| global.varying.builtin);
    let has_operations = m.may_use_between(Op::SubgroupBarrier, Op::ClusteredXor);
    if !has_operations && builtins().all(|builtin| arb_builtin(builtin) == Some(builtin)) {
        return Ok(());
    }
    let use_arb = context.host.has(Extension::ArbBallot)
        && context.host.subgroup_sizes[0] <= MOST_ARB_LANES
        && (context.host.has(Extension::ArbInt64) || !m.may_use(Op::Ballot))
        && builtins().all(|builtin| arb_builtin(builtin).is_some())
        && m.all_code().all(|value| has_arb_form(m, value));
    if !use_arb {
        let compares_bits = context.host.suffers(Quirk::VotesOnBitsOfFloats);
        return context.rewrite(|m, value| match m[value].op {
            Op::VoteEqual if compares_bits && m.ty(m.arg(value, 0)).is_float() => {
                let leader = m.op(Op::BroadcastFirst, &[m.arg(value, 0)])?;
                vote_equal_to(m, m.arg(value, 0), leader, Op::VoteAll).map(Edit::Replace)
            }
            _ => constant_lanes(m, value),
        });
    }
    for global in &mut context.m.globals {
        global.varying.builtin =
            global.varying.builtin.map(|builtin| arb_builtin(builtin).unwrap_or(builtin));
    }
    context.rewrite(|m, value| match is_khr(m[value].op) {
        true => arb_form(m, value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

fn vote_equal_to(m: &mut Module, own: Value, leader: Value, vote_all: Op) -> Result<Value> {
    let same = m.op(Op::Equal, &[own, leader])?;
    let same = if m.ty(same).is_vector() { m.op(Op::All, &[same])? } else { same };
    m.op(vote_all, &[same])
}

/// KHR's broadcasts take only a constant lane.
fn constant_lanes(m: &mut Module, value: Value) -> Result<Edit> {
    match (m[value].op, m.args(value)) {
        (Op::Broadcast, &[source, lane]) if !m[lane].is_constant() => {
            m.op(Op::Shuffle, &[source, lane]).map(Edit::Replace)
        }
        (Op::QuadBroadcast, &[source, lane]) if !m[lane].is_constant() => {
            let from = |m: &mut Module, corner| {
                let corner = m.uint(corner);
                m.op(Op::QuadBroadcast, &[source, corner])
            };
            let mut chosen = from(m, 3)?;
            for corner in (0..3).rev() {
                let (candidate, matches) =
                    (from(m, corner)?, m.op_with(Op::Equal, lane, corner.into())?);
                chosen = m.select(matches, candidate, chosen)?;
            }
            Ok(Edit::Replace(chosen))
        }
        _ => Ok(Edit::Keep),
    }
}

pub(super) fn mask_as_words(m: &mut Module, mask: Value) -> Result<Value> {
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
            vote_equal_to(m, first, leader, Op::ArbVoteAll)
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
