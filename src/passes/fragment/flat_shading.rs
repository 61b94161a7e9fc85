//! Inputs that take the provoking vertex's value.

use super::slots::{Slot, is_located};
use super::{name_with, stand_in};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Edit, Global, Module, Qualifiers, Scalar, Storage, Varying};
use crate::limits;
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if !is_located(context, &global, Storage::Input) || !is_interpolated(context.m, &global) {
            continue;
        }
        let is_flat = |slot: Slot| is_flat(context, slot);
        if !Slot::all_of(context.m, &global).any(is_flat) {
            continue;
        }
        if Slot::all_of(context.m, &global).all(is_flat) {
            context.m.globals[index].varying = flat(global.varying);
        } else {
            split(context, &global)?;
        }
    }
    Ok(())
}

fn is_interpolated(m: &Module, input: &Global) -> bool {
    matches!(m.innermost(m.ty(input.value)).scalar(), Some(Scalar::F16 | Scalar::F32))
        && !input.varying.qualifiers.intersects(Qualifiers::FLAT | Qualifiers::PER_VERTEX)
}

/// What holds for a front colour holds for its back.
fn is_flat(context: &Context<'_>, slot: Slot) -> bool {
    let (listed, location) = (context.state.flat_shading(), slot.location());
    let is_its_back = |front| context.state.back_colors().get(front) == Some(&location);
    listed.contains(&location) || listed.iter().any(is_its_back)
}

fn flat(varying: Varying) -> Varying {
    let qualifiers = (varying.qualifiers | Qualifiers::FLAT) - Qualifiers::NO_PERSPECTIVE;
    Varying { qualifiers, ..varying }
}

/// A variable has one kind of interpolation, so each location becomes an input of its own.
fn split(context: &mut Context<'_>, whole: &Global) -> Result<()> {
    let (described, ty) = (context.m.describe_global(whole), context.m.ty(whole.value));
    if context.m.element_count(ty).is_none() || context.m.location_count(ty) > limits::LOCATIONS {
        refuse!(Unsupported, "{described} is too long, or of no fixed length, to be flat in part");
    }
    if context.request.previous.is_none() {
        let message = format!(
            "only a part of {described} is flat, so each of its locations is an input of its own; \
             link the stages, so that the outputs match"
        );
        context.report(Code::InputSplit, message);
    }
    let mut parts = Vec::new();
    for slot in Slot::all_of(context.m, whole) {
        let varying = if is_flat(context, slot) { flat(slot.varying) } else { slot.varying };
        let name = slot.name(context.m);
        parts.push((slot, Slot::declare(context.m, name, slot.ty, Storage::Input, varying)));
    }
    let name = name_with(context.m, whole.value, "all");
    let variable = stand_in(context, whole.value, name)?;
    context.rewrite(|m, value| {
        if !m[value].op.is_interpolation() || m.root(m.arg(value, 0)) != whole.value {
            return Ok(Edit::Keep);
        }
        let (place, mut result) = (m.arg(value, 0), None);
        for (slot, part) in parts.iter().rev() {
            let Some(is_it) = slot.holds(m, place)? else { continue };
            let own = part.interpolate(m, value)?;
            let own = slot.narrow(m, place, own)?;
            result = Some(result.map_or(Ok(own), |other| m.select(is_it, own, other))?);
        }
        result.map_or_else(|| m.zero(m.ty(value)), Ok).map(Edit::Replace)
    })?;
    context.at_start(|m| {
        parts.iter().try_for_each(|(slot, part)| {
            let (value, place) = (part.load(m)?, slot.place_in(m, variable)?);
            m.store(place, value).map(drop)
        })
    })
}
