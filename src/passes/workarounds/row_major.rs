//! NVIDIA's OpenGL forgets that a matrix is by row where it is copied with an array or a struct,
//! where it is handed on straight from its block, and where a column is stored.

use super::{Context, row_major_structs};
use crate::error::Result;
use crate::ir::{Cursor, Edit, Global, Lanes, Layout, Module, Op, Value};
use crate::limits::EXPANDED_SCALARS;
use crate::passes::{constant_indices, whole_copies};

/// A larger array of matrices is still copied whole. Structs are not, so that they can be set apart.
const MOST_SCALARS: u32 = 1024;

pub(super) fn avoid(context: &mut Context<'_>) -> Result<()> {
    let (m, usage) = (&*context.m, &context.scratch.usage);
    let blocks = || context.used_globals().filter(|global| has_rows(m, global));
    if blocks().next().is_none() {
        return Ok(());
    }
    let is_written = blocks().any(|block| usage[block.value].writes > 0);
    whole_copies::split(context, &|m, _, place| holds_rows(m, place))?;
    if is_written {
        context.prune()?;
        store_components(context)?;
    }
    context.prune()?;
    row_major_structs::set_apart(context)?;
    context.prune()?;
    name_loads(context.m);
    Ok(())
}

pub(super) fn has_rows(m: &Module, global: &Global) -> bool {
    m.fields_of(global.layout).iter().any(|field| field.row_major)
}

/// The place is an array or a struct with a row-major matrix inside.
#[inline]
fn holds_rows(m: &Module, place: Value) -> bool {
    !m.ty(place).is_numeric() && {
        let traits = m.traits(m.ty(place));
        let most = if traits.has_struct { EXPANDED_SCALARS - 1 } else { MOST_SCALARS };
        traits.scalars <= most && !traits.specialized && is_by_row(m, place)
    }
}

pub(super) fn is_by_row(m: &Module, place: Value) -> bool {
    layouts(m, place).last().is_some_and(|cursor| m.has_row_major(cursor.layout))
}

/// A matrix in a variable is by column.
fn name_loads(m: &mut Module) {
    for index in 0..m.order.len() {
        for at in m.function(m.order[index]).body.range() {
            let user = m.code[at];
            if !matches!(m[user].op, Op::Construct | Op::Select | Op::Return) {
                continue;
            }
            for slot in m.arg_span(user).range() {
                let load = m.operands[slot];
                let inst = &m[load];
                if inst.ty.is_matrix()
                    && inst.op == Op::Load
                    && !inst.name.is_some()
                    && is_by_row(m, m.arg(load, 0))
                {
                    m[load].name = m.add_name("matrix");
                }
            }
        }
    }
}

fn store_components(context: &mut Context<'_>) -> Result<()> {
    constant_indices::spell_out_steps(context, &|m, op, place| {
        let step = op.is_store().then(|| column_step(m, place))??;
        let (matrix, column) = m.steps(place).nth(step)?;
        (!m[column].is_literal()).then(|| (step, matrix.columns()))
    })?;
    context.rewrite(|m, value| {
        let (op, &[place, stored]) = (m[value].op, m.args(value)) else { return Ok(Edit::Keep) };
        if !op.is_store() || !m.ty(place).is_vector() || column_step(m, place).is_none() {
            return Ok(Edit::Keep);
        }
        let lanes =
            if op == Op::Store { Lanes::range(0, m.ty(place).rows()) } else { m.lanes(value) };
        for (index, lane) in (0..).zip(lanes.iter()) {
            let (target, component) = (m.part(place, lane)?, m.component(stored, index)?);
            m.store(target, component)?;
        }
        Ok(Edit::Drop)
    })
}

/// The step of a place that goes into a row-major matrix.
fn column_step(m: &Module, place: Value) -> Option<usize> {
    let is_matrix =
        |it: Cursor| matches!(m.layout(it.layout), Layout::Matrix { row_major: true, .. });
    let step = layouts(m, place).position(is_matrix)? + m.dimensions(m.ty(m.root(place))).count();
    (step < m.path(place).len()).then_some(step)
}

/// The block that a place is in, and then what each step leads to.
fn layouts(m: &Module, place: Value) -> impl Iterator<Item = Cursor> {
    let ty = m.ty(m.root(place));
    let block = m.global_of(place).filter(|global| has_rows(m, global));
    let mut path = m.path(place).iter().skip(m.dimensions(ty).count());
    std::iter::successors(block.map(|it| Cursor::new(m.innermost(ty), it.layout)), move |cursor| {
        let index = m.literal_bits(*path.next()?).unwrap_or(0);
        cursor.step(m, index as u32).ok().map(|step| step.0)
    })
}
