//! Texel offsets that GLSL cannot take: those known only at run time or beyond its range, and a
//! fetch's from a buffer or a multisampled texture.

use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Dialect, Dim, Edit, Module, Op, Scalar, TextureArgs, Value};
use crate::passes::Context;

pub(in crate::passes) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let has_textures = m.dialect == Dialect::Guest && m.may_use_between(Op::Sample, Op::Fetch);
    if !has_textures || !m.all_code().any(|value| needs_help(m, value)) {
        return Ok(());
    }
    let mut is_approximate = false;
    context.rewrite(|m, value| {
        if !needs_help(m, value) {
            return Ok(Edit::Keep);
        }
        let (op, args) = (m[value].op, m.texture_args(value));
        match (op, args.offset, args.offsets) {
            (_, _, Some(offsets)) => gather_apart(m, args, offsets),
            (Op::Fetch, Some(offset), _) => shifted(m, op, args, offset),
            (_, offset, _) => {
                is_approximate = true;
                in_coordinates(m, args, offset.unwrap_or(value))
                    .and_then(|shift| shifted(m, op, args, shift))
            }
        }
        .map(Edit::Replace)
    })?;
    if is_approximate {
        let message = "a sample's texel offset is not a constant from -8 to 7, so it is added to the coordinate: \
            in texels of the explicit level, or else of level 0";
        context.report(Code::OffsetApproximated, message);
    }
    Ok(())
}

fn needs_help(m: &Module, value: Value) -> bool {
    if !m[value].op.is_texture() {
        return false;
    }
    let args = m.texture_args(value);
    let is_small =
        |part: Value| m.literal_bits(part).is_some_and(|bits| (-8..8).contains(&(bits as i32)));
    let fits = |offset: Value| {
        is_small(offset)
            || m[offset].is_literal()
                && m.args(offset).iter().all(|&part| is_small(part))
                && m.ty(offset).is_vector()
    };
    let takes_none = || {
        m.as_image(m.ty(args.image))
            .is_some_and(|image| image.multisampled || image.dim == Dim::Buffer)
    };
    args.offsets.is_some_and(|offsets| !m[offsets].is_constant())
        || m[value].op != Op::Gather
            && args.offset.is_some_and(|offset| !fits(offset) || takes_none())
}

fn shifted(m: &mut Module, op: Op, args: TextureArgs, shift: Value) -> Result<Value> {
    let coordinate = args.coordinate.unwrap_or(shift);
    let shift = m.resize(shift, m.ty(coordinate).rows(), 0)?;
    let coordinate = Some(m.op(Op::Add, &[coordinate, shift])?);
    m.texture(op, TextureArgs { coordinate, offset: None, ..args })
}

fn in_coordinates(m: &mut Module, args: TextureArgs, offset: Value) -> Result<Value> {
    let (image, mut shift) = (m.image_of(args.image)?, m.convert(offset, Scalar::F32)?);
    if image.has_levels() {
        let mut level = m.int(0);
        if let Some(lod) = args.lod {
            let wanted = m.op(Op::RoundEven, &[lod]).and_then(|lod| m.convert(lod, Scalar::I32))?;
            let levels = m.texture(
                Op::QueryLevels,
                TextureArgs { image: args.image, ..TextureArgs::default() },
            )?;
            let last = m.op_with(Op::Subtract, levels, 1)?;
            level = m.op(Op::Clamp, &[wanted, level, last])?;
        }
        let size = m.texture(
            Op::QuerySize,
            TextureArgs { image: args.image, lod: Some(level), ..TextureArgs::default() },
        )?;
        let size = m.leading(size, image.axes()).and_then(|size| m.convert(size, Scalar::F32))?;
        shift = m.op(Op::Divide, &[shift, size])?;
    }
    args.divisor.map_or(Ok(shift), |divisor| m.op(Op::Multiply, &[shift, divisor]))
}

/// Each of four offsets gives the last texel of a gather of its own.
fn gather_apart(m: &mut Module, args: TextureArgs, offsets: Value) -> Result<Value> {
    let mut code = None;
    let texels = m.vector_from(4, |m, index| {
        let offset = Some(m.extract(offsets, index)?);
        let done = m.texture(Op::Gather, TextureArgs { offset, offsets: None, ..args })?;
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
