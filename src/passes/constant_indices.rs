//! Where an array takes constant indices only, any other is compared with each of those.

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Edit, Global, Module, Op, Storage, Type, Value};
use crate::stage::Stages;

/// Says whether an array in a global needs a constant index.
type Rule<'a> = &'a dyn Fn(&Module, &Global, Type) -> bool;

/// For an operation on a place: the first step that needs a literal and has none, and how many
/// parts there are to choose from.
type Finder<'a> = &'a dyn Fn(&Module, Op, Value) -> Option<(usize, u32)>;

/// Arrays of structs and blocks are about to be split into their elements.
pub(super) fn for_structs(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let has_struct_array = |global: &Global| {
        global.storage.is_varying()
            && m.traits(m.ty(global.value)).depth > 1
            && m.traits(m.ty(global.value)).has_struct
    };
    if !context.used_globals().any(has_struct_array) {
        return Ok(());
    }
    run(context, &|m, _, array| m.traits(array).has_struct)
}

/// A control shader's outputs are memory, which the fault does not touch.
pub(super) fn for_outputs_that_are_read(context: &mut Context<'_>) -> Result<()> {
    let (m, usage) = (&*context.m, &context.scratch.usage);
    if !context.host.suffers(Quirk::RejectsIndexedOutputsThatAreRead)
        || context.stage() == Stage::TessellationControl
    {
        return Ok(());
    }
    let is_read_array = |global: &&Global| {
        global.storage == Storage::Output
            && global.varying.builtin.is_none()
            && usage[global.value].reads > 0
            && !m.ty(global.value).is_scalar_or_vector()
    };
    let arrays = Vec::from_iter(m.globals.iter().filter(is_read_array).copied());
    if arrays.is_empty() {
        return Ok(());
    }
    super::neighbours::write_by_stores(context, &arrays)?;
    run(context, &|_, global, holder| {
        arrays.iter().any(|it| it.value == global.value) && !holder.is_vector()
    })
}

/// Without a redeclared `gl_PerVertex`, the distances in `gl_in` and `gl_out` have no size.
pub(super) fn for_distances(context: &mut Context<'_>) -> Result<()> {
    if context.host.redeclares_per_vertex || !Stages::PRIMITIVE.has(context.stage()) {
        return Ok(());
    }
    run(context, &|m, global, array| {
        let is_per_vertex = global.is_arrayed();
        is_per_vertex && global.varying.builtin.is_some() && m.as_array(array).is_some()
    })
}

pub(super) fn run(context: &mut Context<'_>, rule: Rule<'_>) -> Result<()> {
    spell_out_steps(context, &|m, _, place| varying_step(m, place, rule))
}

pub(super) fn spell_out_steps(context: &mut Context<'_>, find: Finder<'_>) -> Result<()> {
    let applies = |m: &Module, value: Value| {
        let op = m[value].op;
        let place = m.args(value).first().filter(|&&place| m[place].op == Op::Access);
        !op.is_place() && place.is_some_and(|&place| find(m, op, place).is_some())
    };
    let m = &*context.m;
    let has_indices = context.landmarks().any(|value| m[value].op == Op::Access);
    if !has_indices || !m.all_code().any(|value| applies(m, value)) {
        return Ok(());
    }
    context.rewrite(|m, value| match applies(m, value) {
        true => Ok(spell_out(m, value, m.arg(value, 0), find)?.map_or(Edit::Drop, Edit::Replace)),
        false => Ok(Edit::Keep),
    })
}

fn varying_step(m: &Module, place: Value, rule: Rule<'_>) -> Option<(usize, u32)> {
    let global = m.global_of(place).filter(|global| global.storage.is_varying())?;
    let vertex = usize::from(global.is_arrayed());
    let mut steps = m.steps(place).enumerate().skip(vertex);
    let (step, (array, _)) =
        steps.find(|&(_, (array, index))| !m[index].is_literal() && rule(m, global, array))?;
    Some((step, m.part_count(array)?))
}

/// Emits the instruction for each element that `place` could be. Returns its result, if it has one.
fn spell_out(
    m: &mut Module,
    value: Value,
    place: Value,
    find: Finder<'_>,
) -> Result<Option<Value>> {
    m.check_size()?;
    let Some((step, count)) = find(m, m[value].op, place) else {
        let copy = m.copy_with_first(value, place);
        return Ok((m.ty(copy) != Type::VOID).then_some(copy));
    };
    let (mut path, mut result) = (m.path(place).to_vec(), None);
    let index = path[step];
    for candidate in (0..count).rev() {
        path[step] = m.int(candidate as i32);
        let (element, matches) =
            (m.access(m.root(place), &path)?, m.op_with(Op::Equal, index, candidate.into())?);
        if m[value].op.is_store() {
            m.when(matches, false, |m| spell_out(m, value, element, find))?;
        } else if let Some(loaded) = spell_out(m, value, element, find)? {
            result = Some(result.map_or(Ok(loaded), |other| m.select(matches, loaded, other))?);
        }
    }
    Ok(result)
}
