//! Transform feedback writes the source's bytes, and leaves its gaps alone.

use crate::harness::Stage::{self, Geometry, TessControl, TessEvaluation, Vertex};
use crate::harness::{Job, Topology};
use crate::pipeline::{Pipeline, glsl};
use crate::stages::LEVELS_OF_ONE;

/// What the buffers hold before the draw.
const GAP: f32 = -1.0;
const QUIET_VERTEX: &str = "void main() { gl_Position = vec4(0); gl_PointSize = 1.0; }";

fn capturing(topology: Topology, stages: &[(Stage, &str)], expected: &[&[f32]]) -> Pipeline {
    let vertices = if topology == Topology::Points { 1..3 } else { 0..1 };
    let add_buffer = |job: Job, buffer: &&[f32]| job.capture(&vec![GAP; buffer.len()]);
    let job = expected.iter().fold(Job::draw(topology, vertices), add_buffer);
    Pipeline::new(job, stages.iter().map(|(stage, source)| glsl(*stage, source)))
}

#[track_caller]
fn assert_captures(pipeline: Pipeline, expected: &[&[f32]]) {
    pipeline.check(|drawn| {
        let found = Vec::from_iter((0..expected.len()).map(|i| drawn.output.captured::<f32>(i)));
        assert_eq!(found, expected);
    });
}

/// Draws two points, for which `v` is 10 and 20.
#[track_caller]
fn assert_vertex_captures(outputs: &str, stores: &str, expected: &[&[f32]]) {
    let source = format!(
        "{outputs}
        void main() {{ float v = 10 * gl_VertexIndex; gl_PointSize = 1.0; {stores} }}"
    );
    assert_captures(capturing(Topology::Points, &[(Vertex, &source)], expected), expected);
}

#[test]
fn gaps_and_several_buffers() {
    assert_vertex_captures(
        "layout(location = 0, xfb_buffer = 0, xfb_offset = 12, xfb_stride = 20) out float a;
        layout(location = 1, xfb_buffer = 1, xfb_offset = 4) out float b[2];
        layout(location = 3, xfb_buffer = 0, xfb_offset = 0) out vec2 c;
        layout(location = 4) out float uncaptured;",
        "a = v; b = float[](v + 1, v + 2); c = vec2(v + 3, v + 4); uncaptured = 9;",
        &[
            &[13.0, 14.0, GAP, 10.0, GAP, 23.0, 24.0, GAP, 20.0, GAP],
            &[GAP, 11.0, 12.0, GAP, 21.0, 22.0],
        ],
    );
}

#[test]
fn position_and_point_size() {
    assert_vertex_captures(
        "layout(xfb_buffer = 0, xfb_stride = 24) out;
        layout(xfb_buffer = 0) out gl_PerVertex {
            layout(xfb_offset = 8) vec4 gl_Position;
            layout(xfb_offset = 0) float gl_PointSize;
        };
        void nudge(inout float part) { part += 1; }",
        "gl_Position = vec4(v); gl_Position.y = 2; nudge(gl_Position.w); gl_PointSize = v / 10;",
        &[&[1.0, GAP, 10.0, 2.0, 10.0, 11.0, 2.0, GAP, 20.0, 2.0, 20.0, 21.0]],
    );
}

#[test]
fn clip_distances() {
    assert_vertex_captures(
        "out gl_PerVertex { float gl_PointSize; layout(xfb_offset = 0) float gl_ClipDistance[2]; };",
        "gl_ClipDistance[0] = v; gl_ClipDistance[1] = v + 1;",
        &[&[10.0, 11.0, 20.0, 21.0]],
    );
}

#[test]
fn a_block_that_is_captured_in_part() {
    assert_vertex_captures(
        "layout(location = 0, xfb_buffer = 0, xfb_stride = 16) out Out {
            layout(xfb_offset = 8) float a;
            float skipped;
            layout(xfb_offset = 0) vec2 b;
        } o;",
        "o.a = v; o.skipped = 9; o.b = vec2(v + 1, v + 2);",
        &[&[11.0, 12.0, 10.0, GAP, 21.0, 22.0, 20.0, GAP]],
    );
}

#[test]
fn a_struct_and_a_matrix() {
    assert_vertex_captures(
        "struct Inner { float a; vec2 b; };
        layout(location = 0, xfb_offset = 4) out Inner s;
        layout(location = 2, xfb_offset = 16) out mat2 m;",
        "s = Inner(v, vec2(1, 2)); m = mat2(3, 4, 5, v);",
        &[&[GAP, 10.0, 1.0, 2.0, 3.0, 4.0, 5.0, 10.0, GAP, 20.0, 1.0, 2.0, 3.0, 4.0, 5.0, 20.0]],
    );
}

#[test]
fn an_array_of_blocks_takes_a_buffer_for_each_element() {
    assert_vertex_captures(
        "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Out { float a; float b; } o[2];",
        "o[0].a = v; o[0].b = v + 1; o[1].a = v + 2; o[1].b = v + 3;",
        &[&[10.0, 11.0, 20.0, 21.0], &[12.0, 13.0, 22.0, 23.0]],
    );
}

#[test]
fn components_of_one_location() {
    assert_vertex_captures(
        "layout(location = 0, component = 0, xfb_offset = 4) out float a;
        layout(location = 0, component = 2, xfb_offset = 0) out float b;",
        "a = v; b = v + 1;",
        &[&[11.0, 10.0, 21.0, 20.0]],
    );
}

#[test]
fn geometry_streams() {
    let geometry = "
        layout(points) in;
        layout(points, max_vertices = 3) out;
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out float a;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out Second { float b; };
        void main() {
            b = gl_PrimitiveIDIn + 10; EmitStreamVertex(1); EndStreamPrimitive(1);
            a = gl_PrimitiveIDIn + 20; gl_PointSize = 1.0; EmitStreamVertex(0); EndStreamPrimitive(0);
            b = gl_PrimitiveIDIn + 30; EmitStreamVertex(1); EndStreamPrimitive(1);
        }";
    let expected: &[&[f32]] = &[&[20.0, 21.0, GAP], &[10.0, 30.0, 11.0, 31.0]];
    let stages = [(Vertex, QUIET_VERTEX), (Geometry, geometry)];
    assert_captures(capturing(Topology::Points, &stages, expected), expected);
}

#[test]
fn the_position_of_each_emitted_vertex() {
    let geometry = "
        layout(points) in;
        layout(points, max_vertices = 2) out;
        out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; float gl_PointSize; };
        void emit(float x) {
            gl_Position = vec4(x, gl_PrimitiveIDIn, 0, 1);
            gl_PointSize = 1.0;
            EmitVertex();
        }
        void main() { emit(5); emit(6); }";
    let points = [[5.0, 0.0], [6.0, 0.0], [5.0, 1.0], [6.0, 1.0]].map(|[x, y]| [x, y, 0.0, 1.0]);
    let (stages, expected) =
        ([(Vertex, QUIET_VERTEX), (Geometry, geometry)], [points.as_flattened()]);
    assert_captures(capturing(Topology::Points, &stages, &expected), &expected);
}

#[test]
fn tessellated_lines() {
    let control = format!("layout(vertices = 1) out; void main() {{ {LEVELS_OF_ONE} }}");
    let evaluation = "
        layout(isolines) in;
        layout(location = 0, xfb_offset = 0) out vec2 along;
        void main() { along = vec2(gl_TessCoord.x, gl_TessLevelOuter[1]); }";
    let stages = [(Vertex, QUIET_VERTEX), (TessControl, &control), (TessEvaluation, evaluation)];
    let expected: &[&[f32]] = &[&[0.0, 1.0, 1.0, 1.0, GAP, GAP]];
    assert_captures(capturing(Topology::Patches(1), &stages, expected), expected);
}
