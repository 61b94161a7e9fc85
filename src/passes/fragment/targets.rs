//! Fits the outputs to the host's colour targets: their types, red and blue, and the second source.

use super::name_with;
use super::slots::{Slot, is_located};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::host::Quirk;
use crate::ir::{Global, Lanes, Module, Name, Op, Scalar, Storage, Type, Value, Varying};
use crate::passes::Context;
use crate::state::COLOR_TARGETS;
use crate::support_block::Support;
use crate::{ColorTarget, ColorType, Setting};

/// What an output is written to: a target, and which source of blending it is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Destination {
    target: u32,
    source: u32,
}

/// One for each component of each target and of the second source.
const MOST_SLOTS: usize = 4 * (COLOR_TARGETS + 1);
const SECOND_SOURCE: Destination = Destination { target: 0, source: 1 };

/// A slot of an output as the code has it.
#[derive(Clone, Copy)]
struct Color {
    slot: Slot,
    is_written: bool,
    /// `None` if it is dropped.
    destination: Option<Destination>,
}

/// What is left to do when the code has run.
#[derive(Default)]
pub(super) struct Targets {
    /// Each new output, and the code's variables that it is put together from.
    copies: Vec<(Slot, Vec<Slot>)>,
    /// An output whose red and blue change places, its target, and whether they always do.
    swaps: Vec<(Slot, u32, Setting<bool>)>,
}

fn outputs<'a>(context: &'a Context<'_>) -> impl Iterator<Item = &'a Global> {
    context.m.globals.iter().filter(|global| is_located(context, global, Storage::Output))
}

fn slots<'a>(context: &'a Context<'_>) -> impl Iterator<Item = Slot> + 'a {
    outputs(context).flat_map(|global| Slot::all_of(context.m, global))
}

fn scalar_of(ty: ColorType) -> Scalar {
    match ty {
        ColorType::Float => Scalar::F32,
        ColorType::Int => Scalar::I32,
        ColorType::Uint => Scalar::U32,
    }
}

/// The scalar that an output needs in place of its own.
fn other_scalar(target: ColorTarget, ty: Type) -> Option<Scalar> {
    let kind = |it: Scalar| (it.is_float(), it.is_integer() && it.is_signed());
    target.ty.map(scalar_of).filter(|&scalar| Some(kind(scalar)) != ty.scalar().map(kind))
}

/// Both sources must have one type, which is the first's unless the state gives it.
fn target_of(context: &Context<'_>, colors: &[Color], to: Destination) -> ColorTarget {
    let target = context.state.color_target(to.target);
    let first = colors.iter().find(|it| it.destination == Some(Destination { source: 0, ..to }));
    let own = first.filter(|_| to == SECOND_SOURCE).map(|first| match first.slot.ty {
        ty if ty.is_float() => ColorType::Float,
        ty if ty.is_signed() => ColorType::Int,
        _ => ColorType::Uint,
    });
    ColorTarget { ty: target.ty.or(own), ..target }
}

fn has_red_and_blue(slot: &Slot) -> bool {
    slot.varying.component == 0 && slot.ty.rows() >= 3
}

fn is_swapped(target: ColorTarget) -> bool {
    target.bgra != Setting::Fixed(false)
}

impl Targets {
    pub fn plan(context: &mut Context<'_>) -> Result<Self> {
        let has_second_source = outputs(context).any(|global| global.varying.index > 0);
        let moves_output = !has_second_source
            && slots(context).any(|slot| slot.location() == 1)
            && *context.state.dual_source_blend();
        let is_plain =
            |slot: Slot| context.state.color_target(slot.location()) == ColorTarget::default();
        let mut targets = Self::default();
        if moves_output || !slots(context).all(is_plain) {
            targets.fit(context, moves_output)?;
        }
        if context.host.suffers(Quirk::CorruptsUndeclaredTargets) && !has_second_source {
            declare_the_rest(context);
        }
        Ok(targets)
    }

    pub fn is_empty(&self) -> bool {
        self.copies.is_empty() && self.swaps.is_empty()
    }

    fn fit(&mut self, context: &mut Context<'_>, moves_output: bool) -> Result<()> {
        let colors = route(context, moves_output)?;
        let replaced = variables_to_replace(context, &colors);
        let is_replaced = |color: &Color| replaced.contains(&color.slot.variable);
        for group in colors.chunk_by(|a, b| a.destination == b.destination) {
            let Some(to) = group[0].destination else { continue };
            let target = target_of(context, &colors, to);
            let is_written = group.iter().any(|color| color.is_written);
            let output = if is_replaced(&group[0]) {
                let output = declare_for(context.m, group, to, target)?;
                let written = group.iter().filter(|color| color.is_written).map(|color| color.slot);
                self.copies.extend(is_written.then(|| (output, written.collect())));
                output
            } else {
                group.iter().for_each(|color| redirect(context.m, color.slot, to));
                let slots = group.iter().map(|color| color.slot);
                slots.min_by_key(|slot| slot.varying.component).unwrap_or(group[0].slot)
            };
            if is_written && is_swapped(target) && has_red_and_blue(&output) {
                self.swaps.push((output, to.target, target.bgra));
            }
        }
        replaced.into_iter().try_for_each(|variable| make_private(context, variable))
    }

    pub fn emit(&self, m: &mut Module) -> Result<()> {
        for (output, parts) in &self.copies {
            let zero = m.literal(output.ty.component(), 0);
            let mut lanes = [(zero, 0); 4];
            for part in parts {
                let value = part.load(m)?;
                let value = m.bitcast(value, output.ty.with_rows(part.ty.rows()))?;
                for (lane, component) in (0..).zip(part.components().filter(|&it| it < 4)) {
                    lanes[component as usize] = (value, lane);
                }
            }
            let value = m.shuffle(&lanes[..output.ty.rows() as usize])?;
            m.store(output.variable, value)?;
        }
        for (output, target, bgra) in &self.swaps {
            if *bgra == Setting::InBlock {
                let flags = Support::BgraTargets.load(m)?;
                let flag = m.op_with(Op::BitAnd, flags, 1 << target)?;
                let is_set = m.op_with(Op::NotEqual, flag, 0)?;
                m.when(is_set, false, |m| swap_red_and_blue(m, output))?;
            } else {
                swap_red_and_blue(m, output)?;
            }
        }
        Ok(())
    }
}

/// All slots, ordered by where they go.
fn route(context: &mut Context<'_>, moves_output: bool) -> Result<Vec<Color>> {
    let mut colors = Vec::from_iter(slots(context).map(|slot| Color {
        slot,
        is_written: context.scratch.usage.is_used(slot.variable),
        destination: match slot.location() {
            1 if moves_output => Some(SECOND_SOURCE),
            2.. if moves_output => None,
            target => Some(Destination { target, source: slot.varying.index }),
        },
    }));
    if colors.len() > MOST_SLOTS {
        refuse!(Limit, "the outputs do not fit {COLOR_TARGETS} colour targets");
    }
    colors.sort_by_key(|color| color.destination);
    let mut widths =
        colors.iter().filter(|it| it.destination.is_some()).map(|it| it.slot.ty.bits());
    if moves_output && widths.next().is_some_and(|first| widths.any(|other| other != first)) {
        refuse!(
            Request,
            "outputs 0 and 1 differ in width, so they cannot be a blend's two sources"
        );
    }
    if let Some(color) = colors.iter().find(|it| it.destination.is_none() && it.is_written) {
        let location = color.slot.location();
        let message = format!("dual-source blending has one target, so output {location} is lost");
        context.lose(Code::StoreDropped, message)?;
    }
    Ok(colors)
}

/// The variables that cannot stay outputs. One takes along all that share a destination with it.
fn variables_to_replace(context: &Context<'_>, colors: &[Color]) -> Vec<Value> {
    let cannot_stay = |color: &Color| {
        let Some(to) = color.destination else { return true };
        let (slot, target) = (color.slot, target_of(context, colors, to));
        let has_red_or_blue = slot.components().any(|component| component % 2 == 0);
        other_scalar(target, slot.ty).is_some()
            || is_swapped(target) && color.is_written && has_red_or_blue && !has_red_and_blue(&slot)
            || to.target != slot.location() && context.m.ty(slot.variable) != slot.ty
    };
    let mut replaced = Vec::new();
    loop {
        let count = replaced.len();
        for group in colors.chunk_by(|a, b| a.destination == b.destination) {
            if group.iter().any(|it| cannot_stay(it) || replaced.contains(&it.slot.variable)) {
                replaced.extend(group.iter().map(|color| color.slot.variable));
                replaced.sort_unstable();
                replaced.dedup();
            }
        }
        if replaced.len() == count {
            return replaced;
        }
    }
}

/// One output that has room for all that goes to a destination.
fn declare_for(
    m: &mut Module,
    group: &[Color],
    to: Destination,
    target: ColorTarget,
) -> Result<Slot> {
    let first = group[0].slot;
    let ty = other_scalar(target, first.ty).map_or(first.ty, |it| first.ty.with_scalar(it));
    if let Some(color) = group.iter().find(|color| color.slot.ty.bits() != ty.bits()) {
        let described = m.as_global(color.slot.variable).map(|it| m.describe_global(it));
        refuse!(
            Request,
            "the state gives colour target {} another type than {} has, whose {}-bit components cannot give its bits",
            to.target,
            described.unwrap_or_default(),
            color.slot.ty.bits()
        );
    }
    let least = if is_swapped(target) { 3 } else { 1 };
    let rows = group.iter().map(|color| color.slot.components().end).fold(least, u32::max).min(4);
    let name = if group.len() == 1 { first.name(m) } else { Name::NONE };
    let varying = Varying { location: Some(to.target), index: to.source, ..Varying::default() };
    Ok(Slot::declare(m, name, ty.with_rows(rows), Storage::Output, varying))
}

fn redirect(m: &mut Module, slot: Slot, to: Destination) {
    if let Some(global) = m.as_global_mut(slot.variable).filter(|_| slot.location() != to.target) {
        (global.varying.location, global.varying.index) = (Some(to.target), to.source);
    }
}

fn make_private(context: &mut Context<'_>, variable: Value) -> Result<()> {
    let m = &mut *context.m;
    let Some(&global) = m.as_global(variable) else { return Ok(()) };
    if m.element_count(m.ty(variable)).is_none_or(|count| count > COLOR_TARGETS as u32) {
        refuse!(
            Unsupported,
            "the state changes {}, whose length is not fixed at {COLOR_TARGETS} or less",
            m.describe_global(&global)
        );
    }
    let named = name_with(m, variable, "guest");
    let location = global.varying.location.unwrap_or(0);
    m[variable].name =
        if named.is_some() { named } else { m.add_name(&format!("color{location}")) };
    m.as_global_mut(variable).into_iter().for_each(Global::make_private);
    context.mark_changed();
    Ok(())
}

fn swap_red_and_blue(m: &mut Module, output: &Slot) -> Result<()> {
    let place = output.place(m)?;
    let swapped = m.load(place).and_then(|it| m.swizzle(it, Lanes::default().and(2).and(0)))?;
    m.emit(Op::StoreLanes, Type::VOID, &[place, swapped], Lanes::default().and(0).and(2).0)
        .map(drop)
}

/// The new outputs are never written: that is how the driver knows to leave their targets alone.
fn declare_the_rest(context: &mut Context<'_>) {
    let is_free =
        |context: &Context<'_>, location| !slots(context).any(|it| it.location() == location);
    for location in 0..COLOR_TARGETS as u32 {
        if is_free(context, location) && !context.state.dual_source_blend() {
            let scalar = context.state.color_target(location).ty.map_or(Scalar::F32, scalar_of);
            let name = context.m.add_name(&format!("unused{location}"));
            let varying = Varying { location: Some(location), ..Varying::default() };
            Slot::declare(context.m, name, Type::vector(scalar, 4), Storage::Output, varying);
        }
    }
}
