//! Describes the declarations of the final text for the caller.

use super::names::Names;
use super::scan::Scan;
use crate::error::Result;
use crate::ir::{Global, Module, Op, Qualifiers, Role, Storage, Usage, Value};
use crate::reflect::{ConstantData, Data, MemberData, ResourceData, SamplerData, VaryingData};
use crate::{ResourceId, ResourceKind, Stage, Target};

pub(super) fn describe(
    m: &Module,
    target: Target,
    usage: &Usage,
    scan: &Scan,
    names: &Names,
    data: &mut Data,
) -> Result<()> {
    data.clear();
    let entry = m.entry();
    data.entry = data.add_text(m.text(entry.name));
    (data.stage, data.modes, data.vulkan_minor) = (entry.stage, entry.modes, scan.vulkan_minor);
    data.workgroup_size = match entry.modes.workgroup_size.filter(|_| entry.stage == Stage::Compute)
    {
        Some([x, y, z]) => {
            Some([m.evaluate(x)? as u32, m.evaluate(y)? as u32, m.evaluate(z)? as u32])
        }
        None => None,
    };
    data.extensions = scan.extensions;
    data.subgroup_size_needed = m.subgroup_size_needed;
    for global in scan.globals.iter().map(|&index| &m.globals[index]) {
        if global.storage.is_resource() {
            resource(m, target, usage, names, global, data);
        } else if global.storage.is_varying()
            && (global.varying.builtin.is_none() || usage.is_used(global.value))
        {
            varying(m, usage, names, global, data);
        }
    }
    let sizes =
        entry.modes.workgroup_size.iter().flatten().filter(|size| !scan.constants.contains(size));
    let constants = scan.constants.iter().chain(sizes);
    for &constant in constants.filter(|&&constant| m[constant].op == Op::Specialization) {
        let (name, ty) =
            (data.add_text(m.name_of(constant)), data.add_text(names.ty(m.ty(constant))));
        data.constants.push(ConstantData {
            name,
            ty,
            id: m[constant].immediate as u32,
            bits: m[m.arg(constant, 0)].immediate,
        });
    }
    Ok(())
}

fn resource(
    m: &Module,
    target: Target,
    usage: &Usage,
    names: &Names,
    global: &Global,
    data: &mut Data,
) {
    let (ty, uses) = (m.ty(global.value), usage[global.value]);
    let (block, layout) = global.unflattened.unwrap_or((m.innermost(ty), global.layout));
    let (is_block, first_member) = (global.storage.is_block(), data.members.len());
    for (member, field) in m.members_of(block).iter().zip(m.fields_of(layout)) {
        let name = data.add_text(m.text(member.name));
        data.members.push(MemberData {
            name,
            offset: field.offset,
            size: m.byte_size(member.ty, field.layout),
        });
    }
    let source_name = |value: Value| {
        Some(m.name_of(value))
            .filter(|name| !name.is_empty() || !is_block)
            .unwrap_or(m.text(m.struct_name(block)))
    };
    let (source, sampler) = match global.role {
        Role::Pair { texture, sampler, element } => {
            (texture, sampler.map(|sampler| (sampler, element)))
        }
        _ => (global.value, None),
    };
    let resource = ResourceData {
        id: ResourceId::of(m, usage, target, global),
        kind: ResourceKind::of(m, global),
        name: data.add_text(source_name(source)),
        glsl_name: data.add_text(if is_block {
            names.block(m, global)
        } else {
            names.value(global.value)
        }),
        ty: data.add_text(match global.storage {
            Storage::Counter => "atomic_uint",
            _ if is_block => "",
            _ => names.ty(ty),
        }),
        source_binding: global.source_binding,
        binding: global.binding,
        location: global.varying.location,
        input_attachment: global.input_attachment,
        offset: (global.storage == Storage::Counter).then_some(global.counter_offset),
        count: m.element_count(ty),
        size: is_block
            .then(|| m.byte_size(block, layout).max(m.byte_size(m.innermost(ty), global.layout))),
        members: first_member..data.members.len(),
        sampler: sampler.map(|(sampler, element)| SamplerData {
            name: data.add_text(m.name_of(sampler)),
            binding: m.as_global(sampler).and_then(|sampler| sampler.source_binding),
            handle: m.as_global(sampler).and_then(|sampler| sampler.handle),
            element,
            count: if element.is_some() { 1 } else { m.element_count(m.ty(sampler)).unwrap_or(1) },
        }),
        is_read: uses.reads > 0,
        is_written: uses.writes > 0,
        has_atomics: uses.atomics > 0,
        handle: global.handle,
        located_by: global.located_by,
        is_handle_table: global.role == Role::HandleTable,
    };
    data.resources.push(resource);
}

fn varying(m: &Module, usage: &Usage, names: &Names, global: &Global, data: &mut Data) {
    let (mut ty, varying) = (m.ty(global.value), global.varying);
    if varying.qualifiers.contains(Qualifiers::ARRAYED) {
        ty = m.as_array(ty).map_or(ty, |array| array.0);
    }
    let varying = VaryingData {
        name: data.add_text(m.name_of(global.value)),
        glsl_name: data.add_text(names.value(global.value)),
        ty: data.add_text(names.ty(ty)),
        count: m.element_count(ty).unwrap_or(1),
        is_output: global.storage == Storage::Output,
        is_used: usage.is_used(global.value),
        varying,
    };
    data.varyings.push(varying);
}
