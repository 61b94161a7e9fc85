//! Faulty reads of uniform buffers.

use super::Context;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Cursor, Distance, Edit, Global, Module, Name, Op, Scalar, Storage, Value};
use crate::passes::flatten;

/// A guest's constant buffer ends here at the latest.
const REACH: u32 = 1 << 16;

/// On OpenGL push constants are a uniform buffer too.
pub(super) fn is_constant_buffer(global: &Global, is_vulkan: bool) -> bool {
    global.storage == Storage::UniformBuffer
        || global.storage == Storage::PushConstants && !is_vulkan
}

/// Declares blocks as `uvec4`s. Only a block's type decides, since on OpenGL two stages have to
/// declare it alike whatever each reads.
pub(super) fn as_words(context: &mut Context<'_>) -> Result<()> {
    let (m, host) = (&*context.m, context.host);
    let is_at_risk = |global: &Global| {
        let has_floats = m.traits(m.ty(global.value)).kinds & Scalar::F32.bit() != 0;
        host.suffers(Quirk::MiscastsConstantFloats) && has_floats
            || host.suffers(Quirk::MisloadsRowMajorMatrices) && m.has_row_major(global.layout)
    };
    let blocks = Vec::from_iter((0..m.globals.len()).filter(|&index| {
        let global = &m.globals[index];
        is_constant_buffer(global, host.is_vulkan())
            && context.is_used(global)
            && is_at_risk(global)
    }));
    if blocks.is_empty() { Ok(()) } else { flatten::run(context, &blocks, &[]) }
}

/// A load at a run-time offset gives 0 if it starts past byte 0xFFFF, or past a larger block's end.
pub(super) fn check_bounds(context: &mut Context<'_>) -> Result<()> {
    context.rewrite(|m, value| {
        if m[value].op != Op::Load {
            return Ok(Edit::Keep);
        }
        let Some(is_within) = is_within_reach(m, m.arg(value, 0))? else { return Ok(Edit::Keep) };
        let (place, ty) = (m.arg(value, 0), m.ty(value));
        let zero = m.zero(ty)?;
        if ty.is_scalar_or_vector() {
            return m.load(place).and_then(|it| m.select(is_within, it, zero)).map(Edit::Replace);
        }
        // glslang 12 makes invalid SPIR-V of `?:` on some composites.
        let result = m.add_local(Name::NONE, ty);
        m.store(result, zero)?;
        m.when(is_within, false, |m| m.load(place).and_then(|it| m.store(result, it)))?;
        m.load(result).map(Edit::Replace)
    })
}

/// `None` unless the place is in an array of a uniform buffer, at a run-time index.
fn is_within_reach(m: &mut Module, place: Value) -> Result<Option<Value>> {
    let Some(&global) = m.global_of(place).filter(|it| it.storage == Storage::UniformBuffer) else {
        return Ok(None);
    };
    let block = m.innermost(m.ty(global.value));
    let mut cursor = Cursor::new(block, global.layout);
    let mut room = m.byte_size(block, global.layout).max(REACH);
    let mut indices = Vec::new();
    for &index in m.path(place).iter().skip(m.dimensions(m.ty(global.value)).count()) {
        let literal = m.literal_bits(index).map(|bits| bits as u32);
        let (part, distance) = cursor.step(m, literal.unwrap_or(0))?;
        match (distance, literal) {
            (Distance::Bytes(bytes), _) => room = room.saturating_sub(bytes),
            (Distance::Stride(stride), Some(at)) => {
                room = room.saturating_sub(stride.saturating_mul(at))
            }
            (Distance::Stride(stride), None) if !cursor.ty.is_numeric() => {
                indices.push((index, stride.max(1)))
            }
            _ => {}
        }
        cursor = part;
    }
    // Each index is tested by itself, since their sum could wrap.
    let (mut all, mut sum) = (None, None);
    for &(index, stride) in &indices {
        let index = m.with_sign(index, false)?;
        let fits = m.op_with(Op::Less, index, room.div_ceil(stride).into())?;
        all = Some(all.map_or(Ok(fits), |all| m.op(Op::And, &[all, fits]))?);
        if indices.len() > 1 {
            let bytes = m.op_with(Op::Multiply, index, stride.into())?;
            sum = Some(sum.map_or(Ok(bytes), |sum| m.op(Op::Add, &[sum, bytes]))?);
        }
    }
    let (Some(each), Some(sum)) = (all, sum) else { return Ok(all) };
    let together = m.op_with(Op::Less, sum, room.into())?;
    m.op(Op::And, &[each, together]).map(Some)
}
