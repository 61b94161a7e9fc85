//! Describes the declarations of the final text for the caller.

use super::names::Names;
use super::scan::Scan;
use crate::error::Result;
use crate::ir::{Module, Op, Storage, Usage};
use crate::reflect::records::{ResourceData, VaryingData};
use crate::reflect::{Data, Uses};
use crate::{ResourceId, Stage, Target};

pub(super) fn describe(
    m: &Module,
    target: Target,
    usage: &Usage,
    uses: &Uses,
    scan: &Scan,
    names: &Names,
    data: &mut Data,
) -> Result<()> {
    data.start(m);
    let entry = m.entry();
    data.workgroup_size = match entry.modes.workgroup_size.filter(|_| entry.stage == Stage::Compute)
    {
        Some([x, y, z]) => {
            Some([m.evaluate(x)? as u32, m.evaluate(y)? as u32, m.evaluate(z)? as u32])
        }
        None => None,
    };
    (data.extensions, data.vulkan_minor) = (scan.extensions, scan.vulkan_minor);
    for global in scan.globals.iter().map(|&index| &m.globals[index]) {
        let ty = m.ty(global.value);
        data.note_capture(global);
        if global.storage.is_resource() {
            let (name, ty) = match global.storage {
                Storage::Counter => (names.value(global.value), "atomic_uint"),
                storage if storage.is_block() => (names.block(m, global), ""),
                _ => (names.value(global.value), names.ty(ty)),
            };
            let resource = ResourceData {
                id: ResourceId::of(m, usage, target, global),
                glsl_name: data.add_text(name),
                ty: data.add_text(ty),
                ..data.resource(m, usage, uses, global)
            };
            data.resources.push(resource);
            data.check_size(&m.allowance)?;
        } else if global.storage.is_varying()
            && (global.varying.builtin.is_none() || usage.is_used(global.value))
        {
            let varying = VaryingData {
                glsl_name: data.add_text(names.value(global.value)),
                ty: data.add_text(names.ty(ty)),
                ..data.varying(m, usage, uses, global)
            };
            data.varyings.push(varying);
        }
    }
    let sizes =
        entry.modes.workgroup_size.iter().flatten().filter(|size| !scan.constants.contains(size));
    let constants = scan.constants.iter().chain(sizes);
    for &constant in constants.filter(|&&constant| m[constant].op == Op::Specialization) {
        data.add_constant(m, constant, names.ty(m.ty(constant)));
    }
    Ok(())
}
