//! Built-in variables, special registers, streams and interpolation.

use super::scaffold::*;
use crate::builder::{Atomic, Builtin, Location, Type, Value};
use crate::harness::{Job, Topology};
use crate::ir::interpret::{Cell, Wire, Wires};
use crate::oracle::kit::{Case, Sink, Want, register};
use crate::{Builder, PipelineState, Primitive, Request, Spacing, Stage, Winding, ir};

register!(
    threads,
    vertices,
    primitives,
    patches,
    fragments,
    helper_invocations,
    y_direction,
    streams
);

fn threads() -> Vec<Case> {
    let case = case(Stage::Compute, |b| {
        b.set_workgroup_size([3, 2, 2]);
        let input = |builtin| b.builtin_input(builtin);
        let group = b.extract(input(Builtin::WorkgroupId), 1);
        let record = b.mul(b.add(b.mul(group, 12), thread(b)), 48);
        let put = |offset: u32, ty, value: Value| {
            b.set(b.storage_memory(0, b.add(record, offset), ty), value)
        };
        let vectors = [Builtin::ThreadId, Builtin::GlobalThreadId, Builtin::WorkgroupCount];
        for (offset, builtin) in (0..).step_by(12).zip(vectors) {
            put(offset, Type::UVEC3, b.get(input(builtin)));
        }
        put(36, Type::UINT, b.packed_thread_id());
        put(40, Type::UINT, b.invocation_info());
        put(44, Type::UINT, b.select(b.thread_kill(), 1u32, 0u32));
    });
    let record = |index: u32| {
        let (group, [x, y, z]) = (index / 12, [index % 3, index / 3 % 2, index / 6 % 2]);
        [x, y, z, x, 2 * group + y, z, 1, 2, 1, x | y << 16 | z << 26, 0, 0]
    };
    let wanted = Vec::from_iter((0..24).map(record));
    vec![case.workgroups([1, 2, 1]).storage(0, &[[9; 12]; 24]).expect(0, &wanted)]
}

fn vertices() -> Vec<Case> {
    let case = reporting_in(Stage::Vertex, |b, report| {
        use Builtin::*;
        for (builtin, wanted) in
            [(VertexId, 12), (InstanceId, 0), (BaseVertex, 10), (BaseInstance, 5), (DrawIndex, 0)]
        {
            report.word(b.builtin_input(builtin), wanted);
        }
        report.word(b.invocation_info(), 0);
        b.set(b.builtin_output(PointSize), 1.0);
    });
    vec![case.job(Job::draw(Topology::Points, 0..1).indexed(&[2], 10).instances(5..6))]
}

/// Vertex n is at x = n.
fn numbering_vertex_shader() -> crate::Module {
    build(Stage::Vertex, |b| {
        b.set(
            b.builtin_output(Builtin::Position),
            b.convert(b.builtin_input(Builtin::VertexId), Type::FLOAT),
        );
        b.set(b.builtin_output(Builtin::PointSize), 1.0);
    })
}

fn primitives() -> Vec<Case> {
    let inputs = [
        (Primitive::Points, Topology::Points, 1),
        (Primitive::Lines, Topology::Lines, 2),
        (Primitive::LinesAdjacency, Topology::LinesAdjacency, 4),
        (Primitive::Triangles, Topology::Triangles, 3),
        (Primitive::TrianglesAdjacency, Topology::TrianglesAdjacency, 6),
    ];
    let taking = |(primitive, topology, count): (_, _, u32)| {
        let case = reporting_in(Stage::Geometry, |b, report| {
            b.set_geometry(primitive, Primitive::LineStrip, 2);
            b.map_attribute(b.builtin_input(Builtin::Position), 0x70);
            report.word(b.invocation_info(), count << 16);
            report.word(b.builtin_input(Builtin::PrimitiveId), 0);
            report.word(b.builtin_input(Builtin::InvocationId), 0);
            let last = b.sub(b.shift_right(b.invocation_info(), 16), 1);
            report.float(
                b.input_attribute(unknown(b, 0x70), Some(last.into()), Type::FLOAT),
                count as f32 - 1.0,
            );
        });
        let wires = [
            (
                Wire::builtin(ir::Builtin::Position, 0).of_vertex(count - 1),
                Cell::exact((count as f32 - 1.0).to_bits()),
            ),
            (Wire::builtin(ir::Builtin::PrimitiveId, 0), Cell::default()),
            (Wire::builtin(ir::Builtin::InvocationId, 0), Cell::default()),
        ];
        let case = case.with_stage(numbering_vertex_shader()).job(Job::draw(topology, 0..count));
        case.invocations(vec![wires.into()]).named(format!("{primitive:?}"))
    };
    inputs.map(taking).into()
}

/// Patches of five vertices become patches of one, and each of those a triangle.
fn patches() -> Vec<Case> {
    let control = |b: &Builder| {
        b.set_output_vertices(1);
        b.set(b.builtin_output(Builtin::OuterLevels), b.construct(Type::FLOAT.array(4), [1.0; 4]));
        b.set(b.builtin_output(Builtin::InnerLevels), b.construct(Type::FLOAT.array(2), [1.0; 2]));
    };
    let evaluation = |b: &Builder| {
        b.set_tessellation(Primitive::Triangles, Spacing::Equal, Some(Winding::Clockwise));
        b.set(b.builtin_output(Builtin::Position), 0.0);
    };
    let first = reporting_in(Stage::TessellationControl, |b, report| {
        control(b);
        report.word(b.invocation_info(), 5 << 16);
        report.word(b.builtin_input(Builtin::PatchVertices), 5);
    });
    let second = reporting_in(Stage::TessellationEvaluation, |b, report| {
        evaluation(b);
        report.word(b.invocation_info(), 1 << 16);
        report.word(b.builtin_input(Builtin::PrimitiveId), 0);
        report.float(
            b.dot(b.builtin_input(Builtin::TessellationCoordinate), b.constant(Type::VEC3, 1.0)),
            1.0,
        );
    });
    let size = (Wire::builtin(ir::Builtin::PatchVertices, 0), Cell::exact(5u32));
    let cases = [
        first
            .with_stage(build(Stage::TessellationEvaluation, evaluation))
            .invocations(vec![Wires::from([size])]),
        second.with_stage(build(Stage::TessellationControl, control)),
    ];
    cases
        .map(|case| {
            case.with_stage(numbering_vertex_shader()).job(Job::draw(Topology::Patches(5), 0..5))
        })
        .into()
}

fn fragments() -> Vec<Case> {
    let at = Location::new;
    let varyings =
        [at(0), at(1).no_perspective(), at(2).flat(), at(3).centroid(), at(4).per_sample()];
    // The second vertex has w = 2. At the pixel's centre it weighs 1/4 on the screen, and so 1/7.
    let vertex = build(Stage::Vertex, |b| {
        let id = b.builtin_input(Builtin::VertexId);
        let is_second = b.select(b.equal(id, 1), 1.0, 0.0);
        b.set(
            b.builtin_output(Builtin::Position),
            b.mul(b.input(0, Type::VEC4), b.add(is_second, 1.0)),
        );
        varyings.iter().for_each(|&at| {
            b.set(b.output(at.invariant(), Type::FLOAT), b.fma(is_second, 28.0, 2.0))
        });
        b.set(b.element(b.builtin_output(Builtin::CullDistances(1)), 0), 3.0);
    });
    let triangle = reporting_in(Stage::Fragment, |b, report| {
        let (input, smooth) = (|builtin| b.builtin_input(builtin), b.input(0, Type::FLOAT));
        let mut near = |value: Value, wanted| {
            report.expect_words(value, Type::FLOAT, vec![Want::Near(wanted, 0.02)])
        };
        for (at, wanted) in varyings.into_iter().zip([6.0, 9.0, 2.0, 6.0, 6.0]) {
            near(b.get(b.input(at, Type::FLOAT)), wanted);
        }
        near(b.at_centroid(smooth), 6.0);
        near(
            b.at_offset(b.input(varyings[1], Type::FLOAT), b.construct(Type::VEC2, [0.25, 0.0])),
            12.5,
        );
        near(b.extract(input(Builtin::CullDistances(1)), 0), 3.0);
        near(b.extract(input(Builtin::FragmentCoordinate), 3), 0.875);
        report.word(b.select(input(Builtin::FrontFacing), 1u32, 0u32), 1);
        report.word(b.extract(input(Builtin::SampleMask), 0), 1);
        for builtin in [Builtin::PrimitiveId, Builtin::SampleId] {
            report.word(input(builtin), 0);
        }
        b.set(b.element(b.builtin_output(Builtin::SampleMask), 0), 1);
        b.set(b.builtin_output(Builtin::Depth), 0.5);
        b.set(b.output(0, Type::VEC4), 1.0);
    });
    let point = reporting_in(Stage::Fragment, |b, report| {
        report.expect_words(
            b.builtin_input(Builtin::PointCoordinate),
            Type::VEC2,
            vec![Want::Near(0.5, 0.01); 2],
        );
        b.set(b.output(0, Type::VEC4), 1.0);
    });
    let one_point = Job::draw(Topology::Points, 0..1).attribute(0, &[[0f32, 0.0, 0.5, 1.0]]);
    vec![
        triangle
            .with_stage(vertex)
            .job(Job::fullscreen(1, 1))
            .expect_in(Sink::Pixels, Want::all(&[1f32; 4])),
        point.with_stage(plain_vertex_shader()).job(one_point).named("a point"),
    ]
}

/// The right pixel is demoted, and the left one sees its register change.
fn helper_invocations() -> Vec<Case> {
    let case = case(Stage::Fragment, |b| {
        let (x, register) =
            (b.extract(b.builtin_input(Builtin::FragmentCoordinate), 0), b.register());
        let change = || {
            b.set(register, b.thread_kill());
            b.dx_fine(b.convert(b.as_int(register), Type::FLOAT))
        };
        let before = change();
        b.when(b.greater(x, 1.0), || b.demote());
        b.set(
            b.output(0, Type::VEC4),
            b.construct(Type::VEC4, [before, change(), b.get(1.0), b.get(1.0)]),
        );
    });
    // Clipping may cut the triangle between the pixels of the second row.
    let row = [0.0, -1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0].map(|it| Want::Near(it, 0.0));
    let wanted = row.into_iter().chain(vec![Want::Any; 8]);
    let case = case.with_stage(plain_vertex_shader()).job(Job::fullscreen(2, 2));
    vec![case.expect_in(Sink::Pixels, wanted)]
}

fn y_direction() -> Vec<Case> {
    let with = |negate_y: bool| {
        let case =
            reporting(|b, report| report.float(b.y_direction(), if negate_y { -1.0 } else { 1.0 }));
        let case = case.request(
            Request::new()
                .state(PipelineState { negate_y: negate_y.into(), ..PipelineState::default() }),
        );
        if negate_y { case.interpreted_only_after_the_passes() } else { case }
    };
    vec![with(false), with(true)]
}

/// Each of two instances emits to two streams, and only stream 0 is drawn.
fn streams() -> Vec<Case> {
    let geometry = case(Stage::Geometry, |b| {
        b.set_geometry(Primitive::Points, Primitive::Points, 2);
        b.set_invocations(2);
        for (stream, number) in [(1, 100), (0, 10)] {
            let id = b.builtin_input(Builtin::InvocationId);
            b.set(b.output(Location::new(stream).stream(stream), Type::INT), b.add(id, number));
            b.set(
                b.builtin_output(Builtin::Position),
                b.construct(Type::VEC4, [0.0, 0.0, 0.5, 1.0]),
            );
            b.set(b.builtin_output(Builtin::PointSize), 1.0);
            b.set(b.builtin_output(Builtin::PrimitiveId), 1000);
            b.set(b.builtin_output(Builtin::Layer), 0);
            b.set(b.builtin_output(Builtin::ViewportIndex), 0);
            b.emit_vertex(stream);
            b.end_primitive(stream);
        }
    });
    let fragment = build(Stage::Fragment, |b| {
        let seen = [Builtin::PrimitiveId, Builtin::Layer, Builtin::ViewportIndex];
        let sum = seen
            .into_iter()
            .fold(b.get(b.input(0, Type::INT)), |sum, it| b.add(sum, b.builtin_input(it)));
        b.atomic(Atomic::Add, b.storage_memory(0, 0, Type::INT), sum);
        b.set(b.output(0, Type::VEC4), 0.0);
    });
    let case = geometry.with_stage(numbering_vertex_shader()).with_stage(fragment);
    vec![case.job(Job::draw(Topology::Points, 0..1)).storage(0, &[0]).expect(0, &[2021])]
}
