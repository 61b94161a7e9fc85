//! The limits on buffers, textures and images. `bindings` has kept within the units and
//! binding points that it hands out.

use rustc_hash::FxHashSet;

use super::{Limit, limit};
use crate::error::Result;
use crate::ir::{Dim, Global, ImageKind, Storage, Type};
use crate::passes::Context;

pub(super) fn check(context: &Context<'_>) -> Result<()> {
    count(context, |_| true).or_else(|_| {
        // On Vulkan several views of one descriptor count once. Few shaders need to be told apart so.
        let mut seen = FxHashSet::default();
        count(context, |global| !context.host.is_vulkan() || seen.insert(global.binding))
    })
}

fn count(context: &Context<'_>, mut is_new: impl FnMut(&Global) -> bool) -> Result<()> {
    let (m, is_vulkan) = (&*context.m, context.host.is_vulkan());
    let mut uniform_blocks = (limit!(context, stage_uniform_blocks), 0);
    let mut storage_blocks = (limit!(context, stage_storage_blocks), 0);
    let mut textures = (limit!(context, stage_textures), 0);
    let mut samplers = (limit!(context, stage_samplers), 0);
    let mut images = (limit!(context, stage_images), 0);
    for global in m.globals.iter().filter(|it| it.storage.is_resource() && context.is_used(it)) {
        let (ty, inner) = (m.ty(global.value), m.innermost(m.ty(global.value)));
        // An array without a size has as many as the caller binds.
        let count = if is_new(global) { m.element_count(ty).unwrap_or(0) } else { 0 };
        let add = |(limit, sum): &mut (Limit, u64)| {
            *sum += u64::from(count);
            limit.check_at(m, global, *sum)
        };
        if let Some(binding) = global.binding.filter(|_| is_vulkan) {
            limit!(context, descriptor_sets).check_at(m, global, u64::from(binding.set) + 1)?;
        }
        let bytes = || m.byte_size(inner, global.layout);
        match (global.storage, m.as_image(inner)) {
            (Storage::PushConstants, _) if is_vulkan => {
                limit!(context, push_constant_bytes).check_at(m, global, bytes())?;
            }
            (Storage::UniformBuffer | Storage::PushConstants, _) => {
                limit!(context, uniform_block_bytes).check_at(m, global, bytes())?;
                add(&mut uniform_blocks)?;
            }
            (Storage::Counter, _) => {
                let slot = global.binding.map_or(0, |binding| u64::from(binding.slot));
                limit!(context, counter_buffer_bindings).check_at(m, global, slot + 1)?;
            }
            (Storage::StorageBuffer, _) => add(&mut storage_blocks)?,
            (_, Some(image)) if image.kind == ImageKind::Storage => add(&mut images)?,
            (_, Some(image)) if image.kind != ImageKind::Subpass => {
                add(&mut textures)?;
                if image.kind == ImageKind::Combined && image.dim != Dim::Buffer {
                    add(&mut samplers)?;
                }
            }
            _ if inner == Type::SAMPLER => add(&mut samplers)?,
            _ => {}
        }
    }
    Ok(())
}
