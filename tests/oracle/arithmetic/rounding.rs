//! Sums, products and halves with a rounding mode, which must be right to the bit.

use super::domain::Domain::{self, Edges, HalfPairs, HalfTiePairs, Hard, HardHalfPairs, Limits};
use super::expected::Expected;
use super::number::Number;
use super::sheet::Sheet;
use crate::Rounding::{self, NearestEven};
use crate::error::Result;
use crate::ir::Scalar::{self, F16, F32, U32};
use crate::ir::{Module, Op, Value};

pub fn with_mode(
    op: Op,
    mode: Rounding,
) -> impl Fn(&mut Module, &[Value]) -> Result<Value> + Clone {
    move |m, x| {
        let mode = m.uint(mode as u32);
        m.op(op, &[x, &[mode]].concat())
    }
}

pub fn halves(word: Number) -> [Number; 2] {
    [0, 16].map(|shift| Number::new(F16, word.u() >> shift))
}

/// Vectors run on the edges alone, since each component is a whole helper to compile.
pub fn arithmetic(kind: Scalar, domain: Domain) -> Sheet {
    let rows = if domain == Hard { 1024 } else { 256 };
    let mut sheet = Sheet::new(format!("rounding {kind:?} {domain:?}"), rows);
    let ops = [(Op::AddRounded, 2), (Op::MultiplyRounded, 2), (Op::FmaRounded, 3)];
    for (index, (op, count)) in ops.into_iter().enumerate() {
        for mode in Rounding::ALL {
            let meaning = move |x: &[Number]| match op {
                Op::AddRounded => Number::fused(&x[..1], Some(x[1]), mode),
                _ => Number::fused(&x[..2], x.get(2).copied(), mode),
            };
            // Only the driver's own sum and product may flush.
            sheet.may_flush = mode == NearestEven && op != Op::FmaRounded;
            let (name, operands) =
                (format!("{} {mode:?}", op.row().name), vec![(kind, domain); count]);
            sheet.sized(1, &name, &operands, with_mode(op, mode), meaning);
            if domain == Edges && (mode == NearestEven || mode as usize == index + 1) {
                sheet.sized(2, &name, &operands, with_mode(op, mode), meaning);
            }
        }
    }
    sheet
}

pub fn packed_halves() -> Sheet {
    let mut sheet = Sheet::new("packed halves", 1024);
    for domain in [HalfPairs, HardHalfPairs, HalfTiePairs] {
        sheet.scalar_op(Op::FmaHalves, &[(U32, domain); 3], |x| {
            let [a, b, c] = [0, 1, 2].map(|index| halves(x[index]));
            Expected::Halves(
                [0, 1].map(|at| Number::fused(&[a[at], b[at]], Some(c[at]), NearestEven)),
            )
        });
    }
    let widened = |m: &mut Module, x: &[Value]| {
        let word = m.leading(x[0], 1)?;
        let pair = m.op(Op::UnpackHalf2x16, &[word])?;
        let high = m.extract(pair, 1)?;
        Ok(vec![super::conversions::to(Op::ConvertRounded, Scalar::F64, Some(0))(m, &[high])?])
    };
    sheet.whole("double of an unpacked half", &[(U32, HalfPairs)], widened, |x| {
        vec![Number::float(Scalar::F64, halves(x[0][0])[1].f())]
    });
    for (domain, mode) in Rounding::ALL.into_iter().flat_map(|it| [(Limits, it), (Hard, it)]) {
        let packed = move |m: &mut Module, x: &[Value]| {
            let pair = m.leading(x[0], 2)?;
            let word = with_mode(Op::PackHalves, mode)(m, &[pair])?;
            // An optimiser must not take the two for each other's inverse.
            Ok(vec![word, m.op(Op::UnpackHalf2x16, &[word])?])
        };
        sheet.whole(format!("pack_halves {mode:?}"), &[(F32, domain)], packed, move |x| {
            let halves = [0, 1].map(|lane| x[0][lane].rounded(F16, mode));
            let [low, high] = halves.map(|half| Number::float(F32, half.f()).into());
            vec![Expected::Halves(halves), low, high]
        });
    }
    sheet
}
