//! Gives each resource its binding, as a fixed function of the source's, so that stages which are
//! translated apart agree. What cannot have that binding is moved, with a diagnostic.

mod guest;

use std::ops::Range;

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::host::Quirk;
use crate::ir::{Binding, Dialect, Global, ImageKind, Module, Role, Storage, Type};

/// On OpenGL, the uniform buffer binding of the push constants: after four sets.
const PUSH_CONSTANTS: u32 = 64;
/// The support block's binding: the last that OpenGL promises, and after a guest's on Vulkan.
const SUPPORT: [u32; 2] = [83, 1280];

/// OpenGL numbers each of these on its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Class {
    UniformBuffer,
    StorageBuffer,
    Texture,
    Image,
}

impl Class {
    fn of(m: &Module, global: &Global) -> Option<Self> {
        let inner = m.innermost(m.ty(global.value));
        Some(match global.storage {
            Storage::UniformBuffer | Storage::PushConstants => Self::UniformBuffer,
            Storage::StorageBuffer => Self::StorageBuffer,
            Storage::Uniform if inner == Type::SAMPLER => Self::Texture,
            Storage::Uniform if m.as_image(inner)?.kind == ImageKind::Storage => Self::Image,
            Storage::Uniform => Self::Texture,
            _ => return None,
        })
    }

    /// How far apart descriptor sets are on OpenGL.
    fn set_stride(self) -> u32 {
        if matches!(self, Self::UniformBuffer | Self::Texture) { 16 } else { 8 }
    }

    /// Sets above 0 are offset only as far as drivers commonly go.
    fn offset_slots(self) -> u32 {
        if self == Self::Image { 8 } else { 80 }
    }

    fn limit(self, context: &Context<'_>) -> (u32, &'static str) {
        match self {
            Self::UniformBuffer => {
                (context.host.uniform_buffer_bindings, "uniform buffer bindings")
            }
            Self::StorageBuffer => {
                (context.host.storage_buffer_bindings, "storage buffer bindings")
            }
            Self::Texture => (context.host.texture_units, "texture units"),
            Self::Image => (context.host.image_units, "image units"),
        }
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

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_pushed = |global: &&Global| global.storage == Storage::PushConstants;
    if let Some(second) = context.used_globals().filter(is_pushed).nth(1) {
        let name = context.m.describe_global(second);
        refuse!(Invalid, "{name} is the entry point's second block of push constants");
    }
    if let Some(support) = context.m.globals.iter_mut().find(|it| it.role == Role::Support) {
        support.binding =
            Some(Binding { set: 0, slot: SUPPORT[usize::from(context.host.is_vulkan())] });
    }
    if context.host.is_vulkan() {
        if context.m.dialect == Dialect::Guest {
            return guest::place_for_vulkan(context);
        }
        place_for_vulkan(context);
        Ok(())
    } else {
        place_for_opengl(context)
    }
}

/// Which of a class's slots are taken.
#[derive(Clone, Copy, Default)]
struct Slots([u64; 4]);

impl Slots {
    fn is_free(&self, mut slots: Range<u32>) -> bool {
        slots.all(|slot| {
            self.0.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 0)
        })
    }

    fn take(&mut self, slots: Range<u32>) {
        slots.for_each(|slot| self.0[slot as usize / 64] |= 1 << (slot % 64));
    }

    fn find(&self, within: Range<u32>, count: u32) -> Option<u32> {
        within
            .clone()
            .find(|&first| count <= within.end - first && self.is_free(first..first + count))
    }
}

fn place_for_opengl(context: &mut Context<'_>) -> Result<()> {
    let stage = context.stage();
    let mut taken = [Slots::default(); 4];
    let mut left_over = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if global.storage.is_varying() {
            context.m.globals[index].needs_stage_suffix =
                could_meet_its_name(context.m, &global, stage);
        }
        if !global.storage.is_resource()
            || !context.is_used(&global)
            || global.role == Role::Support
        {
            continue;
        }
        let needs_stage_suffix = context.m.dialect.ignores_names()
            && stage != Stage::Compute
            && global.role != Role::ViewIndex;
        let binding = global.source_binding.filter(|_| global.storage == Storage::Counter);
        let m = &*context.m;
        // OpenGL's own SPIR-V keeps its form, since programs look members up by it.
        let omits_instance = context.host.suffers(Quirk::LosesStoresThroughInstances)
            && global.storage == Storage::StorageBuffer
            && context.scratch.usage[global.value].writes > 0
            && m.dialect != Dialect::OpenGl
            && m.is_struct(m.ty(global.value))
            && (m[global.value].name.is_some()
                || needs_stage_suffix
                || global.unflattened.is_some()
                || m.members_of(m.ty(global.value)).iter().any(|member| !member.name.is_some()));
        context.m.globals[index] = Global { needs_stage_suffix, omits_instance, binding, ..global };
        let Some(class) = Class::of(context.m, &global) else { continue };
        let Some(count) = context.m.element_count(context.m.ty(global.value)) else {
            refuse!(
                Unsupported,
                "{} is an array of descriptors without a size, which OpenGL does not have",
                context.m.describe_global(&global)
            )
        };
        let own = guest::opengl_range(context, class);
        let first = match global.source_binding {
            Some(binding) if let Some(own) = &own => own.start.saturating_add(binding.slot),
            _ if global.storage == Storage::PushConstants => PUSH_CONSTANTS,
            Some(Binding { set, slot }) => {
                set.saturating_mul(class.set_stride()).saturating_add(slot)
            }
            // OpenGL's own SPIR-V may leave the binding to the application.
            None => continue,
        };
        let slots = first..first.saturating_add(count);
        let is_offset = global.source_binding.is_some_and(|binding| binding.set > 0);
        let fits = slots.end
            <= class
                .limit(context)
                .0
                .min(own.map_or(if is_offset { class.offset_slots() } else { 256 }, |own| own.end));
        if fits
            && (taken[class as usize].is_free(slots.clone())
                || is_alias(context.m, index, class, first))
        {
            taken[class as usize].take(slots);
            context.m.globals[index].binding = Some(Binding { set: 0, slot: first });
        } else {
            left_over.push((index, class, count));
        }
    }
    for (index, class, count) in left_over {
        let (global, slots) = (context.m.globals[index], &mut taken[class as usize]);
        let (name, (limit, what)) = (context.m.describe_global(&global), class.limit(context));
        let own = guest::opengl_range(context, class);
        let spare = slots.find(own.clone().unwrap_or(spare_units(stage)), count);
        let is_quiet =
            spare.is_some() && (has_sibling(context.m, &global) || global.handle.is_some());
        let Some(first) =
            spare.filter(|_| is_quiet || own.is_some()).or_else(|| slots.find(0..limit, count))
        else {
            refuse!(Limit, "{name} needs {count} more {what} than are left of the host's {limit}")
        };
        if !is_quiet {
            let message = format!(
                "{name} is at binding {first}, since its usual one is taken or past the host's {what}; another stage may disagree"
            );
            context.report(Code::BindingMoved, message);
        }
        slots.take(first..first + count);
        context.m.globals[index].binding = Some(Binding { set: 0, slot: first });
    }
    Ok(())
}

/// NVIDIA's OpenGL matches varyings by name even where they have locations. So only inputs keep a
/// name like `inColor`, and only outputs any other.
fn could_meet_its_name(m: &Module, varying: &Global, stage: Stage) -> bool {
    let name = m.name_of(varying.value);
    let is_input_name = name.starts_with("input")
        || name.strip_prefix("in").is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    match varying.storage {
        _ if name.is_empty() => false,
        Storage::Input => stage != Stage::Vertex && m.dialect.ignores_names() && !is_input_name,
        _ => stage != Stage::Fragment && m.dialect != Dialect::OpenGl && is_input_name,
    }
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
        is_there && other.source_binding == global.source_binding && other.storage == global.storage
    };
    // One unit has one sampler, and OpenGL refuses to draw with two types of sampler on it.
    let may_share =
        global.role == Role::Declared && (class != Class::Texture || !m.dialect.ignores_names());
    m.dialect == Dialect::OpenGl && global.role == Role::Declared
        || may_share && m.globals[..index].iter().any(same_binding)
}

fn place_for_vulkan(context: &mut Context<'_>) {
    let mut left_over = Vec::new();
    for index in 0..context.m.globals.len() {
        let (m, global) = (&*context.m, context.m.globals[index]);
        let class = Class::of(m, &global)
            .filter(|_| context.is_used(&global) && global.storage != Storage::PushConstants);
        if class.is_none() || global.binding.is_some() {
            continue;
        }
        // OpenGL numbers each class on its own, so its SPIR-V may use a binding twice.
        let clashes =
            |other: &Global| other.binding == global.source_binding && Class::of(m, other) != class;
        match global.source_binding {
            Some(_) if m.dialect != Dialect::Vulkan && m.globals[..index].iter().any(clashes) => {
                left_over.push(index)
            }
            None => left_over.push(index),
            binding => context.m.globals[index].binding = binding,
        }
    }
    let in_first_set = context
        .m
        .globals
        .iter()
        .filter_map(|global| global.binding)
        .filter(|binding| binding.set == 0);
    let first_free = in_first_set.map(|binding| binding.slot.saturating_add(1)).max().unwrap_or(0);
    for (slot, index) in (first_free..=u32::MAX).zip(left_over) {
        context.m.globals[index].binding = Some(Binding { set: 0, slot });
        let name = context.m.describe_global(&context.m.globals[index]);
        let message = format!(
            "{name} is at binding {slot}, since it has none of its own on Vulkan; another stage may disagree"
        );
        context.report(Code::BindingMoved, message);
    }
}
