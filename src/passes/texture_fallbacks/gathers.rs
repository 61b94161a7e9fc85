//! Gathers with operands that the host cannot take, and those that it rounds the wrong way.

use super::measures::{extent, moved_by_texels, position};
use super::replace;
use crate::error::{Result, ensure};
use crate::host::{Feature, Quirk};
use crate::ir::{Dim, Module, Op, Scalar, TextureArgs, Type, Value};
use crate::passes::{Context, freeze};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    fix_components(context)?;
    let host = context.host;
    // Half a step of the fixed-point number that the hardware makes of a coordinate.
    let half_step = 0.5f32.powi(host.subtexel_bits.min(23) as i32 + 1);
    let is_split = |m: &Module, offsets: &Value| {
        !m[*offsets].is_literal() || !host.offers(Feature::FourOffsetGather)
    };
    let is_added = |m: &Module, offset: &Value| {
        !m[*offset].is_constant() && !host.offers(Feature::VariableGatherOffset)
    };
    let is_nudged = |m: &Module, args: TextureArgs| {
        host.suffers(Quirk::GathersOtherTexelAtBoundaries)
            && m.as_image(m.ty(args.image)).is_some_and(|image| image.dim != Dim::Cube)
    };
    let needs_help = |m: &Module, value: Value| {
        m[value].op == Op::Gather && {
            let args = m.texture_args(value);
            args.offsets.is_some_and(|offsets| is_split(m, &offsets))
                || args.offset.is_some_and(|offset| is_added(m, &offset))
                || is_nudged(m, args)
        }
    };
    let perform = |m: &mut Module, mut args: TextureArgs| {
        if let Some(offset) = args.offset.take_if(|offset| is_added(m, offset)) {
            args = at_corner(m, args, offset, half_step)?;
        } else if is_nudged(m, args) {
            let nudge = m.splat_literal(Type::VEC2, half_step.to_bits().into());
            args = moved_by_texels(m, Op::Gather, args, nudge)?;
        }
        m.texture(Op::Gather, args)
    };
    replace(context, needs_help, |m, value| {
        let args = m.texture_args(value);
        match args.offsets.filter(|offsets| is_split(m, offsets)) {
            Some(offsets) => gather_apart(m, args, offsets, perform),
            None => perform(m, args),
        }
    })
    .map(drop)
}

/// glslang takes only a number from 0 to 3, and no specialisation constant.
fn fix_components(context: &mut Context<'_>) -> Result<()> {
    let is_other = |m: &Module, value: Value| {
        let is_plain = |component| m.literal_bits(component).is_some_and(|number| number < 4);
        m[value].op == Op::Gather && !m.texture_args(value).component.is_none_or(is_plain)
    };
    let mut open = Vec::new();
    replace(context, is_other, |m, value| {
        let args = m.texture_args(value);
        let number = args.component.map_or(Ok(0), |component| m.evaluate(component))? as i32;
        ensure!(
            (0..4).contains(&number),
            "a gather of component {number}, where a texel has 0 to 3"
        );
        open.extend(args.component);
        let component = Some(m.int(number));
        m.texture(Op::Gather, TextureArgs { component, ..args })
    })?;
    if context.host.is_vulkan() {
        freeze::fix(context, open, "chooses the component of a gather");
    }
    Ok(())
}

/// Aims at the corner between the four texels that are wanted. A plain sum of the coordinate and
/// the offset could be rounded across a boundary.
fn at_corner(
    m: &mut Module,
    args: TextureArgs,
    offset: Value,
    half_step: f32,
) -> Result<TextureArgs> {
    let is_normalized = m.image_of(args.image)?.has_levels();
    let size = is_normalized.then(|| extent(m, args.image, None)).transpose()?;
    let (at, half) = (position(m, args)?, m.float(0.5 + half_step));
    let texels = size.map_or(Ok(at), |size| m.op(Op::Multiply, &[at, size]))?;
    let nearest = m.op(Op::Add, &[texels, half]).and_then(|it| m.op(Op::Floor, &[it]))?;
    let corner = m.convert(offset, Scalar::F32).and_then(|it| m.op(Op::Add, &[nearest, it]))?;
    let at = size.map_or(Ok(corner), |size| m.op(Op::Divide, &[corner, size]))?;
    m.with_position(args, at)
}

/// Each of four offsets gives the last texel of a gather of its own, which `gather` emits.
pub(in crate::passes) fn gather_apart(
    m: &mut Module,
    args: TextureArgs,
    offsets: Value,
    gather: impl Fn(&mut Module, TextureArgs) -> Result<Value>,
) -> Result<Value> {
    let mut code = None;
    let texels = m.vector_from(4, |m, index| {
        let offset = Some(m.extract(offsets, index)?);
        let done = gather(m, TextureArgs { offset, offsets: None, ..args })?;
        let Some(texel) = args.sparse else { return m.extract(done, 3) };
        // The code of the first that is not resident, if there is one.
        code = Some(match code {
            Some(earlier) => m
                .op(Op::IsResident, &[earlier])
                .and_then(|is_there| m.select(is_there, done, earlier))?,
            None => done,
        });
        m.load(texel).and_then(|texel| m.extract(texel, 3))
    })?;
    args.sparse.map(|texel| m.store(texel, texels)).transpose()?;
    Ok(code.unwrap_or(texels))
}
