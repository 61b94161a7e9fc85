//! Operations across the active lanes of a subgroup or a quad.

use super::builtins::mask_as;
use super::cell::{Cell, Data, ones};
use super::machine::{Machine, Mask, lanes, span};
use super::{Result, Stop, no_arm, values};
use crate::ir::{Op, Scalar, Value};

/// What joins two values in a reduction or a scan.
fn joining(op: Op) -> Option<Op> {
    use Op::*;
    Some(match op {
        ReduceAdd | InclusiveAdd | ExclusiveAdd | ClusteredAdd => Add,
        ReduceMultiply | InclusiveMultiply | ExclusiveMultiply | ClusteredMultiply => Multiply,
        ReduceMin | InclusiveMin | ExclusiveMin | ClusteredMin => Min,
        ReduceMax | InclusiveMax | ExclusiveMax | ClusteredMax => Max,
        ReduceAnd | InclusiveAnd | ExclusiveAnd | ClusteredAnd => BitAnd,
        ReduceOr | InclusiveOr | ExclusiveOr | ClusteredOr => BitOr,
        ReduceXor | InclusiveXor | ExclusiveXor | ClusteredXor => BitXor,
        _ => return None,
    })
}

fn identity(join: Op, scalar: Scalar) -> Cell {
    let greatest = i128::from(ones(scalar.bits() - u32::from(scalar.is_signed())));
    let (float, integer) = match join {
        Op::Multiply => (1.0, 1),
        Op::Min => (f64::INFINITY, greatest),
        Op::Max => (f64::NEG_INFINITY, if scalar.is_signed() { !greatest } else { 0 }),
        Op::BitAnd => (0.0, if scalar == Scalar::Bool { 1 } else { -1 }),
        _ => (0.0, 0),
    };
    if scalar.is_float() {
        Cell::of_float(float, scalar)
    } else {
        Cell::of_integer(integer, scalar)
    }
}

impl Machine<'_> {
    /// The active ones of the `size` aligned lanes that a lane is among.
    pub fn neighbours(&self, lane: usize, size: usize) -> Mask {
        self.active & span(lane - lane % size, size)
    }

    /// A value in another lane.
    pub fn read_lane(&self, operand: Value, source: Option<usize>) -> Data {
        match source.filter(|&source| source < 128 && self.active >> source & 1 != 0) {
            Some(source) => self.data(source, operand).to_vec(),
            None => vec![Cell::UNDEFINED; values::size(self.m, self.m.ty(operand))],
        }
    }

    /// The lanes in which a condition holds, and a cell that is as doubtful as any of them.
    pub fn poll(&self, condition: Value, among: Mask) -> (Mask, Cell) {
        let votes = Vec::from_iter(lanes(among).map(|lane| self.data(lane, condition)[0]));
        let holds = self.lanes_where(|lane| self.data(lane, condition)[0].is_true());
        (holds & among, Cell::default().computed_from(&votes))
    }

    pub fn subgroup_result(&self, lane: usize, value: Value) -> Result<Data> {
        let (m, op, args) = (self.m, self.m[value].op, self.m.args(value));
        let size = self.program.setup.subgroup_size as usize;
        if size > 64 && op >= Op::ArbBallot {
            return Err(Stop::Undefined("ARB ballot on more than 64 lanes".into()));
        }
        let (group, own) = (self.neighbours(lane, size), lane % size);
        let base = lane - own;
        if let Some(join) = joining(op) {
            let among = match op {
                _ if op >= Op::ClusteredAdd => match self.operand(lane, value, 1).bits as usize {
                    cluster if cluster.is_power_of_two() && cluster <= size => {
                        self.neighbours(lane, cluster)
                    }
                    _ => {
                        return Err(Stop::Undefined(
                            "a cluster that the subgroup cannot have".into(),
                        ));
                    }
                },
                _ if op >= Op::ExclusiveAdd => group & span(0, lane),
                _ if op >= Op::InclusiveAdd => group & span(0, lane + 1),
                _ => group,
            };
            return Ok(self.reduce(join, args[0], among));
        }
        let vote = |among: Mask, test: fn(Mask, Mask) -> bool| {
            let (holds, doubt) = self.poll(args[0], among);
            vec![Cell::exact(test(holds, among)).computed_from(&[doubt])]
        };
        let of_ballot = |read: &dyn Fn(Mask) -> Option<u32>| {
            let words = self.data(lane, args[0]);
            let ballot =
                words.iter().rfold(0, |high: Mask, word| high << 32 | Mask::from(word.word()));
            let inputs = Vec::from_iter(args.iter().flat_map(|&arg| self.data(lane, arg)).copied());
            vec![
                read(ballot & span(0, size))
                    .map_or(Cell::UNDEFINED, Cell::exact)
                    .computed_from(&inputs),
            ]
        };
        let second = args.get(1).map_or(Cell::default(), |&arg| self.data(lane, arg)[0]);
        let index = second.bits as usize;
        let from = |source: Option<usize>| {
            let source = source.filter(|&source| source < size).map(|source| base + source);
            Vec::from_iter(
                self.read_lane(args[0], source).iter().map(|it| it.computed_from(&[second])),
            )
        };
        let is_uniform = |among: Mask| {
            lanes(among).all(|other| self.operand(other, value, 1).bits == second.bits)
        };
        Ok(match op {
            Op::Elect => vec![Cell::exact(lanes(group).next() == Some(lane))],
            Op::VoteAll | Op::ArbVoteAll => vote(group, |holds, all| holds == all),
            Op::VoteAny | Op::ArbVoteAny => vote(group, |holds, _| holds != 0),
            Op::QuadAll => vote(self.neighbours(lane, 4), |holds, all| holds == all),
            Op::QuadAny => vote(self.neighbours(lane, 4), |holds, _| holds != 0),
            Op::VoteEqual | Op::ArbVoteEqual => {
                let scalar = m.ty(args[0]).scalar().unwrap();
                let pairs = lanes(group).flat_map(|other| {
                    self.data(other, args[0]).iter().zip(self.data(lane, args[0]))
                });
                let equal =
                    Vec::from_iter(pairs.map(|(&a, &b)| {
                        values::component(Op::Equal, scalar, Scalar::Bool, &[a, b])
                    }));
                vec![Cell::exact(equal.iter().all(|it| it.is_true())).computed_from(&equal)]
            }
            Op::Ballot | Op::ArbBallot => {
                let (holds, doubt) = self.poll(args[0], group);
                mask_as(holds >> base, m.ty(value))
                    .iter()
                    .map(|it| it.computed_from(&[doubt]))
                    .collect()
            }
            Op::InverseBallot => of_ballot(&|ballot| Some((ballot >> own) as u32 & 1)),
            Op::BallotBit => {
                of_ballot(&|ballot| (index < size).then(|| (ballot >> index) as u32 & 1))
            }
            Op::BallotCount => of_ballot(&|ballot| Some(ballot.count_ones())),
            Op::BallotInclusiveCount => {
                of_ballot(&|ballot| Some((ballot & span(0, own + 1)).count_ones()))
            }
            Op::BallotExclusiveCount => {
                of_ballot(&|ballot| Some((ballot & span(0, own)).count_ones()))
            }
            Op::BallotLsb => of_ballot(&|ballot| (ballot != 0).then(|| ballot.trailing_zeros())),
            Op::BallotMsb => of_ballot(&Mask::checked_ilog2),
            Op::Broadcast | Op::ArbBroadcast => from(is_uniform(group).then_some(index)),
            Op::BroadcastFirst | Op::ArbBroadcastFirst => from(lanes(group >> base).next()),
            Op::Shuffle => from(Some(index)),
            Op::ShuffleXor => from(Some(own ^ index)),
            Op::ShuffleUp => from(own.checked_sub(index)),
            Op::ShuffleDown => from(Some(own + index)),
            Op::QuadBroadcast => from(
                (index < 4 && is_uniform(self.neighbours(lane, 4))).then_some(own & !3 | index),
            ),
            Op::QuadSwapHorizontal => from(Some(own ^ 1)),
            Op::QuadSwapVertical => from(Some(own ^ 2)),
            Op::QuadSwapDiagonal => from(Some(own ^ 3)),
            _ => no_arm(op),
        })
    }

    fn reduce(&self, join: Op, operand: Value, among: Mask) -> Data {
        let ty = self.m.ty(operand);
        let scalar = ty.scalar().unwrap();
        let join_as = match join {
            Op::Min if scalar.is_float() => Op::NumberMin,
            Op::Max if scalar.is_float() => Op::NumberMax,
            other => other,
        };
        let order_matters = scalar.is_float() && matches!(join, Op::Add | Op::Multiply);
        Vec::from_iter((0..ty.rows() as usize).map(|row| {
            let cells = lanes(among).map(|lane| self.data(lane, operand)[row]);
            let joined = cells.reduce(|a, b| values::component(join_as, scalar, scalar, &[a, b]));
            joined.unwrap_or(identity(join, scalar)).inexact_if(order_matters)
        }))
    }

    /// Lane 0 of a quad has the least x and y. A coarse derivative may take either row or column.
    pub fn derivative(&self, lane: usize, value: Value) -> Data {
        let (op, operand) = (self.m[value].op, self.m.arg(value, 0));
        let is_fine = matches!(op, Op::DxFine | Op::DyFine | Op::WidthFine);
        let apply = |op, cells: &[Cell]| values::component(op, Scalar::F32, Scalar::F32, cells);
        Vec::from_iter((0..self.m.ty(operand).rows() as usize).map(|row| {
            let along = |axis: usize| {
                let low = if is_fine { lane & !axis } else { lane & !3 };
                apply(
                    Op::Subtract,
                    &[low | axis, low].map(|it| self.read_lane(operand, Some(it))[row]),
                )
            };
            let result = match op {
                Op::Dx | Op::DxFine | Op::DxCoarse => along(1),
                Op::Dy | Op::DyFine | Op::DyCoarse => along(2),
                _ => apply(Op::Add, &[1, 2].map(|axis| apply(Op::Abs, &[along(axis)]))),
            };
            result.inexact_if(true)
        }))
    }
}
