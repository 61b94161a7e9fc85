//! The viewport mask. Mesa has only the emulation; on NVIDIA the native form must draw the same.

use glslgen::{Options, OutputSource, Primitive, Target};

use crate::harness::{Job, Stage};
use crate::hosts::{allowing, assert_lacks, codes, drawing, link, refusal, run, without};
use crate::layers::EARLY;
use crate::support::{Run, Spirv, TARGETS, run_shaders};

const MASK: &[&str] = &["GL_NV_viewport_array2"];

fn masked(stage: Stage, source: &str) -> Spirv {
    Spirv::glsl(stage, &format!("#extension {} : require\n{source}", MASK[0]))
}

fn vertex(mask: &str) -> Spirv {
    let source = format!(
        "layout(location = 0) in vec4 position; layout(location = 0) flat out int tag;
        void main() {{ gl_Position = position; tag = gl_InstanceIndex + 1; {mask} }}"
    );
    masked(Stage::Vertex, &source)
}

fn geometry(invocations: u32, body: &str) -> Spirv {
    let source = format!(
        "layout(triangles, invocations = {invocations}) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) flat in int instance[]; layout(location = 0) flat out int tag;
        layout(binding = 0) buffer Counts {{ int runs; }};
        void corner(int i) {{ gl_Position = gl_in[i].gl_Position; {body} EmitVertex(); }}
        void main() {{ for (int i = 0; i < 3; i++) corner(i); }}"
    );
    masked(Stage::Geometry, &source)
}

fn fragment() -> Spirv {
    let source = "layout(location = 0) flat in int tag; layout(location = 0) out vec4 color;
        void main() { color = vec4(tag, gl_ViewportIndex, 0, 1); }";
    Spirv::glsl(Stage::Fragment, source)
}

/// Two instances, and a pixel for each of 16 viewports.
fn job() -> Job {
    let viewports = Vec::from_iter((0..16).map(|x| [x as f32, 0.0, 1.0, 1.0]));
    Job::fullscreen(16, 1).viewports(&viewports).instances(0..2)
}

/// A tag and its mask.
type Draw = (u32, u32);

#[track_caller]
fn assert_drawn(run: &Run, draws: &[Draw]) {
    let pixel = |x: u32| {
        let last = draws.iter().rfind(|draw| draw.1 >> x & 1 != 0);
        last.map_or([0.0; 4], |draw| [draw.0 as f32, x as f32, 0.0, 1.0])
    };
    assert_eq!(run.pixels(), Vec::from_iter((0..16).map(pixel)));
}

/// Stages before the fragment shader, how many the emulation has, and what they draw.
fn cases() -> Vec<(Vec<Spirv>, usize, Vec<Draw>)> {
    let by_invocation = "tag = instance[i] * 10 + gl_InvocationID;
        gl_ViewportMask[0] = (gl_InvocationID == 0 ? 0x8013 : 0x0102) << (instance[i] - 1) & 0xffff;";
    let draws = vec![(10, 0x8013), (11, 0x0102), (20, 0x0026), (21, 0x0204)];
    vec![
        (vec![vertex("gl_ViewportMask[0] = 4;")], 1, vec![(2, 4)]),
        (vec![vertex("gl_ViewportMask[0] = tag == 1 ? 2 : 0x8000;")], 1, vec![(1, 2), (2, 0x8000)]),
        (vec![vertex("gl_ViewportMask[0] = 0x15;")], 2, vec![(2, 0x15)]),
        (
            vec![vertex("gl_ViewportMask[0] = 0x8421 >> (tag * 5 - 5);")],
            2,
            vec![(1, 0x8421), (2, 0x421)],
        ),
        (vec![vertex("gl_ViewportMask[0] = (2 - tag) * 6;")], 2, vec![(1, 6)]),
        (vec![vertex(""), geometry(2, by_invocation)], 2, draws),
        (
            vec![vertex(""), geometry(8, "tag = gl_InvocationID; gl_ViewportMask[0] = 10;")],
            2,
            vec![(7, 10)],
        ),
    ]
}

fn draw(options: &Options, stages: &[Spirv]) -> Run {
    let sources = Vec::from_iter(stages.iter().map(Spirv::bytes).chain([fragment().bytes()]));
    let sources = Vec::from_iter(sources.iter().map(Vec::as_slice));
    run_shaders(&job(), link(options, &drawing(Primitive::Triangles), &sources).unwrap())
}

#[test]
fn each_bit_gets_the_primitive() {
    for (stages, count, draws) in cases() {
        for target in TARGETS {
            let run = draw(&without(target, MASK), &stages);
            assert_lacks(&run, MASK);
            assert_eq!(run.shaders.len(), count + 1);
            assert_drawn(&run, &draws);
        }
    }
}

#[test]
fn a_single_bit_passes_through_a_generated_stage() {
    let (stages, _, draws) = cases().swap_remove(1);
    for target in TARGETS {
        let run = draw(&without(target, EARLY), &stages);
        assert_lacks(&run, &[EARLY, &["invocations"]].concat());
        assert_drawn(&run, &draws);
    }
}

#[test]
#[ignore = "needs GL_NV_viewport_array2"]
fn hardware_draws_the_same_with_its_own_mask() {
    for (stages, _, draws) in cases() {
        for target in TARGETS {
            let native = draw(&Options::new(target), &stages);
            assert!(native.shaders[stages.len() - 1].glsl().contains("gl_ViewportMask"));
            assert_eq!(native.shaders.len(), stages.len() + 1);
            assert_drawn(&native, &draws);
            assert_eq!(native.pixels(), draw(&without(target, MASK), &stages).pixels());
        }
    }
}

#[test]
fn what_cannot_be_repeated_is_refused() {
    let options = without(Target::OpenGl, MASK);
    let cases = [
        (vertex("gl_ViewportMask[0] = 3;"), "only a geometry shader"),
        (geometry(1, "runs++; gl_ViewportMask[0] = 3;"), "repeat the shader's stores"),
        (geometry(3, "gl_ViewportMask[0] = instance[i];"), "too many invocations"),
    ];
    for (spirv, reason) in cases {
        let message = refusal(&options, &spirv);
        assert!(message.contains(reason) && message.contains("viewport-dropped"), "{message}");
    }
    let mut state = drawing(Primitive::Triangles);
    state.transform_feedback[0].capture(OutputSource::Position, 0..4, 0);
    let error = link(&options, &state, &[&vertex("gl_ViewportMask[0] = 3;").bytes()]).unwrap_err();
    assert!(error.to_string().contains("captured as often"), "{error}");
}

#[test]
fn with_consent_the_lowest_bit_is_left() {
    for target in TARGETS {
        let options = allowing(without(target, MASK), "viewport-dropped");
        let run = run(&options, &job(), &[&vertex("gl_ViewportMask[0] = 6 * tag;"), &fragment()]);
        assert_eq!(codes(&run.shaders[0]), ["viewport-dropped"]);
        assert_drawn(&run, &[(1, 2), (2, 4)]);
    }
}
