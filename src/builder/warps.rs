//! What the 32 lanes of a guest's warp do together.

use super::arithmetic::operations;
use super::handles::Blank;
use super::{Builder, Operand, Value};
use crate::ir::{Op, Type};

/// Which lanes a mask has, compared with the invocation's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LaneMask {
    /// Its own.
    Equal,
    /// Those below.
    Less,
    /// Its own and those below.
    LessEqual,
    /// Those above.
    Greater,
    /// Its own and those above.
    GreaterEqual,
}

/// How a shuffle finds the lane to read from its operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shuffle {
    /// It is the lane's number in the segment.
    Index,
    /// It is subtracted from the invocation's own.
    Up,
    /// It is added.
    Down,
    /// It flips bits of the invocation's own.
    Xor,
}

/// What a shuffle gives.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Shuffled {
    /// The other lane's value, or the invocation's own if that lane is out of range.
    pub value: Value,
    /// The other lane is in range.
    pub is_valid: Value,
}

impl Blank for Shuffled {
    const BLANK: Self = Self { value: Value::BLANK, is_valid: Value::BLANK };
}

impl Builder {
    operations! {
        /// The invocation's lane, from 0 to 31, as a `uint`.
        lane_id() = WarpLane;
        /// Whether a condition holds in every active lane.
        vote_all(condition) = WarpAll;
        /// Whether it holds in any.
        vote_any(condition) = WarpAny;
        /// Whether it is the same in all.
        vote_equal(condition) = WarpEqual;
        /// A `uint` with a bit for each active lane in which it holds.
        ballot(condition) = WarpBallot;
        /// `x + y`, `y - x`, `x - y` or `y`, by two bits of the mask for each lane of a quad. The
        /// upper left lane takes the top two.
        swizzle_add(x, y, mask) = SwizzleAdd;
    }

    /// A `uint` with a bit for each lane of a kind.
    pub fn lane_mask(&self, mask: LaneMask) -> Value {
        let ops = [Op::WarpEqMask, Op::WarpLtMask, Op::WarpLeMask, Op::WarpGtMask, Op::WarpGeMask];
        self.operation("lane_mask", ops[mask as usize], [])
    }

    /// Reads a 32-bit value from another lane. `control` has the clamp in bits 0 to 4 and the
    /// segment mask in bits 8 to 12, as in PTX's `shfl`.
    pub fn shuffle(
        &self,
        kind: Shuffle,
        value: impl Into<Operand>,
        lane: impl Into<Operand>,
        control: impl Into<Operand>,
    ) -> Shuffled {
        let (value, lane, control) = (value.into(), lane.into(), control.into());
        let [read, test] = match kind {
            Shuffle::Index => [Op::WarpShuffle, Op::WarpShuffleValid],
            Shuffle::Up => [Op::WarpShuffleUp, Op::WarpShuffleUpValid],
            Shuffle::Down => [Op::WarpShuffleDown, Op::WarpShuffleDownValid],
            Shuffle::Xor => [Op::WarpShuffleXor, Op::WarpShuffleXorValid],
        };
        self.run("shuffle", |s| {
            let args =
                [s.any_value(value)?, s.typed(lane, Type::UINT)?, s.typed(control, Type::UINT)?];
            let (value, is_valid) = (s.emit(read, &args)?, s.emit(test, &args[1..])?);
            Ok(Shuffled { value: Value(s.handle(value)), is_valid: Value(s.handle(is_valid)) })
        })
    }
}
