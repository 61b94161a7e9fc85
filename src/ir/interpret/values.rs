//! Instructions whose result follows from their operands alone.

use super::cell::{Cell, Data};
use super::{floats, integers, linear, no_arm, packing};
use crate::ir::{Module, Op, Scalar, Shape, Type, Value};

/// The number of cells in a value of this type.
pub(super) fn size(m: &Module, ty: Type) -> usize {
    match m.shape(ty) {
        Shape::Array { element, length } => size(m, element) * length.count().unwrap_or(0) as usize,
        Shape::Struct { .. } => m.members_of(ty).iter().map(|member| size(m, member.ty)).sum(),
        Shape::Void => 0,
        _ => (ty.rows() * ty.columns()) as usize,
    }
}

/// The type of a part and its first cell, if there is such a part.
pub(super) fn part(m: &Module, ty: Type, index: u32) -> Option<(Type, usize)> {
    let part = m.part_type(ty, index).ok().filter(|_| Some(index) < m.part_count(ty))?;
    Some(match m.members_of(ty) {
        [] => (part, size(m, part) * index as usize),
        members => (part, members[..index as usize].iter().map(|it| size(m, it.ty)).sum()),
    })
}

/// One component of an operation that treats each alike.
pub(super) fn component(op: Op, from: Scalar, to: Scalar, args: &[Cell]) -> Cell {
    let result = match op {
        Op::Convert | Op::ConvertRounded | Op::ConvertSaturated => {
            floats::convert(op, from, to, args)
        }
        _ if from.is_float() => floats::evaluate(op, from, args),
        _ => integers::evaluate(op, from, args),
    };
    result.low(if to == Scalar::Bool { 1 } else { to.bits() })
}

pub(super) fn evaluate(m: &Module, value: Value, args: &[&[Cell]]) -> Data {
    let (op, ty, immediate) = (m[value].op, m.ty(value), m[value].immediate);
    let source = m.args(value).first().map_or(Type::VOID, |&first| m.ty(first));
    let part_at = |index: u32| match part(m, source, index) {
        Some((_, start)) => args[0][start..][..size(m, ty)].to_vec(),
        None => vec![Cell::UNDEFINED; size(m, ty)],
    };
    let at = |cells: &[Cell], index: usize| cells[index.min(cells.len() - 1)];
    let convert = |op, to, how| component(op, source.scalar().unwrap(), to, &[args[0][0], how]);
    let saturated = |to: Scalar| convert(Op::ConvertSaturated, to, Cell::exact(to.bits()));
    let rounded = |to| convert(Op::ConvertRounded, to, args[1][0]);
    match op {
        Op::Literal => vec![Cell::exact(immediate)],
        Op::Zero => vec![Cell::default(); size(m, ty)],
        Op::Construct => match args {
            [[only]] => vec![*only; size(m, ty)],
            _ => args.concat(),
        },
        Op::Extract => part_at(immediate as u32),
        Op::Index => {
            part_at(args[1][0].word()).iter().map(|it| it.computed_from(args[1])).collect()
        }
        Op::Swizzle => m.lanes(value).iter().map(|lane| args[0][lane as usize]).collect(),
        Op::Select => Vec::from_iter((0..args[1].len()).map(|index| {
            let condition = at(args[0], index);
            args[if condition.is_true() { 1 } else { 2 }][index].computed_from(&[condition])
        })),
        Op::Bitcast => match (args[0].len(), size(m, ty)) {
            (2, 1) => vec![packing::pack(args[0].iter().copied(), 32)],
            (1, 2) => packing::unpack(args[0][0], 2, 32).collect(),
            _ => args[0].to_vec(),
        },
        Op::ToIntSaturated | Op::ToUintSaturated => vec![saturated(ty.scalar().unwrap())],
        Op::ToInt64Saturated => packing::unpack(saturated(Scalar::I64), 2, 32).collect(),
        Op::ToUint64Saturated => packing::unpack(saturated(Scalar::U64), 2, 32).collect(),
        Op::ToFloatRounded => vec![rounded(Scalar::F32)],
        Op::ToDoubleRounded => vec![rounded(Scalar::F64)],
        Op::ToHalfRounded => vec![packing::pack([rounded(Scalar::F16)], 16)],
        Op::Any | Op::All => {
            let join = if op == Op::Any { Op::Or } else { Op::And };
            let join = |a, b| component(join, Scalar::Bool, Scalar::Bool, &[a, b]);
            Vec::from_iter(args[0].iter().copied().reduce(join))
        }
        _ => linear::evaluate(op, source, args)
            .or_else(|| packing::evaluate(op, args))
            .or_else(|| super::pairs::evaluate(op, args))
            .unwrap_or_else(|| {
                let Some((from, to)) = source.scalar().zip(ty.scalar()) else { no_arm(op) };
                Vec::from_iter((0..size(m, ty)).map(|index| {
                    component(op, from, to, &Vec::from_iter(args.iter().map(|arg| at(arg, index))))
                }))
            }),
    }
}

/// One component of an operation with places for further results: what it gives, and what it
/// stores to the first place. A wide product gives its low half.
pub(super) fn two_results(op: Op, scalar: Scalar, args: &[Cell]) -> [Cell; 2] {
    if scalar.is_float() {
        return floats::split(op, scalar, args[0]);
    }
    let (a, b) = (args[0].integer(scalar), args[1].integer(scalar));
    let results = match op {
        Op::AddCarry => [a + b, (a + b) >> 32],
        Op::SubtractBorrow => [a - b, (a < b).into()],
        _ => [a * b, (a * b) >> 32],
    };
    results.map(|number| Cell::of_integer(number, scalar).computed_from(args).low(32))
}
