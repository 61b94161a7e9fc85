//! Transform feedback from geometry shaders, with their streams, and from evaluation shaders.

use glslgen::Module;

use crate::feedback::two_points;
use crate::harness::Stage::{Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Job, Topology};
use crate::kit::{GAP, glsl, int, state, text, without};
use crate::support::TARGETS;

const QUIET: &str = "layout(location = 0) out float a;
    void main() { gl_Position = vec4(0); gl_PointSize = 1.0; a = 99; }";

fn streaming() -> [Module; 2] {
    let geometry = text(
        "output a: f32x2 location(0)
        output position: f32x4 builtin(gl_Position)
        entry geometry main input(points) output(points) vertices(3) {
            let id = convert(gl_PrimitiveIDIn):f32
            a = f32x2(id, 1.0); emit_stream_vertex(1)
            a = f32x2(id, 2.0); position = f32x4(id, 5.0, 0.0, 1.0); gl_PointSize = 1.0
            gl_PrimitiveID = gl_PrimitiveIDIn + 7; emit_stream_vertex(0)
            a.y = 3.0; emit_stream_vertex(1)
        }",
    );
    [glsl(Vertex, QUIET), geometry]
}

const STREAMS: &str = "next_stage = 'geometry'
    flip_y = true
    [transform_feedback]
    0.outputs = [{ location = 0, count = 2 }, { builtin = 'position', count = 2 }, { builtin = 'primitive-id' }]
    1 = { stream = 1, outputs = [{ location = 0, count = 2 }] }";

#[test]
fn each_buffer_takes_the_vertices_of_its_stream() {
    let expected: &[&[f32]] =
        &[&[0., 2., 0., 5., int(7), 1., 2., 1., 5., int(8)], &[0., 1., 0., 3., 1., 1., 1., 3.]];
    two_points(&streaming(), state(STREAMS), expected).check_native();
}

#[test]
fn a_host_with_one_stream_captures_that() {
    let expected: &[&[f32]] = &[&[0., 2., 0., 5., int(7), 1., 2., 1., 5., int(8)], &[GAP; 8]];
    for target in TARGETS {
        let mut options = without(target, "geometry_streams");
        options.allow("capture-dropped").unwrap();
        let run = two_points(&streaming(), state(STREAMS), expected).check_on(&options, false);
        assert!(!run.shaders[1].glsl().contains("tream"));
        assert_eq!(run.shaders[1].diagnostics()[0].code(), "capture-dropped");
    }
}

#[test]
fn a_guests_outputs_keep_their_values_from_one_stream_to_another() {
    let geometry = text(
        "output a: f32x2 location(0)
        entry geometry main input(points) output(points) vertices(4) {
            gl_PointSize = 1.0; a = f32x2(1.0, 2.0); emit_stream_vertex(1)
            gl_PointSize = 1.0; emit_vertex()
            a.x = 3.0; emit_stream_vertex(1)
        }",
    );
    let file = "next_stage = 'geometry'
        transform_feedback.0.outputs = [{ location = 0, count = 2 }]
        transform_feedback.1 = { stream = 1, outputs = [{ location = 0, count = 2 }] }";
    let expected: &[&[f32]] = &[&[1., 2., 1., 2.], &[1., 2., 3., 2., 1., 2., 3., 2.]];
    two_points(&[glsl(Vertex, QUIET), geometry], state(file), expected).check_native();
}

#[test]
fn a_geometry_shader_that_emits_from_a_function_and_a_loop() {
    let geometry = "
        layout(points) in;
        layout(line_strip, max_vertices = 2) out;
        layout(location = 0) out vec4 part;
        void emit(float y) { gl_Position = vec4(gl_PrimitiveIDIn, y, 0, 1); part.x = y * 2; EmitVertex(); }
        void main() { for (int i = 1; i < 3; i++) emit(i); }";
    let file = "next_stage = 'geometry'
        flip_y = true
        transform_feedback.0.outputs = [{ builtin = 'position', count = 2 }, { location = 0 }]";
    let records = [[0., 1.], [0., 2.], [1., 1.], [1., 2.]].map(|[x, y]| [x, y, y * 2., 0., 0., 1.]);
    let stages = [glsl(Vertex, QUIET), glsl(Geometry, geometry)];
    two_points(&stages, state(file), &[records.as_flattened()]).check_native();
}

#[test]
fn an_evaluation_shader_captures_when_it_is_last() {
    let control =
        "layout(vertices = 1) out; void main() { gl_TessLevelOuter = float[](1, 1, 1, 1); }";
    let evaluation = "layout(isolines) in; layout(location = 0) out float a;
        void main() { gl_Position = vec4(gl_TessCoord.x, 3, 0, 1); a = 4; }";
    let file = "next_stage = 'tessellation-evaluation'
        flip_y = true
        transform_feedback.0.outputs = [{ builtin = 'position', count = 2 }, { location = 0, count = 1 }]";
    let stages =
        [glsl(Vertex, QUIET), glsl(TessControl, control), glsl(TessEvaluation, evaluation)];
    let mut capture = two_points(&stages, state(file), &[&[0., 3., 4., 1., 3., 4., GAP]]);
    capture.job = Job::draw(Topology::Patches(1), 0..1);
    capture.check_native();
}
