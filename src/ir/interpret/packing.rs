//! Several numbers in one word, and one number in two.

use super::cell::{Cell, Data};
use super::{float, floats};
use crate::ir::Scalar::{F16, F32, I32, U32};
use crate::ir::{Op, Rounding};

pub(super) fn pack(parts: impl IntoIterator<Item = Cell>, width: u32) -> Cell {
    let placed = (0..).zip(parts).map(|(index, part)| {
        let part = part.low(width).moved(|bits| bits << (index * width));
        // Half a word cannot say that it is some NaN.
        part.inexact_if(width < 32 && !Cell { undefined: 0, ..part }.is_exact())
    });
    placed.fold(Cell::default(), Cell::joined)
}

pub(super) fn unpack(whole: Cell, count: u32, width: u32) -> impl Iterator<Item = Cell> {
    (0..count).map(move |index| whole.moved(|bits| bits >> (index * width)).low(width))
}

/// Applies an operation to the low halves of words, and to the high ones.
pub(super) fn by_halves(words: &[Cell], operation: impl Fn(&[Cell]) -> Cell) -> Cell {
    let half = |shift: u32| {
        Vec::from_iter(words.iter().map(|word| word.moved(|bits| bits >> shift).low(16)))
    };
    pack([0, 16].map(|shift| operation(&half(shift))), 16)
}

pub(super) fn evaluate(op: Op, args: &[&[Cell]]) -> Option<Data> {
    let first = args.first().copied().unwrap_or_default();
    let pack_normalized = |width: u32, is_signed: bool| {
        let scale = f64::from((1u32 << (width - u32::from(is_signed))) - 1);
        let fields = first.iter().map(|&part| {
            let scaled = part.float(F32).clamp(if is_signed { -1.0 } else { 0.0 }, 1.0) * scale;
            let field = Cell::of_integer(scaled.round_ties_even() as i128, I32);
            field
                .inexact_if(scaled.fract() != 0.0)
                .undefined_if(scaled.is_nan())
                .computed_from(&[part])
        });
        vec![pack(fields, width)]
    };
    let unpack_normalized = |width: u32, is_signed: bool| {
        let scale = f64::from((1u32 << (width - u32::from(is_signed))) - 1);
        let scalar = crate::ir::Scalar::integer(width, is_signed).unwrap();
        let parts = unpack(first[0], 32 / width, width).map(|field| {
            let number = (field.integer(scalar) as f64 / scale).max(-1.0);
            Cell::of_float(number, F32).inexact_if(true).computed_from(&[field])
        });
        parts.collect()
    };
    Some(match op {
        Op::PackSnorm4x8 => pack_normalized(8, true),
        Op::PackUnorm4x8 => pack_normalized(8, false),
        Op::PackSnorm2x16 => pack_normalized(16, true),
        Op::PackUnorm2x16 => pack_normalized(16, false),
        Op::UnpackSnorm4x8 => unpack_normalized(8, true),
        Op::UnpackUnorm4x8 => unpack_normalized(8, false),
        Op::UnpackSnorm2x16 => unpack_normalized(16, true),
        Op::UnpackUnorm2x16 => unpack_normalized(16, false),
        Op::PackHalf2x16 => {
            vec![pack(
                first.iter().map(|&part| floats::convert(Op::Convert, F32, F16, &[part])),
                16,
            )]
        }
        Op::PackHalves => {
            let half = |&part| floats::convert(Op::ConvertRounded, F32, F16, &[part, args[1][0]]);
            vec![pack(first.iter().map(half), 16)]
        }
        Op::UnpackHalf2x16 | Op::UnpackHalves => unpack(first[0], 2, 16)
            .map(|half| Cell::of_float(half.float(F16), F32).computed_from(&[half]))
            .collect(),
        Op::FmaHalves => vec![by_halves(&[first[0], args[1][0], args[2][0]], |halves| {
            let numbers = [0, 1, 2].map(|index| halves[index].float(F16));
            float::fused(numbers, F16, Rounding::NearestEven).computed_from(halves)
        })],
        Op::PackDouble | Op::PackUint64 => vec![pack(first.iter().copied(), 32)],
        Op::UnpackDouble | Op::UnpackUint64 => unpack(first[0], 2, 32).collect(),
        Op::OffsetAddress => {
            let base = first[0].integer(U32) | first[1].integer(U32) << 32;
            let sum = base + args[1][0].integer(I32) * args[2][0].integer(I32);
            unpack(Cell::exact(sum as u64).computed_from(&args.concat()), 2, 32).collect()
        }
        _ => return None,
    })
}
