//! A guard goes where the operands prove it needless, and stays one step further.

use super::conversions::{saturated, to};
use super::domain::Domain::{Edges, Limits};
use super::integers::extracted;
use super::number::Number;
use super::sheet::Sheet;
use crate::error::Result;
use crate::ir::Scalar::{F16, F32, I32, U32};
use crate::ir::{Module, Op, Value};
use crate::{Options, Rounding, Translator};

/// What `main` has to say, given `u: u32`, `i: i32` and `f: f32`, with no helper at all.
const PLAIN: &[(&str, &str)] = &[
    ("shift_left_masked(u, 35u)", "u << 3u"),
    ("shift_left_masked(u, u & 31u)", "u << (u & 31u)"),
    ("shift_left_masked(u, u)", "u << (u & 31u)"),
    ("shift_right_clamped(u, u >> 27u)", "u >> (u >> 27u)"),
    ("shift_right_clamped(u, min(u, 31u))", "u >> min(u, 31u)"),
    ("bitcast(shift_right_clamped(i, u)):u32", "i >> min(u, 31u)"),
    ("field_extract_clamped(u, 9u, 5u)", "bitfieldExtract(u, 9, 5)"),
    ("field_insert_clamped(u, u, 28u, 8u)", "bitfieldInsert(u, u, 28, 4)"),
    ("field_extract_clamped(u, u & 24u, 8u)", "bitfieldExtract(u, int(u & 24u), 8)"),
    ("bitcast(add_rounded(f, f, nearest_even)):u32", "= f + f"),
    ("bitcast(convert_rounded(i, nearest_even):f32):u32", "float(i)"),
    ("bitcast(convert_rounded(u & 65535u, up):f32):u32", "float(u & 0xffffu)"),
    ("convert_saturated(u & 127u, 8u):u32", "= u & 127u"),
    ("convert_saturated(i, 8u):u32", "clamp(i, 0, 255)"),
];

fn translated(expression: &str) -> String {
    let source = format!(
        "glslgen 1
         storage_buffer data: u32[] binding(0)
         entry compute main workgroup(1) {{
             let u = data[0]
             let i = bitcast(data[1]):i32
             let f = bitcast(data[2]):f32
             data[3] = u ^ bitcast(i):u32 ^ bitcast(f):u32
             data[4] = {expression}
         }}"
    );
    let shader = Translator::new(Options::default()).translate(source.as_bytes());
    shader.unwrap_or_else(|error| panic!("{expression}: {error}")).glsl().into()
}

#[test]
fn ordinary_code_reads_as_plain_glsl() {
    let wrong = PLAIN.iter().filter_map(|(expression, wanted)| {
        let text = translated(expression);
        (!text.contains(wanted) || text.contains("return "))
            .then(|| format!("{expression}:\n{text}"))
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
    let scaled = translated("convert_saturated(saturate(f) * 255.0, 8u):u32");
    assert!(scaled.contains("= uint(saturate(f) * 255.0);"), "{scaled}");
}

/// Operations with a literal on the right, one after the other.
type Steps = &'static [(Op, i64)];

fn emit_steps(m: &mut Module, x: Value, steps: Steps) -> Result<Value> {
    steps.iter().try_fold(x, |x, &(op, right)| m.op_with(op, x, right as u64))
}

fn after_steps(x: Number, steps: Steps) -> Number {
    steps.iter().fold(x, |x, &(op, right)| {
        let (a, b) = (x.i(), Number::new(x.kind, right.into()).i());
        let result = match op {
            Op::BitAnd => a & b,
            Op::Add => a + b,
            Op::Subtract => a - b,
            Op::Min => a.min(b),
            Op::Max => a.max(b),
            Op::ShiftLeft => a << b,
            _ => a >> b,
        };
        Number::new(x.kind, result)
    })
}

/// Just inside and just outside the ranges of a count, a byte, a half and a float.
const BOUNDED: &[Steps] = &[
    &[(Op::BitAnd, 31)],
    &[(Op::BitAnd, 32)],
    &[(Op::BitAnd, -2)],
    &[(Op::BitAnd, 31), (Op::Add, 1)],
    &[(Op::BitAnd, 31), (Op::Subtract, 1)],
    &[(Op::BitAnd, 3), (Op::ShiftLeft, 3)],
    &[(Op::BitAnd, 7), (Op::ShiftLeft, 29)],
    &[(Op::Min, 31)],
    &[(Op::Max, 32)],
    &[(Op::Max, 0), (Op::Min, 128)],
    &[(Op::Min, 2049)],
    &[(Op::ShiftRight, 27)],
    &[(Op::ShiftRight, 24)],
    &[(Op::ShiftRight, 7)],
    &[(Op::ShiftRight, 6)],
];

/// The interpreter knows when a plain row is undefined, so a guard that is missing shows there.
#[test]
fn bounded_integers_keep_the_guards_that_they_need() {
    let mut sheet = Sheet::new("bounded integers", 128);
    for (kind, &steps) in BOUNDED.iter().flat_map(|steps| [(I32, steps), (U32, steps)]) {
        let emit = move |m: &mut Module, x: &[Value]| {
            let [bounded, word] = [m.leading(x[0], 1)?, m.leading(x[1], 1)?];
            let bounded = emit_steps(m, bounded, steps)?;
            let (first, width, up) =
                (m.with_sign(bounded, false)?, m.uint(8), Some(Rounding::Up as u32));
            Ok(vec![
                m.op(Op::ShiftLeftMasked, &[word, bounded])?,
                m.op(Op::ShiftRightClamped, &[word, bounded])?,
                m.op(Op::FieldExtractClamped, &[word, first, width])?,
                to(Op::ConvertSaturated, I32, Some(8))(m, &[bounded])?,
                to(Op::ConvertSaturated, U32, Some(8))(m, &[bounded])?,
                to(Op::ConvertRounded, F16, up)(m, &[bounded])?,
                to(Op::ConvertRounded, F32, up)(m, &[bounded])?,
            ])
        };
        sheet.whole(format!("{steps:?}"), &[(kind, Limits), (kind, Edges)], emit, move |x| {
            let (bounded, word) = (after_steps(x[0][0], steps), x[1][0]);
            vec![
                Number::new(kind, word.i() << (bounded.u() % 32)),
                Number::new(kind, word.i() >> bounded.u().min(32)),
                extracted(word, bounded.u(), 8),
                saturated(bounded, I32, 8),
                saturated(bounded, U32, 8),
                bounded.rounded(F16, Rounding::Up),
                bounded.rounded(F32, Rounding::Up),
            ]
        });
    }
    sheet.check_in_the_interpreter();
}

#[test]
fn bounded_floats_keep_the_guards_that_they_need() {
    let mut sheet = Sheet::new("bounded floats", 128);
    for scale in [127.0, 128.0, 255.0, 256.0, -1.0, -129.0, 2f32.powi(31), f32::INFINITY] {
        for (kind, bits) in [(I32, 8), (U32, 8), (I32, 32)] {
            let emit = move |m: &mut Module, x: &[Value]| {
                let factors = [m.op(Op::Saturate, x)?, m.float(scale)];
                let scaled = m.op(Op::Multiply, &factors)?;
                let whole = m.op(Op::Ceil, &[scaled])?;
                to(Op::ConvertSaturated, kind, Some(bits))(m, &[whole])
            };
            sheet.sized(
                1,
                &format!("{scale} to {bits} bits of {kind:?}"),
                &[(F32, Edges)],
                emit,
                move |x| {
                    let fraction = if x[0].f() > 0.0 { x[0].f().min(1.0) as f32 } else { 0.0 };
                    saturated(Number::float(F32, (fraction * scale).ceil().into()), kind, bits)
                },
            );
        }
    }
    sheet.check_in_the_interpreter();
}
