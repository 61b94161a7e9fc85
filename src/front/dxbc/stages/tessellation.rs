//! The modes of hull and domain shaders.

use crate::error::{Result, ensure, refuse};
use crate::front::dxbc::Reader;
use crate::front::dxbc::opcodes::Opcode as O;
use crate::{Primitive, Spacing, Stage, Winding};

const MOST_POINTS: u32 = 32;

fn domain(number: u32) -> Result<Primitive> {
    Ok(match number {
        1 => Primitive::Isolines,
        2 => Primitive::Triangles,
        3 => Primitive::Quads,
        _ => refuse!(Invalid, "{number} is no domain"),
    })
}

fn spacing(number: u32) -> Result<Spacing> {
    Ok(match number {
        // The tessellator takes `pow2` for `integer`; rounding to a power is the shader's work.
        1 | 2 => Spacing::Equal,
        3 => Spacing::FractionalOdd,
        4 => Spacing::FractionalEven,
        _ => refuse!(Invalid, "{number} is no partitioning"),
    })
}

/// `None` for points. Lines have no use for theirs.
fn winding(number: u32) -> Result<Option<Winding>> {
    Ok(match number {
        1 => None,
        3 => Some(Winding::Clockwise),
        2 | 4 => Some(Winding::CounterClockwise),
        _ => refuse!(Invalid, "{number} is no output primitive"),
    })
}

impl Reader<'_> {
    pub(super) fn declare_tessellation(&mut self) -> Result<()> {
        let (mut own_domain, mut own_spacing, mut own_winding) = (None, None, None);
        self.for_each_mode(|reader, it| {
            match it.opcode {
                O::DclInputControlPointCount | O::DclOutputControlPointCount => {
                    let count = it.bits(11, 6);
                    ensure!(count <= MOST_POINTS, "a patch of {count} control points");
                    let is_output = it.opcode == O::DclOutputControlPointCount;
                    reader.stage.vertices[usize::from(is_output)] = count;
                }
                O::DclTessellatorDomain => own_domain = Some(domain(it.bits(11, 2))?),
                O::DclTessellatorPartitioning => own_spacing = Some(spacing(it.bits(11, 3))?),
                O::DclTessellatorOutputPrimitive => own_winding = Some(winding(it.bits(11, 3))?),
                // The code itself keeps its factors below `dcl_hs_max_tessfactor`.
                _ => {}
            }
            Ok(())
        })?;
        let b = self.b;
        let Some(domain) = own_domain else { refuse!(Invalid, "the shader declares no domain") };
        if self.program.stage == Stage::TessellationEvaluation {
            b.set_domain(domain);
            b.set_upper_left_domain();
            return Ok(());
        }
        let Some((spacing, winding)) = own_spacing.zip(own_winding) else {
            refuse!(Invalid, "the hull shader declares no partitioning or no output primitive")
        };
        b.set_tessellation(domain, spacing, winding);
        // GLSL has no patch without a vertex, and one invocation has to compute the factors.
        b.set_output_vertices(self.stage.vertices[1].max(1));
        Ok(())
    }
}
