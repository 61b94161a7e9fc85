//! Subgroup instructions, of the core and of the older extensions.

use spirv::{GroupOperation, Op as Spv, Scope};

use super::Reader;
use super::arithmetic::Sign;
use super::stream::Operands;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Op, Type, Value};

/// An operation over lanes as a reduction, the two scans, and a reduction of clusters.
fn reductions(op: Spv) -> Option<([Op; 4], Sign)> {
    let add = [Op::ReduceAdd, Op::InclusiveAdd, Op::ExclusiveAdd, Op::ClusteredAdd];
    let multiply =
        [Op::ReduceMultiply, Op::InclusiveMultiply, Op::ExclusiveMultiply, Op::ClusteredMultiply];
    let min = [Op::ReduceMin, Op::InclusiveMin, Op::ExclusiveMin, Op::ClusteredMin];
    let max = [Op::ReduceMax, Op::InclusiveMax, Op::ExclusiveMax, Op::ClusteredMax];
    let ops = match op {
        Spv::GroupNonUniformSMin => return Some((min, Sign::Signed)),
        Spv::GroupNonUniformSMax => return Some((max, Sign::Signed)),
        Spv::GroupNonUniformUMin => return Some((min, Sign::Unsigned)),
        Spv::GroupNonUniformUMax => return Some((max, Sign::Unsigned)),
        Spv::GroupNonUniformIAdd | Spv::GroupNonUniformFAdd => add,
        Spv::GroupNonUniformIMul | Spv::GroupNonUniformFMul => multiply,
        Spv::GroupNonUniformFMin => min,
        Spv::GroupNonUniformFMax => max,
        Spv::GroupNonUniformBitwiseAnd | Spv::GroupNonUniformLogicalAnd => {
            [Op::ReduceAnd, Op::InclusiveAnd, Op::ExclusiveAnd, Op::ClusteredAnd]
        }
        Spv::GroupNonUniformBitwiseOr | Spv::GroupNonUniformLogicalOr => {
            [Op::ReduceOr, Op::InclusiveOr, Op::ExclusiveOr, Op::ClusteredOr]
        }
        Spv::GroupNonUniformBitwiseXor | Spv::GroupNonUniformLogicalXor => {
            [Op::ReduceXor, Op::InclusiveXor, Op::ExclusiveXor, Op::ClusteredXor]
        }
        Spv::GroupNonUniformBallotBitCount => {
            [Op::BallotCount, Op::BallotInclusiveCount, Op::BallotExclusiveCount, Op::BallotCount]
        }
        _ => return None,
    };
    Some((ops, Sign::AsIs))
}

/// The operation, and whether the instruction starts with a scope.
fn direct(op: Spv) -> Option<(Op, bool)> {
    Some(match op {
        Spv::SubgroupBallotKHR => (Op::Ballot, false),
        Spv::SubgroupFirstInvocationKHR => (Op::BroadcastFirst, false),
        Spv::SubgroupReadInvocationKHR => (Op::Broadcast, false),
        Spv::SubgroupAllKHR => (Op::VoteAll, false),
        Spv::SubgroupAnyKHR => (Op::VoteAny, false),
        Spv::SubgroupAllEqualKHR => (Op::VoteEqual, false),
        Spv::GroupNonUniformQuadAllKHR => (Op::QuadAll, false),
        Spv::GroupNonUniformQuadAnyKHR => (Op::QuadAny, false),
        Spv::GroupNonUniformElect => (Op::Elect, true),
        Spv::GroupNonUniformAll => (Op::VoteAll, true),
        Spv::GroupNonUniformAny => (Op::VoteAny, true),
        Spv::GroupNonUniformAllEqual => (Op::VoteEqual, true),
        Spv::GroupNonUniformBroadcast => (Op::Broadcast, true),
        Spv::GroupNonUniformBroadcastFirst => (Op::BroadcastFirst, true),
        Spv::GroupNonUniformBallot => (Op::Ballot, true),
        Spv::GroupNonUniformInverseBallot => (Op::InverseBallot, true),
        Spv::GroupNonUniformBallotBitExtract => (Op::BallotBit, true),
        Spv::GroupNonUniformBallotFindLSB => (Op::BallotLsb, true),
        Spv::GroupNonUniformBallotFindMSB => (Op::BallotMsb, true),
        Spv::GroupNonUniformShuffle => (Op::Shuffle, true),
        Spv::GroupNonUniformShuffleXor => (Op::ShuffleXor, true),
        Spv::GroupNonUniformShuffleUp => (Op::ShuffleUp, true),
        Spv::GroupNonUniformShuffleDown => (Op::ShuffleDown, true),
        Spv::GroupNonUniformQuadBroadcast => (Op::QuadBroadcast, true),
        Spv::GroupNonUniformQuadSwap => (Op::QuadSwapHorizontal, true),
        _ => return None,
    })
}

impl Reader<'_> {
    /// The operands after the scope, which must be the subgroup.
    fn after_scope<'w>(&mut self, a: Operands<'w>) -> Result<Operands<'w>> {
        if self.number(a, 0)? != Scope::Subgroup as u32 {
            refuse!(Unsupported, "GLSL has this operation for subgroups only");
        }
        Ok(a.rest(1))
    }

    pub(super) fn compute_subgroup(
        &mut self,
        op: Spv,
        ty: Type,
        a: Operands<'_>,
    ) -> Result<Option<Value>> {
        if let Some((ops, sign)) = reductions(op) {
            let a = self.after_scope(a)?;
            let value = self.read_reduction(ops, sign, a)?;
            return self.with_width(value, ty).map(Some);
        }
        let Some((op, has_scope)) = direct(op) else { return Ok(None) };
        let a = if has_scope { self.after_scope(a)? } else { a };
        let value = match a.len() {
            0 => self.m.op(op, &[]),
            1 => self.operand(a, 0).and_then(|value| self.m.op(op, &[value])),
            _ if op == Op::QuadSwapHorizontal => {
                let swaps = [op, Op::QuadSwapVertical, Op::QuadSwapDiagonal];
                let (value, direction) = (self.operand(a, 0)?, self.number(a, 1)?);
                let Some(&op) = swaps.get(direction as usize) else {
                    refuse!(Invalid, "a quad has no direction {direction}")
                };
                self.m.op(op, &[value])
            }
            _ => {
                let args = [self.operand(a, 0)?, self.word_operand(a, 1, false)?];
                self.m.op(op, &args)
            }
        };
        self.with_width(value?, ty).map(Some)
    }

    fn read_reduction(&mut self, ops: [Op; 4], sign: Sign, a: Operands<'_>) -> Result<Value> {
        let mut value = self.operand(a, 1)?;
        if sign != Sign::AsIs {
            value = self.m.with_sign(value, sign == Sign::Signed)?;
        }
        match a.enumerant(0, "group operation", GroupOperation::from_u32)? {
            GroupOperation::Reduce => self.m.op(ops[0], &[value]),
            GroupOperation::InclusiveScan => self.m.op(ops[1], &[value]),
            GroupOperation::ExclusiveScan => self.m.op(ops[2], &[value]),
            GroupOperation::ClusteredReduce => {
                let mut size = self.operand(a, 2)?;
                if self.m[size].is_literal() || self.m.ty(size) != Type::UINT {
                    let lanes = self.number(a, 2)?;
                    ensure!(lanes.is_power_of_two(), "a cluster of {lanes} lanes");
                    size = self.m.uint(lanes);
                }
                self.m.op(ops[3], &[value, size])
            }
            other => refuse!(Unsupported, "the group operation {other:?} is not supported"),
        }
    }
}
