//! Textures and images that the host cannot declare as they are.

use super::measures::extent;
use crate::TextureId;
use crate::error::{Result, error, refuse};
use crate::extension::Extension;
use crate::host::Feature;
use crate::ir::{Dim, Global, Image, ImageFormat, ImageKind, Module, Op, Role, Scalar, Value};
use crate::passes::{Context, textures};

/// Vulkan has no rectangles, but a plane with one level is the same once coordinates are divided.
pub(super) fn rectangles_as_planes(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() {
        return Ok(());
    }
    let as_plane = |_: &Context<'_>, _: &Global, image: Image| {
        (image.dim == Dim::Rect).then_some(Image { dim: Dim::D2, ..image })
    };
    textures::redeclare(context, as_plane, |m, op, mut args| {
        if op.needs_sampler() {
            args =
                extent(m, args.image, None).and_then(|size| m.stretched(args, Op::Divide, size))?;
        } else if matches!(op, Op::Fetch | Op::QuerySize) && m.image_of(args.image)?.has_levels() {
            args.lod = Some(m.int(0));
        }
        m.texture(op, args)
    })
}

/// For a buffer texture that the state gives such a format: what each component is divided by.
fn snorm_divisors(context: &Context<'_>, global: &Global) -> Option<[f32; 4]> {
    let id = TextureId::of(context.m, global)?;
    let (greatest, count) = match context.state.texture(id, context.stage()).ty?.format? {
        ImageFormat::R8Snorm => (127.0, 1),
        ImageFormat::Rg8Snorm => (127.0, 2),
        ImageFormat::Rgba8Snorm => (127.0, 4),
        ImageFormat::R16Snorm => (32767.0, 1),
        ImageFormat::Rg16Snorm => (32767.0, 2),
        ImageFormat::Rgba16Snorm => (32767.0, 4),
        _ => return None,
    };
    // A component that the format lacks is 0 or 1 already.
    Some([0, 1, 2, 3].map(|lane| if lane < count { greatest } else { 1.0 }))
}

pub(super) fn snorm_buffers_as_integers(context: &mut Context<'_>) -> Result<()> {
    if context.host.offers(Feature::SnormBufferTextures) {
        return Ok(());
    }
    let divisors_of = |context: &Context<'_>, global: &Global| {
        let image = context.m.image_in(global)?;
        let is_texture_buffer = image.dim == Dim::Buffer && image.kind != ImageKind::Storage;
        is_texture_buffer.then(|| snorm_divisors(context, global))?
    };
    let found = |global| TextureId::of(context.m, global).zip(divisors_of(context, global));
    let buffers = Vec::from_iter(context.used_globals().filter_map(found));
    let as_integers = |context: &Context<'_>, global: &Global, image| {
        divisors_of(context, global).map(|_| Image { scalar: Scalar::I32, ..image })
    };
    textures::redeclare(context, as_integers, |m, op, args| {
        let done = m.texture(op, args)?;
        let id = m.global_of(args.image).and_then(|global| TextureId::of(m, global));
        match buffers.iter().find(|buffer| op == Op::Fetch && Some(buffer.0) == id) {
            Some(&(_, divisors)) => normalized(m, done, divisors),
            None => Ok(done),
        }
    })
}

/// The least integer means -1, as the one after it does.
fn normalized(m: &mut Module, texel: Value, divisors: [f32; 4]) -> Result<Value> {
    let divisors = m.vector_from(4, |m, lane| Ok(m.float(divisors[lane as usize])))?;
    let quotient =
        m.convert(texel, Scalar::F32).and_then(|it| m.op(Op::Divide, &[it, divisors]))?;
    let least = m.float(-1.0);
    m.op(Op::Max, &[quotient, least])
}

pub(super) fn check_lengths(context: &Context<'_>) -> Result<()> {
    if context.host.has(Extension::NonUniform) {
        return Ok(());
    }
    let m = &*context.m;
    let is_open = |global: &&Global| {
        let ty = m.ty(global.value);
        m.is_opaque(ty) && m.element_count(ty).is_none()
    };
    if let Some(global) = context.used_globals().find(is_open) {
        refuse!(
            Unsupported,
            "{} is an array of descriptors without a size, which the host does not have; give its length in the state",
            m.describe_texture(global)
        );
    }
    Ok(())
}

/// A guessed format would give wrong texels, or worse, so the state has to say.
pub(super) fn check_formats(context: &Context<'_>) -> Result<()> {
    let m = &*context.m;
    if context.host.has(Extension::FormattedLoad) || !m.may_use(Op::ImageLoad) {
        return Ok(());
    }
    for load in m.all_code().filter(|&value| m[value].op == Op::ImageLoad) {
        let image = m.image_of(m.arg(load, 0))?;
        if image.kind != ImageKind::Storage || image.format.is_some() {
            continue;
        }
        let (name, remedy) = match m.global_of(m.arg(load, 0)) {
            Some(global) if global.role != Role::HandleTable => {
                (m.describe_texture(global), "give it a type with its format in the state")
            }
            _ => ("an image whose handle could not be traced".into(), "build it with its format"),
        };
        let extension = Extension::FormattedLoad.name();
        let error = error!(
            Unsupported,
            "{name} is read without a format, and the host lacks {extension}; {remedy}"
        );
        return Err(m.blame(load, error));
    }
    Ok(())
}
