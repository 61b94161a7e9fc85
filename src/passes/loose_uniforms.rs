//! Vulkan has no uniforms outside blocks and no atomic counters, so these move into buffers.

use super::{Context, global_index};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Binding, Field, Global, LayoutId, Member, Name, Packing, Role, Storage, Value};

/// The set of the buffers made here. OpenGL's SPIR-V has nothing but set 0.
const SET: u32 = 1;
/// The bindings before this are the stages' blocks of uniforms.
const FIRST_COUNTER_BINDING: u32 = 8;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.is_vulkan() {
        return Ok(());
    }
    let m = &*context.m;
    let is_loose = |global: &&Global| {
        let inner = m.innermost(m.ty(global.value));
        global.storage == Storage::Uniform && (!m.is_opaque(inner) || m.is_struct(inner))
    };
    let uniforms: Vec<Global> = context.used_globals().filter(is_loose).copied().collect();
    let mut counters: Vec<Global> = context
        .used_globals()
        .filter(|global| global.storage == Storage::Counter)
        .copied()
        .collect();
    if uniforms.is_empty() && counters.is_empty() {
        return Ok(());
    }
    let mut homes = vec![None; m.globals.len()];
    if !uniforms.is_empty() {
        gather_uniforms(context, &uniforms, &mut homes)?;
    }
    let slot = |counter: &Global| counter.source_binding.map_or(0, |binding| binding.slot);
    counters.sort_by_key(|counter| (slot(counter), counter.counter_offset));
    for group in counters.chunk_by(|a, b| slot(a) == slot(b)) {
        let m = &mut *context.m;
        let field = |counter: &Global| {
            Field::at(
                counter.counter_offset,
                m.natural_layout(m.ty(counter.value), Packing::Std430).0,
            )
        };
        let fields: Vec<Field> = group.iter().map(field).collect();
        let block = Global {
            storage: Storage::StorageBuffer,
            role: Role::Counters,
            layout: m.struct_layout(&fields),
            source_binding: group[0].source_binding,
            binding: Some(Binding {
                set: SET,
                slot: FIRST_COUNTER_BINDING.saturating_add(slot(&group[0])),
            }),
            ..Global::default()
        };
        declare_block(context, "Counters", block, group, &mut homes)?;
    }
    context.move_places(|m, place| {
        match global_index(m, place).and_then(|index| *homes.get(index)?) {
            Some((block, member)) => {
                m.part(block, member).and_then(|member| m.reroot(place, 0, member)).map(Some)
            }
            None => Ok(None),
        }
    })
}

/// A block and the index of a member.
type Home = Option<(Value, u32)>;

fn gather_uniforms(
    context: &mut Context<'_>,
    uniforms: &[Global],
    homes: &mut [Home],
) -> Result<()> {
    for uniform in uniforms {
        let (name, traits) =
            (context.m.name_of(uniform.value), context.m.traits(context.m.ty(uniform.value)));
        if traits.opaque {
            refuse!(
                Unsupported,
                "the uniform {name:?} has a sampler inside a struct, which Vulkan does not allow"
            );
        }
        if uniform.initializer.is_some() {
            let message = format!(
                "the uniform {name:?} is now in a buffer, so the caller must write its initial value"
            );
            context.report(Code::InitializerDropped, message);
        }
    }
    let binding = Some(Binding { set: SET, slot: context.stage() as u32 });
    let block = Global {
        storage: Storage::UniformBuffer,
        role: Role::LooseUniforms,
        binding,
        ..Global::default()
    };
    declare_block(context, "Uniforms", block, uniforms, homes)
}

fn declare_block(
    context: &mut Context<'_>,
    name: &str,
    mut block: Global,
    parts: &[Global],
    homes: &mut [Home],
) -> Result<()> {
    let m = &mut *context.m;
    let members: Vec<Member> = parts
        .iter()
        .map(|part| Member { name: m[part.value].name, ty: m.ty(part.value) })
        .collect();
    let name = m.add_name(name);
    let ty = m.struct_of(name, &members)?;
    if block.layout == LayoutId::default() {
        block.layout = m.natural_layout(ty, Packing::Std140).0;
    }
    let block = m.add_global(Name::NONE, ty, block);
    for (member, part) in (0..).zip(parts) {
        homes[m[part.value].immediate as usize] = Some((block, member));
    }
    Ok(())
}
