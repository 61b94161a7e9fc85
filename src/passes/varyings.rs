//! Lets stages that were translated apart link. SPIR-V matches varyings by location alone, but
//! OpenGL also compares the names in blocks and structs. So those are split into their members, and
//! where an array of them cannot be, its names follow from its types.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Context, global_index};
use crate::Stage;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Global, Member, Module, Name, Op, Qualifiers, Span, Storage, Type, Usage, Value, Varying,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    // For each global that is split, the place of its first member. The others follow it.
    let mut first_members = std::mem::take(&mut context.scratch.values);
    first_members.clear();
    let (originals, mut has_struct_arrays) = (context.m.globals.len(), false);
    while let Some(&global) = context.m.globals.get(first_members.len()) {
        let is_live =
            first_members.len() >= originals || global.is_interface || context.is_used(&global);
        let has_struct = global.storage.is_varying()
            && is_live
            && context.m.traits(context.m.ty(global.value)).has_struct;
        let can_split = has_struct && context.m.is_struct(vertex_type(context.m, &global));
        has_struct_arrays |= has_struct && !can_split;
        first_members.push(if can_split { Some(split(context.m, global)?) } else { None });
    }
    if first_members.iter().any(Option::is_some) {
        context.scratch.usage.grow(context.m.insts.len());
        move_accesses(context.m, &mut context.scratch.usage, &first_members);
    }
    context.scratch.values = first_members;
    if has_struct_arrays && !context.host.is_vulkan() {
        rename_struct_arrays(context)?;
        context.prune()?;
    }
    check(context)
}

/// The type of a varying for one vertex.
fn vertex_type(m: &Module, global: &Global) -> Type {
    let ty = m.ty(global.value);
    let is_arrayed = global.varying.qualifiers.contains(Qualifiers::ARRAYED);
    m.as_array(ty).filter(|_| is_arrayed).map_or(ty, |array| array.0)
}

fn split(m: &mut Module, whole: Global) -> Result<Value> {
    m.check_size()?;
    let (outer, first) = (whole.varying, Value(m.insts.len() as u32));
    let vertices = m.as_array(m.ty(whole.value)).map(|array| array.1);
    let (mut location, mut offset) = (outer.location, outer.capture_offset);
    for (index, slot) in m.member_span(vertex_type(m, &whole)).range().enumerate() {
        let member = m.members[slot];
        let own = m.member_varyings[whole.members.range()].get(index).copied().unwrap_or_default();
        let (size, align) = captured_extent(m, member.ty);
        let varying = Varying {
            qualifiers: (own.qualifiers | outer.qualifiers) - Qualifiers::BLOCK,
            location: own.location.or(location),
            index: outer.index,
            stream: own.stream.max(outer.stream),
            capture_buffer: own.capture_buffer.or(outer.capture_buffer),
            capture_offset: own
                .capture_offset
                .or(offset.and_then(|offset| offset.checked_next_multiple_of(align))),
            capture_stride: own.capture_stride.or(outer.capture_stride),
            ..own
        };
        location =
            varying.location.map(|location| location.saturating_add(m.location_count(member.ty)));
        offset = offset.and(varying.capture_offset).map(|offset| offset.saturating_add(size));
        let name = match own.builtin {
            None if member.name.is_some() => m.join_names(m[whole.value].name, member.name),
            _ => Name::NONE,
        };
        let ty = vertices.map_or(Ok(member.ty), |length| m.array_type(member.ty, length))?;
        m.add_global(name, ty, Global { varying, members: Span::default(), ..whole });
    }
    if let Some(whole) = m.as_global_mut(whole.value) {
        whole.is_interface = false;
        whole.varying =
            Varying { qualifiers: outer.qualifiers & Qualifiers::ARRAYED, ..Varying::default() };
    }
    Ok(first)
}

/// The bytes that a type takes in a transform feedback buffer, and their alignment.
fn captured_extent(m: &Module, ty: Type) -> (u32, u32) {
    if let Some((element, length)) = m.as_array(ty) {
        let (size, align) = captured_extent(m, element);
        return (size.saturating_mul(length.count().unwrap_or(1)), align);
    }
    if !m.is_struct(ty) {
        let bytes = (ty.bits() / 8).max(4);
        return (bytes * ty.rows() * ty.columns(), bytes);
    }
    let round = |size: u32, align| size.checked_next_multiple_of(align).unwrap_or(size);
    let (size, align) = m.members_of(ty).iter().fold((0, 4), |(size, align), member| {
        let part = captured_extent(m, member.ty);
        (round(size, part.1).saturating_add(part.0), part.1.max(align))
    });
    (round(size, align), align)
}

/// Takes the member's index out of each path, in place, and keeps the variables' counts right.
fn move_accesses(m: &mut Module, usage: &mut Usage, first_members: &[Option<Value>]) {
    for function in 0..m.order.len() {
        for at in m.function(m.order[function]).body.range() {
            let place = m.code[at];
            while m[place].op == Op::Access
                && let Some(global) = global_index(m, place)
                && let Some(first) = first_members[global]
            {
                let step =
                    usize::from(m.globals[global].varying.qualifiers.contains(Qualifiers::ARRAYED));
                let Some(member) = m.path(place).get(step).and_then(|&index| m.literal_bits(index))
                else {
                    break;
                };
                let member = Value(first.0 + member as u32);
                usage[m.arg(place, 0)].count -= 1;
                usage[member].count += 1;
                m.set_arg(place, 0, member);
                let after = m.arg_span(place).range();
                m.operands[after.start + 1 + step..after.end].rotate_left(1);
                m[place].arg_count -= 1;
            }
        }
    }
}

fn rename_struct_arrays(context: &mut Context<'_>) -> Result<()> {
    let mut renamed = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let ty = context.m.ty(global.value);
        let is_live = global.is_interface || context.is_used(&global);
        let m = &mut *context.m;
        renamed.push(None);
        if is_live && global.storage.is_varying() && m.traits(ty).has_struct {
            let ty = with_agreed_names(m, ty)?;
            m.globals[index].is_interface = false;
            renamed[index] = Some(m.add_global(m[global.value].name, ty, global));
        }
    }
    context.move_places(|m, place| {
        match global_index(m, place).and_then(|index| *renamed.get(index)?) {
            Some(global) => m.reroot(place, 0, global).map(Some),
            None => Ok(None),
        }
    })
}

fn with_agreed_names(m: &mut Module, ty: Type) -> Result<Type> {
    let inner = m.innermost(ty);
    if !m.is_struct(inner) {
        return Ok(ty);
    }
    let (mut members, mut hasher) = (Vec::new(), FxHasher::default());
    for (index, slot) in m.member_span(inner).range().enumerate() {
        let ty = with_agreed_names(m, m.members[slot].ty)?;
        m.describe(ty).to_string().hash(&mut hasher);
        members.push(Member { name: m.add_name(&format!("m{index}")), ty });
    }
    let name = m.add_name(&format!("Varyings_{:06x}", hasher.finish() & 0xff_ffff));
    let renamed = m.struct_of(name, &members)?;
    m.with_innermost(ty, renamed)
}

fn check(context: &Context<'_>) -> Result<()> {
    let m = &*context.m;
    for global in m
        .globals
        .iter()
        .filter(|global| global.storage.is_varying() && global.varying.builtin.is_none())
    {
        if !global.is_interface && !context.is_used(global) {
            continue;
        }
        let (name, members) = (m.name_of(global.value), &m.member_varyings[global.members.range()]);
        let is_placed = global.varying.location.is_some()
            || !members.is_empty() && members.iter().all(|member| member.location.is_some());
        ensure!(is_placed, "the varying {name:?} has no location");
        let is_attribute = global.storage == Storage::Input && context.stage() == Stage::Vertex;
        if is_attribute && m.traits(m.ty(global.value)).has_struct {
            refuse!(
                Unsupported,
                "the vertex input {name:?} is an array of structs, which GLSL does not allow"
            );
        }
    }
    Ok(())
}
