//! Applies the caller's map.

use super::claims::{Claim, Claims};
use super::{VULKAN_LIMITS, describe, opengl};
use crate::bindings::Origin;
use crate::error::{Result, refuse};
use crate::ir::{Binding, Dialect, Global};
use crate::passes::Context;
use crate::{BindingMap, ResourceClass, ResourceId, Stage};

#[derive(Clone, Copy)]
struct Wanted {
    index: usize,
    global: Global,
    id: ResourceId,
    class: ResourceClass,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<Claims> {
    let mut claims = Claims::default();
    let Some(map) = context.request.bindings.as_deref() else { return Ok(claims) };
    let (stage, mut rest) = (context.stage(), Vec::new());
    for wanted in bindable(context) {
        match map.place_of(wanted.id, stage) {
            Some(binding) => take(context, &mut claims, wanted, binding)?,
            None => rest.push(wanted),
        }
    }
    let mut numbered_here = Vec::new();
    for wanted in rest {
        let stands_for_slot = is_first_of_its_slot(context, map, &claims, wanted);
        let slot = wanted.global.source_binding.or(match wanted.id.origin {
            Origin::Slot { space, slot, .. } => Some(Binding::new(space, slot)),
            _ => None,
        });
        let Some(slot) = slot else { continue };
        let whole = ResourceId { sampler: None, ..wanted.id };
        let by_slot = ResourceId::slot(wanted.class, slot.set, slot.slot);
        let placed = map.place_of(whole, stage).or_else(|| map.place_of(by_slot, stage));
        let own_base = map.base(Some(stage), wanted.class);
        let shared_base = map.base(None, wanted.class);
        match (stands_for_slot, placed, own_base.or(shared_base)) {
            (true, Some(binding), _) => take(context, &mut claims, wanted, binding)?,
            (true, None, Some(base)) => {
                let binding = from_base(context, base, wanted.class, slot);
                match wanted.global.handle {
                    Some(_) => numbered_here.push((wanted, binding)),
                    None => take(context, &mut claims, wanted, binding)?,
                }
            }
            // What is free above a base for all stages may be another stage's.
            (false, _, Some(base)) if own_base.is_some() || stage == Stage::Compute => {
                numbered_here.push((wanted, base))
            }
            _ => {}
        }
    }
    for (id, binding) in map.places_beside(stage) {
        if let Some(space) = space_of(context, id, binding) {
            let slots = binding.slot..binding.slot.saturating_add(1);
            claims.add(Claim { space, slots, owner: None });
        }
    }
    // The caller cannot know the slots of traced handles and further pairs, so these give way.
    for (wanted, from) in numbered_here {
        let space = space_of(context, wanted.id, from).unwrap_or(0);
        let twin = owners(&claims, space).find(|&owner| id_of(context, owner) == Some(wanted.id));
        let binding = twin.and_then(|twin| context.m.globals[twin].binding).unwrap_or(Binding {
            slot: claims.first_free(space, from.slot, count(context, &wanted.global)),
            ..from
        });
        take(context, &mut claims, wanted, binding)?;
    }
    Ok(claims)
}

fn id_of(context: &Context<'_>, index: usize) -> Option<ResourceId> {
    let (m, usage) = (&*context.m, &context.scratch.usage);
    ResourceId::of(m, usage, context.host.target, &m.globals[index])
}

fn owners(claims: &Claims, space: u32) -> impl Iterator<Item = usize> {
    claims.in_space(space).iter().filter_map(|claim| claim.owner)
}

fn bindable(context: &Context<'_>) -> Vec<Wanted> {
    let wanted = |(index, &global): (usize, &Global)| {
        let class =
            ResourceClass::in_source(context.m, &global).filter(|_| context.is_used(&global))?;
        let id = id_of(context, index)?;
        space_of(context, id, Binding::default()).map(|_| Wanted { index, global, id, class })
    };
    context.m.globals.iter().enumerate().filter_map(wanted).collect()
}

/// `None` for what has no binding on this target.
fn space_of(context: &Context<'_>, id: ResourceId, binding: Binding) -> Option<u32> {
    match context.host.is_vulkan() {
        true => (id.origin != Origin::PushConstants && id.sampler.is_none()).then_some(binding.set),
        false => id.origin.opengl_class().map(|class| class as u32),
    }
}

fn count(context: &Context<'_>, global: &Global) -> u32 {
    let is_spread = !context.host.is_vulkan()
        && ResourceClass::of(context.m, global) != Some(ResourceClass::Counter);
    context.m.element_count(context.m.ty(global.value)).filter(|_| is_spread).unwrap_or(1)
}

/// What the map says of a texture's slot is for one of its declarations only.
fn is_first_of_its_slot(
    context: &Context<'_>,
    map: &BindingMap,
    claims: &Claims,
    wanted: Wanted,
) -> bool {
    let has_it = |(index, global): (usize, &Global)| {
        let id = ResourceId::of_any_view(context.m, global).filter(|_| context.is_used(global));
        id.filter(|id| id.origin == wanted.id.origin).is_some_and(|id| {
            let has_own = claims.has_owner(index) && map.place_of(id, context.stage()).is_some();
            id.sampler.is_none() || index < wanted.index && !has_own
        })
    };
    wanted.id.view == 0
        && (wanted.id.sampler.is_none() || !context.m.globals.iter().enumerate().any(has_it))
}

fn from_base(context: &Context<'_>, base: Binding, class: ResourceClass, at: Binding) -> Binding {
    match context.host.is_vulkan() {
        true => Binding::new(base.set.saturating_add(at.set), base.slot.saturating_add(at.slot)),
        false => Binding::new(base.set, base.slot.saturating_add(opengl::flatten(class, at))),
    }
}

fn take(
    context: &mut Context<'_>,
    claims: &mut Claims,
    wanted: Wanted,
    binding: Binding,
) -> Result<()> {
    let slots = binding.slot..binding.slot.saturating_add(count(context, &wanted.global));
    check_limits(context, wanted, binding, slots.end)?;
    let (m, space) = (&*context.m, space_of(context, wanted.id, binding).unwrap_or(0));
    // Vulkan's SPIR-V may take one descriptor as a texture and as a sampler.
    let is_alias = |other: usize| {
        id_of(context, other) == Some(wanted.id)
            || context.host.is_vulkan()
                && m.dialect == Dialect::Vulkan
                && wanted.global.source_binding.is_some()
                && wanted.global.source_binding == m.globals[other].source_binding
    };
    let rival = claims.in_space(space).iter().find_map(|claim| {
        let first = claim.slots.start.max(slots.start);
        let overlaps = first < claim.slots.end.min(slots.end);
        claim.owner.filter(|&owner| overlaps && !is_alias(owner)).map(|owner| (owner, first))
    });
    if let Some((owner, slot)) = rival {
        let (first, second) = (describe(m, &m.globals[owner]), describe(m, &wanted.global));
        let place = match context.host.is_vulkan() {
            true => format!("set {} binding {slot}", binding.set),
            false => format!("{} binding {slot}", wanted.class),
        };
        refuse!(Request, "the binding map puts both {first} and {second} at {place}");
    }
    claims.add(Claim { space, slots, owner: Some(wanted.index) });
    context.m.globals[wanted.index].binding = Some(binding);
    Ok(())
}

fn check_limits(context: &Context<'_>, wanted: Wanted, binding: Binding, end: u32) -> Result<()> {
    let (name, Binding { set, slot }) = (|| describe(context.m, &wanted.global), binding);
    if context.host.is_vulkan() {
        let (sets, slots) = VULKAN_LIMITS;
        if set >= sets || slot >= slots {
            refuse!(
                Limit,
                "the binding map puts {} at set {set} binding {slot}, past GLSL's {sets} sets of {slots} bindings",
                name()
            );
        }
        return Ok(());
    }
    if set != 0 {
        refuse!(Request, "the binding map puts {} in set {set}, but OpenGL has only set 0", name());
    }
    let (limit, what) = opengl::limit(context, wanted.class);
    if end > limit {
        let last = if end - slot > 1 { format!(" to {}", end - 1) } else { String::new() };
        refuse!(
            Limit,
            "the binding map puts {} at {slot}{last}, past the host's {limit} {what}",
            name()
        );
    }
    Ok(())
}
