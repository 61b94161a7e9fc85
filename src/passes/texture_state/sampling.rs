//! Samples, gathers and level queries whose coordinates or offsets count the guest's texels.

use super::slots::Scale;
use super::texels::guest_size;
use crate::error::Result;
use crate::ir::{Dim, Module, Op, Scalar, TextureArgs, Value};
use crate::passes::texture_fallbacks::{gather_apart, has_derivatives, moved_by_texels};

pub(super) fn has_offset(m: &Module, value: Value) -> bool {
    let args = m.texture_args(value);
    args.offsets.is_some() || args.offset.is_some_and(|offset| !m.is_zero(offset))
}

/// The size of the texels that its offset counts depends on the level.
pub(super) fn has_offset_at_any_level(m: &Module, value: Value) -> bool {
    let args = m.texture_args(value);
    has_offset(m, value)
        && m[value].op != Op::Gather
        && m.as_image(m.ty(args.image)).is_some_and(|image| image.has_levels())
        && args.lod.map_or(args.dx.is_some() || has_derivatives(m), |lod| !m.is_zero(lod))
}

pub(super) fn adjusted(
    m: &mut Module,
    value: Value,
    is_unnormalized: bool,
    scale: Option<Scale>,
) -> Result<Value> {
    let (op, mut args) = (m[value].op, m.texture_args(value));
    let image = m.image_of(args.image)?;
    if is_unnormalized {
        let size = match scale {
            Some(scale) => guest_size(m, TextureArgs::of(args.image), scale)?,
            None => m.first_size(args.image)?,
        };
        let size = m.leading(size, image.axes()).and_then(|it| m.convert(it, Scalar::F32))?;
        args = m.stretched(args, Op::Divide, size)?;
    }
    let Some(scale) = scale else { return m.texture(op, args) };
    let factor = m.op(Op::Abs, &[scale.value])?;
    if image.dim == Dim::Rect {
        args = m.stretched(args, Op::Multiply, factor)?;
    }
    // The offset stays and the coordinate makes up the rest, so that a scale of 1 changes nothing.
    let perform = |m: &mut Module, mut args: TextureArgs| {
        if let Some(offset) = args.offset.filter(|&offset| !m.is_zero(offset)) {
            let one = m.float(1.0);
            let parts = [m.convert(offset, Scalar::F32)?, m.op(Op::Subtract, &[factor, one])?];
            let rest = m.op(Op::Multiply, &parts)?;
            args = moved_by_texels(m, op, args, rest)?;
        }
        m.texture(op, args)
    };
    match args.offsets {
        Some(offsets) => gather_apart(m, args, offsets, perform),
        None => perform(m, args),
    }
}
