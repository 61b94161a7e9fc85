//! Gives each texture and image the type and the length that the state has for it.

use rustc_hash::FxHashMap;

use crate::diagnostic::Code;
use crate::error::{Result, error, refuse};
use crate::extension::Extension;
use crate::ir::{
    Dim, Edit, Global, Image, Length, Memory, Module, Name, Op, TextureArgs, Type, Value,
};
use crate::passes::texture_fallbacks::is_known_to_have;
use crate::passes::{Context, texture_state, textures};
use crate::state::TextureState;
use crate::{TextureId, TextureType};

pub(in crate::passes) fn run(context: &mut Context<'_>) -> Result<()> {
    let (mut declared, mut retyped) = (FxHashMap::default(), FxHashMap::default());
    for index in 0..context.m.globals.len() {
        let global = &context.m.globals[index];
        if !context.m.is_opaque(context.m.ty(global.value)) || !context.is_used(global) {
            continue;
        }
        let Some(id) = TextureId::of(context.m, global) else { continue };
        let (global, mut state) = (*global, context.state.texture(id, context.stage()));
        if state.ty.is_none() && global.memory.contains(Memory::LIKELY_WORDS) {
            state.ty = guess_format(context, &global);
        }
        if global.handle.is_none() && state == TextureState::default() {
            continue;
        }
        let m = &mut *context.m;
        let ty = real_type(m, &global, state)?;
        // Views of one resource become one, once they have the same type.
        let new = *declared.entry((id, ty)).or_insert_with(|| match ty == m.ty(global.value) {
            true => global.value,
            false => m.add_global(m[global.value].name, ty, global),
        });
        if let Some(merged) = m.as_global_mut(new) {
            let promises = Memory::READ_ONLY | Memory::WRITE_ONLY | Memory::RESTRICT;
            let broken = (merged.memory ^ global.memory) & promises;
            merged.memory = (merged.memory | global.memory) - broken;
        }
        retyped.extend((new != global.value).then_some((global.value, new)));
    }
    if retyped.is_empty() {
        return Ok(());
    }
    texture_state::bind_textures(context)?;
    context.rewrite(|m, user| {
        let moved = |m: &mut Module, place: Value| match retyped.get(&m.root(place)) {
            Some(&global) => m.reroot(place, 0, global),
            None => Ok(place),
        };
        if m[user].op == Op::Pair {
            let sampler = moved(m, m.arg(user, 1))?;
            m.set_arg(user, 1, sampler);
        }
        let Some(old) = m.image_used_by(user).filter(|&old| retyped.contains_key(&m.root(old)))
        else {
            return Ok(Edit::Keep);
        };
        let new = moved(m, old)?;
        adapt(m, user, old, new)
            .map(Edit::Replace)
            .map_err(|cause| error!(Request, "with the type that the state gives: {cause}"))
    })
}

/// A driver that is known to load without a format needs no guess, and nor do atomics.
fn guess_format(context: &mut Context<'_>, global: &Global) -> Option<TextureType> {
    let image = context.m.image_in(global).filter(|image| image.format.is_none())?;
    if is_known_to_have(context.host, Extension::FormattedLoad)
        || context.scratch.usage[global.value].atomics > 0
    {
        return None;
    }
    let format = textures::single_format(image.scalar);
    let message = format!(
        "{} is loaded without a format and taken to be {}; give any other in the state",
        context.m.describe_texture(global),
        format.qualifier()
    );
    context.report(Code::FormatAssumed, message);
    let Image { dim: dimension, arrayed, multisampled, scalar, .. } = image;
    Some(TextureType { dimension, arrayed, multisampled, scalar, format: Some(format) })
}

fn real_type(m: &mut Module, global: &Global, state: TextureState) -> Result<Type> {
    let mut ty = m.ty(global.value);
    if let Some((old, given)) = m.image_in(global).zip(state.ty) {
        let mut new = given.image(old.kind)?;
        new.shadow = old.shadow && new.can_compare();
        // What a front end says about a handle is only a guess.
        if global.handle.is_none() && new.scalar == old.scalar {
            new.format = new.format.or(old.format);
        }
        let inner = m.image_type(new);
        ty = m.with_innermost(ty, inner)?;
    }
    match (m.as_array(ty), state.array_length, global.handle) {
        (Some((element, length)), Some(given), handle)
            if handle.is_some() || length == Length::Runtime =>
        {
            m.array_type(element, Length::Fixed(given))
        }
        (Some((_, Length::Runtime)), None, Some(source)) => refuse!(
            Request,
            "the state must give the length of the array of handles at offset {:#x} of constant buffer {}",
            source.word().offset,
            source.word().slot
        ),
        _ => Ok(ty),
    }
}

fn adapt(m: &mut Module, user: Value, old: Value, new: Value) -> Result<Value> {
    let (op, ty, place) = (m[user].op, m.ty(user), m.arg(user, 0));
    let (from, to) = (m.image_of(old)?, m.image_of(new)?);
    if op.is_atomic() {
        let args =
            fit(m, Op::Texel, TextureArgs { image: new, ..m.texture_args(place) }, from, to)?;
        let (texel, operands) = (m.texture(Op::Texel, args)?, m.args(user)[1..].to_vec());
        let is_emulated =
            matches!(op, Op::AtomicAddFloatBits | Op::AtomicMinFloatBits | Op::AtomicMaxFloatBits);
        let plain = [Op::AtomicAdd, Op::AtomicMin, Op::AtomicMax];
        return match is_emulated {
            true => m.atomic_as(
                plain[op as usize - Op::AtomicAddFloatBits as usize],
                texel,
                ty,
                &operands,
            ),
            false => m.atomic_as(op, texel, m.ty(place), &operands),
        };
    }
    if op == Op::QueryLevels && !to.has_levels() || op == Op::QuerySamples && !to.multisampled {
        return Ok(m.int(1));
    }
    let mut args = fit(m, op, m.texture_args(user), from, to)?;
    args.image = m.paired_like(args, new)?;
    let texel = args.sparse.filter(|_| from.scalar != to.scalar);
    let own_texel = texel.map(|_| m.add_local(Name::NONE, to.texel_type()));
    let done = m.texture(op, TextureArgs { sparse: own_texel.or(args.sparse), ..args })?;
    if let Some((texel, own)) = texel.zip(own_texel) {
        let bits = m.load(own).and_then(|own| m.bitcast(own, m.ty(texel)))?;
        m.store(texel, bits)?;
    }
    if op == Op::QuerySize { m.resize(done, ty.rows(), 1) } else { m.bitcast(done, ty) }
}

fn fit(
    m: &mut Module,
    op: Op,
    mut args: TextureArgs,
    from: Image,
    to: Image,
) -> Result<TextureArgs> {
    if let Some(given) = args.coordinate {
        let count = if op == Op::QueryLod { to.axes() } else { to.coordinates() };
        let has_layer = |image: Image| op != Op::QueryLod && image.coordinates() > image.axes();
        args.coordinate = Some(match has_layer(from) && has_layer(to) {
            true => {
                let axes = m.leading(given, from.axes())?;
                let parts = [m.resize(axes, to.axes(), 0)?, m.extract(given, from.axes())?];
                m.construct(m.ty(given).with_rows(count), &parts)?
            }
            false => m.resize(given, count, 0)?,
        });
    }
    args.offset.take_if(|_| to.dim == Dim::Cube);
    args.offsets.take_if(|_| to.dim == Dim::Cube);
    for vector in [&mut args.dx, &mut args.dy, &mut args.offset].into_iter().flatten() {
        *vector = m.resize(*vector, to.axes(), 0)?;
    }
    if matches!(op, Op::Fetch | Op::QuerySize) {
        args.lod = to.has_levels().then(|| args.lod.unwrap_or_else(|| m.int(0)));
    }
    if matches!(op, Op::Fetch | Op::ImageLoad | Op::ImageStore | Op::Texel) {
        args.sample = to.multisampled.then(|| args.sample.unwrap_or_else(|| m.int(0)));
    }
    args.value = args.value.map(|texel| m.bitcast(texel, to.texel_type())).transpose()?;
    Ok(args)
}
