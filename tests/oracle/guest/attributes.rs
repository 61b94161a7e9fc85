//! Attributes by address, through each of the five stages.

use super::scaffold::*;
use crate::builder::{Builtin, Location, Operand, Type, Value, Variable};
use crate::harness::{Job, Topology, wants_hardware};
use crate::ir::interpret::{Cell, Wire, Wires};
use crate::oracle::kit::{Case, Sink, Venue, Want, register};
use crate::{Builder, Primitive, Spacing, Stage, Target, ir};

register!(by_run_time_address, by_constant_address, all_generics, vertex_inputs, order_of_stores);

const STAGES: [Stage; 5] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
    Stage::Fragment,
];

/// The words from address 0 that each stage reads or writes.
const WORDS: u32 = 184;
const POINT_SIZE: u32 = 0x6c;
const POSITION: u32 = 0x70;
const GENERICS: u32 = 0x80;
const DISTANCES: u32 = 0x2c0;
/// A patch has its outer levels at 0, its inner ones at 0x10, and location 9 here.
const PATCH: u32 = 0x30;

/// Location, first component, type, components, and elements.
type Generic = (u32, u32, Type, u32, u32);

const MIXED: &[Generic] = &[
    (0, 0, Type::FLOAT, 4, 1),
    (1, 0, Type::FLOAT, 2, 1),
    (2, 0, Type::INT, 4, 1),
    (4, 0, Type::FLOAT, 1, 1),
    (4, 2, Type::FLOAT, 2, 1),
    (5, 0, Type::FLOAT, 4, 2),
    (7, 0, Type::UINT, 3, 2),
];

#[derive(Clone)]
struct Pipeline {
    generics: Vec<Generic>,
    stages: Vec<Stage>,
    has_distances: bool,
    is_indexed: bool,
}

/// What the vertex shader writes to each address, enabled or not.
fn word(vertex: u32, address: u32) -> u32 {
    let number = match address {
        ..0x18 | POINT_SIZE | 0x7c => 1.0,
        POSITION | 0x74 => 0.0,
        0x78 => 0.25 * vertex as f32,
        _ => (1000 * vertex + address) as f32,
    };
    f32::to_bits(number)
}

fn patch_wire(address: u32) -> Option<Wire> {
    match address {
        ..0x10 => Some(Wire::builtin(ir::Builtin::TessLevelOuter, address / 4)),
        0x10..0x18 => Some(Wire::builtin(ir::Builtin::TessLevelInner, address / 4 - 4)),
        PATCH..0x40 => Some(Wire::at(9, address / 4 % 4)),
        _ => None,
    }
}

impl Pipeline {
    /// The scalar at an address, if it is enabled.
    fn wire(&self, stage: Stage, address: u32) -> Option<Wire> {
        let (location, lane) = (address.wrapping_sub(GENERICS) / 16, address / 4 % 4);
        let covers = |&(first, component, _, rows, count): &Generic| {
            (first..first + count).contains(&location)
                && (component..component + rows).contains(&lane)
        };
        match address {
            POINT_SIZE..GENERICS if stage == Stage::Fragment => None,
            POINT_SIZE => Some(Wire::builtin(ir::Builtin::PointSize, 0)),
            POSITION..GENERICS => Some(Wire::builtin(ir::Builtin::Position, lane)),
            DISTANCES..0x2d4 if self.has_distances => {
                Some(Wire::builtin(ir::Builtin::ClipDistance, (address - DISTANCES) / 4))
            }
            _ => self.generics.iter().any(covers).then(|| Wire::at(location, lane)),
        }
    }

    fn map(&self, b: &Builder, stage: Stage, is_input: bool) {
        let builtin = |it| if is_input { b.builtin_input(it) } else { b.builtin_output(it) };
        let generic = |at: Location, ty| if is_input { b.input(at, ty) } else { b.output(at, ty) };
        if stage != Stage::Fragment {
            b.map_attribute(builtin(Builtin::PointSize), POINT_SIZE);
            b.map_attribute(builtin(Builtin::Position), POSITION);
        }
        if self.has_distances {
            b.map_attribute(builtin(Builtin::ClipDistances(5)), DISTANCES);
        }
        for &(location, component, ty, rows, count) in &self.generics {
            let ty = if count > 1 { ty.vector(rows).array(count) } else { ty.vector(rows) };
            let varying = generic(Location::new(location).component(component), ty);
            b.map_attribute(varying, GENERICS + 16 * location + 4 * component);
        }
        if stage == STAGES[1 + usize::from(is_input)] {
            b.map_attribute(builtin(Builtin::OuterLevels), 0);
            b.map_attribute(builtin(Builtin::InnerLevels), 0x10);
            b.map_attribute(generic(Location::new(9).patch(), Type::VEC4), PATCH);
        }
    }

    fn for_each_address(&self, b: &Builder, words: u32, body: impl Fn(Operand)) {
        match self.is_indexed {
            true => repeat(b, words, |index| body(b.mul(index, 4).into())),
            false => (0..words).for_each(|index| body((4 * index).into())),
        }
    }

    /// Each stage hands on what it is given. The control shader takes its next vertex's, and the
    /// evaluation shader takes vertex 1, which was 2. One stage also stores what it sees as rows.
    fn code(&self, b: &Builder, stage: Stage, reports: bool) {
        let given =
            |vertex: Value, address| constant(b, 0, b.add(b.mul(vertex, 4 * WORDS), address));
        let report = |row: Value, address: Operand, place: Variable| {
            if reports {
                let offset = b.add(b.mul(row, 4 * WORDS), address);
                b.set(b.storage_memory(0, offset, Type::FLOAT), place);
            }
        };
        let input =
            |address, vertex: Value| b.input_attribute(address, Some(vertex.into()), Type::FLOAT);
        let output = |address| b.output_attribute(address, None, Type::FLOAT);
        let number = |number: u32| b.get(number);
        b.declare_constant_buffer(0, "", Some(3 * 4 * WORDS));
        (stage != Stage::Vertex).then(|| self.map(b, stage, true));
        (stage != Stage::Fragment).then(|| self.map(b, stage, false));
        let id = |builtin| b.as_uint(b.builtin_input(builtin));
        match stage {
            Stage::Vertex => self.for_each_address(b, WORDS, |address| {
                b.set(output(address), b.as_float(given(id(Builtin::VertexId), address)));
                report(id(Builtin::VertexId), address, output(address));
            }),
            Stage::TessellationControl => {
                b.set_output_vertices(3);
                let (own, next) =
                    (id(Builtin::InvocationId), b.rem(b.add(id(Builtin::InvocationId), 1), 3));
                self.for_each_address(b, WORDS, |address| {
                    b.set(
                        b.output_attribute(address, Some(own.into()), Type::FLOAT),
                        input(address, next),
                    );
                });
                self.for_each_address(b, 20, |address| {
                    b.set(b.patch_attribute(address, Type::UINT), given(number(0), address));
                });
                b.barrier();
                self.for_each_address(b, WORDS, |address| {
                    report(
                        own,
                        address,
                        b.output_attribute(address, Some(next.into()), Type::FLOAT),
                    );
                });
            }
            Stage::TessellationEvaluation => {
                b.set_tessellation(Primitive::Quads, Spacing::Equal, None);
                self.for_each_address(b, WORDS, |address| {
                    b.set(output(address), input(address, number(1)));
                    report(number(0), address, input(address, unknown(b, 2)));
                    report(number(1), address, b.patch_attribute(address, Type::FLOAT));
                });
            }
            Stage::Geometry => {
                b.set_geometry(Primitive::Points, Primitive::Points, 1);
                self.for_each_address(b, WORDS, |address| {
                    b.set(output(address), input(address, number(0)));
                    report(number(0), address, input(address, unknown(b, 0)));
                });
                b.emit_vertex(0);
            }
            _ => {
                self.for_each_address(b, WORDS, |address| {
                    report(number(0), address, b.input_attribute(address, None, Type::FLOAT));
                });
                b.set(b.output(0, Type::VEC4), 0.0);
            }
        }
    }

    fn case(&self, stage: Stage) -> Case {
        let addresses = || (0..WORDS).map(|index| 4 * index);
        let row = |vertex| {
            Vec::from_iter(
                addresses().map(|at| self.wire(stage, at).map_or(0, |_| word(vertex, at))),
            )
        };
        let wires = |vertices: &[u32]| {
            let scalars = (0..).zip(vertices).flat_map(|(index, &vertex)| {
                addresses().filter_map(move |at| {
                    Some((self.wire(stage, at)?.of_vertex(index), Cell::exact(word(vertex, at))))
                })
            });
            Wires::from_iter(scalars)
        };
        let (rows, invocations) = match stage {
            Stage::Vertex => {
                let id =
                    |vertex: u32| (Wire::builtin(ir::Builtin::VertexId, 0), Cell::exact(vertex));
                ([0, 1, 2].map(row).concat(), [0, 1, 2].map(|it| Wires::from([id(it)])).into())
            }
            Stage::TessellationControl => ([2, 0, 1].map(row).concat(), vec![wires(&[0, 1, 2]); 3]),
            Stage::TessellationEvaluation => {
                let mut inputs = wires(&[1, 2, 0]);
                inputs.extend(
                    addresses().filter_map(|at| Some((patch_wire(at)?, Cell::exact(word(0, at))))),
                );
                // On OpenGL the distances come as generic varyings.
                for (index, vertex) in (0..).zip([1, 2, 0]) {
                    inputs.extend((0..5).map(|at| {
                        let wire = Wire::at(26 + at / 4, at % 4).of_vertex(index);
                        (wire, Cell::exact(word(vertex, DISTANCES + 4 * at)))
                    }));
                }
                let patch = addresses().map(|at| patch_wire(at).map_or(0, |_| word(0, at)));
                ([row(0), patch.collect()].concat(), vec![inputs])
            }
            _ => {
                let mut inputs = wires(&[2]);
                inputs
                    .extend([0, 1].map(|axis| {
                        (Wire::builtin(ir::Builtin::FragCoord, axis), Cell::default())
                    }));
                (row(2), vec![inputs])
            }
        };
        let job = match self.stages.contains(&Stage::TessellationControl) {
            true => Job::draw(Topology::Patches(3), 0..3),
            false => Job::draw(Topology::Points, if stage == Stage::Vertex { 0 } else { 2 }..3),
        };
        let table =
            Vec::from_iter((0..3).flat_map(|vertex| addresses().map(move |at| word(vertex, at))));
        let case = case(stage, |b| self.code(b, stage, true)).named(format!("{stage}"));
        let case = case
            .job(job.clip_distances(5 * u32::from(self.has_distances)))
            .invocations(invocations);
        let case = case.uniform(0, &table).storage(0, &vec![u32::MAX; rows.len()]).expect(0, &rows);
        let others = self.stages.iter().filter(|&&other| other != stage);
        others.fold(case, |case, &other| {
            case.with_stage(build(other, |b| self.code(b, other, false)))
        })
    }

    fn cases(&self) -> Vec<Case> {
        // NVIDIA's Vulkan crashes on a control shader that reads its point size or distances back.
        let case = |&stage: &Stage| match stage == Stage::TessellationControl && wants_hardware() {
            true => self.case(stage).on(Target::Vulkan, Venue::Absent),
            false => self.case(stage),
        };
        self.stages.iter().map(case).collect()
    }
}

fn mixed(is_indexed: bool) -> Pipeline {
    Pipeline { generics: MIXED.into(), stages: STAGES.into(), has_distances: true, is_indexed }
}

fn by_run_time_address() -> Vec<Case> {
    mixed(true).cases()
}

fn by_constant_address() -> Vec<Case> {
    mixed(false).cases()
}

/// Only Mesa's OpenGL does not count the built-ins among a vertex's 128 components.
fn all_generics() -> Vec<Case> {
    let with = |count| {
        let generics = Vec::from_iter((0..count).map(|location| (location, 0, Type::FLOAT, 4, 1)));
        let stages = vec![Stage::Vertex, Stage::Fragment];
        Pipeline { generics, stages, has_distances: false, is_indexed: true }.case(Stage::Fragment)
    };
    let most = if wants_hardware() { 30 } else { 32 };
    vec![with(most).on(Target::Vulkan, Venue::Absent), with(30).on(Target::OpenGl, Venue::Absent)]
}

/// The low two bits of an address do not count, and a truth is all ones.
fn vertex_inputs() -> Vec<Case> {
    let vertex = reporting_in(Stage::Vertex, |b, report| {
        b.map_attribute(b.input(0, Type::VEC2), 0x80);
        b.map_attribute(b.input(1, Type::IVEC3), 0x94);
        b.map_attribute(b.builtin_input(Builtin::VertexId), 0x2fc);
        let rows = [
            (0x84, 0x4000_0000),
            (0x87, 0x4000_0000),
            (0x88, 0),
            (0x90, 0),
            (0x9c, u32::MAX),
            (0x2fc, 1),
            (0x8000_0084, 0),
        ];
        for (address, wanted) in rows {
            report.word(b.input_attribute(address, None, Type::UINT), wanted);
            report.word(b.input_attribute(unknown(b, address), None, Type::UINT), wanted);
        }
        b.set(b.builtin_output(Builtin::PointSize), 1.0);
    });
    let job = Job::draw(Topology::Points, 1..2)
        .attribute(0, &[[1f32, 2.0]; 2])
        .attribute(1, &[[5, 6, -1]; 2]);
    let fragment = reporting_in(Stage::Fragment, |b, report| {
        b.map_attribute(b.builtin_input(Builtin::FrontFacing), 0x3fc);
        b.map_attribute(b.builtin_input(Builtin::FragmentCoordinate), POSITION);
        report.word(b.input_attribute(0x3fc, None, Type::UINT), u32::MAX);
        report.word(b.input_attribute(unknown(b, 0x3fc), None, Type::INT), u32::MAX);
        report.float(b.input_attribute(unknown(b, 0x74), None, Type::FLOAT), 0.5);
        b.set(b.output(0, Type::VEC4), 0.0);
    });
    vec![vertex.job(job), fragment.with_stage(plain_vertex_shader()).job(Job::fullscreen(1, 1))]
}

/// Stores to components are joined, but not past anything that sees the output.
fn order_of_stores() -> Vec<Case> {
    let case = reporting_in(Stage::Fragment, |b, report| {
        let color = b.output(0, Type::VEC4);
        b.map_attribute(color, 0);
        let fixed = |lane: u32| b.output_attribute(4 * lane, None, Type::FLOAT);
        let indexed = |lane: u32| b.output_attribute(unknown(b, 4 * lane), None, Type::FLOAT);
        let doubling = b.function("doubling", &[], None);
        b.begin_function(doubling);
        b.set(fixed(0), b.mul(fixed(0), 2.0));
        b.end_function();
        let x = b.element(color, 0);
        let between: [(&dyn Fn(), f32); 7] = [
            (&|| b.set(fixed(2), fixed(0)), 1.0),
            (&|| b.set(fixed(0), b.add(x, b.extract(color, 0))), 2.0),
            (&|| b.set(indexed(0), b.add(indexed(0), 2.0)), 3.0),
            (&|| b.set(b.element(color, b.as_int(unknown(b, 0))), 4.0), 4.0),
            (&|| b.set(color, 5.0), 5.0),
            (&|| _ = b.call(doubling, &[]), 2.0),
            (&|| b.when(unknown_truth(b, true), || b.set(x, 7.0)), 7.0),
        ];
        for (step, wanted) in between {
            b.set(fixed(0), 1.0);
            step();
            b.set(fixed(1), 9.0);
            report.float(x, wanted);
        }
        b.set(fixed(3), 8.0);
        b.set(fixed(1), 6.0);
        b.set(fixed(3), 0.5);
    });
    let pixel = [0, 1].map(|axis| (Wire::builtin(ir::Builtin::FragCoord, axis), Cell::default()));
    let case = case
        .with_stage(plain_vertex_shader())
        .job(Job::fullscreen(1, 1))
        .invocations(vec![pixel.into()]);
    vec![case.expect_in(Sink::Pixels, Want::all(&[7f32, 6.0, 5.0, 0.5]))]
}
