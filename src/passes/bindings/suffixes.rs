//! Marks the declarations whose names or forms would mislead OpenGL's linker.

use crate::Stage;
use crate::host::Quirk;
use crate::ir::{Dialect, Global, Module, Role, Storage};
use crate::passes::Context;

pub(super) fn run(context: &mut Context<'_>) {
    let stage = context.stage();
    for index in 0..context.m.globals.len() {
        let (m, global) = (&*context.m, &context.m.globals[index]);
        if global.storage.is_varying() {
            context.m.globals[index].needs_stage_suffix |= could_meet_its_name(m, global, stage);
            continue;
        }
        if !global.storage.is_resource() || !context.is_used(global) || global.role == Role::Support
        {
            continue;
        }
        let needs_stage_suffix =
            m.dialect.ignores_names() && stage != Stage::Compute && global.role != Role::ViewIndex;
        // OpenGL's own SPIR-V keeps its form, since programs look members up by it.
        let omits_instance = context.host.suffers(Quirk::LosesStoresThroughInstances)
            && global.storage == Storage::StorageBuffer
            && context.scratch.usage[global.value].writes > 0
            && m.dialect != Dialect::OpenGl
            && m.is_struct(m.ty(global.value))
            && (m[global.value].name.is_some()
                || needs_stage_suffix
                || global.unflattened.is_some()
                || m.members_of(m.ty(global.value)).iter().any(|member| !member.name.is_some()));
        let global = &mut context.m.globals[index];
        (global.needs_stage_suffix, global.omits_instance) = (needs_stage_suffix, omits_instance);
    }
}

/// NVIDIA's OpenGL matches varyings by name even where they have locations. So only inputs keep a
/// name like `inColor`, and only outputs any other.
fn could_meet_its_name(m: &Module, varying: &Global, stage: Stage) -> bool {
    let name = m.name_of(varying.value);
    let is_input_name = name.starts_with("input")
        || name.strip_prefix("in").is_some_and(|rest| !rest.starts_with(char::is_lowercase));
    match varying.storage {
        _ if name.is_empty() => false,
        Storage::Input => stage != Stage::Vertex && m.dialect.ignores_names() && !is_input_name,
        _ => stage != Stage::Fragment && m.dialect != Dialect::OpenGl && is_input_name,
    }
}
