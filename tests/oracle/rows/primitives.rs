//! What geometry shaders emit, and a control shader's barrier.

use shaderc::ShaderKind::{Geometry, TessControl, TessEvaluation, Vertex};

use super::source::stage;
use crate::harness::{Job, Topology};
use crate::ir::interpret::{Cell, Wire, Wires};
use crate::oracle::kit::{Case, Sink, Want, register};

register!(points, strips, streams, patches);

const NUMBERS: [i32; 2] = [2, 3];

/// Draws a point for each of the numbers, and captures into buffers of so many words.
fn draw(topology: Topology, source: crate::Module, buffers: &[usize]) -> Case {
    let vertex = "layout(location = 0) in int given; layout(location = 0) out int number;
        void main() { number = given; }";
    let job = Job::draw(topology, 0..2).attribute(0, &NUMBERS);
    let job = buffers.iter().fold(job, |job, &words| job.capture(&vec![-1; words]));
    Case::module(source).with_stage(stage(Vertex, &[], vertex)).job(job)
}

fn geometry(source: &str, buffers: &[usize]) -> Case {
    let source = format!("layout(points) in; layout(location = 0) in int number[]; {source}");
    let inputs = NUMBERS.map(|number| Wires::from([(Wire::at(0, 0), Cell::exact(number as u32))]));
    draw(Topology::Points, stage(Geometry, &[], &source), buffers).invocations(inputs.to_vec())
}

fn points() -> Vec<Case> {
    let source = "
        layout(points, max_vertices = 4) out;
        layout(location = 0, xfb_offset = 0) out ivec2 pair;
        void main() { for (int i = 0; i < number[0]; i++) { pair = ivec2(number[0], i); gl_PointSize = 1; EmitVertex(); } }";
    let expected = [2, 0, 2, 1, 3, 0, 3, 1, 3, 2, -1, -1];
    vec![geometry(source, &[12]).expect_in(Sink::Captured(0), Want::all(&expected))]
}

/// Without the end of the first strip, a line would join the two.
fn strips() -> Vec<Case> {
    let source = "
        layout(line_strip, max_vertices = 4) out;
        layout(location = 0, xfb_offset = 0) out int tag;
        void main() {
            for (int i = 0; i < 4; i++) {
                tag = number[0] * 10 + i;
                EmitVertex();
                if (i == 1) EndPrimitive();
            }
        }";
    let expected = [20, 21, 22, 23, 30, 31, 32, 33, -1, -1];
    vec![geometry(source, &[10]).expect_in(Sink::Captured(0), Want::all(&expected))]
}

fn streams() -> Vec<Case> {
    let source = "
        layout(points, max_vertices = 4) out;
        layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out int first;
        layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out int second;
        void main() {
            second = -number[0] * 10; EmitStreamVertex(1); EndStreamPrimitive(1);
            first = number[0]; gl_PointSize = 1; EmitStreamVertex(0); EndStreamPrimitive(0);
            second = number[0] * 100; EmitStreamVertex(1); EndStreamPrimitive(1);
        }";
    let case = geometry(source, &[3, 5])
        .expect_in(Sink::Captured(0), Want::all(&[2, 3, -1]))
        .expect_in(Sink::Captured(1), Want::all(&[-20, 200, -30, 300, -1]));
    vec![case]
}

/// Each invocation reads what the other wrote before the barrier.
fn patches() -> Vec<Case> {
    let control = "
        layout(vertices = 2) out;
        layout(location = 0) in int number[];
        layout(location = 0) out int square[];
        layout(binding = 0) buffer Results { int results[]; };
        void main() {
            square[gl_InvocationID] = number[gl_InvocationID] * number[gl_InvocationID];
            barrier();
            results[gl_InvocationID] = square[1 - gl_InvocationID];
            gl_TessLevelOuter[gl_InvocationID] = 1;
        }";
    let evaluation = "
        layout(isolines) in;
        layout(location = 0) in int square[];
        void main() { gl_Position = vec4(square[0]); }";
    let vertices = (0..)
        .zip(NUMBERS)
        .map(|(vertex, it)| (Wire::at(0, 0).of_vertex(vertex), Cell::exact(it as u32)));
    let case = draw(Topology::Patches(2), stage(TessControl, &[], control), &[])
        .with_stage(stage(TessEvaluation, &[], evaluation))
        .invocations(vec![Wires::from_iter(vertices); 2])
        .storage(0, &[0; 2])
        .expect(0, &[9, 4]);
    vec![case]
}
