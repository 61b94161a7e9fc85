//! A guest's warp of 32 lanes on the host's subgroup.
//!
//! Each 32 lanes of a wider subgroup are one warp. A narrower subgroup is a warp whose other lanes
//! are inactive, which changes nothing for an operation that stays among few enough lanes. The
//! helpers see one warp; all that depends on the subgroup's size is made here.

mod primitives;
mod reach;

use super::Context;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Type, Value};
use primitives::Primitives;
use reach::{Shuffle, WARP};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.m.may_use_between(Op::WarpLane, Op::SwizzleAdd) {
        return Ok(());
    }
    let Some((widest, lanes)) = reach::widest(context.m) else { return Ok(()) };
    let subgroup = Primitives::choose(context.m, context.host, widest, lanes)?;
    context.m.subgroup_size_needed = lanes;
    if lanes > subgroup.least {
        let message = narrow_message(context.m, widest, lanes, subgroup.least);
        context.report(Code::NarrowSubgroup, message);
    }
    context.rewrite(|m, value| match m[value].op.is_warp() {
        true => subgroup.lower(m, value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

fn narrow_message(m: &Module, widest: Value, lanes: u32, least: u32) -> String {
    let unit = m.position_unit;
    let place = unit.decode(m[widest].position).map(|at| format!(" at {}", unit.describe(at)));
    format!(
        "{}{} needs {lanes} lanes, and the host's subgroups may have as few as {least}. A narrower \
         subgroup acts as a whole warp: lane numbers start over in each, votes and ballots see only \
         its lanes, and a shuffle from beyond it gives the lane's own value. State the driver's \
         size with `Host::with_subgroup_sizes`",
        m[widest].op.row().name,
        place.unwrap_or_default()
    )
}

impl Primitives {
    fn lower(&self, m: &mut Module, value: Value) -> Result<Value> {
        let op = m[value].op;
        match (op, m.args(value)) {
            (Op::WarpLane, _) => self.warp_lane(m),
            (Op::WarpBallot, &[condition]) => self.warp_ballot(m, condition),
            (Op::WarpAll | Op::WarpAny | Op::WarpEqual, &[condition]) => {
                self.warp_vote(m, op, condition)
            }
            (Op::SwizzleAdd, &[a, b, mask]) => {
                let lane = self.lane(m)?;
                m.op(Op::SwizzleAddInLane, &[a, b, mask, lane])
            }
            _ => match Shuffle::of(m, value) {
                Some(shuffle) if shuffle.only_tests => self.validity(m, &shuffle),
                Some(shuffle) => self.shuffle(m, m.arg(value, 0), &shuffle),
                None => self.mask(m, op),
            },
        }
    }

    fn is_split(&self) -> bool {
        self.most > WARP
    }

    fn within_warp(&self, m: &mut Module, lane: Value) -> Result<Value> {
        if self.is_split() { m.op_with(Op::BitAnd, lane, (WARP - 1).into()) } else { Ok(lane) }
    }

    fn warp_lane(&self, m: &mut Module) -> Result<Value> {
        self.lane(m).and_then(|lane| self.within_warp(m, lane))
    }

    /// From the lane and not from the host's masks, which end with the subgroup.
    fn mask(&self, m: &mut Module, op: Op) -> Result<Value> {
        let bits = match op {
            Op::WarpEqMask => 1,
            Op::WarpLtMask | Op::WarpGeMask => !0,
            _ => !1,
        };
        let args = [m.uint(bits), self.warp_lane(m)?];
        let mask = m.op(Op::ShiftLeft, &args)?;
        match op {
            Op::WarpLtMask | Op::WarpLeMask => m.op(Op::BitNot, &[mask]),
            _ => Ok(mask),
        }
    }

    fn warp_ballot(&self, m: &mut Module, condition: Value) -> Result<Value> {
        let words = self.ballot(m, condition)?;
        if !self.is_split() {
            return m.extract(words, 0);
        }
        let lane = self.lane(m)?;
        let warp = m.op_with(Op::ShiftRight, lane, WARP.ilog2().into())?;
        m.op(Op::Index, &[words, warp])
    }

    fn warp_vote(&self, m: &mut Module, op: Op, condition: Value) -> Result<Value> {
        if let Some(vote) = self.vote(op).filter(|_| !self.is_split()) {
            return m.op(vote, &[condition]);
        }
        let count = |m: &mut Module, comparison, is_negated| {
            let condition = if is_negated { m.not(condition)? } else { condition };
            let lanes = self.warp_ballot(m, condition)?;
            m.op_with(comparison, lanes, 0)
        };
        match op {
            Op::WarpAny => count(m, Op::NotEqual, false),
            Op::WarpAll => count(m, Op::Equal, true),
            _ => {
                let sides = [count(m, Op::Equal, false)?, count(m, Op::Equal, true)?];
                m.op(Op::Or, &sides)
            }
        }
    }

    fn validity(&self, m: &mut Module, shuffle: &Shuffle) -> Result<Value> {
        if let Some(known) = shuffle.known_validity(m) {
            return Ok(m.boolean(known));
        }
        let lane = self.warp_lane(m)?;
        m.op(shuffle.mode.valid_op(), &[lane, shuffle.operand, shuffle.control])
    }

    /// Every lane reads, also one that keeps its own value, since it may be another's source.
    fn shuffle(&self, m: &mut Module, data: Value, shuffle: &Shuffle) -> Result<Value> {
        let own = self.lane(m)?;
        let mut source = match shuffle.known_xor(m) {
            Some(mask) => m.op_with(Op::BitXor, own, mask.into())?,
            None => {
                let lane = self.within_warp(m, own)?;
                let source =
                    m.op(shuffle.mode.source_op(), &[lane, shuffle.operand, shuffle.control])?;
                if self.is_split() {
                    let first = m.op_with(Op::BitAnd, own, (!(WARP - 1)).into())?;
                    m.op(Op::BitOr, &[first, source])?
                } else {
                    source
                }
            }
        };
        if self.least < WARP && shuffle.lanes_needed(m) > self.least {
            let size = self.size(m)?;
            let exists = m.op(Op::Less, &[source, size])?;
            source = m.select(exists, source, own)?;
        }
        let ty = m.ty(data);
        let data = if self.reads_only_words() { m.bitcast(data, Type::UINT)? } else { data };
        let read = self.read(m, data, own, source)?;
        m.bitcast(read, ty)
    }
}
