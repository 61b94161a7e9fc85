//! What a host offers to build a warp from: a lane's number, a ballot, and a read of another lane.

use super::reach::{QUAD, Shuffle};
use crate::Stage;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::{Builtin, Effect, Module, Op, Value};
use crate::passes::subgroups::MOST_ARB_LANES;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Khr,
    Arb,
    /// Helpers that take KHR's forms where the driver defines them, and else ARB's.
    Either,
    /// Within a fragment's quad only.
    Derivatives,
}

pub(super) struct Primitives {
    family: Family,
    has_votes: bool,
    /// The fewest and the most lanes that a subgroup can have.
    pub least: u32,
    pub most: u32,
}

impl Primitives {
    /// `widest` needs `lanes`, and no instruction needs more.
    pub fn choose(m: &Module, host: &Host, widest: Value, lanes: u32) -> Result<Self> {
        let [least, most] = host.subgroup_sizes;
        let uses = |first, last| m.all_code().any(|value| (first..=last).contains(&m[value].op));
        let (ballots, shuffles) =
            (uses(Op::WarpAll, Op::WarpBallot), uses(Op::WarpShuffle, Op::WarpShuffleXor));
        let khr = host.has(Extension::SubgroupBasic)
            && (!ballots || host.has(Extension::SubgroupBallot))
            && (!shuffles || host.has(Extension::SubgroupShuffle));
        let arb = host.has(Extension::ArbBallot)
            && (!ballots || host.has(Extension::ArbInt64))
            && least <= MOST_ARB_LANES;
        let (family, has_votes, least, most) = match (khr, arb) {
            (true, true) => (Family::Either, false, least, most),
            (false, true) => {
                (Family::Arb, host.has(Extension::ArbVote), least, most.min(MOST_ARB_LANES))
            }
            (false, false) if lanes <= QUAD && has_whole_quads(m) => {
                (Family::Derivatives, false, QUAD, QUAD)
            }
            // If it lacks a part, the scan names that.
            _ if host.has(Extension::SubgroupBasic) => {
                (Family::Khr, host.has(Extension::SubgroupVote), least, most)
            }
            _ => {
                let error = error!(
                    Unsupported,
                    "a warp operation needs GL_KHR_shader_subgroup_basic, or GL_ARB_shader_ballot \
                     with GL_ARB_gpu_shader_int64 and up to {MOST_ARB_LANES} lanes; the host has neither"
                );
                return Err(m.blame(widest, error));
            }
        };
        Ok(Self { family, has_votes, least, most })
    }

    pub fn lane(&self, m: &mut Module) -> Result<Value> {
        match self.family {
            Family::Khr => m.load_builtin(Builtin::Lane),
            Family::Arb => m.load_builtin(Builtin::LaneArb),
            Family::Either => m.op(Op::HostLane, &[]),
            Family::Derivatives => {
                let position = m.load_builtin(Builtin::FragCoord)?;
                let pixel = m.leading(position, 2)?;
                m.op(Op::QuadLane, &[pixel])
            }
        }
    }

    pub fn size(&self, m: &mut Module) -> Result<Value> {
        match self.family {
            _ if self.least == self.most => Ok(m.uint(self.most)),
            Family::Arb => m.load_builtin(Builtin::SubgroupSizeArb),
            Family::Either => m.op(Op::HostLaneCount, &[]),
            _ => m.load_builtin(Builtin::SubgroupSize),
        }
    }

    /// A word for each 32 lanes.
    pub fn ballot(&self, m: &mut Module, condition: Value) -> Result<Value> {
        match self.family {
            Family::Arb => {
                m.op(Op::ArbBallot, &[condition]).and_then(|bits| m.op(Op::UnpackUint64, &[bits]))
            }
            Family::Either => m.op(Op::HostBallot, &[condition]),
            _ => m.op(Op::Ballot, &[condition]),
        }
    }

    /// The vote of a whole subgroup.
    pub fn vote(&self, op: Op) -> Option<Op> {
        let [khr, arb] = match op {
            Op::WarpAll => [Op::VoteAll, Op::ArbVoteAll],
            Op::WarpAny => [Op::VoteAny, Op::ArbVoteAny],
            _ => [Op::VoteEqual, Op::ArbVoteEqual],
        };
        self.has_votes.then_some(if self.family == Family::Arb { arb } else { khr })
    }

    pub fn reads_only_words(&self) -> bool {
        self.family != Family::Khr
    }

    pub fn read(&self, m: &mut Module, data: Value, own: Value, source: Value) -> Result<Value> {
        match self.family {
            Family::Khr => m.op(Op::Shuffle, &[data, source]),
            Family::Arb => m.op(Op::ReadLaneInTurn, &[data, source]),
            Family::Either => m.op(Op::HostShuffle, &[data, source]),
            Family::Derivatives => m.op(Op::QuadShuffle, &[data, own, source]),
        }
    }
}

/// A derivative, unlike a shuffle, needs all four lanes: so every warp operation has to be in a
/// fragment shader's `main`, outside all branches and before any way out.
fn has_whole_quads(m: &Module) -> bool {
    let needs_lanes = |value: Value| {
        let is_known = |it: Shuffle| it.only_tests && it.known_validity(m).is_some();
        m[value].op.is_warp() && !Shuffle::of(m, value).is_some_and(is_known)
    };
    let may_discard = m.all_code().any(|value| m[value].op == Op::Discard);
    let (mut depth, mut covered) = (0, 0);
    for &value in m.body(m.entry().function) {
        match m[value].op {
            Op::Return | Op::Discard => break,
            Op::Call if may_discard => break,
            op if op.calls_helper() && op.row().effect == Effect::Orders => break,
            Op::End => depth -= 1,
            op if op.opens_construct() => depth += 1,
            _ => covered += usize::from(depth == 0 && needs_lanes(value)),
        }
    }
    m.entry().stage == Stage::Fragment
        && covered == m.all_code().filter(|&value| needs_lanes(value)).count()
}
