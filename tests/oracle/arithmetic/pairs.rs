//! The sheets of 64-bit types again, on a host that has only words.

use super::domain::Domain::{Hard, Limits};
use super::number::Number;
use super::rounding::with_mode;
use super::sheet::Sheet;
use super::{conversions, integers};
use crate::Rounding::{self, NearestEven};
use crate::Target::OpenGl;
use crate::ir::Op;
use crate::ir::Scalar::{F32, F64, I64, U64};
use crate::oracle::kit::{Case, Venue, register};

register!(integers_as_pairs, conversions_of_pairs, doubles_as_floats);

fn without_integers(sheets: &[Sheet]) -> Vec<Case> {
    let lower = |case: Case| {
        case.host(|host| {
            host.without_extension("GL_ARB_gpu_shader_int64")
                .without_extension("GL_EXT_shader_explicit_arithmetic_types_int64")
        })
    };
    sheets.iter().flat_map(Sheet::cases).map(lower).collect()
}

fn integers_as_pairs() -> Vec<Case> {
    without_integers(&[I64, U64].map(integers::sheet))
}

fn conversions_of_pairs() -> Vec<Case> {
    let mut rounded = Sheet::new("pairs to floats", 256);
    for (op, kind) in [(Op::ToFloatRounded, F32), (Op::ToDoubleRounded, F64)] {
        for (from, mode) in [I64, U64].into_iter().flat_map(|it| Rounding::ALL.map(|m| (it, m))) {
            let name = format!("{} {mode:?}", op.row().name);
            let meaning = move |x: &[Number]| x[0].rounded(kind, mode);
            rounded.sized(1, &name, &[(from, Hard)], with_mode(op, mode), meaning);
        }
    }
    let plain = [I64, U64, F32, F64].map(conversions::plain);
    without_integers(&[&plain[..], &[rounded]].concat())
}

fn doubles_as_floats() -> Vec<Case> {
    let mut sheet = Sheet::new("doubles as floats", 256);
    for domain in [Limits, Hard] {
        let narrow = conversions::to(Op::Convert, F32, None);
        sheet.each("narrow", &[(F64, domain)], narrow, |x| x[0].rounded(F32, NearestEven));
        let widen = conversions::to(Op::Convert, F64, None);
        sheet.each("widen", &[(F32, domain)], widen, |x| x[0].rounded(F64, NearestEven));
    }
    // Before the passes they are still doubles, so only the drivers' cases serve.
    let driven = sheet.cases().into_iter().filter(|case| case.venue(OpenGl) == Venue::Mesa);
    driven.map(|case| case.host(|host| host.with_feature("float64", false).unwrap())).collect()
}
