//! Each limit holds at its value, is named past it, and can be changed.

use std::collections::HashSet;

use glslgen::builder::{Builder, Type};
use glslgen::{Error, ErrorKind, Options, Request, ShaderLimits, Stage, Translator};

use crate::assembler::assemble;
use crate::inputs::Compute;
use crate::kit::{compute, each, on_small_stack, samples, stage};

const NAMES: [&str; 10] = [
    "input_bytes",
    "ids",
    "instructions",
    "output_bytes",
    "growth",
    "type_nesting",
    "type_members",
    "array_length",
    "nesting",
    "call_depth",
];

fn with(name: &str, value: usize) -> Options {
    let mut options = Options::default();
    options.limits.set(name, value as u32).unwrap();
    options
}

#[track_caller]
fn assert_names<T: std::fmt::Debug>(outcome: Result<T, Error>, name: &str, value: usize) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.to_string().contains(&format!("the limit {name} = {value}")), "{error}");
}

#[track_caller]
fn assert_needs(input: &[u8], name: &str, value: usize) {
    let translate = |value| Translator::new(with(name, value)).translate(input);
    translate(value).unwrap();
    assert_names(translate(value - 1), name, value - 1);
}

fn calls(depth: usize) -> Vec<u8> {
    let functions =
        "fn f0() { data[0] = 1 }\n".to_owned() + &each(depth - 1, "fn f#() { call f@() }\n");
    // The shallow way to a function must not hide the deep one.
    compute(&functions, &format!("call f0()\ncall f{}()", depth - 1))
}

fn long_variable(length: usize) -> Vec<u8> {
    compute("", &format!("var v: u32[{length}]\nv[data[0]] = 1\ndata[1] = v[data[2]]"))
}

fn nested_loops(depth: usize) -> Vec<u8> {
    let body = "loop {\n".repeat(depth) + &"data[0] = 1\n}\n".repeat(depth);
    stage(
        "compute main workgroup(1)",
        "dialect vulkan\nstorage_buffer data: u32[] binding(0)",
        &body,
    )
}

#[test]
fn each_limit_holds_at_its_value_and_is_named_past_it() {
    for (_, input) in samples() {
        assert_needs(&input, "input_bytes", input.len());
        assert_names(
            Translator::new(with("instructions", 10)).translate(&input),
            "instructions",
            10,
        );
        assert_names(Translator::new(with("growth", 0)).translate(&input), "growth", 0);
    }
    let module = Compute { body: "OpStore %word %one", ..Compute::default() }.assemble();
    assert_needs(&module.bytes(), "ids", module.words[3] as usize);
    let text = Translator::new(Options::default()).translate(&module.bytes()).unwrap();
    assert_needs(&module.bytes(), "output_bytes", text.glsl().len());
    assert_needs(&compute("private v: u32[1][1][1][1][1]", ""), "type_nesting", 5);
    assert_needs(
        &compute("struct A { x: u32, y: u32 }\nstruct B { a: A, b: A }", ""),
        "type_members",
        6,
    );
    assert_needs(&long_variable(100), "array_length", 100);
    assert_needs(&nested_loops(7), "nesting", 7);
    assert_needs(&calls(9), "call_depth", 9);
}

#[test]
fn what_is_past_a_default_translates_once_that_is_raised() {
    let mut wide = Compute::default().assemble();
    wide.words[3] = u32::MAX;
    let arrays = each(20, "private v#: u32[60000] = zero()\n");
    let zeros = compute(&arrays, &each(20, "data[#] = v#[data[0]]\n"));
    for (input, name, default, raised) in [
        (wide.bytes(), "ids", 0x3f_ffff, u32::MAX as usize),
        (zeros, "growth", 64, 128),
        (long_variable(1 << 30), "array_length", 1 << 22, 1 << 30),
        (nested_loops(1100), "nesting", 1024, 1 << 14),
    ] {
        assert_names(Translator::new(Options::default()).translate(&input), name, default);
        on_small_stack(name, || Translator::new(with(name, raised)).translate(&input)).unwrap();
    }
}

#[test]
fn what_protects_the_stack_cannot_be_raised() {
    let mut options = Options::default();
    assert_eq!(options.limits.set("type_nesting", 33).unwrap_err().kind(), ErrorKind::Request);
    options.limits.type_nesting = u32::MAX;
    let deep =
        compute(&format!("struct S0 {{ a: u32 }}\n{}", each(32, "struct S# { a: S@ }\n")), "");
    assert_names(Translator::new(options).translate(&deep), "type_nesting", 32);
}

#[test]
fn a_wrong_name_gets_the_nearest() {
    let error = ShaderLimits::default().set("call-dept", 1).unwrap_err();
    assert!(error.to_string().contains("\"call_depth\""), "{error}");
}

#[test]
fn the_fingerprint_covers_each_limit() {
    let all =
        NAMES.map(|name| with(name, 5)).into_iter().chain([with("ids", 6), Options::default()]);
    assert_eq!(HashSet::<u64>::from_iter(all.map(|it| it.fingerprint())).len(), NAMES.len() + 2);
}

#[test]
fn the_manual_has_each_limit_with_its_default() {
    let defaults = format!("{:?}", ShaderLimits::default());
    let fields = Vec::from_iter(defaults.trim_end_matches(" }").split(['{', ',']).skip(1));
    assert_eq!(fields.len(), NAMES.len());
    let page = include_str!("../../docs/limits.md").replace(',', "");
    for (name, value) in fields.iter().map(|field| field.trim().split_once(": ").unwrap()) {
        assert!(page.contains(&format!("| `{name}` | {value} |")), "{name} = {value}");
    }
}

#[test]
fn a_builder_has_limits_and_the_translator_applies_its_own() {
    let build = |b: Builder| {
        let input = b.input(0, Type::FLOAT);
        b.set(
            b.output(0, Type::FLOAT),
            (0..100).fold(b.get(input), |value, _| b.mul(value, value)),
        );
        b.finish()
    };
    let options = with("instructions", 50);
    assert_names(build(Builder::with_limits(Stage::Vertex, options.limits)), "instructions", 50);
    let module = build(Builder::new(Stage::Vertex)).unwrap();
    assert_names(Translator::new(options).emit(&module, &Request::new()), "instructions", 50);
}

#[test]
fn recursive_functions_are_refused_in_every_format() {
    let function = |own: &str, other: &str| {
        format!(
            "%{own} = OpFunction %void None %action\n%in_{own} = OpLabel
            %from_{own} = OpFunctionCall %void %{other}\nOpReturn\nOpFunctionEnd\n"
        )
    };
    let functions = &(function("f", "g") + &function("g", "f"));
    for input in [
        Compute { functions, body: "%r = OpFunctionCall %void %f", ..Compute::default() }
            .assemble()
            .bytes(),
        compute("fn f() { call g() }\nfn g() { call f() }", "call f()"),
        assemble(
            "cs_5_0\ndcl_thread_group 1, 1, 1\ncall l0\nret\nlabel l0\ncall l1\nret\nlabel l1\ncall l0\nret",
        ),
    ] {
        let error = Translator::new(Options::default()).translate(&input).unwrap_err();
        assert!(error.to_string().contains("calls itself"), "{error}");
    }
}

#[test]
fn a_type_can_hold_itself_only_through_an_address() {
    let translate =
        |input: &[u8]| Translator::new(Options::new(glslgen::Target::Vulkan)).translate(input);
    let spirv = |declarations| Compute { declarations, ..Compute::default() }.assemble().bytes();
    for input in [
        compute("struct Node { next: Node }", ""),
        compute("struct A { b: B[2] }\nstruct B { a: A }", ""),
        spirv("%Node = OpTypeStruct %Node"),
        spirv("%Row = OpTypeArray %Row %one"),
    ] {
        assert_eq!(translate(&input).unwrap_err().kind(), ErrorKind::Invalid);
    }
    let list = "address Link\nstruct Node { next: Link, value: u32 }\naddress Link: Node
        storage_buffer head: { first: Link } binding(1)";
    let shader =
        translate(&compute(list, "data[0] = deref(deref(head.first).next).value")).unwrap();
    crate::support::compile(&shader);
}
