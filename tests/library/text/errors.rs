//! What a wrong text is told, and where.

use glslgen::builder::Helpers;
use glslgen::{Error, ErrorKind, Request, Target};

use super::{compute, translator};

#[track_caller]
fn refusal(text: &str) -> Error {
    translator(Target::OpenGl).translate(text.as_bytes()).expect_err(text)
}

/// The text has `§` before the token that the error must point at.
#[track_caller]
fn assert_refused(marked: &str, cause: &str) {
    let before = marked.split('§').next().unwrap();
    let (line, column) =
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let error = refusal(&marked.replace('§', ""));
    assert!(error.to_string().lines().next().unwrap().contains(cause), "{error}\nlacks: {cause}");
    assert_eq!(
        (error.position(), error.column()),
        (Some(line as u32), Some(column as u32)),
        "{error}"
    );
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    assert_eq!(
        refusal(&compute("\tlet größe = bit_cuont(data[0])")).to_string(),
        "unknown operation `bit_cuont`; did you mean `bit_count`? (line 4, column 14)\n    \
         4 | \tlet größe = bit_cuont(data[0])\n      | \t            ^"
    );
}

#[test]
fn a_long_line_is_shown_around_the_caret() {
    let error = refusal(&compute(&format!("{}oops = 1", "data[0] = 1; ".repeat(40)))).to_string();
    let [_, line, caret] = Vec::from_iter(error.lines())[..] else { panic!("{error}") };
    assert!(line.len() < 160 && line.find("oops") == caret.find('^'), "{error}");
}

#[test]
fn wrong_statements() {
    for (body, cause) in [
        ("§retrun", "did you mean `return`?"),
        ("§LET x = 1", "letter case matters: did you mean `let`?"),
        ("§If true {}", "letter case matters"),
        ("§barrier", "needs parentheses"),
        ("data[0] = §dta[1]", "did you mean `data`?"),
        ("data[0] = §gl_LocalInvocationIdx", "`gl_LocalInvocationID`?"),
        ("data[0] = §1.5", "`1.5` where u32 is needed"),
        ("data[0] = -§1", "`-1` does not fit u32"),
        ("let x = §256:u8", "does not fit u8"),
        ("let x = §1e39", "too large"),
        ("let x = §1.0f", "not a number"),
        ("let x = 1u §+ 1:f32", "u32 where f32 is needed"),
        ("let x = §min(1)", "min takes 2 operands, not 1"),
        ("let x = §convert(1)", "write `convert(..):TYPE`"),
        ("let x = §f32(1)", "write `convert(..):f32`"),
        ("let x = add_rounded(1.0, 2.0, §upp)", "did you mean `up`?"),
        ("let x = f32x2(1.0).§z", "f32x2 has no `.z`"),
        ("var a: f32[2]; a[§2] = 1", "f32[2] has no part 2"),
        ("var x: §f33", "did you mean `f32`?"),
        ("let x = 1; §x = 2", "can be assigned"),
        ("let §loop = 1", "is a keyword"),
        ("if true { let x = 1u }; data[0] = §x", "unknown name `x`"),
        ("if §data[0] {}", "u32 where bool is needed"),
        ("§break", "needs a loop"),
        ("a: block { continue §a }", "needs a loop"),
        ("outer: loop { break §outr }", "did you mean `outer`?"),
        ("loop {} continuing { §continue }", "a continue in the continuing part"),
        ("switch 1 { §barrier() }", "expected `case`"),
        ("switch 1 { case 1: §case 1: }", "a label is given twice"),
        ("done:\ngoto §dome", "did you mean `done`?"),
        ("a:\n§a:\ngoto a", "placed twice"),
        ("call §mian()", "did you mean `main`?"),
        ("call §main()", "calls itself"),
        ("data[0] = min§(1, 2", "never closed"),
        ("data[0] = 1 §2", "expected the end of the line"),
        ("§# a note", "a comment starts with `//`"),
        ("print(§\"%d)", "not closed"),
        ("data[0] = §−1", "U+2212"),
        ("§gl_LocalInvocationIndex = 1", "can only be read"),
    ] {
        assert_refused(&compute(body), cause);
    }
}

#[test]
fn wrong_declarations() {
    for (declarations, cause) in [
        ("§storage_bufer a: u32", "did you mean `storage_buffer`?"),
        ("input a: f32 §locaton(0)", "did you mean `location`?"),
        ("input a: f32 §Flat", "letter case matters"),
        ("input a: f32 §binding(0)", "does not apply"),
        ("input a: f32 location(0)\ninput §b: f32x2 location(0)", "overlaps \"a\""),
        ("input §a: f32 location(0) address(2)", "no address of a word"),
        ("private a: f32\nprivate §a: f32", "declared twice"),
        ("input §a: f32", "needs a `location`"),
        ("input §a: f32 location(0) per_vertex", "an element for each vertex"),
        ("uniform §a: combined(2d) handle(0, 0 stride(4))", "has a `stride` if it names an array"),
        ("uniform_buffer §a: f32 role(counters)", "cannot have that role"),
        ("shared c: u32\nfn f() { §counter_add(c, 1) }", "`counter_` operations are for"),
        ("fn f(x: u32) { §atomic_add(x, 1) }", "only if that is a `ref`"),
        ("private §a: sampler", "cannot hold sampler"),
        ("storage_buffer §a: bool", "bool cannot be in a buffer"),
        ("storage_buffer a: { x: f32[2] } layout(§{ 0 })", "array(stride)"),
        ("uniform a: §combined(3d, array)", "GLSL has no texture"),
        ("uniform a: image(§rgba9)", "did you mean `rgba8`?"),
        ("const a = §sin(1.0)", "cannot compute this sin"),
        ("private a: f32\nconst b = §a", "cannot compute this load"),
        ("const a = specialization(1, 0)\nconst b = specialization(§1, 0)", "have the id 1"),
        ("address §A", "never says what `A` points at"),
        ("dialect guest prepared\n§register r", "has no registers"),
        ("fn f() -> f32 { if true { return 1 } §}", "must end in `return`"),
        ("fn f(a: f32) {}\nentry vertex other = §f", "no parameters"),
        ("entry §pixel other {}", "the choices are `compute`, `fragment`"),
        ("entry fragment other §early_test {}", "did you mean `early_tests`?"),
        ("helpers §\"h.glsl\" {\n\\\\ float f( {\n}", "h.glsl"),
    ] {
        assert_refused(&format!("glslgen 1\n{declarations}\nentry fragment main {{}}"), cause);
    }
}

#[test]
fn an_error_from_a_pass_shows_its_line_too() {
    let marked = compute("data[0] = 1\n  §emit_vertex()");
    assert_refused(&marked, "emit_vertex at line 5");
    let mut translator = translator(Target::Vulkan);
    let module = translator.read(marked.replace('§', "").as_bytes()).unwrap();
    let error = translator.emit(&module, &Request::new()).unwrap_err().to_string();
    assert!(error.ends_with("\n    5 |   emit_vertex()\n      |   ^"), "{error}");
}

#[test]
fn a_wrong_call_of_a_helper_shows_the_signature() {
    let mut translator = translator(Target::OpenGl);
    translator.add_helpers(
        &Helpers::read("twice.glsl", "uint twice(uint x) { return 2u * x; }").unwrap(),
    );
    let error = translator.translate(compute("data[0] = call twice(1, 2)").as_bytes()).unwrap_err();
    assert!(error.to_string().contains("`uint twice(uint x)` in twice.glsl"), "{error}");
    assert_eq!((error.position(), error.column()), (Some(4), Some(16)));
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let error = refusal("// from the future\nglslgen 2\n@ syntax that nobody knows yet");
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().starts_with("this is version 2 of the text IR"), "{error}");
    assert_refused("glslgen§\n", "expected the version");
    assert_refused("§GLSLGEN 1", "letter case matters");
    assert!(refusal("fn main() {}").to_string().contains("`glslgen 1`"));
}

#[test]
fn generated_lines_lead_back_to_lines_of_the_text() {
    let text = compute("data[7] = 1\n\n// nothing\ndata[8] = 2");
    let shader = translator(Target::OpenGl).translate(text.as_bytes()).unwrap();
    let source_of = |part| {
        shader.source_position(shader.glsl().lines().position(|line| line.contains(part))? + 1)
    };
    assert_eq!([source_of("[7]"), source_of("[8]")], [Some(4), Some(7)]);
}

#[test]
fn a_workgroup_must_divide_into_its_derivative_groups() {
    let text = |size: &str, group: &str| {
        format!(
            "glslgen 1\nentry compute main workgroup({size}) derivative_group_{group}NV {{\n}}\n"
        )
    };
    for (size, group, fits) in [
        ("2, 2, 1", "quads", true),
        ("4, 1, 1", "quads", false),
        ("4, 1, 1", "linear", true),
        ("3, 2, 1", "linear", false),
    ] {
        match translator(Target::Vulkan).translate(text(size, group).as_bytes()) {
            Ok(_) => assert!(fits, "{size} {group}"),
            Err(error) => assert!(!fits && error.to_string().contains("groups of four"), "{error}"),
        }
    }
}
