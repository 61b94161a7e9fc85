//! NVIDIA's OpenGL forgets that a matrix is by row where it is copied with an array or a struct,
//! where it is handed on straight from its block, and where a column is stored. It also transposes
//! the arguments of a struct's constructor, if the struct is by row in some block, and takes such a
//! struct to be by row in the other blocks too.

use rustc_hash::FxHashSet;

use super::Context;
use crate::error::Result;
use crate::ir::{Cursor, Edit, Global, Lanes, Layout, LayoutId, Module, Op, Type, Value};
use crate::passes::{constant_indices, whole_copies};

/// What is larger is still copied whole.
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
    store_members(context)?;
    context.prune()?;
    name_loads(context.m);
    Ok(())
}

/// The blocks with a struct by row that one of them has by column.
pub(in crate::passes) fn blocks_with_ambiguous_structs(context: &Context<'_>) -> Vec<usize> {
    let m = &*context.m;
    let structs_of = |block: &Global, by_row| {
        let mut structs = FxHashSet::default();
        find_structs(m, m.innermost(m.ty(block.value)), block.layout, by_row, &mut structs);
        structs
    };
    let with_rows = (0..).zip(&m.globals).filter(|(_, it)| has_rows(m, it) && context.is_used(it));
    let mut by_column: Option<FxHashSet<Type>> = None;
    let ambiguous = with_rows.filter(|(_, block)| {
        structs_of(block, true).iter().any(|ty| {
            let blocks = context.used_globals().filter(|it| it.storage.is_block());
            by_column
                .get_or_insert_with(|| blocks.flat_map(|it| structs_of(it, false)).collect())
                .contains(ty)
        })
    });
    ambiguous.map(|(index, _)| index).collect()
}

fn has_rows(m: &Module, global: &Global) -> bool {
    m.fields_of(global.layout).iter().any(|field| field.row_major)
}

/// The place is an array or a struct with a row-major matrix inside.
#[inline]
fn holds_rows(m: &Module, place: Value) -> bool {
    !m.ty(place).is_numeric() && {
        let traits = m.traits(m.ty(place));
        traits.scalars <= MOST_SCALARS
            && !traits.specialized
            && layouts(m, place).last().is_some_and(|cursor| m.has_row_major(cursor.layout))
    }
}

/// Puts the structs at risk together in a variable.
fn store_members(context: &mut Context<'_>) -> Result<()> {
    let (m, mut structs) = (&*context.m, FxHashSet::default());
    for block in context.used_globals().filter(|global| has_rows(m, global)) {
        find_structs(m, m.innermost(m.ty(block.value)), block.layout, true, &mut structs);
    }
    let applies = |m: &Module, it: Value| m[it].op == Op::Construct && structs.contains(&m.ty(it));
    if structs.is_empty() || !m.all_code().any(|value| applies(m, value)) {
        return Ok(());
    }
    context.rewrite(|m, value| match applies(m, value) {
        true => m.construct_by_stores(value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

/// Those inside a struct with a row-major matrix, or without. The depth of types bounds the recursion.
fn find_structs(
    m: &Module,
    outer: Type,
    layout: LayoutId,
    by_row: bool,
    found: &mut FxHashSet<Type>,
) {
    for (member, field) in m.members_of(outer).iter().zip(m.fields_of(layout)) {
        let (inner, layout) = (m.innermost(member.ty), m.innermost_layout(field.layout));
        if m.is_struct(inner) && m.has_row_major(layout) == by_row && found.insert(inner) {
            find_structs(m, inner, layout, by_row, found);
        }
    }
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
                    && layouts(m, m.arg(load, 0))
                        .last()
                        .is_some_and(|it| m.has_row_major(it.layout))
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
    let is_by_row =
        |it: Cursor| matches!(m.layout(it.layout), Layout::Matrix { row_major: true, .. });
    let step = layouts(m, place).position(is_by_row)? + m.dimensions(m.ty(m.root(place))).count();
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
