//! Critical sections wherever a guest has them. Overlapping triangles update a hash for each pixel,
//! which is right only if they do so one at a time and in order.

use super::{emit, guest};
use crate::harness::{Job, Stage, glslang, wants_hardware};
use crate::oracle::kit::{Case, Venue, check_all};
use crate::{ErrorKind, Module};

const SIDE: u32 = 4;
const INSTANCES: u32 = 200;

/// The functions and the body of a shader, and the numbers that an instance hashes in.
type Source = (&'static str, &'static str, fn(u32) -> Vec<u32>);

fn unless(leaves: bool, numbers: &[u32]) -> Vec<u32> {
    if leaves { Vec::new() } else { numbers.to_vec() }
}

const SOURCES: [Source; 10] = [
    ("", "if n % 3 != 0 { begin; hash(n); end }", |n| unless(n % 3 == 0, &[n])),
    ("", "if n % 3 == 0 { return }; begin; hash(n); end", |n| unless(n % 3 == 0, &[n])),
    ("", "if n % 3 == 0 { discard }; begin; hash(n); end", |n| unless(n % 3 == 0, &[n])),
    (
        "",
        "if n % 2 == 0 { begin; hash(n); end } else { begin; hash(7); end; color = f32x4(1.0) }",
        |n| vec![if n % 2 == 0 { n } else { 7 }],
    ),
    (
        "",
        "begin; hash(n); if n % 3 == 0 { end; return }; hash(1); if n % 3 == 1 { end; discard }; hash(2); end",
        |n| [n, 1, 2][..=n as usize % 3].to_vec(),
    ),
    (
        "fn update(x: u32) { if x % 5 == 0 { return }; begin; hash(x); end }",
        "call update(n); if n % 2 == 0 { return }; call update(n + 1)",
        |n| [unless(n % 5 == 0, &[n]), unless(n % 2 == 0 || n % 5 == 4, &[n + 1])].concat(),
    ),
    (
        "fn enter() { begin }\nfn leave() { end }",
        "call enter(); hash(n); call leave(); color = f32x4(1.0)",
        |n| vec![n],
    ),
    (
        "",
        "top:\nbegin; hash(i); end; if i == 2 { return }; i = i + 1; goto top if i < n % 5; color = f32x4(1.0)",
        |n| (0..(n % 5).clamp(1, 3)).collect(),
    ),
    ("", "if n % 3 == 0 { return }; begin; hash(n)", |n| unless(n % 3 == 0, &[n])),
    (
        "",
        "if n % 2 == 0 { begin; hash(n); end; return } else { begin; hash(3); end; discard }",
        |n| vec![if n % 2 == 0 { n } else { 3 }],
    ),
];

fn fragment(functions: &str, body: &str) -> Module {
    let expand = |code: &str| {
        let code = code.replace("begin", "begin_interlock()").replace("end", "end_interlock()");
        code.replace("hash(", "call hash(")
    };
    guest(&format!(
        "storage_buffer hashes: u32[] binding(0) coherent
        input instance: u32 location(0) flat
        output color: f32x4 location(0)
        register n, i
        fn hash(x: u32) {{
            ref word = hashes[convert(gl_FragCoord.y):u32 * {SIDE} + convert(gl_FragCoord.x):u32]
            word = word * 31 + x
        }}
        {}
        entry fragment main {{ n = instance; color = f32x4(0.5)\n{}\n}}",
        expand(functions),
        expand(body)
    ))
}

fn cases() -> Vec<Case> {
    let vertex = guest(
        "input corner: f32x4 location(0)
        output instance: u32 location(0) flat
        entry vertex main { gl_Position = corner; instance = bitcast(gl_InstanceIndex):u32 }",
    );
    let case = |(functions, body, numbers): Source| {
        let hash = (0..INSTANCES).flat_map(numbers);
        let hash = hash.fold(0u32, |hash, number| hash.wrapping_mul(31).wrapping_add(number));
        Case::module(fragment(functions, body))
            .named(body)
            .with_stage(vertex.clone())
            .on_both(Venue::Nvidia("Mesa's software drivers have no interlock"))
            .job(Job::fullscreen(SIDE, SIDE).instances(0..INSTANCES))
            .not_interpreted()
            .storage(0, &[0u32; (SIDE * SIDE) as usize])
            .expect(0, &[hash; (SIDE * SIDE) as usize])
    };
    SOURCES.map(case).into()
}

#[test]
fn one_section_at_the_top_level_that_glslang_accepts() {
    for (functions, body, _) in SOURCES {
        let shader = emit(&fragment(functions, body)).unwrap();
        let text = shader.glsl();
        glslang::check(Stage::Fragment, text).unwrap_or_else(|log| panic!("{log}\n{text}"));
        let main = text.split_once("void main").unwrap().1;
        let (before, rest) = main.split_once("\n    beginInvocationInterlockARB();").expect(text);
        let (_, after) = rest.split_once("\n    endInvocationInterlockARB();").expect(text);
        assert_eq!(text.matches("InvocationInterlockARB").count(), 2, "{text}");
        assert!(!before.contains("hash(") && !after.contains("hash("), "{text}");
        assert!(text.contains("layout(pixel_interlock_ordered) in;"), "{text}");
    }
}

/// Mesa runs a pixel's fragments in order, so there the rest of the text can run without the calls.
#[test]
fn invocations_that_have_left_store_nothing() {
    use crate::harness::{Resource, opengl};
    let vertex = "#version 450
        layout(location = 0) in vec4 corner;
        layout(location = 0) flat out uint instance;
        void main() { gl_Position = corner; instance = uint(gl_InstanceID); }";
    for (functions, body, numbers) in SOURCES.into_iter().filter(|_| !wants_hardware()) {
        let shader = emit(&fragment(functions, body)).unwrap();
        let lines = shader.glsl().lines().filter(|line| !line.contains("nterlock"));
        let text = lines.collect::<Vec<_>>().join("\n");
        let slot = shader.reflection().resources().next().unwrap().binding().unwrap().slot;
        let job = Job::fullscreen(1, 1).instances(0..30).bind(slot, Resource::storage(&[0u32]));
        let output = opengl::run(&job, &[(Stage::Vertex, vertex), (Stage::Fragment, &text)]);
        let hash =
            (0..30).flat_map(numbers).fold(0u32, |hash, x| hash.wrapping_mul(31).wrapping_add(x));
        assert_eq!(output.read::<u32>(slot), [hash], "{text}");
    }
}

#[test]
fn an_end_without_a_beginning_is_refused() {
    let error = emit(&fragment("", "hash(n); end")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    assert!(error.to_string().contains("never begins"), "{error}");
}

#[test]
#[ignore = "needs an NVIDIA GPU and GLSLGEN_TEST_DEVICE=hardware"]
fn hardware() {
    assert!(wants_hardware(), "set GLSLGEN_TEST_DEVICE=hardware");
    check_all(&cases());
}
