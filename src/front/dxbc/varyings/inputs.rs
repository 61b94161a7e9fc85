//! Reads the registers of a signature.

use super::Bank;
use super::ports::{Backing, Port, Side};
use super::ranges::Shape;
use crate::builder::{Builtin, Type, Value, Variable};
use crate::error::{Result, ensure, refuse};
use crate::front::dxbc::Reader;
use crate::front::dxbc::access::Kind;
use crate::front::dxbc::opcodes::Opcode;
use crate::front::dxbc::operand::{File, Index, Lanes, Operand};
use crate::front::dxbc::program::Instruction;

/// Where an input is taken.
#[derive(Clone, Copy)]
pub(super) enum At {
    Vertex(Value),
    Centroid,
    Sample(Value),
    Offset(Value),
}

impl Reader<'_> {
    pub(super) fn read_register(
        &mut self,
        source: &Operand,
        bank: Bank,
        index: Index,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        self.varyings[bank].check(index)?;
        let side = self.varyings[bank].side;
        if source.file == File::Output || side.is_output && !side.has_vertices() {
            let offset = self.offset(index)?;
            return Ok(self.kept(
                bank,
                index.constant,
                offset,
                lanes,
                wanted.unwrap_or(Kind::Uint),
            ));
        }
        let expected = 1 + u8::from(side.has_vertices());
        ensure!(source.index_count == expected, "this {} needs {expected} indices", side.noun());
        let vertex = side.has_vertices().then(|| self.vertex(bank, source.indices[0]));
        self.read_at(bank, index, vertex.transpose()?.map(At::Vertex), lanes, wanted)
    }

    fn vertex(&mut self, bank: Bank, index: Index) -> Result<Value> {
        let count = self.stage.vertices[usize::from(bank == Bank::Outputs)];
        let is_inside = index.relative.is_some() || index.constant < count;
        ensure!(is_inside, "there is no vertex {} among {count}", index.constant);
        // Neither Direct3D nor GLSL defines a vertex that the primitive lacks.
        self.index(index)
    }

    /// What is added to a register's number.
    pub(super) fn offset(&mut self, index: Index) -> Result<Option<Value>> {
        index.relative.map(|_| self.index(Index { constant: 0, ..index })).transpose()
    }

    fn read_at(
        &mut self,
        bank: Bank,
        index: Index,
        at: Option<At>,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        let Some(offset) = self.offset(index)? else {
            return Ok(self.assemble(bank, index.constant, at, &lanes, wanted));
        };
        let (b, signature) = (self.b, &self.varyings[bank]);
        let range = signature.indexed_ranges.around(index.constant);
        let Some(shape) = range.and_then(|range| Shape::of(range, &signature.ports)) else {
            refuse!(Invalid, "the {} signature has none of the registers", signature.side.noun())
        };
        let row = shape.row(b, index.constant, Some(offset), !self.options.unguarded);
        let row = match signature.array_around(index.constant).filter(|_| at.is_none()) {
            Some(array) => b.get(b.element(array.variable, row)),
            None => b.extract(self.gather(bank, &shape, at), row),
        };
        Ok(shape.select(b, row, &lanes))
    }

    /// An array of registers.
    pub(super) fn gather(&self, bank: Bank, shape: &Shape, at: Option<At>) -> Value {
        let lanes = Lanes::from_iter(shape.lanes.clone());
        let row = |register| self.assemble(bank, register, at, &lanes, Some(shape.kind));
        self.b.construct(shape.ty(), shape.registers.clone().map(row))
    }

    /// Components of a register, from the elements that have them. Any others are 0.
    pub(super) fn assemble(
        &self,
        bank: Bank,
        register: u32,
        at: Option<At>,
        lanes: &[u32],
        wanted: Option<Kind>,
    ) -> Value {
        let (b, signature) = (self.b, &self.varyings[bank]);
        let owner = |lane: &u32| {
            let has = |it: &Port<'_>| it.element.lanes().contains(lane);
            signature.ports.iter().position(|it| it.element.register == register && has(it))
        };
        let kinds = lanes.iter().filter_map(owner).map(|it| signature.ports[it].kind);
        let common = || kinds.reduce(|one, other| if one == other { one } else { Kind::Uint });
        let kind = wanted.or_else(common).unwrap_or(Kind::Uint);
        let parts =
            lanes.chunk_by(|one, other| owner(one) == owner(other)).map(|run| {
                match owner(&run[0]).map(|it| &signature.ports[it]) {
                    Some(port) => self.cast(self.load(signature.side, port, at, run), kind),
                    None => b.undefined(kind.ty(run.len() as u32)),
                }
            });
        b.construct(kind.ty(lanes.len() as u32), parts)
    }

    fn load(&self, side: Side, port: &Port<'_>, at: Option<At>, lanes: &[u32]) -> Value {
        let b = self.b;
        let own = Lanes::from_iter(lanes.iter().map(|lane| lane - port.element.first));
        let of_vertex = |variable: Variable| match at {
            Some(At::Vertex(vertex)) => b.element(variable, vertex),
            _ => variable,
        };
        let spread = |scalar: Value| self.repeat(scalar, port.kind, own.count());
        match port.backing {
            Backing::Located { variable, is_flat } => {
                let whole = match at.filter(|_| !is_flat) {
                    Some(At::Centroid) => b.at_centroid(variable),
                    Some(At::Sample(sample)) => b.at_sample(variable, sample),
                    Some(At::Offset(offset)) => b.at_offset(variable, offset),
                    _ => b.get(of_vertex(variable)),
                };
                if port.element.count == 1 { spread(whole) } else { b.swizzle(whole, &own) }
            }
            Backing::Array(builtin, first) => {
                let array = of_vertex(side.builtin(b, builtin));
                let parts = own.iter().map(|lane| b.element(array, first + lane));
                b.construct(Type::FLOAT.vector(own.count()), parts)
            }
            Backing::Builtin(Builtin::Position) => {
                b.swizzle(of_vertex(side.builtin(b, Builtin::Position)), lanes)
            }
            Backing::Builtin(Builtin::FragmentCoordinate) => self.pixel_position(port, lanes),
            Backing::Builtin(Builtin::VertexId) => {
                let [id, base] = [Builtin::VertexId, Builtin::BaseVertex];
                spread(b.sub(b.builtin_input(id), b.builtin_input(base)))
            }
            Backing::Builtin(builtin) => spread(self.cast(side.builtin(b, builtin), port.kind)),
        }
    }

    pub(super) fn repeat(&self, scalar: Value, kind: Kind, count: u32) -> Value {
        self.b.construct(kind.ty(count), [scalar])
    }

    /// GLSL has the reciprocal of w, and moves x and y to the sample whenever it shades samples.
    fn pixel_position(&self, port: &Port<'_>, lanes: &[u32]) -> Value {
        let (b, varyings) = (self.b, &self.varyings);
        let coordinate = b.builtin_input(Builtin::FragmentCoordinate);
        let modes = varyings.modes[port.element.register as usize];
        for (&lane, mode) in lanes.iter().map(|lane| (lane, modes[*lane as usize])) {
            if mode.is_at_centroid() {
                b.caveat("SV_Position is not moved to the centroid of a partly covered pixel");
            } else if lane >= 2 && varyings.is_per_sample && !mode.is_per_sample() {
                b.caveat(
                    "z and w of SV_Position are the sample's, not those of the pixel's centre",
                );
            }
        }
        if lanes.iter().all(|&lane| lane == 2 || lane < 2 && !varyings.is_per_sample) {
            return b.swizzle(coordinate, lanes);
        }
        let part = |&lane: &u32| {
            let own = b.get(b.element(coordinate, lane));
            match lane {
                3 => b.div(1.0, own),
                0 | 1 if modes[lane as usize].is_per_sample() => {
                    b.add(b.floor(own), b.element(b.builtin_input(Builtin::SamplePosition), lane))
                }
                0 | 1 if varyings.is_per_sample => b.add(b.floor(own), 0.5),
                _ => own,
            }
        };
        b.construct(Type::FLOAT.vector(lanes.len() as u32), lanes.iter().map(part))
    }

    /// Interpolates an input at another place than its declaration says.
    pub(super) fn evaluate(&mut self, it: &Instruction<'_>) -> Result<()> {
        let (b, destination, source) = (self.b, &it.operands[0], &it.operands[1]);
        ensure!(
            source.file == File::Input && self.program.stage == crate::Stage::Fragment,
            "only a pixel shader's input can be interpolated"
        );
        let at = match it.opcode {
            Opcode::EvalSampleIndex => At::Sample(self.read(&it.operands[2], 1, Kind::Int)?),
            Opcode::EvalSnapped => {
                let steps = b.extract_field(self.read(&it.operands[2], 3, Kind::Int)?, 0, 4);
                At::Offset(b.mul(b.convert(steps, Type::VEC2), 1.0 / 16.0))
            }
            _ => At::Centroid,
        };
        let (index, inputs) = (source.indices[0], &self.varyings[Bank::Inputs]);
        inputs.check(index)?;
        let lanes = source.lanes(destination.mask);
        let is_system = |port: &&Port<'_>| {
            port.element.register == index.constant
                && lanes.iter().any(|lane| port.element.lanes().contains(lane))
                && port.kind == Kind::Float
                && !matches!(port.backing, Backing::Located { .. })
        };
        if let Some(port) = inputs.ports.iter().find(is_system) {
            let semantic = port.element.semantic;
            ensure!(
                !matches!(port.backing, Backing::Builtin(_)),
                "{semantic:?} is not interpolated"
            );
            refuse!(Unsupported, "GLSL cannot interpolate {semantic:?} elsewhere");
        }
        if lanes.is_empty() {
            return Ok(());
        }
        let value = self.read_at(Bank::Inputs, index, Some(at), lanes, Some(Kind::Float))?;
        let value = b.as_float(value);
        let value = if source.takes_magnitude { b.abs(value) } else { value };
        self.write_floats(it, destination, if source.negates { b.neg(value) } else { value })
    }
}
