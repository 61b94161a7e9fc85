//! What is left to settle once each texture and image has its real type.

use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::ir::{Edit, Module, Op, TextureArgs, Type};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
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
