//! A guest's warp of 32 lanes, as NVIDIA's hardware has it.

use super::cell::Cell;
use super::machine::{Machine, Mask, span};
use super::{no_arm, values};
use crate::ir::{Op, Scalar, Value};

/// It needs 32 lanes to run together, however few a subgroup has.
pub(super) fn needs_a_warp(op: Op) -> bool {
    op.is_warp()
}

/// The lane that a shuffle reads, if that is in range.
pub(super) fn source(op: Op, lane: usize, operand: u32, control: u32) -> Option<usize> {
    let [lane, operand, clamp, segment] =
        [lane as u32, operand, control, control >> 8].map(|bits| (bits & 31) as i32);
    let low = lane & segment;
    let limit = low | clamp & !segment;
    let source = match op {
        Op::WarpShuffle | Op::WarpShuffleValid => {
            Some(low | operand & !segment).filter(|&it| it <= limit)
        }
        Op::WarpShuffleDown | Op::WarpShuffleDownValid => {
            Some(lane + operand).filter(|&it| it <= limit)
        }
        Op::WarpShuffleXor | Op::WarpShuffleXorValid => {
            Some(lane ^ operand).filter(|&it| it <= limit)
        }
        _ => Some(lane - operand).filter(|&it| it >= limit),
    };
    source.map(|source| source as usize)
}

/// Of two floats and a mask.
pub(super) fn swizzled_sum(cells: &[Cell], lane: usize) -> Cell {
    let apply = |op, a, b| values::component(op, Scalar::F32, Scalar::F32, &[a, b]);
    let result = match cells[2].bits >> (6 - 2 * (lane % 4)) & 3 {
        0 => apply(Op::Add, cells[0], cells[1]),
        1 => apply(Op::Subtract, cells[1], cells[0]),
        2 => apply(Op::Subtract, cells[0], cells[1]),
        _ => cells[1],
    };
    result.computed_from(&cells[2..])
}

impl Machine<'_> {
    pub fn warp_result(&self, lane: usize, value: Value) -> Cell {
        let (op, args) = (self.m[value].op, self.m.args(value));
        let cells = Vec::from_iter(args.iter().map(|&arg| self.data(lane, arg)[0]));
        let own = lane % 32;
        let mask = |mask: Mask| Cell::exact(mask as u32);
        match op {
            Op::WarpLane => Cell::exact(own as u32),
            Op::WarpEqMask => mask(1 << own),
            Op::WarpLtMask => mask(span(0, own)),
            Op::WarpLeMask => mask(span(0, own + 1)),
            Op::WarpGtMask => mask(!span(0, own + 1)),
            Op::WarpGeMask => mask(!span(0, own)),
            Op::WarpAll | Op::WarpAny | Op::WarpEqual | Op::WarpBallot => {
                let warp = self.neighbours(lane, 32);
                let (holds, doubt) = self.poll(args[0], warp);
                let result = match op {
                    Op::WarpAll => Cell::exact(holds == warp),
                    Op::WarpAny => Cell::exact(holds != 0),
                    Op::WarpEqual => Cell::exact(holds == warp || holds == 0),
                    _ => mask(holds >> (lane - own)),
                };
                result.computed_from(&[doubt])
            }
            Op::WarpShuffle | Op::WarpShuffleUp | Op::WarpShuffleDown | Op::WarpShuffleXor => {
                let source = source(op, own, cells[1].word(), cells[2].word()).unwrap_or(own);
                self.read_lane(args[0], Some(lane - own + source))[0].computed_from(&cells[1..])
            }
            Op::WarpShuffleValid
            | Op::WarpShuffleUpValid
            | Op::WarpShuffleDownValid
            | Op::WarpShuffleXorValid => {
                Cell::exact(source(op, own, cells[0].word(), cells[1].word()).is_some())
                    .computed_from(&cells)
            }
            Op::SwizzleAdd => swizzled_sum(&cells, lane),
            _ => no_arm(op),
        }
    }
}
