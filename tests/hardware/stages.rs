//! Passthrough, interlock, and linking on a driver that is strict about `gl_PerVertex`.

use glslgen::{Options, Target, Translator};

use crate::harness::Stage::{self, Fragment, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Job, Resource, Topology, opengl};
use crate::support::{self, TARGETS};
use crate::{check, glsl};

const CORNERS: [[f32; 4]; 3] = [[-1., -1., 0., 1.], [3., -1., 0., 1.], [-1., 3., 0., 1.]];

const VERTEX: &str = "
    layout(location = 0) in vec4 corner;
    layout(location = 0) out vec2 place;
    layout(location = 1) flat out int number;
    void main() { gl_Position = corner; place = corner.xy; number = gl_InstanceIndex + 1; }";

#[test]
fn passthrough_geometry_on_vulkan() {
    let geometry = "
        layout(triangles) in;
        layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];
        layout(location = 0, passthrough) in vec2 place[];
        layout(location = 1) in int number[];
        layout(location = 2) flat out int tenfold;
        void main() { tenfold = number[0] * 10; }";
    let fragment = "
        layout(location = 0) in vec2 place;
        layout(location = 2) flat in int tenfold;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(round(place * 64), tenfold, 1); }";
    let geometry = glsl(Geometry, &["NV_geometry_shader_passthrough"], geometry);
    let stages = [&glsl(Vertex, &[], VERTEX), &geometry, &glsl(Fragment, &[], fragment)];
    // Not optimised: spirv-opt deletes the inputs that are only passed through.
    let run = support::run(Target::Vulkan, &Job::fullscreen(2, 1), &stages);
    assert!(run.shaders[1].glsl().contains("GL_NV_geometry_shader_passthrough"));
    assert_eq!(run.pixels(), [[-32., 0., 10., 1.], [32., 0., 10., 1.]]);
}

/// The hash is right only if the overlapping triangles update it one at a time, in order.
#[test]
fn ordered_interlock() {
    let fragment = "
        layout(pixel_interlock_ordered) in;
        layout(location = 1) flat in int number;
        layout(binding = 0) coherent buffer Hashes { uint hashes[]; };
        layout(location = 0) out vec4 color;
        void main() {
            int pixel = int(gl_FragCoord.y) * 8 + int(gl_FragCoord.x);
            beginInvocationInterlockARB();
            hashes[pixel] = hashes[pixel] * 31 + number;
            endInvocationInterlockARB();
            color = vec4(1);
        }";
    let fragment = glsl(Fragment, &["ARB_fragment_shader_interlock"], fragment);
    let job = Job::fullscreen(8, 8).instances(0..200).bind(0, Resource::storage(&[0u32; 64]));
    let hash = (1..=200).fold(0u32, |hash, number| hash.wrapping_mul(31).wrapping_add(number));
    check(&TARGETS, &job, &[&glsl(Vertex, &[], VERTEX), &fragment], |output| {
        assert_eq!(output.read::<u32>(0), [hash; 64]);
    });
}

/// Each uses other members of `gl_PerVertex`. The left pixel is clipped.
const FIVE_STAGES: [(Stage, &str); 5] = [
    (
        Vertex,
        "layout(location = 0) in vec4 corner;
        layout(location = 0) out float first;
        void main() { gl_Position = corner; gl_PointSize = 2; first = 1; }",
    ),
    (
        TessControl,
        "layout(vertices = 3) out;
        layout(location = 0) in float first[];
        layout(location = 0) patch out float second;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
            second = first[0] + gl_in[0].gl_PointSize;
        }",
    ),
    (
        TessEvaluation,
        "layout(triangles) in;
        layout(location = 0) patch in float second;
        layout(location = 0) out float third;
        void main() {
            gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position)
                * gl_TessCoord;
            third = second * 10;
        }",
    ),
    (
        Geometry,
        "layout(triangles) in;
        layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in float third[];
        layout(location = 0) flat out float fourth;
        void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position;
                gl_ClipDistance[0] = gl_in[i].gl_Position.x;
                fourth = third[i] + 4;
                EmitVertex();
            }
        }",
    ),
    (
        Fragment,
        "layout(location = 0) flat in float fourth;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(fourth); }",
    ),
];

fn for_opengl(stages: &[(Stage, &str)], separable: bool) -> Vec<(Stage, String)> {
    let mut options = Options::new(Target::OpenGl);
    options.separable = separable;
    let mut translator = Translator::new(options);
    let translate = |&(stage, source): &(Stage, &str)| {
        let shader = translator.translate(&glsl(stage, &[], source).bytes()).unwrap();
        (stage, shader.glsl().to_owned())
    };
    stages.iter().map(translate).collect()
}

fn patch() -> Job {
    Job::draw(Topology::Patches(3), 0..3).attribute(0, &CORNERS).target(2, 1).clip_distances(1)
}

#[test]
fn default_text_links_as_one_program() {
    let output = opengl::run(&patch(), &for_opengl(&FIVE_STAGES, false));
    assert_eq!(output.pixels(), [[0.0; 4], [34.0; 4]]);
}

#[test]
fn separable_text_runs_as_separable_programs() {
    let output = opengl::run_separable(&patch(), &for_opengl(&FIVE_STAGES, true));
    assert_eq!(output.pixels(), [[0.0; 4], [34.0; 4]]);
}

#[test]
fn a_separable_vertex_shader_writes_the_layer() {
    let vertex = "#extension GL_ARB_shader_viewport_layer_array : require
        layout(location = 0) in vec4 corner;
        layout(location = 0) flat out float fourth;
        void main() { gl_Position = corner; gl_Layer = 0; fourth = 4; }";
    let texts = for_opengl(&[(Vertex, vertex), FIVE_STAGES[4]], true);
    assert_eq!(opengl::run_separable(&Job::fullscreen(1, 1), &texts).pixels(), [[4.0; 4]]);
}
