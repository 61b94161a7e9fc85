//! Geometry shaders that pass their primitive through: natively where the host and the shader
//! allow it, and else as ordinary ones.
//!
//! A native one cannot change its vertices, so the stage before applies the state that concerns
//! them. Both stages ask [`is_native`], with the same facts, which of them does.

mod emulate;
mod native;
mod redeclare;

use super::{Context, position};
use crate::Stage;
use crate::error::{Result, ensure, error};
use crate::extension::Extension;
use crate::host::Quirk;
use crate::ir::global::passthrough::is_passed;
use crate::ir::global::words::VaryingWords;
use crate::ir::{Builtin, Op, Primitive, Storage};

pub(crate) use crate::ir::global::passthrough::PassthroughFacts;

/// `are_linked`: the geometry shader and the stage before it know of each other.
fn is_native(context: &Context<'_>, facts: &PassthroughFacts, are_linked: bool) -> bool {
    let (host, state) = (context.host, &context.state);
    if !host.has(Extension::Passthrough)
        || host.suffers(Quirk::RejectsPassthrough)
        || !facts.fits_extension
        // The extension passes whole variables. Only a linked stage reads defaults for the rest.
        || facts.withholds_components && !are_linked
    {
        return false;
    }
    let has_adjacency = matches!(
        state.topology().or(facts.input),
        Some(Primitive::LinesAdjacency | Primitive::TrianglesAdjacency)
    );
    if has_adjacency || state.transform_feedback().iter().any(|it| !it.outputs.is_empty()) {
        return false;
    }
    let [moves, clips] =
        [Builtin::Position, Builtin::ClipDistance].map(|it| position::may_change(context, it));
    let sizes = state.point_size().is_some()
        || facts.passes_builtin(Builtin::PointSize)
            && position::may_change(context, Builtin::PointSize);
    if !are_linked {
        return !moves && !clips && !sizes;
    }
    // What the shader reads has to be the guest's.
    let changes =
        [(Builtin::Position, moves), (Builtin::ClipDistance, clips), (Builtin::PointSize, sizes)];
    !changes.into_iter().any(|(builtin, changes)| changes && facts.reads_builtin(builtin))
        && (facts.passes_builtin(Builtin::Position) || !moves && !clips)
}

/// The facts of the next stage, if that passes through natively.
fn native_next<'a>(context: &Context<'a>) -> Option<&'a PassthroughFacts> {
    let next = context.request.next.as_ref()?;
    let facts = next.passthrough.as_ref()?;
    let gives_vertices = matches!(context.stage(), Stage::Vertex | Stage::TessellationEvaluation);
    (gives_vertices && is_native(context, facts, next.is_mutual)).then_some(facts)
}

/// This stage applies the state that concerns the position.
pub(super) fn finishes_position(context: &Context<'_>) -> bool {
    match context.stage() {
        Stage::Geometry => !context.m.is_passthrough(),
        _ => context.is_last_before_raster() || native_next(context).is_some(),
    }
}

/// Chooses the form while the module is as its neighbours know it. Until `run`, only a shader that
/// is to be emulated has an output primitive.
pub(super) fn decide(context: &mut Context<'_>) -> Result<()> {
    context.m.passthrough_facts = PassthroughFacts::of(context.m);
    let Some(facts) = context.m.passthrough_facts else { return Ok(()) };
    let emits = [Op::EmitVertex, Op::EndPrimitive, Op::EmitStreamVertex, Op::EndStreamPrimitive];
    if let Some(emit) = context.m.all_code().find(|&it| emits.contains(&context.m[it].op)) {
        let error = error!(Invalid, "a passthrough shader emits nothing itself");
        return Err(context.m.blame(emit, error));
    }
    for output in context.m.globals.iter().filter(|it| it.storage == Storage::Output) {
        ensure!(
            !output.is_interface || output.varying.stream == 0,
            "a passthrough shader has only stream 0, but {} is in another",
            context.m.describe_global(output)
        );
    }
    let is_linked = context.request.previous.as_ref().is_some_and(|previous| previous.is_mutual);
    let is_native = is_native(context, &facts, is_linked);
    let modes = &mut context.m.entries[0].modes;
    modes.output = (!is_native).then(|| Corners::of(modes.input).primitive);
    Ok(())
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Geometry {
        native_next(context).inspect(|facts| native::withhold(context, facts));
        return Ok(());
    }
    if !context.m.is_passthrough() {
        return Ok(());
    }
    for input in context.m.globals.iter().filter(|it| it.is_interface && is_passed(&it.varying)) {
        ensure!(
            input.storage == Storage::Input && input.is_arrayed(),
            "{} is no input with vertices to pass through",
            context.m.describe_global(input)
        );
    }
    VaryingWords::check_total(context.m)?;
    adopt_kinds(context)?;
    let modes = &mut context.m.entries[0].modes;
    let corners = Corners::of(modes.input);
    modes.vertices = Some(corners.count);
    match modes.output.replace(corners.primitive) {
        Some(_) => emulate::run(context, corners),
        None => native::run(context),
    }
}

/// A mask has no types. What only it names takes the kind of number that the stage before writes.
fn adopt_kinds(context: &mut Context<'_>) -> Result<()> {
    let has_mask = context.m.passthrough_mask.is_some();
    let Some(previous) = context.request.previous.as_ref().filter(|_| has_mask) else {
        return Ok(());
    };
    for index in 0..context.m.globals.len() {
        let input = context.m.globals[index];
        let is_unread = is_passed(&input.varying) && !context.is_used(&input);
        let Some(location) = input.varying.location.filter(|_| is_unread) else { continue };
        let given = previous.outputs().iter().find(|it| it.locations().contains(&location));
        let (ty, m) = (context.m.ty(input.value), &mut *context.m);
        let inner = m.innermost(ty);
        if let Some(scalar) = given.and_then(|output| output.ty.scalar())
            && inner.is_scalar_or_vector()
            && inner.bits() == scalar.bits()
        {
            m[input.value].ty = m.with_innermost(ty, inner.with_scalar(scalar))?;
        }
    }
    Ok(())
}

/// The vertices of an input primitive that are drawn, in the order that keeps its provoking vertex
/// and its winding.
#[derive(Clone, Copy)]
struct Corners {
    primitive: Primitive,
    count: u32,
    first: u32,
    step: u32,
}

impl Corners {
    fn of(input: Option<Primitive>) -> Self {
        let (primitive, count, first, step) = match input {
            Some(Primitive::Points) => (Primitive::Points, 1, 0, 1),
            Some(Primitive::Lines) => (Primitive::LineStrip, 2, 0, 1),
            Some(Primitive::LinesAdjacency) => (Primitive::LineStrip, 2, 1, 1),
            Some(Primitive::TrianglesAdjacency) => (Primitive::TriangleStrip, 3, 0, 2),
            _ => (Primitive::TriangleStrip, 3, 0, 1),
        };
        Self { primitive, count, first, step }
    }
}
