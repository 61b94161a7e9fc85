//! Passes from IR to IR. Together they leave a module that the printer can write down as it is.

mod arguments;
mod atomics;
mod bindings;
mod buffers;
mod builtins;
mod call_depth;
mod capture;
mod constant_expressions;
mod constant_indices;
mod context;
mod control_outputs;
mod demote;
mod entry;
mod exits;
mod fallbacks;
mod flatten;
mod fragment;
mod freeze;
mod guest;
mod guest_arithmetic;
mod host_limits;
mod initializers;
mod layers;
mod loop_guard;
mod loop_results;
mod loose_uniforms;
mod main_edges;
mod mode_rules;
mod modes;
mod neighbours;
mod non_uniform;
pub(crate) mod outline;
mod passthrough;
mod placement;
mod position;
mod prepare;
mod prune;
mod registers;
mod retype;
mod sample_shading;
mod samplers;
mod simplify;
mod specialize;
mod stage_rules;
mod subgroups;
mod texture_fallbacks;
mod texture_state;
mod textures;
mod tidy;
mod tracing;
mod varyings;
mod vertex_indices;
mod vertex_inputs;
mod warps;
mod whole_copies;
mod wide;
mod widen;
mod workarounds;

use crate::diagnostic::Code;
use crate::error::Result;
use crate::host::Host;
use crate::ir::validate::CallOrder;
use crate::ir::{Module, Rewriter, Usage, Value};
use crate::state::StateReader;
use crate::{Diagnostic, Options, Request, StateDependencies};

use context::{Context, global_index};
pub(crate) use layers::{LayerStages, LayerWrites};
pub(crate) use passthrough::PassthroughFacts;
pub(crate) use prepare::prepare;

/// What the passes keep between shaders, so as not to allocate.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    /// After `run`: the counts for the final module.
    pub usage: Usage,
    pub neighbours: neighbours::Scratch,
    rewriter: Rewriter,
    call_order: CallOrder,
    spare: crate::ir::SpareArrays,
    tidy: tidy::Scratch,
    exits: exits::Scratch,
    loop_results: loop_results::Scratch,
    arguments: arguments::Scratch,
    variants: Vec<samplers::Variant>,
    values: Vec<Option<Value>>,
    /// The entry point has an input that makes it run for each sample.
    runs_per_sample: bool,
}

type Pass = fn(&mut Context<'_>) -> Result<()>;

/// These come first. None of them needs the counts of uses, so what they leave dead can wait.
const GUEST_PASSES: &[(&str, Pass)] = &[
    ("early_workarounds", workarounds::early),
    ("loop_guard", loop_guard::run),
    ("guest", guest::run),
    ("handle_tables", guest::handle_tables),
    ("warps", warps::run),
    ("guest_arithmetic", guest_arithmetic::run),
];

const PASSES: &[(&str, Pass)] = &[
    ("initializers", initializers::run),
    ("arguments", arguments::run),
    ("tidy", tidy::run),
    ("whole_copies", whole_copies::run),
    ("vertex_indices", vertex_indices::run),
    ("struct_indices", constant_indices::for_structs),
    ("varyings", varyings::run),
    ("passthrough", passthrough::run),
    ("vertex_inputs", vertex_inputs::run),
    ("fragment_inputs", fragment::inputs),
    ("output_defaults", neighbours::defaults),
    // What is captured is the guest's, so it is set aside before outputs go or change.
    ("capture", capture::run),
    ("neighbours", neighbours::run),
    ("position", position::run),
    ("layers", layers::run),
    ("interface", neighbours::finish),
    ("texture_state", texture_state::run),
    ("fragment_outputs", fragment::outputs),
    ("early_fallbacks", fallbacks::early),
    ("subgroups", subgroups::run),
    ("sample_shading", sample_shading::run),
    ("builtins", builtins::run),
    ("control_outputs", control_outputs::run),
    ("read_output_indices", constant_indices::for_outputs_that_are_read),
    ("distance_indices", constant_indices::for_distances),
    ("early_texture_fallbacks", texture_fallbacks::early),
    ("textures", textures::run),
    ("late_texture_fallbacks", texture_fallbacks::late),
    ("samplers", samplers::run),
    ("loose_uniforms", loose_uniforms::run),
    ("early_wide", wide::early),
    ("buffers", buffers::run),
    ("atomics", atomics::run),
    ("non_uniform", non_uniform::run),
    ("widen", widen::run),
    ("late_wide", wide::late),
    ("freeze", freeze::run),
    ("late_fallbacks", fallbacks::late),
    ("demote", demote::run),
    ("placement", placement::run),
    ("stage_rules", stage_rules::run),
    ("late_workarounds", workarounds::late),
    ("constant_expressions", constant_expressions::run),
    ("call_depth", call_depth::run),
    ("exits", exits::run),
    ("loop_results", loop_results::run),
    ("last_workarounds", workarounds::last),
    ("bindings", bindings::run),
    ("host_limits", host_limits::run),
];

pub(crate) fn run(
    m: &mut Module,
    host: &Host,
    options: &Options,
    request: &Request,
    scratch: &mut Scratch,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<StateDependencies> {
    request.state.as_ref().map_or(Ok(()), |state| state.check())?;
    let state = StateReader::new(request.state.as_ref());
    let mut context = Context { m, host, options, request, state, scratch, diagnostics };
    run_all(&mut context)?;
    Ok(context.state.finish())
}

fn run_all(context: &mut Context<'_>) -> Result<()> {
    for index in 0..context.m.caveats.len() {
        let message = context.m.text(context.m.caveats[index]).to_owned();
        context.report(Code::SourceApproximated, message);
    }
    entry::select(context)?;
    prepare::check(context.m, "reading");
    context.prune()?;
    guest::texture_types(context)?;
    for (name, pass) in GUEST_PASSES {
        pass(context)?;
        prepare::check(context.m, name);
    }
    for (name, pass) in PASSES {
        context.prune()?;
        pass(context)?;
        prepare::check(context.m, name);
        if context.scratch.neighbours.is_done() {
            break;
        }
    }
    context.prune()
}
