//! Operations on one component of integers or Booleans.

use super::cell::{Cell, ones};
use super::no_arm;
use crate::ir::{Op, Scalar};

/// `scalar` is the type of the first operand.
pub(super) fn evaluate(op: Op, scalar: Scalar, args: &[Cell]) -> Cell {
    move_bits(op, scalar, args).unwrap_or_else(|| match number(op, scalar, args) {
        Some(number) => Cell::exact(number as u64).computed_from(args),
        None => Cell::UNDEFINED,
    })
}

fn number(op: Op, scalar: Scalar, args: &[Cell]) -> Option<i128> {
    let operand = |index: usize| args.get(index).map_or(0, |arg| arg.integer(scalar));
    let (a, b, c) = (operand(0), operand(1), operand(2));
    let fits = |number: i128| Cell::of_integer(number, scalar).integer(scalar) == number;
    let quotient = || a.checked_div(b).filter(|&quotient| fits(quotient));
    let word = args[0].word();
    Some(match op {
        Op::Negate => -a,
        Op::Add => a + b,
        Op::Subtract => a - b,
        Op::Multiply => a.wrapping_mul(b),
        Op::Divide => quotient()?,
        Op::UnsignedModulo | Op::SignedRemainder => quotient().map(|_| a % b)?,
        Op::SignedModulo => quotient().map(|_| (a % b + b) % b)?,
        Op::Abs => a.abs(),
        Op::Sign => a.signum(),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Clamp => (b <= c).then(|| a.clamp(b, c))?,
        Op::Unfolded => a,
        Op::MultiplyHigh => (a * b) >> 32,
        Op::AddCarries | Op::AddOverflows => (!fits(a + b)).into(),
        Op::BitReverse => word.reverse_bits().into(),
        Op::BitCount => word.count_ones().into(),
        Op::FindLsb if word == 0 => -1,
        Op::FindLsb => word.trailing_zeros().into(),
        Op::FindMsb => if a < 0 { !a } else { a }.checked_ilog2().map_or(-1, i128::from),
        Op::Equal => (a == b).into(),
        Op::NotEqual => (a != b).into(),
        Op::Less => (a < b).into(),
        Op::LessEqual => (a <= b).into(),
        Op::Greater => (a > b).into(),
        Op::GreaterEqual => (a >= b).into(),
        Op::Not => (a == 0).into(),
        _ => no_arm(op),
    })
}

/// The operations whose result can be defined though some bits of an operand are not.
fn move_bits(op: Op, scalar: Scalar, args: &[Cell]) -> Option<Cell> {
    let (a, b) = (args[0], args.get(1).copied().unwrap_or_default());
    let width = scalar.bits();
    let number = |bits: u64| Cell::exact(bits).integer(scalar);
    let left = |count: u64| a.moved(|bits| (number(bits) << count.min(64)) as u64);
    let right = |count: u64| a.moved(|bits| (number(bits) >> count.min(64)) as u64);
    let extract = |first: u64, count: u64| right(first).moved(|bits| extend(bits, count, scalar));
    let insert = |first: u64, count: u64| {
        let field = ones(count.min(32) as u32) << first.min(32);
        a.moved(|bits| bits & !field).joined(b.moved(|bits| bits << first.min(32) & field))
    };
    let passes_the_word = |first: Cell, count: Cell| first.bits + count.bits > 32;
    let (result, moved) = match op {
        Op::BitNot => (Cell { bits: !a.bits, ..a }, 1),
        Op::BitXor => (Cell { bits: a.bits ^ b.bits, ..a.joined(b) }, 2),
        Op::BitAnd | Op::And => {
            let undefined = a.joined(b).undefined & (a.bits | a.undefined) & (b.bits | b.undefined);
            (Cell { bits: a.bits & b.bits, undefined, ..a.joined(b) }, 2)
        }
        Op::BitOr | Op::Or => {
            let set = a.bits & !a.undefined | b.bits & !b.undefined;
            (Cell { undefined: a.joined(b).undefined & !set, ..a.joined(b) }, 2)
        }
        Op::ShiftLeft => (left(b.bits).undefined_if(b.bits >= width.into()), 1),
        Op::ShiftRight => (right(b.bits).undefined_if(b.bits >= width.into()), 1),
        Op::ShiftLeftMasked => (left(b.bits % u64::from(width)), 1),
        Op::ShiftRightMasked => (right(b.bits % u64::from(width)), 1),
        Op::ShiftLeftClamped => (left(b.bits), 1),
        Op::ShiftRightClamped => (right(b.bits), 1),
        Op::Wrap8 => (extract(0, 8), 1),
        Op::Wrap16 => (extract(0, 16), 1),
        Op::FieldExtract => {
            (extract(b.bits, args[2].bits).undefined_if(passes_the_word(b, args[2])), 1)
        }
        Op::FieldExtractClamped => (extract(b.bits, args[2].bits), 1),
        Op::FieldInsert => {
            (insert(args[2].bits, args[3].bits).undefined_if(passes_the_word(args[2], args[3])), 2)
        }
        Op::FieldInsertClamped => (insert(args[2].bits, args[3].bits), 2),
        _ => return None,
    };
    Some(
        result
            .inexact_if(!Cell { undefined: 0, ..result }.is_exact())
            .computed_from(&args[moved..]),
    )
}

/// The low bits, extended by the sign that the type has.
pub(super) fn extend(bits: u64, count: u64, scalar: Scalar) -> u64 {
    let count = count.min(64) as u32;
    let is_negative = scalar.is_signed() && count > 0 && bits >> (count - 1) & 1 != 0;
    if is_negative { bits | !ones(count) } else { bits & ones(count) }
}
