//! SPIR-V may state a tessellation mode in either stage. GLSL wants the patch size in the control
//! shader and the others in the evaluation shader.

use std::fmt::Debug;

use crate::error::{Result, refuse};
use crate::ir::{ModeFlags, Modes};
use crate::passes::Context;
use crate::{Interface, Primitive, Spacing, Stage, Tessellation, Winding};

/// Takes what the neighbours state. Returns the tessellation modes that are then known.
pub(super) fn take(context: &mut Context<'_>) -> Result<Tessellation> {
    let (stage, request) = (context.stage(), context.request);
    let (previous, next) = (request.previous.as_deref(), request.next.as_deref());
    let mut modes = context.m.entry().modes;
    let mut known = Tessellation::default();
    match stage {
        Stage::TessellationControl => {
            known = merged(context, of(&modes), next)?;
            modes.vertices = known.output_vertices;
            let moved = |it: Tessellation| (it.domain, it.spacing, it.winding, it.point_mode);
            if next.is_some_and(|next| moved(next.tessellation) == moved(known)) {
                (modes.input, modes.spacing, modes.winding) = (None, None, None);
                modes.flags -= ModeFlags::POINT_MODE;
            }
        }
        Stage::TessellationEvaluation => {
            known = merged(context, of(&modes), previous)?;
            (modes.input, modes.spacing, modes.winding) =
                (known.domain, known.spacing, known.winding);
            modes.flags.set(ModeFlags::POINT_MODE, known.point_mode == Some(true));
        }
        Stage::Geometry if let Some(primitive) = previous.and_then(|it| it.primitive) => {
            // The primitive follows from this.
            context.state.tessellation();
            modes.input = modes.input.or(Some(primitive));
        }
        _ => {}
    }
    context.m.entries[0].modes = modes;
    Ok(known)
}

/// Makes up what only a neighbour can say, where no text is made.
pub(super) fn stand_in(context: &mut Context<'_>) {
    let is_guest = context.m.dialect == crate::ir::Dialect::Guest;
    let (stage, state, modes) = (context.stage(), &context.state, &mut context.m.entries[0].modes);
    match stage {
        Stage::TessellationControl if modes.vertices.is_none() => {
            modes.vertices = state.tessellation().output_vertices.or(Some(32));
        }
        Stage::TessellationEvaluation => modes.input = modes.input.or(Some(Primitive::Triangles)),
        Stage::Geometry if modes.input.is_none() && is_guest => {
            modes.input = state.topology().or(Some(Primitive::Triangles));
        }
        _ => {}
    }
}

fn of(modes: &Modes) -> Tessellation {
    Tessellation {
        domain: modes.input,
        spacing: modes.spacing,
        winding: modes.winding,
        point_mode: modes.flags.contains(ModeFlags::POINT_MODE).then_some(true),
        output_vertices: modes.vertices,
        ..Tessellation::default()
    }
}

fn merged(
    context: &Context<'_>,
    own: Tessellation,
    neighbour: Option<&Interface>,
) -> Result<Tessellation> {
    let Some(neighbour) = neighbour else { return Ok(own) };
    let (other, given) = (neighbour.tessellation, context.state.tessellation());
    let stages = [context.stage(), neighbour.stage];
    let sizes = [own.output_vertices, other.output_vertices];
    Ok(Tessellation {
        domain: agreed(
            stages,
            "domain",
            [own.domain, other.domain],
            given.domain,
            Primitive::qualifier,
        )?,
        spacing: agreed(
            stages,
            "spacing",
            [own.spacing, other.spacing],
            given.spacing,
            Spacing::qualifier,
        )?,
        winding: agreed(
            stages,
            "winding",
            [own.winding, other.winding],
            given.winding,
            Winding::qualifier,
        )?,
        output_vertices: agreed(stages, "patch size", sizes, given.output_vertices, |it| it)?,
        point_mode: own.point_mode.or(other.point_mode),
        ..own
    })
}

/// Two stages may differ only where the state overrules both.
fn agreed<T: Copy + PartialEq, Shown: Debug>(
    stages: [Stage; 2],
    what: &str,
    [own, other]: [Option<T>; 2],
    given: Option<T>,
    show: fn(T) -> Shown,
) -> Result<Option<T>> {
    match own.zip(other) {
        Some((own, other)) if own != other && given.is_none() => refuse!(
            Invalid,
            "the {} shader's {what} is {:?}, but the {} shader's is {:?}",
            stages[0],
            show(own),
            stages[1],
            show(other)
        ),
        _ => Ok(own.or(other)),
    }
}
