//! The few passes after which a module can tell its resources without any state.

use std::sync::Arc;

use super::{Context, Scratch, arguments, entry, guest, tidy, varyings, whole_copies};
use super::{Pass, constant_indices, prepare};
use crate::error::Result;
use crate::ir::{Dialect, Entry, Module, Op, Space, Usage};
use crate::state::StateReader;
use crate::{Host, Need, Options, PipelineState, Primitive, Request, Stage, Target};

const PASSES: &[(&str, Pass)] = &[
    ("guest", guest::run),
    ("handle_tables", guest::handle_tables),
    ("arguments", arguments::run),
    ("tidy", tidy::run),
    ("whole_copies", whole_copies::run),
    ("struct_indices", constant_indices::for_structs),
    ("varyings", varyings::run),
];

pub(crate) struct Lowered {
    pub m: Module,
    pub usage: Usage,
    pub needs: Vec<Need>,
}

pub(crate) fn run(source: &Module, given: &Request) -> Result<Lowered> {
    let mut request = given.entry_name().map_or(Request::new(), |name| Request::new().entry(name));
    for &(id, bits) in given.specializations() {
        request = request.specialize(id, bits);
    }
    let is_chosen =
        |entry: &&Entry| given.entry_name().is_none_or(|name| source.text(entry.name) == name);
    let entry = source.entries.iter().find(is_chosen).copied().unwrap_or_default();
    let (mut needs, mut state) = (Vec::new(), PipelineState::default());
    stand_in_for_modes(&entry, &mut state, &mut needs);

    let (mut m, mut scratch, state) = (source.clone(), Scratch::default(), Arc::new(state));
    let mut context = Context {
        m: &mut m,
        host: &Host::portable(Target::Vulkan),
        options: &Options::new(Target::Vulkan),
        request: &request,
        state: StateReader::new(Some(&state)),
        scratch: &mut scratch,
        diagnostics: &mut Vec::new(),
    };
    entry::select(&mut context)?;
    context.prune()?;
    needs.retain(|&need| need != Need::MaxVertices || !context.m.is_passthrough());
    if context.m.dialect == Dialect::Guest {
        open_textures(&context, &mut needs);
    }
    stand_in_for_sizes(context.m, &mut needs);
    for (name, pass) in PASSES {
        pass(&mut context)?;
        prepare::check(context.m, name);
        context.prune()?;
    }
    needs.sort_unstable();
    needs.dedup();
    Ok(Lowered { m, usage: scratch.usage, needs })
}

/// The passes cannot go on without these, but no resource depends on which they get.
fn stand_in_for_modes(entry: &Entry, state: &mut PipelineState, needs: &mut Vec<Need>) {
    let modes = entry.modes;
    match entry.stage {
        Stage::Geometry => {
            if modes.input.is_none() {
                state.topology = Some(Primitive::Triangles);
                needs.push(Need::Topology);
            }
            if modes.vertices.is_none() {
                state.max_vertices = Some(1);
                needs.push(Need::MaxVertices);
            }
        }
        Stage::TessellationControl if modes.vertices.is_none() => {
            state.tessellation.output_vertices = Some(32);
            needs.push(Need::OutputVertices);
        }
        Stage::TessellationEvaluation if modes.input.is_none() => {
            state.tessellation.domain = Some(Primitive::Triangles);
            needs.push(Need::TessellationDomain);
        }
        Stage::Compute if modes.workgroup_size.is_none() => {
            state.workgroup_size = Some([2, 2, 1]);
            needs.push(Need::WorkgroupSize);
        }
        _ => {}
    }
}

fn stand_in_for_sizes(m: &mut Module, needs: &mut Vec<Need>) {
    for (space, need) in
        [(Space::Shared, Need::SharedMemoryBytes), (Space::Local, Need::LocalMemoryBytes)]
    {
        let is_indexed = m.may_use(Op::Bytes)
            && m.all_code().any(|place| {
                m[place].op == Op::Bytes
                    && m.bytes(place).space == space
                    && m.literal_bits(m.offset_of(place)).is_none()
            });
        if let Some(index) = is_indexed.then(|| m.buffer(space, 0))
            && m.buffers[index].size.is_none()
        {
            m.buffers[index].size = Some(1 << 16);
            needs.push(need);
        }
    }
}

fn open_textures(context: &Context<'_>, needs: &mut Vec<Need>) {
    for global in context.used_globals() {
        let (m, Some(handle)) = (&*context.m, global.handle) else { continue };
        let ty = m.ty(global.value);
        needs.extend(m.as_image(m.innermost(ty)).map(|_| Need::TextureType(handle)));
        needs.extend(m.element_count(ty).is_none().then_some(Need::ArrayLength(handle)));
    }
}
