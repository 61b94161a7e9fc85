//! The reader and the writer, seen from inside.

use super::testing::{as_written, write};
use crate::ir::{Flags, Module, Op, Operand, Scalar, Type, half_to_f32};

#[track_caller]
fn read(text: &str) -> Module {
    as_written(text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

fn with_body(body: &str) -> Module {
    read(&format!("glslgen 1\nregister r, v.xyzw\nentry compute main {{\n{body}\n}}"))
}

/// Each instruction, with its operands by their places in the code.
fn listing(m: &Module) -> Vec<String> {
    let code = Vec::from_iter(m.all_code());
    let operand = |&arg| match code.iter().position(|&value| value == arg) {
        Some(index) => index.to_string(),
        None => format!("{:?} {:?}", m[arg].op, m.literal_bits(arg)),
    };
    let line = |&value: &_| {
        let (inst, args) = (m[value], Vec::from_iter(m.args(value).iter().map(operand)));
        // These number a function and a string.
        let immediate = if matches!(inst.op, Op::Call | Op::Print) { 0 } else { inst.immediate };
        let (ty, name) = (m.describe(inst.ty), m.name_of(value));
        format!("{name} {:?} {ty} {:?} {args:?} {immediate}", inst.op, inst.flags)
    };
    code.iter().map(line).collect()
}

#[track_caller]
fn assert_reads_back(m: &Module) {
    let text = write(m);
    let copy = read(&text);
    assert_eq!(listing(&copy), listing(m), "{text}");
    assert_eq!(write(&copy), text);
}

fn operations(m: &Module) -> Vec<Op> {
    m.all_code().map(|value| m[value].op).collect()
}

/// A call of a row with a signature, on variables of one of its types.
fn tabled_use(op: Op) -> Option<String> {
    let signature = op.row().signature.filter(|_| op != Op::Discard)?;
    let scalars = Scalar::ALL.map(|scalar| Type::vector(scalar, signature.class.min_rows()));
    let generic = [Type::UINT]
        .into_iter()
        .chain(scalars)
        .find(|&ty| signature.class.has(ty))
        .unwrap_or_default();
    let (mut declarations, mut operands) = (String::new(), Vec::new());
    for (index, &operand) in signature.operands.iter().enumerate() {
        let storage = match operand {
            Operand::Constant(_) => {
                operands.push(if super::words::takes_rounding(op) { "up" } else { "1" }.into());
                continue;
            }
            Operand::Atomic if op.row().name.starts_with("counter_") => "counter",
            Operand::Atomic => "shared",
            Operand::Interpolant => "input",
            _ => "private",
        };
        let ty = Module::default().describe(operand.resolve(generic)).to_string();
        let location = if storage == "input" { "location(0)" } else { "" };
        declarations += &format!("{storage} x{index}: {ty} {location}\n");
        operands.push(format!("x{index}"));
    }
    let call = format!("{}({})", op.row().name, operands.join(", "));
    Some(format!("glslgen 1\n{declarations}entry fragment main {{ {call} }}"))
}

#[test]
fn every_row_is_read_and_written() {
    let sample = include_str!("../../tests/library/text/version1.ir");
    let sample =
        read(&sample.replace("fn nothing() {}", "fn nothing() { call guest(); call rare() }"));
    assert_reads_back(&sample);
    for op in Op::ALL {
        match tabled_use(op).map(|text| read(&text)) {
            Some(m) if op == Op::Nop => assert_eq!(operations(&m), [op]),
            Some(m) => {
                assert_eq!(operations(&m).last(), Some(&op));
                assert_reads_back(&m);
            }
            None => assert!(sample.may_use(op), "version1.ir has no {}", op.row().name),
        }
    }
}

#[test]
fn code_without_jumps_is_read_as_it_is_written() {
    let m =
        with_body("block { unless true {} else { break } }\nunused:\nloop { break } continuing {}");
    use Op::*;
    assert_eq!(operations(&m), [Block, If, Else, Break, End, End, Loop, Break, Continuing, End]);
    assert!(m[m.code[1]].flags.contains(Flags::NEGATED));
}

#[test]
fn operands_run_from_left_to_right_and_a_value_before_its_place() {
    let text = "glslgen 1
        register r
        private all: f32[2]
        fn change() -> f32 { r = 1.0; return 2.0 }
        entry compute main { all[r] = r + call change() }";
    use Op::*;
    assert!(operations(&read(text)).ends_with(&[Read, Call, Add, Read, Access, Store]));
}

#[test]
fn open_operands_take_their_types_from_around_them() {
    for (expression, wanted) in [
        ("1 + 2", "i32"),
        ("r + 1", "u32"),
        ("r + -1", "i32"),
        ("r * 2.0", "f32"),
        ("0x10", "u32"),
        ("3000000000", "u32"),
        ("sin(r)", "f32"),
        ("(r + r) * 1:f32", "f32"),
        ("v.xy + 1.0", "f32x2"),
        ("1 << 2u", "i32"),
        ("1u | 1 << 2", "u32"),
        ("mix(0, 1, f32x3(0.5))", "f32x3"),
        ("!r", "bool"),
        ("select(r, 1, 2.5)", "f32"),
        ("convert(v.xyz:i32):f64", "f64x3"),
        ("bytes(shared, 0):i16", "i32"),
        ("attribute(input, 0) + 1", "f32"),
    ] {
        let m = with_body(&format!("var result = {expression}"));
        let stored = m.arg(*m.code.last().unwrap(), 1);
        assert_eq!(m.describe(m.ty(stored)).to_string(), wanted, "{expression}");
    }
}

fn bits_of(literal: &str) -> u64 {
    let m = with_body(&format!("var result = {literal}"));
    assert_reads_back(&m);
    m.literal_bits(m.arg(m.code[0], 1)).unwrap()
}

#[test]
fn literals_have_the_bits_of_ieee_754() {
    for (literal, bits) in [
        ("-0.0", 0x8000_0000),
        ("0.1", 0x3dcc_cccd),
        ("1e-45", 1),
        ("1.", 0x3f80_0000),
        ("-inf", 0xff80_0000),
        ("nan", 0x7fc0_0000),
        ("0xffa00001:f32", 0xffa0_0001),
        ("0.1:f64", 0x3fb9_9999_9999_999a),
        ("nan:f64", 0x7ff8 << 48),
        ("0.1:f16", 0x2e66),
        ("65519:f16", 0x7bff),
        ("2049:f16", 0x6800),
        ("2051:f16", 0x6802),
        ("-128:i8", 0x80),
        ("-2147483648", 0x8000_0000),
        ("0xffffffff:i32", 0xffff_ffff),
        ("18_446_744_073_709_551_615:u64", u64::MAX),
    ] {
        assert_eq!(bits_of(literal), bits, "{literal}");
    }
    for half in (0..0x7c00).step_by(97) {
        assert_eq!(bits_of(&format!("{:?}:f16", half_to_f32(half))), half.into());
    }
}

#[test]
fn precise_marks_the_arithmetic_inside_it_and_no_more() {
    let m = with_body("r = precise(r * 2.0 + r) * 3.0");
    let marked = m.all_code().filter(|&value| m[value].flags.contains(Flags::PRECISE));
    assert_eq!(Vec::from_iter(marked.map(|value| m[value].op)), [Op::Multiply, Op::Add]);
    assert_reads_back(&m);
    assert_reads_back(&with_body("let $1 = r * 2.0\nr = precise($1 + 1.0)"));
}

#[test]
fn any_name_reads_back() {
    let mut m = with_body("var a = 1; var b = 2; var c = 3; var d = 4; var e = 5; var f = 6");
    for (store, name) in m.code.clone().into_iter().zip(["if", "x", "x", "x$1", "1 \"\\\r\0", "é"])
    {
        let local = m.arg(store, 0);
        m[local].name = m.add_name(name);
    }
    let copy = read(&write(&m));
    let names =
        |m: &Module| Vec::from_iter(m.all_code().map(|it| m.name_of(m.arg(it, 0)).to_owned()));
    assert_eq!(names(&copy), names(&m));
}

#[test]
fn what_glsl_would_refuse_is_refused_here() {
    let refusals = [
        ("gl_FragDepth = at_centroid(gl_FragCoord).x", "needs an input that is interpolated"),
        ("gl_FragDepth = clustered_add(gl_FragCoord.x, 3)", "must be a power of two"),
        ("gl_FragDepth = first.x + second.y", "second block of push constants"),
    ];
    for (statement, cause) in refusals {
        let blocks = "push_constants first: { x: f32 }\npush_constants second: { y: f32 }";
        let text = format!("glslgen 1\n{blocks}\nentry fragment main {{ {statement} }}");
        let result = crate::Translator::new(crate::Options::default()).translate(text.as_bytes());
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_function_that_never_returns_still_has_a_return() {
    let m = read("glslgen 1\nfn f() -> u32 { unreachable }\nentry compute main { call f() }");
    assert!(operations(&m).contains(&Op::Return));
}
