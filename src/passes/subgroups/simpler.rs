//! Makes the operations that a host lacks out of those that it has: at the least a ballot, and a
//! read of a lane that is the same for all. Each step leads to simpler ones, so recursion is shallow.

use rustc_hash::FxHashSet;

use super::loops::{self, Loops};
use super::{Context, Family, all_equal, is_khr, operand_type};
use crate::Stage;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{Builtin, Edit, Module, Op, Scalar, Type, Value};
use crate::passes::fallbacks::divergence;

pub(super) struct Simpler<'a> {
    host: &'a Host,
    family: Family,
    pub loops: Loops,
}

pub(super) fn run(context: &mut Context<'_>, family: Family) -> Result<()> {
    let host = context.host;
    let mut simpler = Simpler { host, family, loops: Loops::default() };
    let has_derivatives =
        context.stage() == Stage::Fragment && host.offers(Feature::DerivativeControl);
    let in_broken_quads =
        has_derivatives.then(|| FxHashSet::from_iter(divergence::among(context.m, is_of_quad)));
    context.rewrite(|m, value| {
        let (op, args) = (m[value].op, m.args(value));
        if !is_khr(op) || family.has(host, op, operand_type(m, args)) {
            return Ok(Edit::Keep);
        }
        // Unlike a read of any lane, a derivative is sure to see helper invocations. It may number
        // the rows the other way than the subgroup does, which only a broadcast can tell.
        let by_derivatives = is_of_quad(op)
            && in_broken_quads.as_ref().is_some_and(|it| !it.contains(&value))
            && (op != Op::QuadBroadcast || !simpler.has(Op::Broadcast));
        let args = args.to_vec();
        let new = match by_derivatives {
            true => quad(m, op, &args, &mut through_derivatives),
            false => simpler.check(m, op, &args).and_then(|()| simpler.op(m, op, &args)),
        };
        new.map(Edit::Replace)
    })?;
    loops::define(context.m, &mut simpler)?;
    context.scratch.call_order.update(context.m)?;
    context.mark_changed();
    context.prune()
}

fn is_of_quad(op: Op) -> bool {
    (Op::QuadBroadcast..=Op::QuadAny).contains(&op)
}

fn only_moves(op: Op) -> bool {
    (Op::Broadcast..=Op::QuadSwapDiagonal).contains(&op)
}

impl Simpler<'_> {
    fn has(&self, op: Op) -> bool {
        self.family.has(self.host, op, Type::UINT)
    }

    /// Refuses what the host has too little for.
    fn check(&self, m: &Module, op: Op, args: &[Value]) -> Result<()> {
        let reads = self.family == Family::Arb || self.has(Op::Shuffle);
        let can_be_made = match op {
            _ if only_moves(op) && self.has(op) => true,
            Op::QuadAll | Op::QuadAny if m.entry().stage == Stage::Fragment => false,
            Op::Broadcast => reads,
            Op::BroadcastFirst => false,
            _ if only_moves(op) => reads,
            _ if op >= Op::ReduceAdd => reads && self.has(Op::Ballot),
            _ => self.has(Op::Ballot),
        };
        if can_be_made {
            return Ok(());
        }
        let (name, ty) = (op.row().extension.map_or("", Extension::name), operand_type(m, args));
        if self.has(op) {
            refuse!(Unsupported, "the host's {name} does not take {}", m.describe(ty));
        }
        let other = match op {
            Op::QuadAll | Op::QuadAny => "",
            _ if !self.host.is_vulkan() => ", or GL_ARB_shader_ballot with GL_ARB_gpu_shader_int64",
            _ => "",
        };
        refuse!(Unsupported, "this needs {name}{other}, which the host does not have")
    }

    /// Emits an operation, in any form that the host has.
    pub fn op(&mut self, m: &mut Module, op: Op, args: &[Value]) -> Result<Value> {
        let ty = operand_type(m, args);
        if self.family.has(self.host, op, ty) {
            return m.op(op, args);
        }
        match (op, args) {
            // ARB's lanes run in lockstep.
            (Op::SubgroupBarrier | Op::SubgroupMemoryBarrier, _) => m.op(Op::MemoryBarrier, &[]),
            (Op::VoteAll | Op::VoteAny | Op::QuadAll | Op::QuadAny, &[condition]) => {
                self.vote(m, op, condition)
            }
            (Op::VoteEqual, &[own]) => {
                let leader = self.op(m, Op::BroadcastFirst, &[own])?;
                let same = all_equal(m, own, leader)?;
                self.op(m, Op::VoteAll, &[same])
            }
            (Op::BallotBit, &[ballot, lane]) => ballot_bit(m, ballot, lane),
            (Op::BallotLsb | Op::BallotMsb, &[ballot]) => find_lane(m, op, ballot),
            _ if op >= Op::ReduceAdd => self.loops.scan(m, op, args),
            _ if ty.bits() != 32 => by_words(m, args[0], &mut |m, words| {
                self.op(m, op, &[&[words], &args[1..]].concat())
            }),
            (Op::Broadcast, _) => self.op(m, Op::Shuffle, args),
            (Op::Shuffle, &[data, source]) => self.loops.shuffle(m, data, source),
            _ if is_of_quad(op) => quad(m, op, args, &mut |m, data, source| {
                let own = m.load_builtin(Builtin::Lane)?;
                let source = source.lane(m, own)?;
                self.op(m, Op::Shuffle, &[data, source])
            }),
            (Op::ShuffleXor | Op::ShuffleUp | Op::ShuffleDown, &[data, operand]) => {
                let step =
                    [Op::BitXor, Op::Subtract, Op::Add][op as usize - Op::ShuffleXor as usize];
                let own = m.load_builtin(Builtin::Lane)?;
                let source = m.op(step, &[own, operand])?;
                self.op(m, Op::Shuffle, &[data, source])
            }
            // The scan names what the host lacks.
            _ => m.op(op, args),
        }
    }

    fn vote(&mut self, m: &mut Module, op: Op, condition: Value) -> Result<Value> {
        let is_all = matches!(op, Op::VoteAll | Op::QuadAll);
        let sought = if is_all { m.not(condition)? } else { condition };
        let ballot = self.op(m, Op::Ballot, &[sought])?;
        let found = if is_of_quad(op) {
            let own = m.load_builtin(Builtin::Lane)?;
            let first = m.op_with(Op::BitAnd, own, !3)?;
            ballot_field(m, ballot, first, 4)?
        } else {
            self.op(m, Op::BallotCount, &[ballot])?
        };
        m.op_with(if is_all { Op::Equal } else { Op::NotEqual }, found, 0)
    }
}

/// The lane of the quad that is read.
#[derive(Clone, Copy)]
enum Corner {
    Opposite(u64),
    Fixed(Value),
}

impl Corner {
    fn lane(self, m: &mut Module, own: Value) -> Result<Value> {
        match self {
            Self::Opposite(bits) => m.op_with(Op::BitXor, own, bits),
            Self::Fixed(corner) => {
                let first = m.op_with(Op::BitAnd, own, !3)?;
                m.op(Op::BitOr, &[first, corner])
            }
        }
    }
}

type Read<'a> = dyn FnMut(&mut Module, Value, Corner) -> Result<Value> + 'a;

fn quad(m: &mut Module, op: Op, args: &[Value], read: &mut Read<'_>) -> Result<Value> {
    match op {
        Op::QuadBroadcast => read(m, args[0], Corner::Fixed(args[1])),
        Op::QuadAll | Op::QuadAny => [1, 2].into_iter().try_fold(args[0], |own, bits| {
            let other = read(m, own, Corner::Opposite(bits))?;
            m.op(if op == Op::QuadAll { Op::And } else { Op::Or }, &[own, other])
        }),
        _ => read(m, args[0], Corner::Opposite(op as u64 - Op::QuadBroadcast as u64)),
    }
}

fn through_derivatives(m: &mut Module, data: Value, corner: Corner) -> Result<Value> {
    let position = m.load_builtin(Builtin::FragCoord)?;
    let pixel = m.leading(position, 2)?;
    let own = m.op(Op::QuadLane, &[pixel])?;
    let source = corner.lane(m, own)?;
    by_words(m, data, &mut |m, words| {
        m.vector_from(m.ty(words).rows(), |m, lane| {
            let word = m.component(words, lane)?;
            m.op(Op::QuadShuffle, &[word, own, source])
        })
    })
}

/// Moves a value of any type between lanes, as vectors of unsigned 32-bit integers.
fn by_words(
    m: &mut Module,
    data: Value,
    read: &mut dyn FnMut(&mut Module, Value) -> Result<Value>,
) -> Result<Value> {
    let ty = m.ty(data);
    if ty.scalar() == Some(Scalar::Bool) {
        let words = m.convert(data, Scalar::U32)?;
        return read(m, words).and_then(|words| m.convert(words, Scalar::Bool));
    }
    let unsigned = Scalar::integer(ty.bits(), false).unwrap_or(Scalar::U32);
    if ty.bits() <= 32 {
        let bits = m.bitcast(data, ty.with_scalar(unsigned))?;
        let words = m.word(bits).and_then(|words| read(m, words))?;
        return m.convert(words, unsigned).and_then(|bits| m.bitcast(bits, ty));
    }
    let (whole, unpack, pack) = match ty.is_float() {
        true => (Type::DOUBLE, Op::UnpackDouble, Op::PackDouble),
        false => (Type::UINT64, Op::UnpackUint64, Op::PackUint64),
    };
    m.vector_from(ty.rows(), |m, lane| {
        let scalar = m.component(data, lane).and_then(|it| m.bitcast(it, whole))?;
        let words = m.op(unpack, &[scalar]).and_then(|words| read(m, words))?;
        m.op(pack, &[words]).and_then(|it| m.bitcast(it, ty.component()))
    })
}

fn ballot_field(m: &mut Module, ballot: Value, first: Value, width: u32) -> Result<Value> {
    let index = m.op_with(Op::ShiftRight, first, 5)?;
    let args = [m.op(Op::Index, &[ballot, index])?, m.op_with(Op::BitAnd, first, 31)?];
    let shifted = m.op(Op::ShiftRight, &args)?;
    m.op_with(Op::BitAnd, shifted, (1 << width) - 1)
}

pub(super) fn ballot_bit(m: &mut Module, ballot: Value, lane: Value) -> Result<Value> {
    let bit = ballot_field(m, ballot, lane, 1)?;
    m.op_with(Op::NotEqual, bit, 0)
}

/// Only ARB lacks these, so there are 64 lanes at most. Bits past the last lane do not count.
fn find_lane(m: &mut Module, op: Op, ballot: Value) -> Result<Value> {
    let masks = [m.load_builtin(Builtin::GeMask)?, m.load_builtin(Builtin::LtMask)?];
    let lanes = m.op(Op::BitOr, &masks)?;
    let words = m.op(Op::BitAnd, &[ballot, lanes]).and_then(|all| m.leading(all, 2))?;
    let is_lowest = op == Op::BallotLsb;
    let found = m.op(if is_lowest { Op::FindLsb } else { Op::FindMsb }, &[words])?;
    let (low, high) = (m.extract(found, 0)?, m.extract(found, 1)?);
    let takes_low = match is_lowest {
        true => m.op_with(Op::GreaterEqual, low, 0)?,
        false => m.op_with(Op::Less, high, 0)?,
    };
    let high = m.op_with(Op::Add, high, 32)?;
    m.select(takes_low, low, high).and_then(|lane| m.with_sign(lane, false))
}
