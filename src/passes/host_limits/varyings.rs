//! The limits on inputs and outputs, and on their capture.

use super::overlap::Components;
use super::{Limit, limit, shorten};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Builtin, Global, Module, Qualifiers, Scalar, Storage};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.m.globals.iter().any(|it| is_distance(it) && takes_room(context, it)) {
        fit_distances(context, Storage::Input)?;
        fit_distances(context, Storage::Output)?;
    }
    check(context)
}

fn is_distance(global: &Global) -> bool {
    matches!(global.varying.builtin, Some(Builtin::ClipDistance | Builtin::CullDistance))
}

fn components(m: &Module, global: &Global) -> u64 {
    let traits = m.traits(m.vertex_type(global));
    let is_wide = traits.kinds & !Scalar::mask(&[Scalar::F64, Scalar::I64, Scalar::U64]) == 0;
    u64::from(traits.scalars) << u32::from(is_wide)
}

/// A built-in takes room only if the text gives it a value.
fn takes_room(context: &Context<'_>, global: &Global) -> bool {
    context.is_used(global)
        || global.is_interface
            && (global.varying.builtin.is_none()
                || global.varying.capture_offset.is_some()
                || global.varying.qualifiers.contains(Qualifiers::PASSTHROUGH))
}

/// Clip distances come first, since they change the picture and cull distances mostly save work.
fn fit_distances(context: &mut Context<'_>, storage: Storage) -> Result<()> {
    let (both, mut taken) = (limit!(context, clip_and_cull_distances), 0);
    let kinds = [
        (Builtin::ClipDistance, limit!(context, clip_distances)),
        (Builtin::CullDistance, limit!(context, cull_distances)),
    ];
    for (builtin, own) in kinds {
        let (room, before) = (own.most.min(both.most - taken), taken);
        for index in 0..context.m.globals.len() {
            let global = &context.m.globals[index];
            if global.varying.builtin != Some(builtin)
                || global.storage != storage
                || !takes_room(context, global)
            {
                continue;
            }
            let (m, place) = (&*context.m, global.value);
            let count = m.traits(m.vertex_type(global)).scalars;
            taken = taken.max(before + count.min(room));
            if count <= room {
                continue;
            }
            let (limit, needed) =
                if own.takes(count) { (both, before.saturating_add(count)) } else { (own, count) };
            if global.varying.capture_offset.is_some() {
                return limit.check_at(m, global, needed);
            }
            let (name, stage) = (builtin.row().name, context.stage());
            let excess =
                limit.excess(format_args!("with {name} the {stage} shader needs"), needed.into());
            let loss = format!("its elements from {room} up are dropped, and read 0");
            let depth = usize::from(global.is_arrayed());
            let outcome = context.exceed(Code::ClipDistanceDropped, excess, &loss);
            outcome.map_err(|error| context.m.blame(place, error))?;
            shorten::run(context, index, depth, room, limit)?;
        }
    }
    Ok(())
}

fn check(context: &Context<'_>) -> Result<()> {
    let (m, stage) = (&*context.m, context.stage());
    let vertices = u64::from(m.entry().modes.vertices.unwrap_or(0));
    let is_dual =
        stage == Stage::Fragment && context.declared_globals().any(|it| it.varying.index > 0);
    let (mut for_patch, mut for_all, mut taken) = (0, 0u64, Components::default());
    for global in m.globals.iter().filter(|it| it.storage.is_varying() && takes_room(context, it)) {
        let (varying, is_output) = (&global.varying, global.storage == Storage::Output);
        m.check_varying_qualifiers(global, stage).map_err(|error| m.blame(global.value, error))?;
        if let Some(first) = varying.location.filter(|_| varying.builtin.is_none()) {
            let (limit, each) = location_limit(context, global, is_dual);
            let end = u64::from(first) + u64::from(location_count(context, global));
            limit.check_at(m, global, end * each)?;
            taken.claim(context, global, first..end as u32)?;
        }
        let is_patch = varying.qualifiers.contains(Qualifiers::PATCH);
        if is_patch && varying.builtin.is_none() {
            for_patch += components(m, global);
            limit!(context, patch_components).check_at(m, global, for_patch)?;
        }
        let total = match stage {
            Stage::TessellationControl => Some(limit!(context, control_total_output_components)),
            Stage::Geometry => Some(limit!(context, geometry_total_output_components)),
            _ => None,
        };
        if let Some(total) =
            total.filter(|_| is_output && varying.builtin.is_none_or(Builtin::is_per_vertex))
        {
            let copies = if is_patch { 1 } else { vertices };
            for_all = for_all.saturating_add(components(m, global).saturating_mul(copies));
            total.check_at(m, global, for_all)?;
        }
        if is_output && varying.stream > 0 {
            limit!(context, vertex_streams).check_at(m, global, u64::from(varying.stream) + 1)?;
        }
        if let Some(offset) = varying.capture_offset.filter(|_| is_output) {
            let buffers = u64::from(varying.capture_buffer.unwrap_or(0)) + 1;
            limit!(context, capture_buffers).check_at(m, global, buffers)?;
            let words = u64::from(offset / 4) + components(m, global);
            let stride = u64::from(varying.capture_stride.unwrap_or(0) / 4);
            limit!(context, capture_components).check_at(m, global, words.max(stride))?;
        }
    }
    Ok(())
}

fn location_count(context: &Context<'_>, global: &Global) -> u32 {
    let (m, ty) = (&*context.m, context.m.vertex_type(global));
    let is_attribute = context.stage() == Stage::Vertex && global.storage == Storage::Input;
    match is_attribute && !context.host.is_vulkan() {
        // There a long vector of doubles has one location too.
        true => m.element_count(ty).unwrap_or(1).saturating_mul(m.innermost(ty).columns()),
        false => m.location_count(ty),
    }
}

/// With how much of it a location takes.
fn location_limit(context: &Context<'_>, global: &Global, is_dual: bool) -> (Limit, u64) {
    match (context.stage(), global.storage == Storage::Input) {
        (Stage::Vertex, true) => (limit!(context, vertex_attributes), 1),
        (Stage::Vertex, false) => (limit!(context, vertex_output_components), 4),
        (Stage::TessellationControl, true) => (limit!(context, control_input_components), 4),
        (Stage::TessellationControl, false) => (limit!(context, control_output_components), 4),
        (Stage::TessellationEvaluation, true) => (limit!(context, evaluation_input_components), 4),
        (Stage::TessellationEvaluation, false) => {
            (limit!(context, evaluation_output_components), 4)
        }
        (Stage::Geometry, true) => (limit!(context, geometry_input_components), 4),
        (Stage::Geometry, false) => (limit!(context, geometry_output_components), 4),
        (_, true) => (limit!(context, fragment_input_components), 4),
        _ if is_dual => (limit!(context, dual_source_draw_buffers), 1),
        _ => (limit!(context, draw_buffers), 1),
    }
}
