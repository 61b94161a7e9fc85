//! Splits blocks and structs of varyings, and arrays of them, into plain variables. SPIR-V matches
//! varyings by location alone, but OpenGL also compares the names in them, so this lets stages that
//! were translated apart link. `gl_PerVertex` is put back together in the header.

use super::neighbours::{self};
use super::{Context, global_index};
use crate::Stage;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Global, Module, Name, Op, Qualifiers, Span, Type, Usage, Value, Varying};
use crate::limits;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    // For each global that is split, the place of its first part. The others follow it.
    let mut first_parts = std::mem::take(&mut context.scratch.values);
    first_parts.clear();
    let originals = context.m.globals.len();
    while let Some(&global) = context.m.globals.get(first_parts.len()) {
        let is_live =
            first_parts.len() >= originals || global.is_interface || context.is_used(&global);
        let must_split = global.storage.is_varying()
            && is_live
            && context.m.traits(context.m.ty(global.value)).has_struct;
        let stage = context.stage();
        first_parts.push(must_split.then(|| split(context.m, global, stage)).transpose()?);
    }
    if first_parts.iter().any(Option::is_some) {
        context.scratch.usage.grow(context.m.insts.len());
        move_accesses(context.m, &mut context.scratch.usage, &first_parts);
        // Text IR that still declared the whole would not read back.
        let split = context.m.globals.iter_mut().zip(&first_parts).filter(|it| it.1.is_some());
        let unused = split.filter(|it| !context.scratch.usage.is_used(it.0.value));
        unused.for_each(|it| it.0.make_private());
    }
    context.scratch.values = first_parts;
    let m = &*context.m;
    for global in m.globals.iter().filter(|global| global.storage.is_varying()) {
        let is_placed = global.varying.builtin.is_some() || global.varying.location.is_some();
        ensure!(
            is_placed || !global.is_interface && !context.is_used(global),
            "{} has no location",
            m.describe_global(global)
        );
    }
    neighbours::after_splitting(context)
}

fn split(m: &mut Module, whole: Global, stage: Stage) -> Result<Value> {
    let (ty, arrayed) = (m.vertex_type(&whole), whole.varying.qualifiers & Qualifiers::ARRAYED);
    if m.location_count(ty).max(m.element_count(ty).unwrap_or(u32::MAX)) > limits::LOCATIONS {
        refuse!(Limit, "{} takes over {} locations", m.describe_global(&whole), limits::LOCATIONS);
    }
    m.check_size()?;
    if m.globals.len() > limits::TYPE_PARTS as usize {
        refuse!(
            Limit,
            "with its varyings split, the shader has over {} variables",
            limits::TYPE_PARTS
        );
    }
    let (first, vertices) = (
        Value(m.insts.len() as u32),
        m.as_array(m.ty(whole.value)).filter(|_| !arrayed.is_empty()),
    );
    let mut next = whole.varying;
    for index in 0..m.part_count(ty).unwrap_or(0) {
        let part_type = m.part_type(ty, index)?;
        let (name, part) = match m.members_of(ty).get(index as usize) {
            Some(member) => (member.name, as_member(m, &whole, index, next, part_type)),
            None => (m.add_name(&index.to_string()), as_element(m, &whole, index, next)),
        };
        // A member that is an array would pass for the vertices.
        ensure!(
            !arrayed.is_empty() || !part.varying.has_vertices(part.storage, stage),
            "{} has a value for each vertex, and has to be an array",
            m.describe_global(&whole)
        );
        next.location = part
            .varying
            .location
            .map(|location| location.saturating_add(m.location_count(part_type)));
        // Each block of an array has a buffer of its own.
        if m.is_struct(ty) || whole.members.is_empty() {
            let size = captured_extent(m, part_type).0;
            next.capture_offset = next
                .capture_offset
                .and(part.varying.capture_offset)
                .map(|offset| offset.saturating_add(size));
        }
        let is_named = part.varying.builtin.is_none()
            && name.is_some()
            && (m.is_struct(ty) || m[whole.value].name.is_some());
        let name = if is_named { m.join_names(m[whole.value].name, name) } else { Name::NONE };
        let part_type =
            vertices.map_or(Ok(part_type), |(_, length)| m.array_type(part_type, length))?;
        m.add_global(name, part_type, part);
    }
    if let Some(whole) = m.as_global_mut(whole.value) {
        whole.is_interface = false;
        whole.varying = Varying { qualifiers: arrayed, ..Varying::default() };
    }
    Ok(first)
}

/// `next` is where the member lies unless it says otherwise.
fn as_member(m: &Module, whole: &Global, index: u32, next: Varying, ty: Type) -> Global {
    let own =
        m.member_varyings[whole.members.range()].get(index as usize).copied().unwrap_or_default();
    let aligned = next
        .capture_offset
        .and_then(|offset| offset.checked_next_multiple_of(captured_extent(m, ty).1));
    let varying = Varying {
        qualifiers: (own.qualifiers | next.qualifiers) - Qualifiers::BLOCK,
        location: own.location.or(next.location),
        index: next.index,
        stream: own.stream.max(next.stream),
        capture_buffer: own.capture_buffer.or(next.capture_buffer),
        capture_offset: own.capture_offset.or(aligned),
        capture_stride: own.capture_stride.or(next.capture_stride),
        ..own
    };
    Global { varying, members: Span::default(), ..*whole }
}

fn as_element(m: &mut Module, whole: &Global, index: u32, mut varying: Varying) -> Global {
    let element = m.as_array(m.vertex_type(whole)).map_or(Type::VOID, |array| array.0);
    let blocks = index.saturating_mul(m.element_count(element).unwrap_or(1));
    let (locations, first) =
        (index.saturating_mul(m.location_count(element)), m.member_varyings.len());
    m.member_varyings.extend_from_within(whole.members.range());
    for member in &mut m.member_varyings[first..] {
        member.location = member.location.map(|location| location.saturating_add(locations));
        member.capture_buffer = member.capture_buffer.map(|buffer| buffer.saturating_add(blocks));
    }
    if !whole.members.is_empty() {
        varying.capture_buffer = varying.capture_buffer.map(|buffer| buffer.saturating_add(blocks));
    }
    Global { varying, members: Span::new(first, m.member_varyings.len()), ..*whole }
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

/// Takes the part's index out of each path, in place, and keeps the variables' counts right.
fn move_accesses(m: &mut Module, usage: &mut Usage, first_parts: &[Option<Value>]) {
    let Some(&first_of_all) = first_parts.iter().flatten().next() else { return };
    let needed_recount = m.needs_recount;
    for function in 0..m.order.len() {
        for at in m.function(m.order[function]).body.range() {
            let place = m.code[at];
            while m[place].op == Op::Access
                && let Some(global) = global_index(m, place)
                && let Some(first) = first_parts[global]
            {
                let step = usize::from(m.globals[global].is_arrayed());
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
            if !m[place].op.is_place() {
                usage.tally_places(m, place, |root| root >= first_of_all);
            }
        }
    }
    m.needs_recount = needed_recount;
}
