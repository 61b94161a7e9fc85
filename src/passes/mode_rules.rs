//! Checks an entry point's modes against what GLSL needs, and drops those that it cannot state.

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, ensure, refuse};
use crate::extension::Extension;
use crate::ir::{DerivativeGroup, ModeFlags, Primitive};

pub(super) fn check(context: &Context<'_>) -> Result<()> {
    let (m, stage) = (&*context.m, context.stage());
    let modes = m.entry().modes;
    let is_passthrough = stage == Stage::Geometry && m.is_passthrough();
    let missing = match stage {
        Stage::TessellationControl if modes.vertices.is_none() => "the size of its output patch",
        Stage::TessellationEvaluation
            if !matches!(
                modes.input,
                Some(Primitive::Triangles | Primitive::Quads | Primitive::Isolines)
            ) =>
        {
            "its tessellation domain"
        }
        Stage::Geometry if modes.input.and_then(Primitive::vertex_count).is_none() => {
            "its input primitive"
        }
        Stage::Geometry if modes.output.is_none() && !is_passthrough => "its output primitive",
        Stage::Geometry if modes.vertices.is_none() && !is_passthrough => {
            "how many vertices it emits at most"
        }
        Stage::Compute if modes.workgroup_size.is_none() => "its workgroup size",
        _ => "",
    };
    if !missing.is_empty() {
        refuse!(Unsupported, "the {stage} shader does not state {missing}, which GLSL needs");
    }
    for size in modes.workgroup_size.into_iter().flatten() {
        ensure!(
            m.ty(size).is_integer() && m.evaluate(size)? as i32 > 0,
            "a workgroup size that is not positive"
        );
    }
    if let Some((group, sizes)) = modes.derivative_group.zip(modes.workgroup_size) {
        let [x, y, z] = [m.evaluate(sizes[0])?, m.evaluate(sizes[1])?, m.evaluate(sizes[2])?];
        let fits = match group {
            DerivativeGroup::Quads => x % 2 == 0 && y % 2 == 0,
            DerivativeGroup::Linear => x.wrapping_mul(y).wrapping_mul(z) % 4 == 0,
        };
        ensure!(
            fits,
            "a workgroup of {x} by {y} by {z} does not divide into the groups of four that its \
             derivatives need; if specialisation constants give its size, set them in the request"
        );
    }
    ensure!(
        stage != Stage::TessellationControl || modes.vertices != Some(0),
        "an output patch of 0 vertices"
    );
    ensure!(modes.invocations != Some(0), "a geometry shader with 0 invocations");
    Ok(())
}

/// Reports the modes that the text cannot state.
pub(super) fn report_losses(context: &mut Context<'_>) {
    let modes = context.m.entry().modes;
    let tessellates = modes.input.is_some() || modes.spacing.is_some() || modes.winding.is_some();
    if context.stage() == Stage::TessellationControl
        && (tessellates || modes.flags.contains(ModeFlags::POINT_MODE))
    {
        context.report(
            Code::TessellationModesMoved,
            "GLSL states the tessellation domain, spacing and winding in the evaluation shader; \
             this control shader's are in the reflection only",
        );
    }
    if modes.flags.contains(ModeFlags::FLOAT_CONTROLS) {
        context.report(
            Code::FloatControlsDropped,
            "GLSL cannot prescribe denormals, rounding or signed zeros; the driver's defaults apply",
        );
    }
    let reconvergence = [
        (ModeFlags::FULL_QUADS | ModeFlags::QUAD_DERIVATIVES, Extension::QuadControl),
        (ModeFlags::UNIFORM_CONTROL_FLOW, Extension::UniformControlFlow),
        (ModeFlags::MAXIMAL_RECONVERGENCE, Extension::MaximalReconvergence),
    ];
    for (flags, extension) in reconvergence {
        if modes.flags.intersects(flags) && !context.host.has(extension) {
            context.m.entries[0].modes.flags -= flags;
            let message = format!(
                "{} has no {}, so its guarantee is lost",
                context.host.api(),
                extension.name()
            );
            context.report(Code::ReconvergenceDropped, message);
        }
    }
}
