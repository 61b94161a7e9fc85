//! Arithmetic, bits and comparisons of integers, and logic.

use super::domain::Domain::{Counts, Edges, Limits};
use super::expected::Expected;
use super::number::{Number, range};
use super::sheet::{Operand, Sheet};
use crate::ir::Scalar::{self, Bool, I32, U32};
use crate::ir::{Name, Op};

type Binary = fn(i128, i128) -> i128;
type Relation = fn(&i128, &i128) -> bool;

const COUNT: Operand = (U32, Counts);

pub fn sheet(kind: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("{kind:?}"), 256);
    arithmetic(&mut sheet, kind);
    shifts(&mut sheet, kind);
    if kind.bits() == 32 {
        words(&mut sheet, kind);
        fields(&mut sheet, kind);
    }
    sheet
}

fn arithmetic(sheet: &mut Sheet, kind: Scalar) {
    let (x, number) = ((kind, Edges), move |value| Number::new(kind, value));
    let total: [(_, Binary); _] = [
        (Op::Add, |a, b| a + b),
        (Op::Subtract, |a, b| a - b),
        (Op::Multiply, i128::wrapping_mul),
        (Op::Min, i128::min),
        (Op::Max, i128::max),
        (Op::BitAnd, |a, b| a & b),
        (Op::BitOr, |a, b| a | b),
        (Op::BitXor, |a, b| a ^ b),
    ];
    for (op, meaning) in total {
        sheet.op(op, &[x, x], move |x| number(meaning(x[0].i(), x[1].i())));
    }
    let mut divisions: Vec<(_, Binary)> = vec![(Op::Divide, |a, b| a / b)];
    if kind.is_signed() {
        divisions.push((Op::SignedRemainder, |a, b| a % b));
        divisions.push((Op::SignedModulo, |a, b| (a % b + b) % b));
        sheet.op(Op::Abs, &[x], move |x| number(x[0].i().abs()));
        sheet.op(Op::Sign, &[x], move |x| number(x[0].i().signum()));
    } else {
        divisions.push((Op::UnsignedModulo, |a, b| a % b));
    }
    let least = range(kind.bits(), true).0;
    for (op, meaning) in divisions {
        sheet.op(op, &[x, x], move |x| {
            let (a, b) = (x[0].i(), x[1].i());
            (b != 0 && (a, b) != (least, -1)).then(|| number(meaning(a, b)))
        });
    }
    sheet.op(Op::Negate, &[x], move |x| number(-x[0].i()));
    sheet.op(Op::BitNot, &[x], move |x| number(!x[0].i()));
    sheet.op(Op::Clamp, &[x, x, x], move |x| {
        (x[1].i() <= x[2].i()).then(|| number(x[0].i().clamp(x[1].i(), x[2].i())))
    });
    let relations: [(_, Relation); _] = [
        (Op::Equal, i128::eq),
        (Op::NotEqual, i128::ne),
        (Op::Less, i128::lt),
        (Op::LessEqual, i128::le),
        (Op::Greater, i128::gt),
        (Op::GreaterEqual, i128::ge),
    ];
    for (op, holds) in relations {
        sheet.op(op, &[x, x], move |x| holds(&x[0].i(), &x[1].i()));
    }
}

fn shifts(sheet: &mut Sheet, kind: Scalar) {
    let width = i128::from(kind.bits());
    let directions: [(_, Binary); _] = [
        ([Op::ShiftLeft, Op::ShiftLeftMasked, Op::ShiftLeftClamped], |x, count| x << count),
        ([Op::ShiftRight, Op::ShiftRightMasked, Op::ShiftRightClamped], |x, count| x >> count),
    ];
    for ([plain, masked, clamped], shift) in directions {
        let shifted = move |x: Number, count| Number::new(kind, shift(x.i(), count));
        sheet.op(plain, &[(kind, Edges), COUNT], move |x| {
            (x[1].u() < width).then(|| shifted(x[0], x[1].u()))
        });
        for count in [COUNT, (I32, Counts)].into_iter().filter(|_| width >= 32) {
            let operands = [(kind, Edges), count];
            sheet.op(masked, &operands, move |x| shifted(x[0], x[1].u() % width));
            sheet.op(clamped, &operands, move |x| shifted(x[0], x[1].u().min(width)));
        }
    }
}

fn words(sheet: &mut Sheet, kind: Scalar) {
    let (x, any, number) = ((kind, Edges), (kind, Limits), move |value| Number::new(kind, value));
    let int = |value: u32| Number::new(I32, value.into());
    sheet.op(Op::MultiplyHigh, &[x, x], move |x| number((x[0].i() * x[1].i()) >> 32));
    sheet.op(Op::Unfolded, &[any], move |x| number(x[0].i()));
    sheet.op(Op::BitReverse, &[any], move |x| number((x[0].bits as u32).reverse_bits().into()));
    sheet.op(Op::BitCount, &[any], move |x| int(x[0].bits.count_ones()));
    sheet.op(Op::FindLsb, &[any], move |x| match x[0].bits {
        0 => int(u32::MAX),
        bits => int(bits.trailing_zeros()),
    });
    sheet.op(Op::FindMsb, &[any], move |x| {
        int(x[0].i().max(!x[0].i()).checked_ilog2().unwrap_or(u32::MAX))
    });
    for (op, bits) in [(Op::Wrap8, 8), (Op::Wrap16, 16)] {
        let narrow = Scalar::integer(bits, kind.is_signed()).unwrap();
        sheet.op(op, &[any], move |x| number(Number::new(narrow, x[0].i()).i()));
    }
    if kind.is_signed() {
        sheet.scalar_op(Op::AddOverflows, &[x, x], |x| i32::try_from(x[0].i() + x[1].i()).is_err());
        with_outputs(sheet, Op::SignedMultiplyWide, kind, |a, b| [(a * b) >> 32, a * b]);
    } else {
        sheet.scalar_op(Op::AddCarries, &[x, x], |x| u32::try_from(x[0].i() + x[1].i()).is_err());
        with_outputs(sheet, Op::UnsignedMultiplyWide, kind, |a, b| [(a * b) >> 32, a * b]);
        with_outputs(sheet, Op::AddCarry, kind, |a, b| [a + b, (a + b) >> 32]);
        with_outputs(sheet, Op::SubtractBorrow, kind, |a, b| [a - b, (a < b).into()]);
    }
}

/// A row with two results, of which one or both go to places.
fn with_outputs(sheet: &mut Sheet, op: Op, kind: Scalar, meaning: fn(i128, i128) -> [i128; 2]) {
    let count = op.row().signature.unwrap().operands.len();
    for which in 0..2 {
        let emit = move |m: &mut crate::ir::Module, x: &[_]| {
            let [first, second] = [(); 2].map(|()| m.add_local(Name::NONE, m.ty(x[0])));
            let result = m.op(op, &[x[0], x[1], first, second][..count])?;
            if count == 3 && which == 0 {
                Ok(result)
            } else {
                m.load([first, second][which + count - 4])
            }
        };
        let name = format!("{} [{which}]", op.row().name);
        sheet.each(&name, &[(kind, Edges); 2], emit, move |x| {
            Number::new(kind, meaning(x[0].i(), x[1].i())[which])
        });
    }
}

pub fn inserted(base: Number, field: Number, first: i128, width: i128) -> Number {
    let bit = |place: i128| match (first..first + width).contains(&place) {
        true => field.u() >> (place - first) & 1,
        false => base.u() >> place & 1,
    };
    Number::new(base.kind, (0..32).map(|place| bit(place) << place).sum())
}

pub fn extracted(x: Number, first: i128, width: i128) -> Number {
    let bit = |place: i128| match place < width || x.kind.is_signed() && width > 0 {
        true => x.i() >> (first + place.min(width - 1)).min(64) & 1,
        false => 0,
    };
    Number::new(x.kind, (0..32).map(|place| bit(place) << place).sum())
}

/// The first bit and the width come first, so that they meet in every pair.
fn fields(sheet: &mut Sheet, kind: Scalar) {
    let rows = [
        (Op::FieldInsert, I32, 2),
        (Op::FieldExtract, I32, 1),
        (Op::FieldInsertClamped, U32, 2),
        (Op::FieldExtractClamped, U32, 1),
    ];
    for ((op, counts, values), size) in rows.into_iter().flat_map(|it| [(it, 1), (it, 3)]) {
        let operands = [(counts, Counts), (counts, Counts), (kind, Edges), (kind, Edges)];
        let emit = move |m: &mut crate::ir::Module, x: &[_]| {
            let mut args = Vec::new();
            for index in (2..2 + values).chain(0..2) {
                args.push(m.leading(x[index], if index < 2 { 1 } else { size })?);
            }
            Ok(vec![m.op(op, &args)?])
        };
        sheet.whole(op.row().name, &operands, emit, move |x| {
            let (first, width) = (x[0][0].u(), x[1][0].u());
            let lane = |lane| match values {
                _ if counts == I32 && first + width > 32 => Expected::Any,
                2 => inserted(x[2][lane], x[3][lane], first, width).into(),
                _ => extracted(x[2][lane], first, width).into(),
            };
            (0..size as usize).map(lane).collect()
        });
    }
}

pub fn logic() -> Sheet {
    let (mut sheet, x) = (Sheet::new("logic", 64), (Bool, Edges));
    sheet.op(Op::Not, &[x], |x| x[0].bits == 0);
    sheet.op(Op::Equal, &[x, x], |x| x[0] == x[1]);
    sheet.op(Op::NotEqual, &[x, x], |x| x[0] != x[1]);
    sheet.scalar_op(Op::And, &[x, x], |x| x[0].bits + x[1].bits == 2);
    sheet.scalar_op(Op::Or, &[x, x], |x| x[0].bits + x[1].bits > 0);
    for (size, op) in (2..=4).flat_map(|size| [(size, Op::Any), (size, Op::All)]) {
        let emit = move |m: &mut crate::ir::Module, x: &[_]| {
            let vector = m.leading(x[2], size)?;
            Ok(vec![m.op(op, &[vector])?])
        };
        sheet.whole(op.row().name, &[x, x, x], emit, move |x| {
            let count: u64 = x[2][..size as usize].iter().map(|x| x.bits).sum();
            vec![count >= if op == Op::Any { 1 } else { size.into() }]
        });
    }
    sheet
}
