//! The usual bindings on Vulkan: the source's own, and for what is added, some that are seldom used.

use super::claims::{Claim, Claims};
use super::{describe, guest, pipeline_wide};
use crate::ResourceClass;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Binding, Dialect, Global, Module, Role, Storage};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>, claims: Claims) -> Result<()> {
    if context.m.dialect == Dialect::Guest {
        guest::place_for_vulkan(context, &claims)?;
    }
    let mut left_over = Vec::new();
    // The source's resources come before those that were added, so they choose first.
    for index in 0..context.m.globals.len() {
        let (m, global) = (&*context.m, &context.m.globals[index]);
        let is_bound = global.storage.is_resource()
            && global.storage != Storage::PushConstants
            && context.is_used(global);
        if !is_bound || claims.has_owner(index) || ResourceClass::of(m, global).is_none() {
            continue;
        }
        let usual =
            pipeline_wide::vulkan_binding(global).or(global.binding).or(global.source_binding);
        let binding = usual.filter(|&at| claims.is_free(at.set, at.slot) && !clashes(m, index, at));
        context.m.globals[index].binding = binding;
        if binding.is_none() {
            left_over.push((index, usual));
        }
    }
    if !left_over.is_empty() {
        shift(context, claims, &left_over);
    }
    Ok(())
}

/// Finds free bindings for the globals that cannot have their usual ones.
fn shift(context: &mut Context<'_>, mut taken: Claims, left_over: &[(usize, Option<Binding>)]) {
    let claim = |Binding { set, slot }| Claim {
        space: set,
        slots: slot..slot.saturating_add(1),
        owner: None,
    };
    context.used_globals().filter_map(|global| global.binding).for_each(|it| taken.add(claim(it)));
    taken.add(Claim { space: 0, slots: pipeline_wide::VULKAN_SLOTS, owner: None });
    for (number, &(index, usual)) in left_over.iter().enumerate() {
        let (m, global) = (&*context.m, &context.m.globals[index]);
        let is_view = |other: &&(usize, Option<Binding>)| {
            usual.is_some() && other.1 == usual && is_same_class(m, global, &m.globals[other.0])
        };
        if let Some(&(first, _)) = left_over[..number].iter().find(is_view) {
            context.m.globals[index].binding = m.globals[first].binding;
            continue;
        }
        let Binding { set, slot } = usual.unwrap_or_default();
        let others = context.used_globals().filter(|other| !pipeline_wide::includes(other));
        let in_set = others.filter_map(|other| other.binding).filter(|other| other.set == set);
        let after = in_set.map(|other| other.slot.saturating_add(1)).max().unwrap_or(0);
        // What all stages share must not go by the resources of one.
        let from = if pipeline_wide::includes(global) { slot } else { after };
        let slot = taken.first_free(set, from, 1);
        taken.add(claim(Binding { set, slot }));
        let (name, cause) = match usual {
            Some(_) => (describe(m, global), "its usual one is taken"),
            None => (describe(m, global), "it has none of its own on Vulkan"),
        };
        context.m.globals[index].binding = Some(Binding { set, slot });
        let message = format!(
            "{name} is at set {set} binding {slot}, since {cause}; another stage may disagree"
        );
        context.report(Code::BindingMoved, message);
    }
}

fn is_added(global: &Global) -> bool {
    !matches!(global.role, Role::Declared | Role::Pair { .. })
}

fn is_same_class(m: &Module, a: &Global, b: &Global) -> bool {
    let class = |global| match ResourceClass::of(m, global) {
        Some(ResourceClass::Sampler) => Some(ResourceClass::Texture),
        class => class,
    };
    class(a) == class(b) && (a.role == b.role || !is_added(a) && !is_added(b))
}

/// OpenGL numbers each class on its own, so its SPIR-V may use a binding twice. Vulkan's means it.
fn clashes(m: &Module, index: usize, binding: Binding) -> bool {
    let global = &m.globals[index];
    let clashes =
        |other: &Global| other.binding == Some(binding) && !is_same_class(m, global, other);
    (!m.dialect.ignores_names() || is_added(global)) && m.globals[..index].iter().any(clashes)
}
