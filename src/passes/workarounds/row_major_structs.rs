//! NVIDIA's OpenGL takes a struct that is by row in one block to be so everywhere: in other blocks,
//! in variables and in constructors. So such a block gets structs of its own.

use rustc_hash::FxHashSet;

use super::Context;
use super::row_major::{has_rows, is_by_row};
use crate::Stage;
use crate::error::Result;
use crate::ir::{Edit, Global, LayoutId, Module, Op, Type, Value};

/// The copies of such structs have been split by now, unless they are very large.
pub(super) fn set_apart(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if !context.used_globals().any(|block| has_row_struct(m, block, &|_| true)) {
        return Ok(());
    }
    // Where stages share a block by its name, the linker compares the names of its structs too.
    let is_alone = m.dialect.ignores_names() || context.stage() == Stage::Compute;
    let others = is_alone.then(|| structs_by_column(context));
    let is_shared = |ty: Type| others.as_ref().is_none_or(|others| others.contains(&ty));
    let copied = FxHashSet::from_iter(m.all_code().filter_map(|it| block_copied_whole(m, it)));
    let mut has_changed = false;
    for index in 0..m.globals.len() {
        let block = context.m.globals[index];
        let is_free = context.is_used(&block) && !copied.contains(&block.value);
        let m = &mut *context.m;
        if is_free && has_row_struct(m, &block, &is_shared) {
            m[block.value].ty = with_own_structs(m, m.ty(block.value), block.layout, "")?;
            has_changed = true;
        }
    }
    if !has_changed {
        return Ok(());
    }
    context.mark_changed();
    context.rewrite(|m, place| {
        if m[place].op == Op::Access
            && let Some((holder, index)) = m.steps(place).last()
        {
            m[place].ty = m.part_type(holder, m.literal_bits(index).unwrap_or(0) as u32)?;
        }
        Ok(Edit::Keep)
    })
}

/// The structs that are members, or elements of members. Their depth bounds each recursion here.
fn inner_structs(m: &Module, ty: Type, layout: LayoutId) -> impl Iterator<Item = (Type, LayoutId)> {
    let members = m.members_of(m.innermost(ty)).iter().zip(m.fields_of(layout));
    members
        .map(|(member, field)| (m.innermost(member.ty), m.innermost_layout(field.layout)))
        .filter(|it| m.is_struct(it.0))
}

fn has_row_struct(m: &Module, block: &Global, test: &dyn Fn(Type) -> bool) -> bool {
    has_rows(m, block) && any_row_struct(m, m.ty(block.value), block.layout, test)
}

fn any_row_struct(m: &Module, ty: Type, layout: LayoutId, test: &dyn Fn(Type) -> bool) -> bool {
    inner_structs(m, ty, layout).any(|(inner, layout)| {
        m.has_row_major(layout) && (test(inner) || any_row_struct(m, inner, layout, test))
    })
}

/// Those of values and variables, and of the blocks' members that are not by row.
fn structs_by_column(context: &Context<'_>) -> FxHashSet<Type> {
    let (m, mut pending) = (&*context.m, Vec::new());
    for block in context.used_globals().filter(|it| it.storage.is_block()) {
        let structs = inner_structs(m, m.ty(block.value), block.layout);
        pending.extend(structs.filter(|it| !m.has_row_major(it.1)).map(|it| it.0));
    }
    for &operand in m.all_code().flat_map(|value| m.args(value)) {
        let is_in_block = m[operand].op.is_place()
            && m.storage_of(operand).is_some_and(|storage| storage.is_block());
        if !is_in_block && m.traits(m.ty(operand)).has_struct {
            pending.push(m.ty(operand));
        }
    }
    let mut found = FxHashSet::default();
    while let Some(ty) = pending.pop().map(|ty| m.innermost(ty)) {
        if m.is_struct(ty) && found.insert(ty) {
            pending.extend(m.members_of(ty).iter().map(|member| member.ty));
        }
    }
    found
}

fn block_copied_whole(m: &Module, value: Value) -> Option<Value> {
    let is_copied = |&&arg: &&Value| {
        m[arg].op.is_place() && m.traits(m.ty(arg)).has_struct && is_by_row(m, arg)
    };
    let place = m.args(value).iter().find(is_copied)?;
    (!matches!(m[value].op, Op::Access | Op::ArrayLength)).then(|| m.root(*place))
}

fn with_own_structs(m: &mut Module, ty: Type, layout: LayoutId, suffix: &str) -> Result<Type> {
    let (inner, layout) = (m.innermost(ty), m.innermost_layout(layout));
    if !m.is_struct(inner) || !m.has_row_major(layout) {
        return Ok(ty);
    }
    let mut members = m.members_of(inner).to_vec();
    for (index, member) in members.iter_mut().enumerate().take(m.fields_of(layout).len()) {
        member.ty = with_own_structs(m, member.ty, m.fields_of(layout)[index].layout, "ByRow")?;
    }
    let name = match suffix {
        "" => m.struct_name(inner),
        _ => m.add_name(&[m.text(m.struct_name(inner)), suffix].concat()),
    };
    let own = m.struct_of(name, &members)?;
    m.with_innermost(ty, own)
}
