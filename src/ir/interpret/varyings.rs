//! Inputs and outputs, scalar by scalar, so that they are the same however a pass declares them.

use std::collections::BTreeMap;

use super::cell::{Cell, Data};
use super::machine::{Machine, World};
use super::{Emitted, Invocation, Result, Stop};
use crate::Stage;
use crate::ir::{Builtin, Global, Module, Op, Qualifiers, Scalar, Storage, Type, Value, Varying};

/// One scalar of an input or an output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wire {
    vertex: u32,
    builtin: Option<&'static str>,
    location: u32,
    /// Within the location or the built-in.
    component: u32,
}

pub(crate) type Wires = BTreeMap<Wire, Cell>;

impl Wire {
    pub fn at(location: u32, component: u32) -> Self {
        Self { vertex: 0, builtin: None, location, component }
    }

    pub fn builtin(builtin: Builtin, component: u32) -> Self {
        // These have other names on the other API, or in another stage.
        let builtin = match builtin {
            Builtin::VertexId => Builtin::VertexIndex,
            Builtin::BaseVertexArb => Builtin::BaseVertex,
            Builtin::BaseInstanceArb => Builtin::BaseInstance,
            Builtin::DrawIndexArb => Builtin::DrawIndex,
            Builtin::PrimitiveIdIn => Builtin::PrimitiveId,
            Builtin::SampleMaskIn => Builtin::SampleMask,
            other => other,
        };
        Self { vertex: 0, builtin: Some(builtin.row().name), location: 0, component }
    }

    pub fn is_builtin(self) -> bool {
        self.builtin.is_some()
    }

    pub fn of_vertex(self, vertex: u32) -> Self {
        Self { vertex, ..self }
    }
}

/// Appends the wires of a type, and moves `location` past them.
fn add_wires(m: &Module, ty: Type, varying: &Varying, location: &mut u32, wires: &mut Vec<Wire>) {
    *location = varying.location.unwrap_or(*location);
    if let Some(builtin) = varying.builtin {
        wires.extend(
            (0..super::values::size(m, ty) as u32).map(|index| Wire::builtin(builtin, index)),
        );
    } else if ty.is_scalar_or_vector() {
        let words = ty.bits().div_ceil(32);
        let components = (0..ty.rows()).map(|row| varying.component + row * words);
        wires.extend(components.map(|at| Wire::at(*location + at / 4, at % 4)));
        *location += (ty.rows() * words).div_ceil(4);
    } else {
        for index in 0..m.part_count(ty).unwrap_or(0) {
            let next = Varying { location: None, ..*varying };
            add_wires(m, m.part_type(ty, index).unwrap(), &next, location, wires);
        }
    }
}

impl Machine<'_> {
    /// A varying's type for one vertex, and how many vertices it has.
    pub fn without_vertices(&self, global: &Global) -> (Type, Option<u32>) {
        let (m, ty) = (self.m, self.m.ty(global.value));
        let members = m.member_varyings[global.members.range()].iter();
        let qualifiers = members.fold(global.varying.qualifiers, |all, it| all | it.qualifiers);
        let by_stage = match self.program.stage {
            Stage::TessellationControl => true,
            Stage::TessellationEvaluation | Stage::Geometry => global.storage == Storage::Input,
            _ => qualifiers.contains(Qualifiers::PER_VERTEX),
        };
        let has_vertices = by_stage
            && !qualifiers.contains(Qualifiers::PATCH)
            && global.varying.builtin.is_none_or(Builtin::is_per_vertex);
        match m.as_array(ty).filter(|_| has_vertices) {
            Some((element, length)) => (element, length.count()),
            None => (ty, None),
        }
    }

    fn wires(&self, global: &Global) -> Vec<Wire> {
        let (m, (ty, vertices)) = (self.m, self.without_vertices(global));
        let (mut wires, mut location) = (Vec::new(), global.varying.location.unwrap_or(0));
        if global.members.is_empty() {
            add_wires(m, ty, &global.varying, &mut location, &mut wires);
        }
        for _ in 0..m.element_count(ty).unwrap_or(0) {
            let members = m.members_of(m.innermost(ty));
            for (member, varying) in members.iter().zip(&m.member_varyings[global.members.range()])
            {
                add_wires(m, member.ty, varying, &mut location, &mut wires);
            }
        }
        let of_vertex = |vertex| wires.iter().map(move |wire| wire.of_vertex(vertex));
        (0..vertices.unwrap_or(1)).flat_map(of_vertex).collect()
    }

    pub fn given(&self, lane: usize, wire: Wire) -> Option<Cell> {
        self.program.setup.invocations.get(self.first + lane)?.get(&wire).copied()
    }

    pub fn starts_as_helper(&self, lane: usize) -> bool {
        self.given(lane, Wire::builtin(Builtin::HelperInvocation, 0)).is_some_and(Cell::is_true)
    }

    pub fn input(&self, lane: usize, global: &Global) -> Data {
        let known =
            global.varying.builtin.and_then(|it| self.builtin(lane, it, self.m.ty(global.value)));
        known.unwrap_or_else(|| {
            let given = self.wires(global).into_iter().map(|wire| self.given(lane, wire));
            given.map(|cell| cell.unwrap_or(Cell::UNDEFINED)).collect()
        })
    }

    /// A pixel has one sample, at its centre, and an input is linear across its quad.
    pub fn interpolate(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Data> {
        let place = self.place(lane, self.m.arg(value, 0))?;
        let mut data = self.load(world, lane, &place)?;
        for axis in (0..2).filter(|_| self.m[value].op == Op::AtOffset) {
            let (offset, bit) = (self.data(lane, self.m.arg(value, 1))[axis], 1 << axis);
            if lane | bit >= self.lanes.len() {
                return Err(Stop::Unsupported("an offset without a whole quad".into()));
            }
            let (low, high) =
                (self.load(world, lane & !bit, &place)?, self.load(world, lane | bit, &place)?);
            for (index, cell) in data.iter_mut().enumerate() {
                let inputs = [*cell, offset, low[index], high[index]];
                let [centre, offset, low, high] = inputs.map(|input| input.float(Scalar::F32));
                *cell = Cell::of_float(centre + offset * (high - low), Scalar::F32)
                    .computed_from(&inputs);
            }
        }
        Ok(data.into_iter().map(|cell| cell.inexact_if(true)).collect())
    }

    fn outputs(&mut self, world: &mut World, lane: usize, stream: Option<u32>) -> Wires {
        let mut outputs = Wires::new();
        for global in self.m.globals.iter().filter(|global| global.storage == Storage::Output) {
            if stream.is_none_or(|stream| stream == global.varying.stream) {
                let cells = self
                    .wires(global)
                    .into_iter()
                    .zip(self.variable(world, lane, global.value).clone());
                outputs.extend(cells.filter(|(_, cell)| *cell != Cell::UNDEFINED));
            }
        }
        outputs
    }

    pub fn emit(&mut self, world: &mut World, lane: usize, value: Value) {
        let m = self.m;
        let stream = m.args(value).first().map_or(0, |&arg| self.data(lane, arg)[0].word());
        let emitted = if matches!(m[value].op, Op::EmitVertex | Op::EmitStreamVertex) {
            let outputs = self.outputs(world, lane, Some(stream));
            // Emitting leaves the outputs of every stream undefined.
            for global in m.globals.iter().filter(|global| global.storage == Storage::Output) {
                self.variable(world, lane, global.value).fill(Cell::UNDEFINED);
            }
            Emitted::Vertex { stream, outputs }
        } else {
            Emitted::EndOfPrimitive { stream }
        };
        self.lanes[lane].emitted.push(emitted);
    }

    pub fn finish(&mut self, world: &mut World) -> Vec<Invocation> {
        let count = self.lanes.len();
        let finish = |lane| Invocation {
            outputs: self.outputs(world, lane, None),
            is_discarded: (self.helpers | self.discarded) >> lane & 1 != 0,
            emitted: std::mem::take(&mut self.lanes[lane].emitted),
        };
        (0..count).map(finish).collect()
    }
}
