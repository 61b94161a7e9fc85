//! Jumps in the shapes that compilers make come out as the statements that they were made from.

use super::guest;
use crate::Module;
use crate::oracle::kit::read;
use crate::support::Spirv;
use crate::{Host, Options, Request, Target, Translator};

/// In `code`, a capital letter is a statement, and `?a` sets the predicate `p` from a test.
fn expand(code: &str) -> String {
    let statement = |text: &str| match *text.trim().as_bytes() {
        [letter @ b'A'..=b'Z'] => format!("out.o[{}] = 1", letter - b'A'),
        [b'?', letter] => format!("p = tests.{} != 0", letter as char),
        _ => text.to_owned(),
    };
    let code = code.replace('{', "{;").replace('}', ";}");
    code.split([';', '\n']).map(statement).collect::<Vec<_>>().join("\n")
}

/// The body of `main` on one line, with the same abbreviations.
fn abridged(module: &Module) -> String {
    // The barrier that Mesa needs before a `discard` is no part of a shape.
    let host =
        Host::portable(Target::OpenGl).with_quirk("drops_stores_before_discard", false).unwrap();
    let shader = Translator::new(Options::for_host(host)).emit(module, &Request::new()).unwrap();
    let body = shader.glsl().split_once("void main() {").unwrap().1.trim_end();
    let mut text = body[..body.len() - 1].split_whitespace().collect::<Vec<_>>().join(" ");
    text = text.replace("out_o_frag[", "o[");
    for (index, letter) in ('a'..='z').enumerate() {
        text = text.replace(&format!("o[{index}] = 1u;"), &letter.to_uppercase().to_string());
        text = text.replace(&format!("tests.{letter} != 0u"), &letter.to_string());
        text = text.replace(&format!("tests.{letter} == 0u"), &format!("!{letter}"));
    }
    text.replace("tests.", "")
}

/// Each pair is a guest's code and what a person would write for it.
#[track_caller]
fn assert_shapes(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(code, wanted)| {
        let module = guest(&format!(
            "uniform_buffer tests: {{ a: u32, b: u32, c: u32, d: u32, n: u32 }} binding(0)
            storage_buffer out: {{ o: u32[] }} binding(0)
            register p, i
            entry fragment main {{\n{}\n}}",
            expand(code)
        ));
        let found = abridged(&module);
        (found != wanted).then(|| format!("{code}\n  wanted {wanted}\n  found  {found}\n"))
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn branches() {
    assert_shapes(&[
        ("?a; goto end if p; A; end:; B", "if (!a) { A } B"),
        ("?a; goto end unless p; A; end:; B", "if (a) { A } B"),
        ("?a; if p { goto end }; A; end:; B", "if (!a) { A } B"),
        ("?a; goto other if p; A; goto end; other:; B; end:; C", "if (!a) { A } else { B } C"),
        ("?a; if p { goto other }; A; goto end; other:; B; end:", "if (!a) { A } else { B }"),
        (
            "?a; goto one if p; goto other; one:; A; goto end; other:; B; end:; C",
            "if (a) { A } else { B } C",
        ),
        (
            "?a; goto two unless p; A; goto end; two:; ?b; goto three unless p; B; goto end; three:; C; end:; D",
            "if (a) { A } else if (b) { B } else { C } D",
        ),
        (
            "?a; goto other unless p; A; ?b; goto end unless p; B; goto end; other:; C; end:; D",
            "if (a) { A if (b) { B } } else { C } D",
        ),
        ("A; goto on; B; on:; goto end if false; C; end:; D", "A C D"),
    ]);
}

#[test]
fn early_exits() {
    assert_shapes(&[
        (
            "?a; if p { return }; A; ?b; if p { discard }; B",
            "if (a) { return; } A if (b) { discard; } B",
        ),
        ("?a; goto on unless p; A; return; on:; B; C", "if (a) { A return; } B C"),
        ("?a; goto end if p; A; ?b; if p { B }; C; end:", "if (a) { return; } A if (b) { B } C"),
        (
            "?a; if p { A; ?b; goto kill if p; B }; ?c; goto kill if p; C; return; kill:; discard",
            "if (a) { A if (b) { discard; } B } if (c) { discard; } C",
        ),
    ]);
}

#[test]
fn ladders() {
    assert_shapes(&[
        ("?a; goto end unless p; ?b; goto end unless p; A; end:; B", "if (a && b) { A } B"),
        ("?a; goto yes if p; ?b; goto end unless p; yes:; A; end:; B", "if (a || b) { A } B"),
        (
            "?a; goto no unless p; ?b; goto no unless p; ?c; goto no unless p; A; goto end; no:; B; end:; C",
            "if (a && b && c) { A } else { B } C",
        ),
        (
            "?a; if p { goto yes }; ?b; if p { goto yes }; ?c; unless p { goto no }; yes:; A; goto end; no:; B; end:; C",
            "if (a || b || c) { A } else { B } C",
        ),
        (
            "?a; goto yes if p; ?b; goto no unless p; ?c; goto no unless p; yes:; A; goto end; no:; B; end:; C",
            "if (a || (b && c)) { A } else { B } C",
        ),
        (
            "?a; goto second unless p; ?b; goto yes if p; second:; ?c; goto no unless p; ?d; goto no unless p; yes:; A; goto end; no:; B; end:; C",
            "if ((a && b) || (c && d)) { A } else { B } C",
        ),
        (
            "?a; goto no if p; ?b; goto no if p; A; goto end; no:; B; end:; C",
            "if (!a && !b) { A } else { B } C",
        ),
        ("?a; if p { discard }; ?b; if p { discard }; A", "if (a || b) { discard; } A"),
    ]);
}

#[test]
fn loops() {
    assert_shapes(&[
        ("top:; ?a; goto end unless p; A; goto top; end:; B", "while (a) { A } B"),
        ("goto test; body:; A; test:; ?a; goto body if p; B", "while (a) { A } B"),
        ("top:; A; ?a; goto top if p; B", "do { A } while (a); B"),
        ("top:; A; ?a; if p { goto top }", "do { A } while (a);"),
        (
            "?a; goto end unless p; top:; A; ?b; goto top if p; end:; B",
            "if (a) { do { A } while (b); } B",
        ),
        (
            "top:; ?a; goto end unless p; ?b; goto end unless p; A; goto top; end:; B",
            "while (a && b) { A } B",
        ),
        ("top:; A; ?a; goto top if p; ?b; goto top if p; B", "do { A } while (a || b); B"),
        (
            "i = 0; goto test; body:; A; i = i + 1; test:; p = i < tests.n; goto body if p; B",
            "for (uint i = 0u; i < n; i++) { A } B",
        ),
        (
            "top:; A; inner:; B; ?a; goto inner if p; C; ?b; goto top if p; D",
            "do { A do { B } while (a); C } while (b); D",
        ),
        (
            "top:; inner:; A; ?a; goto inner if p; B; ?b; goto top if p; C",
            "do { do { A } while (a); B } while (b); C",
        ),
    ]);
}

#[test]
fn loops_with_several_exits_or_back_edges() {
    assert_shapes(&[
        (
            "top:; ?a; goto end unless p; A; ?b; goto end if p; B; goto top; end:; C",
            "while (a) { A if (b) { break; } B } C",
        ),
        (
            "top:; ?a; goto end unless p; A; ?b; goto found if p; B; goto top; found:; D; end:; C",
            "while (a) { A if (b) { D break; } B } C",
        ),
        (
            "top:; ?a; goto end unless p; A; ?b; goto found if p; B; goto top; end:; C; return; found:; D",
            "while (a) { A if (b) { D return; } B } C",
        ),
        (
            "top:; ?a; goto after unless p; A; ?b; goto end if p; B; goto top; after:; C; end:",
            "while (a) { A if (b) { return; } B } C",
        ),
        (
            "top:; A; ?a; goto top if p; B; ?b; goto top if p; C",
            "while (true) { A if (a) { continue; } B if (!b) { break; } } C",
        ),
        (
            "i = 0; top:; p = i < tests.n; goto end unless p; ?a; if p { A; ?b; goto step if p; B }; C; step:; i = i + 1; goto top; end:; D",
            "for (uint i = 0u; i < n; i++) { if (a) { A if (b) { continue; } B } C } D",
        ),
        (
            "top:; ?a; if p { A; ?b; goto test if p; B }; C; test:; ?c; goto top if p; D",
            "do { if (a) { A if (b) { continue; } B } C } while (c); D",
        ),
        (
            "i = 0; top:; ?a; if p { A; ?b; goto test if p; B }; C; test:; i = i + 1; p = i < tests.n; goto top if p; D",
            "uint i = 0u; do { if (a) { A if (b) { continue; } B } C } while (i++, i < n); D",
        ),
    ]);
}

#[test]
fn jump_tables() {
    assert_shapes(&[
        (
            "goto [zero, one, zero] by tests.n else other; zero:; A; goto end; one:; B; goto end; other:; C; end:; D",
            "switch (n) { case 0u: case 2u: A break; case 1u: B break; default: C break; } D",
        ),
        (
            "goto [zero, one, two] by tests.n else end; zero:; A; one:; B; goto end; two:; C; return; end:; D",
            "switch (n) { case 0u: A case 1u: B break; case 2u: C return; default: break; } D",
        ),
        (
            "goto [one, zero] by tests.n else other; other:; C; goto end; zero:; A; ?a; goto end if p; E; goto end; one:; B; end:; D",
            "switch (n) { default: C break; case 1u: A if (!a) { E } break; case 0u: B break; } D",
        ),
    ]);
}

#[test]
fn spirv_without_merge_instructions() {
    let test = |name: &str, member: u32| {
        format!(
            "%p{name} = OpAccessChain %Word %tests %n{member}\n%v{name} = OpLoad %uint %p{name}
            %{name} = OpINotEqual %bool %v{name} %n0"
        )
    };
    let act = |index: u32| {
        format!("%o{index} = OpAccessChain %Word %out %n0 %n{index}\nOpStore %o{index} %n1")
    };
    let ([a, b, c], [first, second, third]) =
        ([test("a", 0), test("b", 1), test("c", 2)], [0, 1, 2].map(act));
    let text = format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpName %tests "tests"
        OpMemberName %Tests 0 "a"
        OpMemberName %Tests 1 "b"
        OpMemberName %Tests 2 "c"
        OpMemberName %Out 0 "o"
        OpDecorate %Tests Block
        OpMemberDecorate %Tests 0 Offset 0
        OpMemberDecorate %Tests 1 Offset 4
        OpMemberDecorate %Tests 2 Offset 8
        OpDecorate %Out BufferBlock
        OpMemberDecorate %Out 0 Offset 0
        OpDecorate %Words ArrayStride 4
        OpDecorate %tests Binding 0
        OpDecorate %out Binding 1
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %n0 = OpConstant %uint 0
        %n1 = OpConstant %uint 1
        %n2 = OpConstant %uint 2
        %Words = OpTypeRuntimeArray %uint
        %Tests = OpTypeStruct %uint %uint %uint
        %Out = OpTypeStruct %Words
        %Word = OpTypePointer Uniform %uint
        %TestsPointer = OpTypePointer Uniform %Tests
        %OutPointer = OpTypePointer Uniform %Out
        %tests = OpVariable %TestsPointer Uniform
        %out = OpVariable %OutPointer Uniform
        %Main = OpTypeFunction %void
        %main = OpFunction %void None %Main
        %entry = OpLabel
        OpBranch %top
        %top = OpLabel
        {a}
        OpBranchConditional %a %yes %or
        %or = OpLabel
        {b}
        OpBranchConditional %b %yes %no
        %yes = OpLabel
        {first}
        OpBranch %latch
        %no = OpLabel
        {second}
        OpBranch %latch
        %latch = OpLabel
        {c}
        OpBranchConditional %c %top %end
        %end = OpLabel
        {third}
        OpReturn
        OpFunctionEnd"#
    );
    let module = read(&Spirv::assemble_unchecked("vulkan1.1", &text).bytes());
    assert_eq!(abridged(&module), "do { if (a || b) { A } else { B } } while (c); C");
}
