//! Fetches, stores, atomics and size queries under render scale. Layers, levels and samples keep
//! their numbers.

use super::slots::Scale;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, TextureArgs, Type, Value};

pub(super) fn scaled(m: &mut Module, value: Value, scale: Scale) -> Result<Edit> {
    let (op, args) = (m[value].op, m.texture_args(value));
    let Some(given) = args.coordinate else { return guest_size(m, args, scale).map(Edit::Replace) };
    let mut texel = m.leading(given, 2)?;
    if let Some(offset) = args.offset {
        texel = m.op(Op::Add, &[texel, offset])?;
    }
    let first = scale.call(m, scale.functions.scale_texel, texel)?;
    let perform = |m: &mut Module, at: Value| {
        let coordinate = Some(m.with_leading(given, at)?);
        m.texture(op, TextureArgs { coordinate, offset: None, ..args })
    };
    if op != Op::ImageStore {
        return perform(m, first).map(Edit::Replace);
    }
    // Whatever samples the image later must not find old texels between the new ones.
    let covered = scale.call(m, scale.functions.covered_texels, texel)?;
    (m[first].name, m[covered].name) = (m.add_name("firstTexel"), m.add_name("covered"));
    let rows = m.extract(covered, 1)?;
    m.repeat(rows, &mut |m, y| {
        let columns = m.extract(covered, 0)?;
        m.repeat(columns, &mut |m, x| {
            let step = m.construct(Type::IVEC2, &[x, y])?;
            m.op(Op::Add, &[first, step]).and_then(|at| perform(m, at)).map(drop)
        })
    })?;
    Ok(Edit::Drop)
}

/// The host rounds the size of each level down, so only the first gives back the guest's.
pub(super) fn guest_size(m: &mut Module, args: TextureArgs, scale: Scale) -> Result<Value> {
    let first = m.first_size(args.image)?;
    let mut size = scale.call(m, scale.functions.unscale_size, first)?;
    if let Some(level) = args.lod.filter(|&level| !m.is_zero(level)) {
        let levels = m.construct(Type::IVEC2, &[level])?;
        size = m.op(Op::ShiftRight, &[size, levels]).and_then(|it| m.op_with(Op::Max, it, 1))?;
    }
    m.with_leading(first, size)
}
