//! The state that changes how texels are addressed: render scale and unnormalised coordinates.

mod functions;
mod parameters;
mod sampling;
mod slots;
mod texels;

use super::Context;
use crate::TextureId;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Dim, Edit, Image, ImageKind, Module, Op, Value};
use crate::state::StateReader;
use functions::Functions;
use slots::Scale;

pub(super) use parameters::bind_textures;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (m, state) = (&*context.m, &context.state);
    if !m.may_use_between(Op::Sample, Op::QueryLod) && !m.may_use(Op::Texel) {
        return Ok(());
    }
    let (mut normalizes, mut counts) = (false, false);
    for value in context.landmarks() {
        if m[value].op == Op::Call {
            // Only once parameters are bound is it known whether the callee samples it.
            for &arg in m.args(value).iter().filter(|&&arg| is_unnormalized(m, state, arg)) {
                normalizes = true;
                counts |= m.as_image(m.innermost(m.ty(arg))).is_some_and(can_be_scaled);
            }
        } else if let Some(texture) = m.texture_operand(value) {
            let in_texels = m[value].op.needs_sampler() && is_unnormalized(m, state, texture);
            normalizes |= in_texels;
            counts |= needs_scale(m, value, in_texels);
        }
    }
    let scales = counts && *state.render_scale();
    if normalizes || scales { apply(context, normalizes, scales) } else { Ok(()) }
}

fn apply(context: &mut Context<'_>, normalizes: bool, scales: bool) -> Result<()> {
    parameters::bind_where(context, |m, value| {
        normalizes && m[value].op.needs_sampler() || scales && needs_scale(m, value, false)
    })?;
    let mut functions = None;
    if scales {
        let (m, state) = (&*context.m, &context.state);
        let scaled = m.all_code().filter_map(|value| {
            let texture = m.texture_operand(value)?;
            let in_texels = m[value].op.needs_sampler() && is_unnormalized(m, state, texture);
            needs_scale(m, value, in_texels).then(|| m.root(texture))
        });
        let roots = scaled.collect();
        if slots::assign(context, roots) {
            functions = Some(Functions::define(context.m)?);
        }
    }
    let (state, mut is_approximate) = (&context.state, false);
    context.scratch.rewriter.run(context.m, |m, value| {
        let Some(texture) = m.texture_operand(value) else { return Ok(Edit::Keep) };
        let samples = m[value].op.needs_sampler();
        let in_texels = samples && is_unnormalized(m, state, texture);
        let scale = match functions.filter(|_| needs_scale(m, value, in_texels)) {
            Some(functions) => Scale::of(m, functions, texture)?,
            None => None,
        };
        match scale {
            None if !in_texels => Ok(Edit::Keep),
            Some(scale) if !samples => texels::scaled(m, value, scale),
            _ => {
                is_approximate |= scale.is_some() && sampling::has_offset_at_any_level(m, value);
                sampling::adjusted(m, value, in_texels, scale).map(Edit::Replace)
            }
        }
    })?;
    if is_approximate {
        let message = "a sample's texel offset grows with the texture's scale in texels of the nearest level, \
            which is not exact where two levels of a scaled texture are blended";
        context.report(Code::OffsetApproximated, message);
    }
    context.mark_changed();
    context.scratch.call_order.update(context.m)
}

/// The guest samples it with coordinates in texels, where the host takes them from 0 to 1.
fn is_unnormalized(m: &Module, state: &StateReader<'_>, texture: Value) -> bool {
    let image = m.as_image(m.innermost(m.ty(texture)));
    image.is_some_and(|image| image.has_levels() && image.dim != Dim::Cube)
        && (m.global_of(texture).and_then(|global| TextureId::of(m, global)))
            .is_some_and(|id| state.is_unnormalized(id, m.entry().stage))
}

/// Only planes are scaled. An input attachment is read at the host's own pixel.
fn can_be_scaled(image: Image) -> bool {
    matches!(image.dim, Dim::D2 | Dim::Rect) && image.kind != ImageKind::Subpass
}

/// An operand or the result counts the texels of a texture that may be scaled.
fn needs_scale(m: &Module, value: Value, is_unnormalized: bool) -> bool {
    let Some(image) = m.as_image(m.ty(m.arg(value, 0))).filter(|&image| can_be_scaled(image))
    else {
        return false;
    };
    match m[value].op {
        Op::QueryLevels | Op::QuerySamples => false,
        op if op.needs_sampler() => {
            is_unnormalized || image.dim == Dim::Rect || sampling::has_offset(m, value)
        }
        _ => true,
    }
}
