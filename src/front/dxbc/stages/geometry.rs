//! A geometry shader's modes and streams.

use crate::error::{Result, ensure, refuse};
use crate::front::dxbc::Reader;
use crate::front::dxbc::opcodes::Opcode as O;
use crate::front::dxbc::operand::File;
use crate::front::dxbc::program::Instruction;
use crate::front::dxbc::varyings::Bank;
use crate::{Primitive, Stage};

/// With its vertices.
fn input_primitive(number: u32) -> Result<(Primitive, u32)> {
    Ok(match number {
        1 => (Primitive::Points, 1),
        2 => (Primitive::Lines, 2),
        3 => (Primitive::Triangles, 3),
        6 => (Primitive::LinesAdjacency, 4),
        7 => (Primitive::TrianglesAdjacency, 6),
        8..40 => refuse!(
            Unsupported,
            "the geometry shader has patch input, of {} control points, which GLSL does not have",
            number - 7
        ),
        _ => refuse!(Invalid, "{number} is no input primitive"),
    })
}

fn output_primitive(number: u32) -> Result<Primitive> {
    Ok(match number {
        1 => Primitive::Points,
        3 => Primitive::LineStrip,
        5 => Primitive::TriangleStrip,
        _ => refuse!(Invalid, "{number} is no output topology"),
    })
}

impl Reader<'_> {
    pub(super) fn declare_geometry(&mut self) -> Result<()> {
        let (mut input, mut output, mut most) = (None, None, None);
        self.for_each_mode(|reader, it| {
            match it.opcode {
                O::DclInputPrimitive => input = Some(input_primitive(it.bits(11, 6))?),
                O::DclOutputTopology => {
                    let own = output_primitive(it.bits(11, 7))?;
                    ensure!(
                        output.replace(own).is_none_or(|it| it == own),
                        "streams differ in topology"
                    );
                }
                O::DclMaxOutputVertexCount => most = Some(it.word(0)?),
                O::DclGsInstances => reader.b.set_invocations(it.word(0)?),
                _ => {}
            }
            Ok(())
        })?;
        let Some((input, vertices)) = input else {
            refuse!(Invalid, "the geometry shader declares no input primitive")
        };
        // A shader without outputs need not have a topology.
        let output = output.unwrap_or(Primitive::Points);
        self.b.set_geometry(input, output, most);
        (self.stage.vertices[0], self.stage.gives_points) = (vertices, output == Primitive::Points);
        Ok(())
    }

    pub(super) fn emit(&mut self, it: &Instruction<'_>, emits: bool, cuts: bool) -> Result<()> {
        ensure!(self.program.stage == Stage::Geometry, "only a geometry shader has streams");
        ensure!(it.operands.iter().all(|it| it.file == File::Stream), "the operand is no stream");
        let stream = it.operands.first().map_or(0, |it| it.number());
        if stream != 0 && !self.stage.gives_points {
            refuse!(Unsupported, "stream {stream} has strips, which GLSL has only in stream 0");
        }
        if emits {
            self.store_outputs(Bank::Outputs, stream);
            self.b.emit_vertex(stream);
        }
        if cuts {
            self.b.end_primitive(stream);
        }
        Ok(())
    }
}
