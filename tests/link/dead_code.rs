//! What nobody reads goes, with the code and the resources behind it, and nothing else does.

use glslgen::{Request, Shader, Target};

use crate::harness::Stage::Vertex;
use crate::harness::{Job, Resource};
use crate::kit::*;
use crate::support::{self, Spirv, TARGETS};

fn locations(shader: &Shader) -> [Vec<u32>; 2] {
    let reflection = shader.reflection();
    [
        reflection.inputs().filter_map(|it| it.location()).collect(),
        reflection.outputs().filter_map(|it| it.location()).collect(),
    ]
}

#[test]
fn the_code_behind_an_unread_output_goes_wherever_it_stands() {
    let source = format!(
        "{CORNER} layout(location = 1) in vec4 weights; layout(location = 2) in int count;
        layout(binding = 0) uniform sampler2D heights;
        layout(binding = 1) uniform Bones {{ vec4 bones[8]; }};
        layout(location = 0) out vec4 used; layout(location = 1) out vec4 unused;
        struct Result {{ vec4 used; vec4 unused; }};
        vec4 total;
        void add(int i) {{ total += bones[i]; }}
        Result shade(vec4 extra, out float also) {{
            Result result;
            for (int i = 0; i < count; i++) {{ if (weights[i] < 0) continue; add(i); }}
            result.unused = total + extra;
            result.used = vec4(1, 2, 3, 4);
            also = weights.x;
            return result;
        }}
        void main() {{
            float also;
            Result result = shade(textureLod(heights, corner.xy, 0), also);
            gl_Position = corner; used = result.used; unused = result.unused * also;
        }}"
    );
    let reader = fragment("layout(location = 0) in vec4 a;", "a");
    for spirv in Spirv::glsl(Vertex, &source).plain_and_optimized() {
        let stages = [read(&spirv.bytes()), reader.clone()];
        let linked = link(Target::OpenGl, &stages, &Request::new());
        let text = linked.shaders()[0].glsl();
        assert_eq!(locations(&linked.shaders()[0]), [[0], [0]], "{text}");
        assert!(linked.bindings().is_empty() && !text.contains("for ("), "{text}");
        check(&stages, [1.0, 2.0, 3.0, 4.0]);
    }
}

#[test]
fn single_components_go_up_the_pipeline() {
    let stages = [
        vertex(
            "layout(location = 1) in float costly; layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;",
            "a = vec4(2, sin(costly), 3, costly); b = vec4(costly);",
        ),
        geometry(
            "layout(location = 0) in vec4 a[]; layout(location = 1) in vec4 b[];
            layout(location = 0) out vec4 c; layout(location = 1) out vec4 d;",
            "vec4 scaled = a[i] * 10 + 1; c = scaled.wzyx; d = b[i];",
        ),
        fragment("layout(location = 0) in vec4 c;", "c.ywyw"),
    ];
    let linked = link(Target::Vulkan, &stages, &Request::new());
    assert_eq!(Vec::from_iter(linked.shaders().iter().map(locations)), [[[0], [0]]; 3]);
    check_ways(
        &Job::fullscreen(1, 1),
        &stages,
        &[Way::Linked, Way::WithNext],
        &[[31.0, 21.0, 31.0, 21.0]],
    );
}

#[test]
fn effects_and_what_is_read_back_stay() {
    let stages = [
        vertex(
            "layout(binding = 0) buffer Log { uint count; float last; };
            layout(location = 0) out float unread; layout(location = 1) out float scratch; layout(location = 2) out float used;
            float note(float value) { if (value < 0) return 0; last = value; return float(atomicAdd(count, 1)); }",
            "unread = note(8 * corner.w); scratch = 1;
            for (int i = 0; i < 9; i++) { if (i == 3 * int(corner.w)) break; scratch *= 2; }
            used = scratch;",
        ),
        fragment("layout(location = 2) in float a;", "vec4(a)"),
    ];
    for target in TARGETS {
        let shaders = link(target, &stages, &Request::new()).into_shaders();
        assert_eq!(locations(&shaders[0])[1], [2]);
        let job = Job::fullscreen(1, 1).bind(0, Resource::storage(&[0u32, 0]));
        let run = support::run_shaders(&job, shaders);
        assert_eq!((run.pixels(), run.read::<u32>(0)), (vec![[8.0; 4]], vec![3, 8f32.to_bits()]));
    }
}

#[test]
fn a_long_chain_around_a_loop_stays_whole() {
    // Each pass moves the value one variable on, against the order of the code.
    let declarations =
        String::from_iter((1..=80).map(|it| format!("var v{it}: f32\nv{it} = 0.0\n")));
    let moves = String::from_iter((1..=80).rev().map(|it| format!("v{it} = v{}\n", it - 1)));
    let writer = ir(&format!(
        "dialect vulkan
        input corner: f32x4 location(0)
        output value: f32 location(0)
        entry vertex main {{
            var v0: f32; var i: i32
            v0 = corner.w * 5.0; i = 0
            {declarations}
            loop {{ if i == 80 {{ break }}\n {moves} i = i + 1 }}
            gl_Position = corner; value = v80
        }}"
    ));
    check(&[writer, fragment("layout(location = 0) in float a;", "vec4(a)")], [5.0; 4]);
}
