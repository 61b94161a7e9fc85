//! Declares textures and images again, as types that the target has, and refuses them where there
//! can be none.

use rustc_hash::FxHashSet;

use super::{Context, global_index, texture_state};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::ir::{
    Builtin, Edit, Global, Image, ImageFormat, ImageKind, Module, Op, Scalar, Storage, TextureArgs,
    Type, Value,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() {
        refuse_members(context)?;
    }
    if context.m.may_use(Op::Texel) {
        give_formats(context)?;
    }
    if context.stage() != Stage::Fragment {
        refuse_subpass_inputs(context)?;
    } else if context.m.may_use(Op::ImageLoad) && !context.host.is_vulkan() {
        fetch_subpass_inputs(context)?;
    }
    Ok(())
}

/// A member cannot be declared again, nor state an image's format. `loose_uniforms` refuses for Vulkan.
fn refuse_members(context: &Context<'_>) -> Result<()> {
    let (m, mut seen) = (&*context.m, FxHashSet::default());
    let is_struct = |global: &&Global| m.traits(m.ty(global.value)).has_struct;
    for global in
        context.used_globals().filter(|it| it.storage == Storage::Uniform).filter(is_struct)
    {
        let mut pending = vec![m.ty(global.value)];
        while let Some(ty) = pending.pop().map(|ty| m.innermost(ty)) {
            if m.is_struct(ty) && seen.insert(ty) {
                pending.extend(m.members_of(ty).iter().map(|member| member.ty));
            }
            if ty == Type::SAMPLER
                || m.as_image(ty).is_some_and(|it| it.kind != ImageKind::Combined)
            {
                let (name, part) = (m.describe_global(global), m.describe(ty));
                let error = error!(
                    Unsupported,
                    "{name} has {part} inside a struct, where OpenGL takes only combined samplers"
                );
                return Err(m.blame(global.value, error));
            }
        }
    }
    Ok(())
}

fn refuse_subpass_inputs(context: &Context<'_>) -> Result<()> {
    let (m, stage) = (&*context.m, context.stage());
    let is_attachment = |global: &&Global| {
        global.storage == Storage::Uniform
            && m.image_in(global).is_some_and(|it| it.kind == ImageKind::Subpass)
    };
    let Some(global) = context.used_globals().find(is_attachment) else { return Ok(()) };
    let name = m.describe_global(global);
    let error =
        error!(Invalid, "{name} is an input attachment, which a {stage} shader does not have");
    Err(m.blame(global.value, error))
}

/// Declares again, with another image type, each used global that `change` has one for.
fn retype(
    context: &mut Context<'_>,
    change: impl Fn(&Context<'_>, &Global, Image) -> Option<Image>,
) -> Result<Vec<Option<Value>>> {
    let mut retyped = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let ty = context.m.ty(global.value);
        let image =
            context.m.as_image(context.m.innermost(ty)).filter(|_| context.is_used(&global));
        if let Some(image) = image.and_then(|image| change(context, &global, image)) {
            let m = &mut *context.m;
            let inner = m.image_type(image);
            let ty = m.with_innermost(ty, inner)?;
            retyped.resize(index + 1, None);
            retyped[index] = Some(m.add_global(m[global.value].name, ty, global));
        }
    }
    Ok(retyped)
}

fn moved(m: &mut Module, retyped: &[Option<Value>], place: Value) -> Result<Option<Value>> {
    let global = global_index(m, place).and_then(|index| *retyped.get(index)?);
    global.map(|global| m.reroot(place, 0, global)).transpose()
}

/// Retypes, and has `perform` emit each operation again. Its operands name the new texture.
pub(super) fn redeclare(
    context: &mut Context<'_>,
    change: impl Fn(&Context<'_>, &Global, Image) -> Option<Image>,
    mut perform: impl FnMut(&mut Module, Op, TextureArgs) -> Result<Value>,
) -> Result<()> {
    let changed = |global| change(context, global, context.m.image_in(global)?);
    if context.used_globals().find_map(changed).is_none() {
        return Ok(());
    }
    texture_state::bind_textures(context)?;
    let retyped = retype(context, change)?;
    context.rewrite(|m, value| {
        let Some(old) = m.texture_operand(value) else { return Ok(Edit::Keep) };
        let Some(new) = moved(m, &retyped, old)? else { return Ok(Edit::Keep) };
        let args = m.texture_args(value);
        let image = m.paired_like(args, new)?;
        perform(m, m[value].op, TextureArgs { image, ..args }).map(Edit::Replace)
    })?;
    context.prune()
}

/// The format that holds just one such number.
pub(super) fn single_format(scalar: Scalar) -> ImageFormat {
    match scalar {
        Scalar::I32 => ImageFormat::R32i,
        Scalar::U32 => ImageFormat::R32ui,
        Scalar::I64 => ImageFormat::R64i,
        Scalar::U64 => ImageFormat::R64ui,
        _ => ImageFormat::R32f,
    }
}

/// An image with atomics must state its format, and only one is possible.
fn give_formats(context: &mut Context<'_>) -> Result<()> {
    let retyped = retype(context, |context, global, image| {
        let needs_format =
            image.format.is_none() && context.scratch.usage[global.value].atomics > 0;
        needs_format.then_some(Image { format: Some(single_format(image.scalar)), ..image })
    })?;
    if retyped.is_empty() {
        return Ok(());
    }
    context.move_places(|m, place| moved(m, &retyped, place))?;
    context.prune()
}

fn fetch_subpass_inputs(context: &mut Context<'_>) -> Result<()> {
    let retyped = retype(context, |_, _, image| {
        (image.kind == ImageKind::Subpass).then_some(Image { kind: ImageKind::Combined, ..image })
    })?;
    if retyped.is_empty() {
        return Ok(());
    }
    context.report(
        Code::SubpassAsTexture,
        "OpenGL has no input attachments: bind each as a texture, with a texture barrier if it is also drawn to",
    );
    context.rewrite(|m, value| {
        if m[value].op != Op::ImageLoad {
            return Ok(Edit::Keep);
        }
        let args = m.texture_args(value);
        let Some(image) = moved(m, &retyped, args.image)? else { return Ok(Edit::Keep) };
        let position = m.load_builtin(Builtin::FragCoord)?;
        let position = m.leading(position, 2)?;
        let coordinate = Some(m.convert(position, Scalar::I32)?);
        let lod = args.sample.is_none().then(|| m.int(0));
        m.texture(Op::Fetch, TextureArgs { image, coordinate, lod, ..args }).map(Edit::Replace)
    })
}
