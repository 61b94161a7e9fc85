//! A control shader's barriers and outputs. Each case hands values round a patch of 12 vertices,
//! which is more than run in step on Mesa.

use super::{emit, guest};
use crate::harness::{Job, Stage, Topology, glslang};
use crate::oracle::kit::Case;
use crate::{ErrorKind, Module};

const VERTICES: u32 = 12;

/// `put` writes the invocation's own output, and `take` reads its neighbour's.
fn control(functions: &str, body: &str) -> Module {
    let expand = |code: &str| {
        code.replace("put", "mail[id] = x")
            .replace("take", &format!("x = mail[(id + 5) % {VERTICES}] * 3 + id"))
            .replace(
                "pass_on",
                &format!(
                    "mail[id] = x; barrier(); x = mail[(id + 5) % {VERTICES}] * 3 + id; barrier()"
                ),
            )
            .replace("report", "o[id] = x")
    };
    guest(&format!(
        "storage_buffer o: u32[] binding(0)
        uniform_buffer given: {{ yes: u32, no: u32 }} binding(1)
        output mail: u32[{VERTICES}] location(0) arrayed
        output levels: f32[4] patch builtin(gl_TessLevelOuter)
        register x, id, i, j
        {}
        entry tessellation_control main vertices({VERTICES}) {{
            id = gl_InvocationID
            x = id * 7 + 1
            levels = construct(1.0, 1.0, 1.0, 1.0):f32[4]
            {}
        }}",
        expand(functions),
        expand(body)
    ))
}

/// The values after so many rounds.
fn passed_on(rounds: usize) -> Vec<u32> {
    let round = |x: Vec<u32>, _| {
        Vec::from_iter(
            (0..VERTICES).map(|id| x[((id + 5) % VERTICES) as usize].wrapping_mul(3) + id),
        )
    };
    (0..rounds).fold(Vec::from_iter((0..VERTICES).map(|id| id * 7 + 1)), round)
}

#[track_caller]
fn check(functions: &str, body: &str, barriers: usize, expected: &[u32]) {
    let module = control(functions, body);
    let shader = emit(&module).unwrap();
    let text = shader.glsl();
    assert_eq!(text.matches("\n    barrier();").count(), barriers, "{text}");
    glslang::check(Stage::TessControl, text).unwrap_or_else(|log| panic!("{log}\n{text}"));
    Case::module(module)
        .named(body)
        .with_stage(guest("entry vertex main { gl_Position = f32x4(0.0) }"))
        .with_stage(guest(
            "entry tessellation_evaluation main input(triangles) { gl_Position = f32x4(0.0) }",
        ))
        .job(Job::draw(Topology::Patches(3), 0..3))
        .storage(0, &[0u32; VERTICES as usize])
        .uniform(1, &[1u32, 0, 0, 0])
        .expect(0, expected)
        .check();
}

#[track_caller]
fn assert_refused(functions: &str, body: &str, reason: &str) {
    let error = emit(&control(functions, body)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
    assert!(error.to_string().contains(reason), "{error}");
}

#[test]
fn in_branches() {
    check(
        "",
        "if given.yes != 0 { pass_on }; if given.no != 0 { pass_on }; report",
        4,
        &passed_on(1),
    );
    let cases = "switch given.yes { case 0: pass_on; case 1: pass_on; case 2: pass_on; break; default: x = 0 }";
    check("", &format!("{cases}; report"), 6, &passed_on(2));
}

#[test]
fn one_barrier_on_each_of_two_paths_that_invocations_divide_between() {
    let body = "if (id & 1) == 0 { put; barrier(); take } else { x = x + 0 * given.no; put; barrier(); take }; report";
    check("", body, 1, &passed_on(1));
}

#[test]
fn after_predicated_exits() {
    let body = "put; if id == 3 { return }; barrier(); take; goto end if id == 9; barrier(); report; end:\n";
    let mut expected = passed_on(1);
    (expected[3], expected[9]) = (0, 0);
    check("", body, 2, &expected);
}

#[test]
fn in_functions() {
    let functions = "
        fn round(wanted: u32, out rounds: u32) -> u32 {
            rounds = 0
            if wanted == 0 { return 100 }
            pass_on
            rounds = 1
            return 10
        }
        fn both() -> u32 {
            var first: u32; var second: u32
            let sum = call round(given.yes, first) + call round(given.no, second)
            return sum + first + 2 * second
        }";
    let body = "let extra = call both() + call both(); x = x + extra; report";
    check(functions, body, 8, &Vec::from_iter(passed_on(2).iter().map(|x| x + 222)));
}

#[test]
fn in_loops_that_can_be_counted() {
    check("", "top:\npass_on; i = i + 1; goto top if i < 3; report", 6, &passed_on(3));
    let nested = "i = 4; loop { if i == 0 { break }
        j = 0; loop { if j >= i { break }; pass_on; j = j + 2 }
        i = i >> 1
    }; report";
    check("", nested, 8, &passed_on(4));
    let with_exits = "loop {
        if i == 4 { break }
        if i == given.yes { continue }
        pass_on
        if i == given.yes + 1 { break }
    } continuing { i = i + 1 }; report";
    check("", with_exits, 8, &passed_on(2));
}

#[test]
fn in_loops_that_cannot_be_counted() {
    for limit in ["given.yes", "1000"] {
        let body = format!("top:\npass_on; i = i + 1; goto top if i < {limit}; report");
        assert_refused("", &body, "number of passes");
    }
    let skips_the_step = "loop { pass_on; if x > 9 { continue }; i = i + 1; if i == 2 { break } }";
    assert_refused("", skips_the_step, "number of passes");
}

#[test]
fn the_id_is_traced_to_each_store() {
    let functions = "
        fn same(value: i32) -> i32 { if given.no != 0 { return gl_InvocationID }; return value }
        fn fetch(out vertex: u32) { vertex = id & 0xff }
        fn send(vertex: u32) { mail[vertex] = x }";
    let ways = [
        "i = id:f32; j = i; mail[j] = x",
        "if given.yes != 0 { i = id } else { i = gl_InvocationID }; mail[i] = x",
        "mail[call same(gl_InvocationID)] = x",
        "var vertex: u32; call fetch(vertex); call send(vertex)",
        "i = id; loop { j = i; i = j; if given.yes != 0 { break } }; mail[select(x > 9, i, id)] = x",
    ];
    for way in ways {
        check(functions, &format!("{way}; barrier(); take; report"), 1, &passed_on(1));
    }
}

#[test]
fn a_store_that_may_be_to_another_vertex_is_refused() {
    let ways = [
        "mail[0] = x",
        "mail[id ^ 1] = x",
        "mail[id & 7] = x",
        "if given.yes != 0 { i = id }; mail[i] = x",
        "var never: u32; mail[never] = x",
        "call send(id); call send(given.no)",
        "i = id; loop { mail[i] = x; i = i + 1; if i > 3 { break } }",
    ];
    for way in ways {
        assert_refused("fn send(vertex: u32) { mail[vertex] = x }", way, "may not be its own");
    }
}
