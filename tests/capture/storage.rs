//! Where the records of a vertex shader go on a host without transform feedback.

use std::ops::Range;

use glslgen::SupportBlock;

use crate::harness::Stage::Vertex;
use crate::harness::{Job, Topology};
use crate::kit::{Capture, GAP, glsl, state};

/// Buffer 0 gets `100 × instance + vertex`, and buffer 1 its negative and a gap.
fn with_draw(
    (vertices, instances): (Range<u32>, Range<u32>),
    expected: &[&[f32]],
    check: impl FnOnce(&mut Capture<'_>),
) {
    let source = "layout(location = 0) out vec2 a;
        void main() { a.x = 100 * gl_InstanceIndex + gl_VertexIndex; a.y = -a.x; }";
    let state = state(
        "topology = 'triangles'
        [transform_feedback]
        0.outputs = [{ location = 0, count = 1 }]
        1 = { stride = 8, outputs = [{ location = 0, component = 1, count = 1 }] }",
    );
    let mut block = SupportBlock::default();
    (block.capture_first_vertex, block.capture_vertex_count) =
        (vertices.start, vertices.len() as u32);
    let job = Job::draw(Topology::Triangles, vertices).instances(instances);
    check(&mut Capture { stages: &[glsl(Vertex, source)], state, job, block, expected });
}

#[test]
fn instances_follow_each_other_whatever_the_first_vertex_and_instance() {
    let first = [204., 205., 206., 304., 305., 306.];
    let second = first.map(|number: f32| [-number, GAP]);
    with_draw((4..7, 2..4), &[&first, second.as_flattened()], |capture| {
        capture.check_native();
        capture.check_in_storage();
    });
}

#[test]
fn only_primitives_that_fit_all_buffers_are_written() {
    let first = [1., 2., 3., GAP, GAP, GAP];
    let second = [-1., GAP, -2., GAP, -3., GAP, GAP, GAP, GAP, GAP];
    with_draw((1..7, 0..1), &[&first, &second], |capture| {
        capture.check_native();
        capture.check_in_storage();
    });
}

#[test]
fn each_topology_stops_at_its_last_whole_primitive() {
    let source = "layout(location = 0) out float a;
        void main() { a = gl_VertexIndex; gl_PointSize = 1.0; }";
    let stages = &[glsl(Vertex, source)];
    for (name, topology, written) in [
        ("points", Topology::Points, [0., 1., 2., 3., 4.]),
        ("lines", Topology::Lines, [0., 1., 2., 3., GAP]),
        ("triangles", Topology::Triangles, [0., 1., 2., GAP, GAP]),
    ] {
        let state = state(&format!(
            "topology = '{name}'
            transform_feedback.0.outputs = [{{ location = 0, count = 1 }}]"
        ));
        let (job, mut block) = (Job::draw(topology, 0..6), SupportBlock::default());
        block.capture_vertex_count = 6;
        let capture = Capture { stages, state, job, block, expected: &[&written] };
        capture.check_native();
        capture.check_in_storage();
    }
}

#[test]
fn records_start_at_the_offsets_in_the_block() {
    let expected: &[&[f32]] = &[&[GAP, GAP, 2., 3., 4.], &[GAP, -2., GAP, -3., GAP, -4., GAP]];
    with_draw((2..8, 0..1), expected, |capture| {
        capture.block.capture_offsets = [8, 4, 0, 0];
        capture.check_in_storage();
    });
}

#[test]
fn an_offset_past_the_end_writes_nothing() {
    with_draw((2..5, 0..1), &[&[GAP; 3], &[GAP; 6]], |capture| {
        capture.block.capture_offsets = [0, u32::MAX - 3, 0, 0];
        capture.check_in_storage();
    });
}

#[test]
fn an_indexed_draw_writes_by_vertex_number_within_the_range() {
    let expected: &[&[f32]] = &[&[2., GAP, 4., GAP, GAP, GAP], &[-2., GAP, GAP, GAP, -4., GAP]];
    with_draw((2..5, 0..1), expected, |capture| {
        capture.job = Job::draw(Topology::Triangles, 0..6).indexed(&[4, 2, 4, 1, 5, 2], 0);
        capture.check_in_storage();
    });
}
