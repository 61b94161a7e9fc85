//! Texture operations on hosts that lack them.

mod declarations;
mod gathers;
mod levels;
mod measures;
mod offsets;
mod samplerless;
mod sparse;

use super::Context;
use crate::error::Result;
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::{Edit, Module, Op, Value};

pub(super) use gathers::gather_apart;
pub(super) use measures::{has_derivatives, moved_by_texels};

/// Each step may leave work for those after it.
pub(super) fn early(context: &mut Context<'_>) -> Result<()> {
    if !context.m.may_use_between(Op::Sample, Op::IsResident) && !context.m.may_use(Op::Texel) {
        return Ok(());
    }
    declarations::rectangles_as_planes(context)?;
    declarations::snorm_buffers_as_integers(context)?;
    let seen = context.m.texture_operands_in_use(context.landmarks());
    if seen.offset.or(seen.offsets).is_some() {
        offsets::run(context)?;
    }
    if context.m.may_use(Op::Gather) {
        gathers::run(context)?;
    }
    if seen.min_lod.is_some() {
        sparse::clamp_levels(context)?;
    }
    if seen.sparse.is_some() || context.m.may_use(Op::IsResident) {
        sparse::assume_residency(context)?;
    }
    if seen.reference.or(seen.lod).is_some() {
        levels::run(context)?;
    }
    Ok(())
}

/// These need the textures' final types, and all queries that the steps above have added.
pub(super) fn late(context: &mut Context<'_>) -> Result<()> {
    declarations::check_lengths(context)?;
    declarations::check_formats(context)?;
    samplerless::run(context)
}

pub(super) fn is_known_to_have(host: &Host, extension: Extension) -> bool {
    host.has(extension) && !host.is_portable()
}

/// Replaces the texture operations that need it. Returns whether there were any.
fn replace(
    context: &mut Context<'_>,
    is_needed: impl Fn(&Module, Value) -> bool,
    mut replacement: impl FnMut(&mut Module, Value) -> Result<Value>,
) -> Result<bool> {
    let is_needed = |m: &Module, value: Value| m[value].op.is_texture() && is_needed(m, value);
    if !context.landmarks().any(|value| is_needed(context.m, value)) {
        return Ok(false);
    }
    context.rewrite(|m, value| match is_needed(m, value) {
        true => replacement(m, value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })?;
    Ok(true)
}
