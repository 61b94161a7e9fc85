//! The support block and the buffers of emulated transform feedback. Any stage may have them, so
//! their bindings follow from the host and the map alone, and the other stages leave them free.

use std::ops::Range;

use super::opengl::{limit, report_move};
use super::slots::Slots;
use crate::bindings::Origin;
use crate::error::{Result, refuse};
use crate::host::Feature;
use crate::ir::{Binding, Global, Role};
use crate::passes::Context;
use crate::state::CAPTURE_BUFFERS;
use crate::{ResourceClass as Class, ResourceId, Stage};

const BUFFERS: u32 = CAPTURE_BUFFERS as u32;
/// In set 0, after the ranges of a guest's five stages: the support block, then the buffers.
pub(super) const VULKAN_SLOTS: Range<u32> = 1280..1281 + BUFFERS;
/// On OpenGL they have the last bindings of their class below these, or below the host's limit.
/// Version 4.5 promises that many uniform buffers, and Mesa has that many storage buffers.
const UNIFORM_END: u32 = 84;
const STORAGE_END: u32 = 80;

pub(super) fn includes(global: &Global) -> bool {
    matches!(global.role, Role::Support | Role::Capture { .. })
}

pub(super) fn vulkan_binding(global: &Global) -> Option<Binding> {
    let offset = match global.role {
        Role::Support => 0,
        Role::Capture { buffer, .. } => buffer.saturating_add(1),
        _ => return None,
    };
    Some(Binding::new(0, VULKAN_SLOTS.start.saturating_add(offset)))
}

/// Adds the bindings of those that this stage has to `claimed`. The result has the others' too.
pub(super) fn place_for_opengl(
    context: &mut Context<'_>,
    claimed: &mut [Slots; 4],
) -> Result<[Slots; 4]> {
    let (mut kept, is_alone) = (*claimed, context.stage() == Stage::Compute);
    let has_any = context.m.globals.iter().any(includes);
    let may_capture = matches!(context.stage(), Stage::Vertex | Stage::Fragment)
        && !context.host.offers(Feature::TransformFeedback);
    let captures = (0..BUFFERS)
        .rev()
        .filter(|_| has_any || may_capture)
        .map(|buffer| (ResourceId::capture_buffer(buffer), Class::StorageBuffer, BUFFERS - buffer));
    for (id, class, from_end) in
        [(ResourceId::SUPPORT, Class::UniformBuffer, 1)].into_iter().chain(captures)
    {
        let map = context.request.bindings.as_deref();
        if map.is_some_and(|map| map.place_of(id, context.stage()).is_some()) {
            continue;
        }
        let is_it = |global: &Global| {
            includes(global)
                && context.is_used(global)
                && ResourceId::of_any_view(context.m, global) == Some(id)
        };
        let index = has_any.then(|| context.m.globals.iter().position(is_it)).flatten();
        let is_elsewhere = || match id.origin {
            Origin::Capture(buffer) => may_capture && is_captured_to(context, buffer),
            _ => !is_alone,
        };
        if index.is_none() && !is_elsewhere() {
            continue;
        }
        let (limit, what) = limit(context, class);
        let usual = limit
            .min(if class == Class::UniformBuffer { UNIFORM_END } else { STORAGE_END })
            .saturating_sub(from_end);
        let slots = &mut kept[class as usize];
        let below = slots.gaps(0..limit.min(usual + 1), 1).next_back();
        let slot = below.or_else(|| slots.gaps(usual..limit, 1).next());
        slot.inspect(|&slot| slots.take(slot..slot + 1));
        let Some(index) = index else { continue };
        let Some(slot) = slot else {
            let name = super::describe(context.m, &context.m.globals[index]);
            refuse!(Limit, "the host's {limit} {what} leave none for {name}")
        };
        claimed[class as usize].take(slot..slot + 1);
        context.m.globals[index].binding = Some(Binding::new(0, slot));
        if slot != usual {
            report_move(context, index, slot, what);
        }
    }
    Ok(kept)
}

/// Asking makes the shader depend on the state, so only one that is short of bindings does.
fn is_captured_to(context: &Context<'_>, buffer: u32) -> bool {
    let is_stored = |global: &Global| Class::of(context.m, global) == Some(Class::StorageBuffer);
    limit(context, Class::StorageBuffer).0 >= STORAGE_END
        || context.used_globals().any(is_stored)
            && !context.state.transform_feedback()[buffer as usize].outputs.is_empty()
}
