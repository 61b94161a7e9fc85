//! What is left to settle once each texture and image has its real type.

mod bounds;

use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::ir::{Edit, Module, Op, TextureArgs, Type, Value};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    assume_residency(context)?;
    bounds::run(context)?;
    let m = &*context.m;
    let lacks_wide = !context.host.has(Extension::ImageInt64)
        && m.globals.iter().any(|global| is_wide(m, m.ty(global.value)));
    if !lacks_wide && !m.may_use(Op::QuerySize) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if lacks_wide && m.image_used_by(value).is_some_and(|image| is_wide(m, m.ty(image))) {
            refuse!(Unsupported, "a 64-bit image needs {}", Extension::ImageInt64.name());
        }
        match m[value].op {
            Op::QuerySize => one_axis(m, m.texture_args(value)),
            _ => Ok(Edit::Keep),
        }
    })
}

/// A constant code stands for what GLSL has none for.
fn assume_residency(context: &mut Context<'_>) -> Result<()> {
    let is_assumed =
        |m: &Module, value: Value| m[value].op == Op::IsResident && m[m.arg(value, 0)].is_literal();
    let m = &*context.m;
    if !m.may_use(Op::IsResident) || !m.all_code().any(|value| is_assumed(m, value)) {
        return Ok(());
    }
    let message =
        "GLSL has no residency for buffers and 1D textures, so they are taken to be resident";
    context.report(Code::ResidencyAssumed, message);
    context.rewrite(|m, value| {
        Ok(if is_assumed(m, value) { Edit::Replace(m.boolean(true)) } else { Edit::Keep })
    })
}

fn is_wide(m: &Module, ty: Type) -> bool {
    m.as_image(m.innermost(ty)).is_some_and(|image| image.scalar.bits() == 64)
}

/// An axis that the texture lacks has one texel.
fn one_axis(m: &mut Module, args: TextureArgs) -> Result<Edit> {
    let Some(axis) = args.component else { return Ok(Edit::Keep) };
    let size = m.texture(Op::QuerySize, TextureArgs { component: None, ..args })?;
    match m.literal_bits(axis).filter(|&axis| axis < m.ty(size).rows().into()) {
        Some(axis) => m.component(size, axis as u32).map(Edit::Replace),
        None => Ok(Edit::Replace(m.int(1))),
    }
}
