//! Guards the texels of bounded textures and images, where the target does not.

use crate::TextureId;
use crate::error::Result;
use crate::ir::{Dim, Edit, Image, Memory, Module, Name, Op, Scalar, TextureArgs, Type, Value};
use crate::passes::Context;
use crate::state::StateReader;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.m.globals.iter().any(|global| global.memory.contains(Memory::BOUNDED)) {
        return Ok(());
    }
    let (is_vulkan, state) = (context.host.is_vulkan(), &context.state);
    context.scratch.rewriter.run(context.m, |m, value| {
        let is_bounded = |&texture: &Value| m.memory_of(texture).contains(Memory::BOUNDED);
        let Some(texture) = m.image_used_by(value).filter(is_bounded) else {
            return Ok(Edit::Keep);
        };
        let (op, image) = (m[value].op, m.image_of(texture)?);
        match op {
            Op::Fetch | Op::ImageLoad => load(m, state, value, image),
            _ if op != Op::ImageStore && !op.is_atomic() => Ok(Edit::Keep),
            // OpenGL drops any write outside an image, and Vulkan a store unless it is to a buffer.
            _ if is_vulkan && (op.is_atomic() || image.dim == Dim::Buffer) => {
                write(m, value, image)
            }
            // Scaling can bring a texel inside.
            _ if image.dim == Dim::D2 && *state.render_scale() => write(m, value, image),
            _ => Ok(Edit::Keep),
        }
    })?;
    context.m.globals.iter_mut().for_each(|global| global.memory -= Memory::BOUNDED);
    Ok(())
}

fn load(m: &mut Module, state: &StateReader<'_>, value: Value, image: Image) -> Result<Edit> {
    let (op, mut args) = (m[value].op, m.texture_args(value));
    if let Some((offset, at)) = args.offset.take().zip(args.coordinate) {
        let offset = m.resize(offset, image.coordinates(), 0)?;
        args.coordinate = Some(m.op(Op::Add, &[at, offset])?);
    }
    let Some(is_inside) = is_inside(m, args, image)? else { return Ok(Edit::Keep) };
    let blank = blank(m, state, args.image, image)?;
    // Outside an image a fetch gives any value, but outside a buffer it can fault.
    if image.dim == Dim::Buffer {
        return either(m, is_inside, |m| m.texture(op, args), blank).map(Edit::Replace);
    }
    let done = m.texture(op, args)?;
    match args.sparse {
        Some(texel) => m.when(is_inside, true, |m| m.store(texel, blank)).map(|_| done),
        None => m.select(is_inside, done, blank),
    }
    .map(Edit::Replace)
}

fn write(m: &mut Module, value: Value, image: Image) -> Result<Edit> {
    let (place, is_store) = (m.arg(value, 0), m[value].op == Op::ImageStore);
    let args = m.texture_args(if is_store { value } else { place });
    let Some(is_inside) = is_inside(m, args, image)? else { return Ok(Edit::Keep) };
    let perform = |m: &mut Module| Ok(m.copy_with_first(value, place));
    if m.ty(value) == Type::VOID {
        return m.when(is_inside, false, perform).map(|_| Edit::Drop);
    }
    let zero = m.zero(m.ty(value))?;
    either(m, is_inside, perform, zero).map(Edit::Replace)
}

/// `None` for the first texel, which only a buffer can lack.
fn is_inside(m: &mut Module, args: TextureArgs, image: Image) -> Result<Option<Value>> {
    let below = |m: &mut Module, number: Value, limit: Value| {
        let sides = [m.with_sign(number, false)?, m.with_sign(limit, false)?];
        let each = m.op(Op::Less, &sides)?;
        if m.ty(each).is_vector() { m.op(Op::All, &[each]) } else { Ok(each) }
    };
    let (query, mut all) = (TextureArgs::of(args.image), None);
    if let Some(level) = args.lod.filter(|&level| !m.is_zero(level)) {
        let levels = m.texture(Op::QueryLevels, query)?;
        all = Some(below(m, level, levels)?);
    }
    if let Some(at) = args.coordinate.filter(|&at| image.dim == Dim::Buffer || !m.is_zero(at)) {
        let mut size = m.texture(Op::QuerySize, TextureArgs { lod: args.lod, ..query })?;
        if image.dim == Dim::Cube {
            let faces = m.vector_from(3, |m, lane| Ok(m.int(if lane == 2 { 6 } else { 1 })))?;
            size = m.resize(size, 3, 1).and_then(|size| m.op(Op::Multiply, &[size, faces]))?;
        }
        let fits = below(m, at, size)?;
        all = Some(all.map_or(Ok(fits), |has_level| m.op(Op::And, &[has_level, fits]))?);
    }
    Ok(all)
}

/// The texel outside: zeros, but for an alpha that the format lacks.
fn blank(m: &mut Module, state: &StateReader<'_>, texture: Value, image: Image) -> Result<Value> {
    let id = m.global_of(texture).and_then(|global| TextureId::of(m, global));
    let format = image.format.or_else(|| state.texture(id?, m.entry().stage).ty?.format);
    let ty = image.texel_type();
    if format.is_none_or(|format| format.qualifier().contains('a')) {
        return m.zero(ty);
    }
    let one = if image.scalar == Scalar::F32 { 1f32.to_bits().into() } else { 1 };
    m.vector_from(4, |m, lane| Ok(m.literal(ty.component(), if lane == 3 { one } else { 0 })))
}

/// Unlike a selection, it runs `then` only if the condition holds.
fn either(
    m: &mut Module,
    condition: Value,
    then: impl FnOnce(&mut Module) -> Result<Value>,
    otherwise: Value,
) -> Result<Value> {
    let result = m.add_local(Name::NONE, m.ty(otherwise));
    let construct = m.open_if(condition, false)?;
    then(m).and_then(|value| m.store(result, value))?;
    m.mark(Op::Else, construct);
    m.store(result, otherwise)?;
    m.mark(Op::End, construct);
    m.load(result)
}
