//! Cuts a global's array short. Stores past its new end are dropped, and loads and atomics give 0.

use super::Limit;
use crate::error::{Result, error};
use crate::ir::{Edit, Length, Module, Name, Op, Type, Value};
use crate::passes::Context;

/// The array is `depth` steps into the global, which is 1 if that has one for each vertex.
pub(super) fn run(
    context: &mut Context<'_>,
    index: usize,
    depth: usize,
    count: u32,
    limit: Limit,
) -> Result<()> {
    let global = context.m.globals[index];
    context.rewrite(|m, value| {
        let is_inside = |&arg: &Value| m[arg].op.is_place() && m.root(arg) == global.value;
        let mut places = m.args(value).iter().copied().filter(is_inside);
        let Some(place) = places.next().filter(|_| !m[value].op.is_place()) else {
            return Ok(Edit::Keep);
        };
        let element = m.path(place).get(depth).copied().filter(|_| places.next().is_none());
        let Some(element) = element else {
            let (name, Limit { name: limit, most }) = (super::name(m, &global), limit);
            let error = error!(
                Limit,
                "{name} is used whole, so it cannot be cut to the host's limit {limit} = {most}"
            );
            return Err(m.blame(value, error));
        };
        guard(m, value, element, count)
    })?;
    context.mark_changed();
    context.prune()?;
    let m = &mut *context.m;
    if count == 0 {
        m.globals[index].is_interface = false;
        return Ok(());
    }
    let ty = m.ty(global.value);
    let vertices = m.as_array(ty).filter(|_| depth > 0);
    let element = m.part_type(vertices.map_or(ty, |array| array.0), 0)?;
    let short = m.array_type(element, Length::Fixed(count))?;
    m[global.value].ty = vertices.map_or(Ok(short), |array| m.array_type(short, array.1))?;
    Ok(())
}

/// Lets an instruction run only if its element is one of the first `count`.
fn guard(m: &mut Module, value: Value, element: Value, count: u32) -> Result<Edit> {
    let result = Some(m.ty(value)).filter(|&ty| ty != Type::VOID);
    let known = m.evaluate(element).ok().filter(|_| m[element].is_constant());
    if known.is_some_and(|known| known < count.into()) && m[element].is_literal() {
        return Ok(Edit::Keep);
    }
    if count == 0 || known.is_some_and(|known| known >= count.into()) {
        return result.map_or(Ok(Edit::Drop), |ty| m.zero(ty).map(Edit::Replace));
    }
    let element = m.with_sign(element, false)?;
    let is_kept = m.op_with(Op::Less, element, count.into())?;
    let result = result.map(|ty| m.add_local(Name::NONE, ty));
    if let Some(result) = result {
        let zero = m.zero(m.ty(result))?;
        m.store(result, zero)?;
    }
    m.when(is_kept, false, |m| {
        let copy = m.copy_with_first(value, m.arg(value, 0));
        m[copy].flags = m[value].flags;
        result.map(|result| m.store(result, copy)).transpose()
    })?;
    result.map_or(Ok(Edit::Drop), |result| m.load(result).map(Edit::Replace))
}
