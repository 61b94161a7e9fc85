//! Samples with a level or a bias that GLSL has no function for: on a rectangle, and with a
//! comparison on an array or a cube. Gradients can select any level.

use super::measures::{Face, extent, has_derivatives, position};
use super::replace;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::extension::Extension;
use crate::host::Host;
use crate::ir::{Dim, Image, Lanes, Module, Name, Op, TextureArgs, Type, Value};
use crate::passes::Context;

/// Past any texture's last level, and small enough for the square of its gradient to be finite.
const HIGHEST_LEVEL: f32 = 40.0;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_first = |m: &Module, value| m.texture_args(value).lod.is_some_and(|it| m.is_zero(it));
    replace(context, |m, it| is_sparse_on_cubes(m, it) && is_first(m, it), ask_by_gather)?;
    let (host, mut is_approximate) = (context.host, false);
    replace(
        context,
        |m, value| needs_help(m, host, value),
        |m, value| {
            let args = m.texture_args(value);
            let (image, plain) =
                (m.image_of(args.image)?, TextureArgs { lod: None, bias: None, ..args });
            if !has_gradients(host, image) {
                is_approximate |= has_derivatives(m) || !args.lod.is_some_and(|it| m.is_zero(it));
                return m.texture(Op::Sample, plain);
            }
            let [dx, dy] = gradients(m, args, image)?.map(Some);
            m.texture(Op::SampleExplicit, TextureArgs { dx, dy, ..plain })
        },
    )?;
    if is_approximate {
        let message = format!(
            "without {}, OpenGL compares against a cube array only at the implicit level, \
            which is exact only for a texture that has one level",
            Extension::ShadowLod.name()
        );
        context.report(Code::LodApproximated, message);
    }
    let has_dx = |m: &Module, value| m.texture_args(value).dx.is_some();
    if replace(context, |m, it| is_sparse_on_cubes(m, it) && has_dx(m, it), ask_by_gather)? {
        let message = "GLSL tells the residency of a comparison against a cube array only at the \
            implicit level or the first, so the first level's stands for the chosen one's";
        context.report(Code::ResidencyAssumed, message);
    }
    Ok(())
}

/// GLSL has no function for it with a level, and glslang 12 crashes on the ones with gradients.
fn is_sparse_on_cubes(m: &Module, value: Value) -> bool {
    let args = m.texture_args(value);
    args.sparse.and(args.reference).is_some()
        && m.as_image(m.ty(args.image)).is_some_and(|it| it.dim == Dim::Cube && it.arrayed)
}

/// A gather reaches the texels that a sample of the first level blends, so it has their residency.
fn ask_by_gather(m: &mut Module, value: Value) -> Result<Value> {
    let mut args = m.texture_args(value);
    let Some(place) = args.sparse.take() else { return Ok(value) };
    m.texture(Op::SampleExplicit, args).and_then(|outcome| m.store(place, outcome))?;
    let sparse = Some(m.add_local(Name::NONE, Type::VEC4));
    let TextureArgs { image, coordinate, reference, .. } = args;
    m.texture(Op::Gather, TextureArgs { coordinate, reference, sparse, ..TextureArgs::of(image) })
}

/// glslang takes gradients for a cube array that compares, and OpenGL does not.
fn has_gradients(host: &Host, image: Image) -> bool {
    host.is_vulkan() || image.dim != Dim::Cube || !image.arrayed
}

fn needs_help(m: &Module, host: &Host, value: Value) -> bool {
    if !matches!(m[value].op, Op::Sample | Op::SampleExplicit) {
        return false;
    }
    let args = m.texture_args(value);
    let Some(image) = m.as_image(m.ty(args.image)) else { return false };
    // The extension has no forms with residency or a least level.
    let has_extension = host.has(Extension::ShadowLod) && args.sparse.or(args.min_lod).is_none();
    let is_first = args.lod.is_some_and(|lod| m.is_zero(lod)) && has_gradients(host, image);
    image.dim == Dim::Rect && args.lod.is_some()
        || args.needs_shadow_lod(image) && (is_first || !has_extension)
}

fn gradients(m: &mut Module, args: TextureArgs, image: Image) -> Result<[Value; 2]> {
    if let Some(bias) = args.bias {
        let (at, factor) = (position(m, args)?, m.op(Op::Exp2, &[bias])?);
        let mut along = |op| m.op(op, &[at]).and_then(|it| m.op(Op::Multiply, &[it, factor]));
        return Ok([along(Op::Dx)?, along(Op::Dy)?]);
    }
    let Some(lod) = args.lod.filter(|&lod| image.has_levels() && !m.is_zero(lod)) else {
        return Ok([m.zero(Type::FLOAT.with_rows(image.axes()))?; 2]);
    };
    // Steps of the same length along both axes, so that no filter is anisotropic.
    let texels = match m.literal_bits(lod).map(|bits| f32::from_bits(bits as u32)) {
        Some(lod) if lod.fract() == 0.0 => m.float(2f32.powi(lod.min(HIGHEST_LEVEL) as i32)),
        _ => {
            let highest = m.float(HIGHEST_LEVEL);
            m.op(Op::Min, &[lod, highest]).and_then(|lod| m.op(Op::Exp2, &[lod]))?
        }
    };
    let step = extent(m, args.image, None).and_then(|size| m.op(Op::Divide, &[texels, size]))?;
    if image.dim != Dim::Cube {
        let zero = (m.float(0.0), 0);
        m[step].name = m.add_name("levelStep");
        return Ok([m.shuffle(&[(step, 0), zero])?, m.shuffle(&[zero, (step, 1)])?]);
    }
    let (face, two) = (Face::of(m, args)?, m.float(2.0));
    let edge = m.op(Op::Multiply, &[face.distance, two])?;
    let step = m.op(Op::Multiply, &[edge, step])?;
    m[step].name = m.add_name("levelStep");
    let mut across = |[x, y, z]: [u32; 3]| {
        let axis = m.swizzle(face.axis, Lanes::default().and(x).and(y).and(z))?;
        m.op(Op::Multiply, &[axis, step])
    };
    Ok([across([1, 2, 0])?, across([2, 0, 1])?])
}
