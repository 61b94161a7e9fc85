//! How many lanes a warp operation needs. It is right on a subgroup of N lanes if it does the same
//! in each N lanes of a warp and reads none outside them, whatever operands are not constant.

use std::cmp::Reverse;
use std::ops::Range;

use crate::ir::{Module, Op, Value};

pub(super) const WARP: u32 = 32;
pub(super) const QUAD: u32 = 4;

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Index,
    Up,
    Down,
    Xor,
}

impl Mode {
    pub fn source_op(self) -> Op {
        [Op::IndexSource, Op::UpSource, Op::DownSource, Op::XorSource][self as usize]
    }

    pub fn valid_op(self) -> Op {
        [Op::IndexValid, Op::UpValid, Op::DownValid, Op::XorValid][self as usize]
    }

    /// What `helpers-glsl/warps.glsl` computes: the lane to read, if it is in range.
    fn source(self, lane: u32, operand: u32, control: u32) -> Option<u32> {
        let segment = control >> 8 & 31;
        let limit = lane & segment | control & 31 & !segment;
        let source = match self {
            Self::Index => lane & segment | operand & !segment,
            Self::Up => return lane.checked_sub(operand).filter(|&source| source >= limit),
            Self::Down => lane + operand,
            Self::Xor => lane ^ operand,
        };
        (source <= limit).then_some(source)
    }
}

pub(super) struct Shuffle {
    pub mode: Mode,
    /// It gives the validity, and reads nothing.
    pub only_tests: bool,
    pub operand: Value,
    pub control: Value,
}

impl Shuffle {
    pub fn of(m: &Module, value: Value) -> Option<Self> {
        let mode = match m[value].op {
            Op::WarpShuffle | Op::WarpShuffleValid => Mode::Index,
            Op::WarpShuffleUp | Op::WarpShuffleUpValid => Mode::Up,
            Op::WarpShuffleDown | Op::WarpShuffleDownValid => Mode::Down,
            Op::WarpShuffleXor | Op::WarpShuffleXorValid => Mode::Xor,
            _ => return None,
        };
        let &[ref data @ .., operand, control] = m.args(value) else { return None };
        Some(Self { mode, only_tests: data.is_empty(), operand, control })
    }

    fn possible_operands(&self, m: &Module) -> Range<u32> {
        let known = m.literal_bits(self.operand).map(|bits| bits as u32 % WARP);
        known.map_or(0..WARP, |operand| operand..operand + 1)
    }

    /// The control word is constant, and the test holds for every lane and possible operand.
    fn always(&self, m: &Module, test: impl Fn(u32, &dyn Fn(u32) -> Option<u32>) -> bool) -> bool {
        let Some(control) = m.literal_bits(self.control) else { return false };
        self.possible_operands(m).all(|operand| {
            (0..WARP)
                .all(|lane| test(lane, &|lane| self.mode.source(lane, operand, control as u32)))
        })
    }

    pub fn known_validity(&self, m: &Module) -> Option<bool> {
        let is_always =
            |&valid: &bool| self.always(m, |lane, source| source(lane).is_some() == valid);
        [true, false].into_iter().find(is_always)
    }

    /// Every lane reads the one whose number differs in these bits.
    pub fn known_xor(&self, m: &Module) -> Option<u32> {
        let mask = m.literal_bits(self.operand)? as u32 % WARP;
        self.always(m, |lane, source| source(lane) == Some(lane ^ mask)).then_some(mask)
    }

    pub fn lanes_needed(&self, m: &Module) -> u32 {
        let fits = |&size: &u32| {
            self.always(m, |lane, source| {
                let inner = lane % size;
                let (wanted, found) = (source(lane), source(inner));
                match self.only_tests {
                    true => wanted.is_some() == found.is_some(),
                    false => {
                        let found = found.unwrap_or(inner);
                        found < size && wanted.unwrap_or(lane) == lane - inner + found
                    }
                }
            })
        };
        [1, 2, 4, 8, 16].into_iter().find(fits).unwrap_or(WARP)
    }
}

/// The first instruction that needs the most lanes, and how many.
pub(super) fn widest(m: &Module) -> Option<(Value, u32)> {
    let own_need = |value: Value| match m[value].op {
        // Its users say what it needs.
        Op::WarpLane => Some(1),
        Op::SwizzleAdd => Some(QUAD),
        op => op.is_warp().then(|| Shuffle::of(m, value).map_or(WARP, |it| it.lanes_needed(m))),
    };
    let need_of_lane = |user: Value| {
        let lane = m.args(user).iter().find_map(|&arg| as_lane(m, arg))?;
        as_lane(m, user).is_none().then(|| (lane, lanes_seen_by(m, user)))
    };
    let needs = m.all_code().flat_map(|value| {
        own_need(value).map(|lanes| (value, lanes)).into_iter().chain(need_of_lane(value))
    });
    needs.min_by_key(|&(_, lanes)| Reverse(lanes))
}

/// The `WarpLane` that a value is, under a cast of its sign.
fn as_lane(m: &Module, value: Value) -> Option<Value> {
    let is_cast = m[value].op == Op::Bitcast && m.ty(value).is_integer();
    Some(if is_cast { m.arg(value, 0) } else { value }).filter(|&it| m[it].op == Op::WarpLane)
}

/// How many lanes an instruction that takes the lane's number can tell apart.
fn lanes_seen_by(m: &Module, user: Value) -> u32 {
    let literal = |index| m.args(user).get(index).and_then(|&arg| m.literal_bits(arg));
    let lanes = match m[user].op {
        Op::BitAnd => literal(0).or(literal(1)).map(|mask| (mask % 32 + 1).next_power_of_two()),
        Op::UnsignedModulo => literal(1).filter(|divisor| divisor.is_power_of_two()),
        Op::FieldExtract | Op::FieldExtractClamped => {
            literal(1).zip(literal(2)).map(|(first, width)| 1 << (first + width).min(5))
        }
        _ => None,
    };
    lanes.map_or(WARP, |lanes| lanes.min(WARP.into()) as u32)
}
