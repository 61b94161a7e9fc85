//! What a guest's warp operations are lowered to: helpers that are given their lane, and those that
//! stand for the host's subgroup.

use super::builtins::mask_as;
use super::cell::{Cell, Data};
use super::machine::Machine;
use super::warps::{source, swizzled_sum};
use super::{Result, Stop, no_arm};
use crate::ir::{Op, Type, Value};

pub(super) fn is_lowered_warp(op: Op) -> bool {
    (Op::IndexValid..=Op::QuadShuffle).contains(&op)
}

impl Machine<'_> {
    pub fn lowered_warp_result(&self, lane: usize, value: Value) -> Result<Data> {
        let (op, args) = (self.m[value].op, self.m.args(value));
        let cells = Vec::from_iter(args.iter().map(|&arg| self.data(lane, arg)[0]));
        let size = self.program.setup.subgroup_size as usize;
        let in_lane = |shuffle: Op, gives_source: bool| {
            let own = cells[0].bits as usize;
            let found = source(shuffle, own, cells[1].word(), cells[2].word());
            let result = match gives_source {
                _ if own >= 32 => Cell::UNDEFINED,
                true => Cell::exact(found.unwrap_or(own) as u32),
                false => Cell::exact(found.is_some()),
            };
            result.computed_from(&cells)
        };
        let read = |index: Cell, size: usize| {
            let source = Some(index.bits as usize).filter(|&index| index < size);
            self.read_lane(args[0], source.map(|index| lane - lane % size + index))[0]
                .computed_from(&[index])
        };
        Ok(vec![match op {
            Op::IndexValid | Op::IndexSource => in_lane(Op::WarpShuffle, op == Op::IndexSource),
            Op::UpValid | Op::UpSource => in_lane(Op::WarpShuffleUp, op == Op::UpSource),
            Op::DownValid | Op::DownSource => in_lane(Op::WarpShuffleDown, op == Op::DownSource),
            Op::XorValid | Op::XorSource => in_lane(Op::WarpShuffleXor, op == Op::XorSource),
            Op::SwizzleAddInLane => swizzled_sum(&cells, cells[3].bits as usize),
            Op::HostLane => Cell::exact((lane % size) as u32),
            Op::HostLaneCount => Cell::exact(size as u32),
            Op::HostBallot => {
                let (holds, doubt) = self.poll(args[0], self.neighbours(lane, size));
                let words = mask_as(holds >> (lane - lane % size), Type::UVEC4);
                return Ok(words.iter().map(|word| word.computed_from(&[doubt])).collect());
            }
            Op::ReadLaneInTurn if size > 64 => {
                return Err(Stop::Undefined("ARB ballot on more than 64 lanes".into()));
            }
            Op::HostShuffle | Op::ReadLaneInTurn => read(cells[1], size),
            Op::QuadLane | Op::QuadShuffle if self.neighbours(lane, 4).count_ones() < 4 => {
                Cell::UNDEFINED
            }
            Op::QuadLane => Cell::exact(lane as u32 % 4),
            Op::QuadShuffle if cells[1].bits as usize != lane % 4 => Cell::UNDEFINED,
            Op::QuadShuffle => read(cells[2], 4),
            _ => no_arm(op),
        }])
    }
}
