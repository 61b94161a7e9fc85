//! Residency and the least level, where the extensions for sparse textures are missing or have no
//! function for them.

use super::measures::level_of_detail;
use super::replace;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Edit, Module, Name, Op, TextureArgs, Value};
use crate::passes::Context;

pub(super) fn assume_residency(context: &mut Context<'_>) -> Result<()> {
    if context.host.has(Extension::SparseTexture) {
        return Ok(());
    }
    let mut is_assumed = false;
    context.rewrite(|m, value| {
        let op = m[value].op;
        if op == Op::IsResident {
            is_assumed = true;
            return Ok(Edit::Replace(m.boolean(true)));
        }
        let mut args = if op.is_texture() { m.texture_args(value) } else { return Ok(Edit::Keep) };
        let Some(place) = args.sparse.take() else { return Ok(Edit::Keep) };
        is_assumed = true;
        m.texture(op, args).and_then(|texel| m.store(place, texel))?;
        Ok(Edit::Replace(m.int(0)))
    })?;
    if is_assumed {
        let extension = Extension::SparseTexture.name();
        let message = format!("without {extension}, every texel is taken to be resident");
        context.report(Code::ResidencyAssumed, message);
    }
    Ok(())
}

pub(super) fn clamp_levels(context: &mut Context<'_>) -> Result<()> {
    let is_clamped = |m: &Module, value| m.texture_args(value).min_lod.is_some();
    let projects = |m: &Module, value| m.texture_args(value).divisor.is_some();
    replace(context, |m, value| is_clamped(m, value) && projects(m, value), divide_through)?;
    if !context.host.has(Extension::SparseClamp) && replace(context, is_clamped, sample_again)? {
        let message = format!(
            "without {}, a sample below its least level is taken again at that level, \
            where the sampler's bias is added and its anisotropy is lost",
            Extension::SparseClamp.name()
        );
        context.report(Code::LodApproximated, message);
    }
    Ok(())
}

/// The extension has no projective forms. Gradients are those of the quotient already.
fn divide_through(m: &mut Module, value: Value) -> Result<Value> {
    let mut args = m.texture_args(value);
    let Some(divisor) = args.divisor.take() else { return Ok(value) };
    for operand in [&mut args.coordinate, &mut args.reference].into_iter().flatten() {
        *operand = m.op(Op::Divide, &[*operand, divisor])?;
    }
    m.texture(m[value].op, args)
}

/// The first sample stays outside the branch, since it may need derivatives.
fn sample_again(m: &mut Module, value: Value) -> Result<Value> {
    let (op, mut args) = (m[value].op, m.texture_args(value));
    let Some(least) = args.min_lod.take() else { return Ok(value) };
    let at_least = TextureArgs { lod: Some(least), bias: None, dx: None, dy: None, ..args };
    let Some(lod) = level_of_detail(m, args)? else {
        return m.texture(Op::SampleExplicit, at_least);
    };
    let result = m.add_local(Name::NONE, m.ty(value));
    m.texture(op, args).and_then(|texel| m.store(result, texel))?;
    let is_below = m.op(Op::Less, &[lod, least])?;
    m.when(is_below, false, |m| {
        m.texture(Op::SampleExplicit, at_least).and_then(|texel| m.store(result, texel))
    })?;
    m.load(result)
}
