//! Gives each traced texture and image the type and the length that the state has for it.

use rustc_hash::FxHashMap;

use crate::error::{Result, error, refuse};
use crate::ir::{Dim, Edit, Image, ImageKind, Length, Module, Name, Op, TextureArgs, Value};
use crate::passes::Context;

pub(in crate::passes) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.m.globals.iter().all(|global| global.handle.is_none()) {
        return Ok(());
    }
    let (mut declared, mut retyped) = (FxHashMap::default(), FxHashMap::default());
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let Some(source) = global.handle.filter(|_| context.is_used(&global)) else { continue };
        let state = context.state.texture(source.into(), context.stage());
        let m = &mut *context.m;
        let old = m.ty(global.value);
        let mut ty = m.innermost(old);
        if let Some((image, given)) = m.as_image(ty).zip(state.ty) {
            ty = m.image_type(given.image(image.kind)?);
        }
        if source.stride != 0 {
            let Some(length) = state.array_length.or(m.element_count(old)) else {
                let word = source.word();
                refuse!(
                    Request,
                    "the state must give the length of the array of handles at offset {:#x} of constant buffer {}",
                    word.offset,
                    word.slot
                )
            };
            ty = m.array_type(ty, Length::Fixed(length))?;
        }
        let new = *declared.entry((source, ty)).or_insert_with(|| match ty == old {
            true => global.value,
            false => m.add_global(m[global.value].name, ty, global),
        });
        m.as_global_mut(new).into_iter().for_each(|merged| merged.memory |= global.memory);
        retyped.extend((new != global.value).then_some((global.value, new)));
    }
    if retyped.is_empty() {
        return Ok(());
    }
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
    let mut args = fit(m, op, TextureArgs { image: new, ..m.texture_args(user) }, from, to)?;
    if m[place].op == Op::Pair {
        let paired = m.image_type(Image {
            kind: ImageKind::Combined,
            shadow: args.reference.is_some(),
            ..to
        });
        args.image = m.emit(Op::Pair, paired, &[new, m.arg(place, 1)], 0)?;
    }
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
