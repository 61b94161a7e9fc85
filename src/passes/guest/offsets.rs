//! Texel offsets that GLSL cannot take: those known only at run time or beyond its range, and a
//! fetch's from a buffer or a multisampled texture.

use crate::Stage;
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
            in texels of the nearest level, which is not exact where two levels are blended";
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
    let mut shift = m.convert(offset, Scalar::F32)?;
    if m.image_of(args.image)?.has_levels() {
        let mut level = m.int(0);
        if let Some(lod) = level_of_detail(m, args)? {
            let levels = m.texture(
                Op::QueryLevels,
                TextureArgs { image: args.image, ..TextureArgs::default() },
            )?;
            let last = m.op_with(Op::Subtract, levels, 1)?;
            let range = [lod, m.float(0.0), m.convert(last, Scalar::F32)?];
            let nearest = m.op(Op::Clamp, &range).and_then(|lod| m.op(Op::RoundEven, &[lod]))?;
            level = m.convert(nearest, Scalar::I32)?;
        }
        shift = extent(m, args, level).and_then(|size| m.op(Op::Divide, &[shift, size]))?;
    }
    args.divisor.map_or(Ok(shift), |divisor| m.op(Op::Multiply, &[shift, divisor]))
}

/// The texels along each axis of a level, as floats.
fn extent(m: &mut Module, args: TextureArgs, level: Value) -> Result<Value> {
    let query = TextureArgs { image: args.image, lod: Some(level), ..TextureArgs::default() };
    let (axes, size) = (m.image_of(args.image)?.axes(), m.texture(Op::QuerySize, query)?);
    m.leading(size, axes).and_then(|size| m.convert(size, Scalar::F32))
}

/// The level that a sample takes, unless that is the first.
fn level_of_detail(m: &mut Module, args: TextureArgs) -> Result<Option<Value>> {
    let mut lod = match (args.lod, args.dx.zip(args.dy), args.coordinate) {
        (Some(lod), ..) => return Ok(Some(lod).filter(|&lod| !m.is_zero(lod))),
        (_, Some((dx, dy)), _) => {
            let first = m.int(0);
            let size = extent(m, args, first)?;
            let mut texels =
                |change| m.op(Op::Multiply, &[change, size]).and_then(|it| m.op(Op::Length, &[it]));
            let steps = [texels(dx)?, texels(dy)?];
            let (longer, one) = (m.op(Op::Max, &steps)?, m.float(1.0));
            m.op(Op::Max, &[longer, one]).and_then(|step| m.op(Op::Log2, &[step]))?
        }
        (.., Some(coordinate)) if m.entry().stage == Stage::Fragment => {
            let mut at = m.leading(coordinate, m.image_of(args.image)?.axes())?;
            if let Some(divisor) = args.divisor {
                at = m.op(Op::Divide, &[at, divisor])?;
            }
            let query =
                TextureArgs { image: args.image, coordinate: Some(at), ..TextureArgs::default() };
            // The first component has the sampler's limits, which come after a bias.
            m.texture(Op::QueryLod, query)
                .and_then(|it| m.extract(it, args.bias.is_some().into()))?
        }
        _ => return Ok(args.min_lod),
    };
    for (op, operand) in [(Op::Add, args.bias), (Op::Max, args.min_lod)] {
        lod = operand.map_or(Ok(lod), |operand| m.op(op, &[lod, operand]))?;
    }
    Ok(Some(lod))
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
