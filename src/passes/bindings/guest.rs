//! A guest numbers its slots from 0 in each stage and class, so each of those gets a range.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::claims::Claims;
use super::{opengl, pipeline_wide};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Bank, Binding, Dialect, Dim, Global, ImageKind, Module, Storage};
use crate::passes::Context;
use crate::{ResourceClass as Class, Stage};

/// On Vulkan, the bindings of one stage.
const STAGE_STRIDE: u32 = 256;
/// On Vulkan a space below this is a set. Few devices bind more, and spaces may have any number.
const SETS: u32 = 8;
/// On OpenGL, the storage buffers that come before the read-only ones.
const VIEWS: u32 = 8;
const VERTEX_TEXTURES: u32 = 32;
/// glslang refuses an image at this binding or above.
const GLSLANG_IMAGES: u32 = 80;

fn stage_number(stage: Stage) -> usize {
    match stage {
        Stage::Vertex | Stage::Compute => 0,
        Stage::Fragment => 1,
        Stage::Geometry => 2,
        Stage::TessellationControl => 3,
        Stage::TessellationEvaluation => 4,
    }
}

/// `None` unless the module is a guest's.
pub(super) fn opengl_range(context: &Context<'_>, class: Class) -> Option<Range<u32>> {
    if context.m.dialect != Dialect::Guest {
        return None;
    }
    let (stage, limit) = (stage_number(context.stage()), opengl::limit(context, class).0);
    let starts = match class {
        Class::UniformBuffer => [0, 18, 36, 52, 68, 84],
        Class::Texture | Class::Sampler if limit >= 160 && !context.host.is_portable() => {
            [0, 32, 64, 96, 128, 160]
        }
        // OpenGL promises 80 in all.
        Class::Texture | Class::Sampler => [0, VERTEX_TEXTURES, 64, 72, 76, 80],
        // NVIDIA has eight in all.
        Class::Image => [0, 2, 8, 16, 24, 32],
        _ => [0, 16, 32, 48, 64, 80],
    };
    Some(match context.stage() {
        Stage::Compute => 0..limit,
        _ => starts[stage]..starts[stage + 1].min(limit),
    })
}

/// Where a stage whose own range is full looks first, from the top down. Vertex shaders fill the
/// bindings from 0, and seldom have many textures.
pub(super) fn opengl_overflow(context: &Context<'_>, class: Class) -> Option<Range<u32>> {
    let limit = opengl::limit(context, class).0;
    match (context.stage(), class) {
        _ if context.m.dialect != Dialect::Guest => None,
        (Stage::Vertex | Stage::Compute, _) => None,
        (Stage::Fragment, Class::Image) => Some(0..limit.min(GLSLANG_IMAGES)),
        (Stage::Fragment, _) => Some(0..limit),
        (_, Class::Texture) => Some(0..limit.min(VERTEX_TEXTURES)),
        _ => None,
    }
}

/// From the start of its range. Counters go down from the last view, which few shaders have.
pub(super) fn opengl_offset(global: &Global, at: Binding) -> u32 {
    match global.bank {
        Bank::Usual => at.slot,
        Bank::ReadOnly => at.slot.saturating_add(VIEWS),
        Bank::Counters => (VIEWS - 1).checked_sub(at.slot).unwrap_or(u32::MAX),
    }
}

/// What tells one type of descriptor from another within a class.
fn descriptor(m: &Module, global: &Global) -> Option<(ImageKind, bool)> {
    m.image_in(global).map(|image| (image.kind, image.dim == Dim::Buffer))
}

pub(super) fn place_for_vulkan(context: &mut Context<'_>, claims: &Claims) -> Result<()> {
    let base = STAGE_STRIDE * stage_number(context.stage()) as u32;
    let mut owners = [None; STAGE_STRIDE as usize];
    let mut owners_in_sets = FxHashMap::default();
    let mut left_over = Vec::new();
    let is_free = |slot: u32| claims.is_free(0, base + slot);
    for index in 0..context.m.globals.len() {
        let (m, global) = (&*context.m, context.m.globals[index]);
        let is_wanted = context.is_used(&global)
            && global.binding.is_none()
            && !pipeline_wide::includes(&global)
            && global.storage != Storage::PushConstants;
        let range = match Class::in_source(m, &global).filter(|_| is_wanted) {
            None => continue,
            Some(Class::UniformBuffer) => 0..32,
            Some(Class::StorageBuffer | Class::Counter) => 32..64,
            Some(Class::Image | Class::BufferCounter) => 64..96,
            Some(Class::Sampler) => 96..128,
            Some(Class::Texture | Class::ReadOnlyBuffer) => 128..STAGE_STRIDE,
        };
        // Views of one resource share a binding.
        let owner = (
            descriptor(m, &global),
            m.element_count(m.ty(global.value)),
            global.handle,
            global.bank,
        );
        let usual = global
            .source_binding
            .filter(|it| it.set < SETS)
            .map(|it| (it.set, it.slot.saturating_add(range.start)));
        match usual.filter(|&(set, slot)| {
            range.contains(&slot)
                && claims.is_free(set, base + slot)
                && owner
                    == match set {
                        0 => *owners[slot as usize].get_or_insert(owner),
                        _ => *owners_in_sets.entry((set, slot)).or_insert(owner),
                    }
        }) {
            Some((set, slot)) => {
                context.m.globals[index].binding = Some(Binding { set, slot: base + slot })
            }
            None => left_over.push((index, range, owner)),
        }
    }
    for (index, mut range, owner) in left_over {
        let (global, count) = (context.m.globals[index], range.len());
        let name = context.m.describe_global(&global);
        let Some(slot) = range.find(|&slot| owners[slot as usize].is_none() && is_free(slot))
        else {
            refuse!(Limit, "{name} is past the {count} bindings that a stage has for its kind")
        };
        owners[slot as usize] = Some(owner);
        context.m.globals[index].binding = Some(Binding { set: 0, slot: base + slot });
        if global.handle.is_none() {
            let message = format!(
                "{name} is at binding {}, since its usual one is taken or past its stage's",
                base + slot
            );
            context.report(Code::BindingMoved, message);
        }
    }
    Ok(())
}
