//! The state that concerns the position, the point size and clipping. It acts where a vertex is
//! complete, so the shader's own code sees only the guest's values.

mod clipping;
mod outputs;
mod point_size;
mod transform;

use super::{Context, passthrough};
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Global, Module, Op, Span, Type};
use clipping::Clipping;
use point_size::PointSize;
use transform::Transform;

/// The state may change this output of a stage that finishes the position, so that the output no
/// longer has the guest's value.
pub(super) fn may_change(context: &Context<'_>, builtin: Builtin) -> bool {
    let state = &context.state;
    match builtin {
        Builtin::Position => transform::is_needed(context),
        Builtin::PointSize => state.point_size_range().is_some() || *state.render_scale(),
        Builtin::ClipDistance => state.clip_planes().iter().any(Option::is_some),
        _ => false,
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let gives_vertices =
        matches!(context.stage(), Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry);
    if !gives_vertices || !passthrough::finishes_position(context) {
        return Ok(());
    }
    // The built-ins share a stream, and only stream 0 is rasterised.
    let is_diverted =
        |it: &Global| it.varying.stream > 0 && it.varying.builtin == Some(Builtin::Position);
    if context.stage() == Stage::Geometry && context.used_globals().any(is_diverted) {
        return Ok(());
    }
    // Clipping needs the position before it is transformed.
    let clipping = Clipping::plan(context)?;
    let (transform, point_size) = (Transform::plan(context), PointSize::plan(context)?);
    if clipping.is_none() && transform.is_none() && point_size.is_none() {
        return Ok(());
    }
    let finish = |m: &mut Module| {
        clipping.iter().try_for_each(|it| it.emit(m))?;
        transform.iter().try_for_each(|it| it.emit(m))?;
        point_size.iter().try_for_each(|it| it.emit(m))
    };
    let is_emit = |m: &Module, it| matches!(m[it].op, Op::EmitVertex | Op::EmitStreamVertex);
    if context.m.all_code().filter(|&value| is_emit(context.m, value)).count() < 2 {
        return context.at_each_vertex(|m, stream| if stream == 0 { finish(m) } else { Ok(()) });
    }
    let m = &mut *context.m;
    let (name, start) = (m.add_name("finishVertex"), m.code.len());
    let function = m.add_function(name, Type::VOID, &[]);
    finish(m)?;
    m.functions[function.index()].body = Span::new(start, m.code.len());
    // The rewriter keeps only the functions that are in the order.
    m.order.insert(0, function);
    context.at_each_vertex(
        |m, stream| if stream == 0 { m.call(function, &[]).map(drop) } else { Ok(()) },
    )?;
    context.scratch.call_order.update(context.m)
}
