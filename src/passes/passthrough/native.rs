//! A shader that uses the extension, and the stage before it.

use super::PassthroughFacts;
use super::emulate::words_of;
use crate::error::Result;
use crate::ir::global::passthrough::is_passed;
use crate::ir::global::words::VaryingWords;
use crate::ir::{
    Builtin, Dialect, Global, Length, Module, Name, Qualifiers, Storage, Type, Varying,
};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if let Some(next) = &context.request.next {
        super::redeclare::run(context, next)?;
    }
    let renames = !context.host.is_vulkan() && context.m.dialect != Dialect::OpenGl;
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if !global.is_interface || !global.storage.is_varying() {
            continue;
        }
        if is_passed(&global.varying) {
            if renames && let Some(location) = global.varying.location {
                rename(context.m, &global, location);
            }
        } else if global.storage == Storage::Input
            || global.varying.builtin.is_some_and(Builtin::is_per_vertex)
        {
            // These are the other members of a block, and in `gl_PerVertex` they would be passed too.
            context.m.globals[index].is_interface = false;
        }
    }
    context.m.passthrough_mask = None;
    if context.request.previous.is_some() {
        pass_what_the_state_adds(context)?;
    }
    Ok(())
}

/// A passed input is also an output of its name, and NVIDIA's OpenGL matches names in spite of
/// locations. So it gets one that neither neighbour has.
fn rename(m: &mut Module, global: &Global, location: u32) {
    let own = m[global.value].name;
    let prefix = if own.is_some() { "passed".into() } else { format!("passed{location}") };
    let prefix = m.add_name(&prefix);
    m[global.value].name = m.join_names(prefix, own);
}

fn pass_what_the_state_adds(context: &mut Context<'_>) -> Result<()> {
    let (m, state) = (&mut *context.m, &context.state);
    let passed = |m: &Module, builtin| {
        let is_it = |it: &Global| it.is_interface && it.varying.builtin == Some(builtin);
        m.globals.iter().position(|it| is_it(it) && it.storage == Storage::Input)
    };
    if state.point_size().is_some() && passed(m, Builtin::PointSize).is_none() {
        pass_builtin(m, Builtin::PointSize, Type::FLOAT)?;
    }
    if let Some(last) = state.clip_planes().iter().rposition(Option::is_some) {
        let mut count = last as u32 + 1;
        // The shader does not read it, or it would not be native.
        if let Some(index) = passed(m, Builtin::ClipDistance) {
            let own = m.dimensions(m.ty(m.globals[index].value)).last().and_then(Length::count);
            count = count.max(own.unwrap_or(0));
            m.globals[index].make_private();
        }
        let ty = m.array_type(Type::FLOAT, Length::Fixed(count))?;
        pass_builtin(m, Builtin::ClipDistance, ty)?;
    }
    Ok(())
}

fn pass_builtin(m: &mut Module, builtin: Builtin, ty: Type) -> Result<()> {
    pass(m, ty, Varying { builtin: Some(builtin), ..Varying::default() }).map(drop)
}

/// Declares a passed input with a `ty` for each vertex.
pub(super) fn pass(m: &mut Module, ty: Type, mut varying: Varying) -> Result<VaryingWords> {
    let ty = m.array_type(ty, Length::Fixed(m.entry().modes.vertices.unwrap_or(1)))?;
    varying.qualifiers |= Qualifiers::PASSTHROUGH | Qualifiers::ARRAYED;
    let global =
        Global { storage: Storage::Input, varying, is_interface: true, ..Global::default() };
    let value = m.add_global(Name::NONE, ty, global);
    words_of(m, &Global { value, ..global })
}

/// In the stage before: a point size or clip distances that the shader does not pass must not get
/// through with those that the state adds.
pub(super) fn withhold(context: &mut Context<'_>, facts: &PassthroughFacts) {
    for (builtin, name) in [(Builtin::PointSize, "pointSize"), (Builtin::ClipDistance, "clip")] {
        let is_it =
            |it: &Global| it.storage == Storage::Output && it.varying.builtin == Some(builtin);
        while !facts.passes_builtin(builtin)
            && let Some(index) = context.m.globals.iter().position(is_it)
        {
            let (value, name) = (context.m.globals[index].value, context.m.add_name(name));
            context.m.globals[index].make_private();
            context.m[value].name = name;
            context.mark_changed();
        }
    }
}
