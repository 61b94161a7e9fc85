//! The usual bindings on OpenGL, which numbers each class on its own and has no sets.

use std::ops::Range;

use super::claims::Claims;
use super::slots::{MOST, Slots};
use super::{describe, guest, pipeline_wide};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Binding, Dialect, Global, Module, Role, Storage};
use crate::passes::Context;
use crate::{ResourceClass as Class, ResourceId, Stage, Target};

/// The uniform buffer binding of the push constants: after four sets.
const PUSH_CONSTANTS: u32 = 64;
const CLASSES: [Class; 4] =
    [Class::UniformBuffer, Class::StorageBuffer, Class::Texture, Class::Image];

/// A set and binding as one number.
pub(super) fn flatten(class: Class, binding: Binding) -> u32 {
    let stride = if matches!(class, Class::UniformBuffer | Class::Texture) { 16 } else { 8 };
    binding.set.saturating_mul(stride).saturating_add(binding.slot)
}

/// Sets above 0 are offset only as far as drivers commonly go.
fn offset_slots(class: Class) -> u32 {
    if class == Class::Image { 8 } else { 80 }
}

pub(super) fn limit(context: &Context<'_>, class: Class) -> (u32, &'static str) {
    let limits = &context.host.limits;
    match class {
        Class::UniformBuffer => (limits.uniform_buffer_bindings, "uniform buffer bindings"),
        Class::StorageBuffer | Class::ReadOnlyBuffer | Class::BufferCounter => {
            (limits.storage_buffer_bindings, "storage buffer bindings")
        }
        Class::Texture | Class::Sampler => (limits.texture_units, "texture units"),
        Class::Image => (limits.image_units, "image units"),
        Class::Counter => (limits.counter_buffer_bindings, "counter buffer bindings"),
    }
}

/// The texture units for a texture's second and later samplers: after four sets.
fn spare_units(stage: Stage) -> Range<u32> {
    match stage {
        Stage::Compute => 64..80,
        Stage::Fragment => 64..74,
        Stage::Vertex => 74..77,
        Stage::TessellationControl => 77..78,
        Stage::TessellationEvaluation => 78..79,
        Stage::Geometry => 79..80,
    }
}

pub(super) fn run(context: &mut Context<'_>, claims: &Claims) -> Result<()> {
    let mut claimed = CLASSES.map(|class| Slots::claimed(claims, class));
    let kept = pipeline_wide::place_for_opengl(context, &mut claimed)?;
    let (mut taken, mut left_over) = (kept, Vec::new());
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let Some(class) = class_of(context, &global) else { continue };
        let count = count(context.m, &global)?;
        if claims.has_owner(index) || pipeline_wide::includes(&global) {
            continue;
        }
        context.m.globals[index].binding = None;
        if class == Class::Counter {
            place_counter(context, claims, index);
            continue;
        }
        let Some((first, end)) = usual_place(context, &global, class) else { continue };
        let slots = first..first.saturating_add(count);
        let is_free = |among: &[Slots]| among[class as usize].is_free(slots.clone());
        if slots.end <= end.min(limit(context, class).0)
            && (is_free(&taken) || is_free(&kept) && is_alias(context.m, index, class, first))
        {
            taken[class as usize].take(slots);
            context.m.globals[index].binding = Some(Binding::new(0, first));
        } else {
            left_over.push((index, class));
        }
    }
    for class in CLASSES {
        let mut of_class = left_over.iter().filter(|it| it.1 == class);
        let reported = context.diagnostics.len();
        if of_class.all(|it| shift(context, &mut taken[class as usize], it.0, class)) {
            continue;
        }
        context.diagnostics.truncate(reported);
        let is_movable = |&index: &usize| {
            let global = &context.m.globals[index];
            class_of(context, global) == Some(class)
                && !claims.has_owner(index)
                && !pipeline_wide::includes(global)
                && usual_place(context, global, class).is_some()
        };
        let movable = Vec::from_iter((0..context.m.globals.len()).filter(is_movable));
        pack(context, kept[class as usize], class, &movable)
            .or_else(|_| pack(context, claimed[class as usize], class, &movable))?;
    }
    Ok(())
}

/// `None` for what is not used or not bound.
fn class_of(context: &Context<'_>, global: &Global) -> Option<Class> {
    if !global.storage.is_resource() || !context.is_used(global) {
        return None;
    }
    Class::of(context.m, global).map(|it| if it == Class::Sampler { Class::Texture } else { it })
}

fn count(m: &Module, global: &Global) -> Result<u32> {
    let Some(count) = m.element_count(m.ty(global.value)) else {
        refuse!(
            Unsupported,
            "{} is an array of descriptors without a size, which OpenGL does not have",
            m.describe_global(global)
        )
    };
    Ok(count)
}

/// The first slot, and the end of the range that it has to stay in. OpenGL's own SPIR-V may have
/// none, and leave the binding to the application.
fn usual_place(context: &Context<'_>, global: &Global, class: Class) -> Option<(u32, u32)> {
    Some(match (global.source_binding, guest::opengl_range(context, class)) {
        (Some(binding), Some(own)) => {
            (own.start.saturating_add(guest::opengl_offset(global, binding)), own.end)
        }
        _ if global.storage == Storage::PushConstants => (PUSH_CONSTANTS, MOST),
        (Some(binding), _) if binding.set > 0 => (flatten(class, binding), offset_slots(class)),
        (binding, _) => (binding?.slot, MOST),
    })
}

/// The counters of one binding share it, wherever it goes.
fn place_counter(context: &mut Context<'_>, claims: &Claims, index: usize) {
    let (global, space) = (context.m.globals[index], Class::Counter as u32);
    let slot_of = |global: &Global| global.source_binding.map_or(0, |binding| binding.slot);
    let counters = || context.used_globals().filter(|it| it.storage == Storage::Counter);
    let first = counters().find(|it| slot_of(it) == slot_of(&global)).copied();
    if claims.is_free(space, slot_of(&global)) {
        context.m.globals[index].binding = global.source_binding;
    } else if let Some(first) = first.filter(|first| first.value != global.value) {
        context.m.globals[index].binding = first.binding;
    } else {
        let is_free = |&slot: &u32| {
            let has_it = |it: &Global| it.binding.map_or(slot_of(it), |at| at.slot) == slot;
            claims.is_free(space, slot) && !counters().any(has_it)
        };
        let slot = (0..=u32::MAX).find(is_free).unwrap_or(0);
        context.m.globals[index].binding = Some(Binding::new(0, slot));
        report_move(context, index, slot, limit(context, Class::Counter).1);
    }
}

/// Finds a free binding for what cannot have its usual one.
fn shift(context: &mut Context<'_>, slots: &mut Slots, index: usize, class: Class) -> bool {
    let (global, (limit, what)) = (context.m.globals[index], limit(context, class));
    let count = context.m.element_count(context.m.ty(global.value)).unwrap_or(1);
    let own = guest::opengl_range(context, class);
    let is_spare = has_sibling(context.m, &global) || global.handle.is_some();
    let near = own.or(is_spare.then(|| spare_units(context.stage())));
    let near = near.and_then(|near| slots.gaps(near.start..near.end.min(limit), count).next());
    let first = near
        .or_else(|| slots.gaps(guest::opengl_overflow(context, class)?, count).next_back())
        .or_else(|| slots.gaps(0..limit, count).next());
    let Some(first) = first else { return false };
    slots.take(first..first + count);
    context.m.globals[index].binding = Some(Binding::new(0, first));
    if near.is_none() || !is_spare {
        report_move(context, index, first, what);
    }
    true
}

pub(super) fn report_move(context: &mut Context<'_>, index: usize, slot: u32, what: &str) {
    let name = describe(context.m, &context.m.globals[index]);
    let message = format!(
        "{name} is at binding {slot}, since its usual one is taken or past the host's {what}; another stage may disagree"
    );
    context.report(Code::BindingMoved, message);
}

/// Gives up the usual bindings of a class, whose gaps are too short for what is left.
fn pack(context: &mut Context<'_>, mut slots: Slots, class: Class, all: &[usize]) -> Result<()> {
    let ((limit, what), mut packed) = (limit(context, class), Vec::new());
    for &index in all {
        let (m, global) = (&*context.m, context.m.globals[index]);
        let id = ResourceId::of(m, &context.scratch.usage, Target::OpenGl, &global);
        let count = count(m, &global)?;
        let shared = packed.iter().find(|it: &&(_, u32, u32)| it.0 == id && it.1 >= count);
        let Some(first) = shared.map(|it| it.2).or_else(|| slots.gaps(0..limit, count).next())
        else {
            let name = describe(m, &global);
            refuse!(Limit, "{name} needs {count} more {what} than are left of the host's {limit}")
        };
        slots.take(first..first + count);
        packed.push((id, count, first));
        context.m.globals[index].binding = Some(Binding::new(0, first));
    }
    let message = format!(
        "the {what} are packed, since the usual ones do not fit the host's {limit}; another stage may disagree"
    );
    context.report(Code::BindingMoved, message);
    Ok(())
}

/// Another declaration of the same texture has been placed.
fn has_sibling(m: &Module, global: &Global) -> bool {
    let is_sibling = |other: &Global| {
        other.binding.is_some()
            && other.source_binding == global.source_binding
            && other.storage == Storage::Uniform
    };
    matches!(global.role, Role::Pair { .. }) && m.globals.iter().any(is_sibling)
}

/// The source gave an earlier resource the same binding, as another view of the same thing.
fn is_alias(m: &Module, index: usize, class: Class, slot: u32) -> bool {
    let global = &m.globals[index];
    let same_binding = |other: &Global| {
        let is_there =
            other.binding == Some(Binding { set: 0, slot }) && Class::of(m, other) == Some(class);
        is_there
            && other.source_binding == global.source_binding
            && (other.storage, other.bank) == (global.storage, global.bank)
    };
    // One unit has one sampler, and OpenGL refuses to draw with two types of sampler on it.
    let may_share =
        global.role == Role::Declared && (class != Class::Texture || !m.dialect.ignores_names());
    m.dialect == Dialect::OpenGl && global.role == Role::Declared
        || may_share && m.globals[..index].iter().any(same_binding)
}
