//! Rows that move components about, and rows that pack them into words.

use super::domain::Domain::{Counts, Edges, HalfPairs, Limits, Moderate};
use super::expected::Expected;
use super::number::{Number, range};
use super::rounding::halves;
use super::sheet::Sheet;
use crate::Rounding;
use crate::error::Result;
use crate::ir::Scalar::{self, Bool, F16, F32, F64, I32, U32, U64};
use crate::ir::{Lanes, Module, Op, Type, Value};

pub fn moves() -> Sheet {
    let mut sheet = Sheet::new("moves", 64);
    for kind in Scalar::ALL {
        let x = (kind, Edges);
        // `emit` leaves them as they are, where `construct` and the like would simplify them.
        let moved = move |m: &mut Module, x: &[Value]| {
            let part = m.emit(Op::Extract, Type::VOID, &[x[1]], 2)?;
            let pair =
                m.emit(Op::Swizzle, Type::VOID, &[x[0]], Lanes::default().and(3).and(0).0)?;
            let joined = m.emit(Op::Construct, Type::vector(kind, 3), &[pair, part], 0)?;
            Ok(vec![joined, m.emit(Op::Construct, Type::vector(kind, 2), &[part], 0)?])
        };
        sheet.whole("construct", &[x, x], moved, |x| {
            vec![x[0][3], x[0][0], x[1][2], x[1][2], x[1][2]]
        });
        let indexed = |m: &mut Module, x: &[Value]| {
            let index = m.leading(x[1], 1)?;
            let index = m.op_with(Op::UnsignedModulo, index, 4)?;
            Ok(vec![m.op(Op::Index, &[x[0], index])?])
        };
        sheet.whole("index", &[x, (U32, Limits)], indexed, |x| {
            vec![x[0][x[1][0].bits as usize % 4]]
        });
        let operands = [x, x, (Bool, Edges)];
        let select = |m: &mut Module, x: &[Value]| m.op(Op::Select, &[x[2], x[0], x[1]]);
        sheet.each("select", &operands, select, |x| x[usize::from(x[2].bits == 0)]);
        let select_all = move |m: &mut Module, x: &[Value]| {
            let [yes, no, condition] =
                [m.leading(x[0], 2)?, m.leading(x[1], 2)?, m.leading(x[2], 1)?];
            Ok(vec![select(m, &[yes, no, condition])?])
        };
        sheet.whole("select all", &operands, select_all, |x| {
            x[usize::from(x[2][0].bits == 0)][..2].to_vec()
        });
    }
    sheet
}

/// A row whose operands have these sizes.
pub fn of_sizes<const N: usize>(
    op: Op,
    sizes: [u32; N],
) -> impl Fn(&mut Module, &[Value]) -> Result<Vec<Value>> {
    move |m, x| {
        let args = x.iter().zip(sizes).map(|(&x, size)| m.leading(x, size));
        let args = args.collect::<Result<Vec<_>>>()?;
        Ok(vec![m.op(op, &args)?])
    }
}

pub fn packing() -> Sheet {
    let mut sheet = Sheet::new("packing", 256);
    let normalised = [
        (Op::PackSnorm4x8, Op::UnpackSnorm4x8, Scalar::I8),
        (Op::PackUnorm4x8, Op::UnpackUnorm4x8, Scalar::U8),
        (Op::PackSnorm2x16, Op::UnpackSnorm2x16, Scalar::I16),
        (Op::PackUnorm2x16, Op::UnpackUnorm2x16, Scalar::U16),
    ];
    for (pack, unpack, field) in normalised {
        normalised_fields(&mut sheet, pack, unpack, field);
    }
    sheet.whole("pack_half2x16", &[(F32, Limits)], of_sizes(Op::PackHalf2x16, [2]), |x| {
        // Each half may go to either neighbour, and a denormal to zero.
        let [low, high] = [0, 1].map(|lane| {
            let [down, up] = [Rounding::Down, Rounding::Up].map(|it| x[0][lane].rounded(F16, it));
            [down, up, down.flushed(), up.flushed()]
        });
        let pairs = low.into_iter().flat_map(|low| high.map(|high| Expected::Halves([low, high])));
        vec![Expected::either(pairs)]
    });
    for op in [Op::UnpackHalf2x16, Op::UnpackHalves] {
        sheet.whole(op.row().name, &[(U32, HalfPairs)], of_sizes(op, [1]), |x| {
            halves(x[0][0]).map(|half| Number::float(F32, half.f())).to_vec()
        });
    }
    let words = |bits: i128| vec![Number::new(U32, bits), Number::new(U32, bits >> 32)];
    let wide = [(F64, Op::PackDouble, Op::UnpackDouble), (U64, Op::PackUint64, Op::UnpackUint64)];
    for (kind, pack, unpack) in wide {
        sheet.whole(pack.row().name, &[(U32, Limits)], of_sizes(pack, [2]), move |x| {
            vec![Number::new(kind, x[0][0].u() | x[0][1].u() << 32)]
        });
        sheet.whole(unpack.row().name, &[(kind, Limits)], of_sizes(unpack, [1]), move |x| {
            words(x[0][0].u())
        });
    }
    let operands = [(U32, Edges), (I32, Edges), (I32, Counts)];
    sheet.whole("offset_address", &operands, of_sizes(Op::OffsetAddress, [2, 1, 1]), move |x| {
        words((x[0][0].u() | x[0][1].u() << 32) + x[1][0].i() * x[2][0].i())
    });
    sheet
}

fn normalised_fields(sheet: &mut Sheet, pack: Op, unpack: Op, field: Scalar) {
    let (bits, count) = (field.bits(), 32 / field.bits());
    let scale = range(bits, field.is_signed()).1 as f64;
    let least = if field.is_signed() { -1.0 } else { 0.0 };
    for domain in [Moderate, Edges] {
        sheet.whole(pack.row().name, &[(F32, domain)], of_sizes(pack, [count]), move |x| {
            let lanes = &x[0][..count as usize];
            // Within a hundredth of a tie, a field may go either way.
            let word = |choice: u32| {
                let field_of = |lane: u32| {
                    let slack = if choice >> lane & 1 == 0 { -0.01 } else { 0.01 };
                    let scaled = lanes[lane as usize].f().clamp(least, 1.0) * scale;
                    Number::new(field, (scaled + slack).round() as i128).u() << (lane * bits)
                };
                Number::new(U32, (0..count).map(field_of).sum())
            };
            let is_number = lanes.iter().all(|x| !x.is_nan());
            vec![is_number.then(|| Expected::either((0..1 << count).map(word)))]
        });
    }
    sheet.whole(unpack.row().name, &[(U32, Limits)], of_sizes(unpack, [1]), move |x| {
        let lane = |lane| {
            let value =
                (Number::new(field, x[0][0].u() >> (lane * bits)).i() as f64 / scale).max(least);
            Expected::within(F32, value, 3.0, value)
        };
        (0..count).map(lane).collect()
    });
}
