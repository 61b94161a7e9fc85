//! The operations on 64 bits as two words: each is a plain one between a pack and an unpack.

use super::cell::{Cell, Data};
use super::{floats, integers, packing};
use crate::ir::Op;
use crate::ir::Scalar::{F32, F64, I64, U64};

pub(super) fn evaluate(op: Op, args: &[&[Cell]]) -> Option<Data> {
    if !(Op::Add64..=Op::DoubleBitsFromFloat).contains(&op) {
        return None;
    }
    let whole = |arg: &&[Cell]| match **arg {
        [single] => single,
        _ => packing::pack(arg.iter().copied(), 32),
    };
    let args = Vec::from_iter(args.iter().map(whole));
    let words = |whole| packing::unpack(whole, 2, 32).collect();
    let integer = |op, scalar| words(integers::evaluate(op, scalar, &args));
    let rounded = |from, to| vec![floats::convert(Op::ConvertRounded, from, to, &args)];
    Some(match op {
        Op::Add64 => integer(Op::Add, U64),
        Op::Subtract64 => integer(Op::Subtract, U64),
        Op::Multiply64 => integer(Op::Multiply, U64),
        Op::DivideUnsigned64 => integer(Op::Divide, U64),
        Op::DivideSigned64 => integer(Op::Divide, I64),
        Op::RemainderUnsigned64 => integer(Op::UnsignedModulo, U64),
        Op::RemainderSigned64 => integer(Op::SignedRemainder, I64),
        Op::ModuloSigned64 => integer(Op::SignedModulo, I64),
        Op::Negate64 => integer(Op::Negate, I64),
        Op::Abs64 => integer(Op::Abs, I64),
        Op::ShiftLeft64 => integer(Op::ShiftLeft, U64),
        Op::ShiftRightUnsigned64 => integer(Op::ShiftRight, U64),
        Op::ShiftRightSigned64 => integer(Op::ShiftRight, I64),
        Op::LessUnsigned64 => vec![integers::evaluate(Op::Less, U64, &args)],
        Op::LessSigned64 => vec![integers::evaluate(Op::Less, I64, &args)],
        Op::FloatFromUnsigned64 => rounded(U64, F32),
        Op::FloatFromSigned64 => rounded(I64, F32),
        Op::DoubleFromUnsigned64 => rounded(U64, F64),
        Op::DoubleFromSigned64 => rounded(I64, F64),
        Op::FloatFromDoubleBits => rounded(F64, F32),
        _ => words(floats::convert(Op::Convert, F32, F64, &args)),
    })
}
