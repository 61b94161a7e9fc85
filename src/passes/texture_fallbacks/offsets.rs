//! Texel offsets of samples and fetches that GLSL cannot take: those known only at run time, a
//! guest's beyond the range that all hosts have, and a fetch's from a texture without levels.

use super::measures::moved_by_texels;
use super::replace;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Dialect, Dim, Module, Op, Scalar, TextureArgs, Value};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let mut is_approximate = false;
    replace(context, needs_help, |m, value| {
        let (op, args) = (m[value].op, m.texture_args(value));
        let Some((offset, coordinate)) = args.offset.zip(args.coordinate) else { return Ok(value) };
        let args = if op == Op::Fetch {
            let offset = m.resize(offset, m.ty(coordinate).rows(), 0)?;
            TextureArgs { coordinate: Some(m.op(Op::Add, &[coordinate, offset])?), ..args }
        } else {
            is_approximate = true;
            m.convert(offset, Scalar::F32)
                .and_then(|texels| moved_by_texels(m, op, args, texels))?
        };
        m.texture(op, TextureArgs { offset: None, ..args })
    })?;
    if is_approximate {
        let message = "a sample's texel offset is not a constant from -8 to 7, so it is added to the coordinate: \
            in texels of the nearest level, which is not exact where two levels are blended";
        context.report(Code::OffsetApproximated, message);
    }
    Ok(())
}

fn needs_help(m: &Module, value: Value) -> bool {
    let args = m.texture_args(value);
    let Some(offset) = args.offset.filter(|_| m[value].op != Op::Gather) else { return false };
    let is_small =
        |&part: &Value| m.literal_bits(part).is_some_and(|bits| (-8..8).contains(&(bits as i32)));
    let fits = match m.dialect {
        Dialect::Guest if m.ty(offset).is_scalar() => is_small(&offset),
        Dialect::Guest => m[offset].is_literal() && m.args(offset).iter().all(is_small),
        _ => m[offset].is_constant(),
    };
    let image = m.as_image(m.ty(args.image));
    !fits || image.is_some_and(|image| image.multisampled || image.dim == Dim::Buffer)
}
