//! Which of the support block's scales belongs to each texture and image.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::functions::Functions;
use crate::TextureId;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{FunctionId, Global, Length, Module, Op, Role, Value};
use crate::passes::{Context, samplers};
use crate::support_block::{SCALE_SLOTS, Support};

/// Gives slots to the textures at which places start, and reports those that get none. Returns
/// whether any got one.
pub(super) fn assign(context: &mut Context<'_>, roots: BTreeSet<Value>) -> bool {
    let (mut wanted, mut has_untraced) = (Vec::new(), false);
    for root in roots {
        match context.m.as_global(root).filter(|global| global.role != Role::HandleTable) {
            Some(&global) => match slots_needed(context, &global) {
                Ok(count) => wanted.push((count, global)),
                Err(reason) => report(context, &global, reason),
            },
            None => has_untraced = true,
        }
    }
    if has_untraced {
        let message = "a texture or image whose handle could not be traced has no scale, so bind it at the guest's size";
        context.report(Code::TextureUnscaled, message);
    }
    // A long array should not keep single textures from their slots.
    wanted.sort_by_key(|&(count, _)| count);
    let (mut next, mut taken) = (0, FxHashMap::default());
    for (count, global) in wanted {
        // Views of one resource have one scale.
        let key = TextureId::of(context.m, &global).map(|id| (id, count));
        let slot = match key.and_then(|key| taken.get(&key)) {
            Some(&slot) => slot,
            None if count <= SCALE_SLOTS - next => {
                next += count;
                next - count
            }
            None => {
                report(context, &global, &format!("is past a stage's {SCALE_SLOTS} scale slots"));
                continue;
            }
        };
        taken.extend(key.map(|key| (key, slot)));
        context.m.as_global_mut(global.value).into_iter().for_each(|it| it.scale_slot = Some(slot));
    }
    next > 0
}

fn slots_needed(context: &Context<'_>, global: &Global) -> Result<u32, &'static str> {
    let (m, ty) = (&*context.m, context.m.ty(global.value));
    let is_open = |length| matches!(length, Length::Specialized { .. }) && context.host.is_vulkan();
    match m.element_count(ty) {
        _ if m.is_struct(m.innermost(ty)) => Err("has its textures in a struct"),
        _ if m.dimensions(ty).any(is_open) => Err("has a length that the pipeline can change"),
        Some(count) => Ok(count),
        None => Err("is an array whose length the state does not give"),
    }
}

fn report(context: &mut Context<'_>, global: &Global, reason: &str) {
    let name = context.m.describe_texture(global);
    let message = format!("{name} {reason}, so it has no scale: bind it at the guest's size");
    context.report(Code::TextureUnscaled, message);
}

/// A texture's scale, where the code has loaded it.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub value: Value,
    pub functions: Functions,
}

impl Scale {
    /// `None` if the texture has no slot.
    pub fn of(m: &mut Module, functions: Functions, texture: Value) -> Result<Option<Self>> {
        let Some(slot) = m.global_of(texture).and_then(|global| global.scale_slot) else {
            return Ok(None);
        };
        let element = samplers::flat_index(m, None, m.root(texture), Some(texture))?;
        let value = match element.map(|element| (element, m.literal_bits(element))) {
            None => Support::scale(m, slot)?,
            Some((_, Some(known))) => Support::scale(m, slot + known as u32)?,
            Some((element, None)) => {
                let first = m.entry().stage as u32 * SCALE_SLOTS + slot;
                let index = m.op_with(Op::Add, element, first.into())?;
                m[index].name = m.add_name("slot");
                let path = [m.op_with(Op::ShiftRight, index, 2)?, m.op_with(Op::BitAnd, index, 3)?];
                let scales = Support::Scales.place(m)?;
                m.access(scales, &path).and_then(|scale| m.load(scale))?
            }
        };
        Ok(Some(Self { value, functions }))
    }

    /// Calls one of the functions with the first two components of a vector.
    pub fn call(self, m: &mut Module, function: FunctionId, vector: Value) -> Result<Value> {
        let pair = m.leading(vector, 2)?;
        m.call(function, &[pair, self.value])
    }
}
