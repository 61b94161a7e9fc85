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
use crate::error::{Result, refuse};
use crate::host::Host;
use crate::ir::validate::CallOrder;
use crate::ir::{Edit, Global, Module, Op, Rewriter, Usage, Value};
use crate::state::StateReader;
use crate::{Diagnostic, Options, Request, Stage, StateDependencies};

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

struct Context<'a> {
    m: &'a mut Module,
    host: &'a Host,
    options: &'a Options,
    request: &'a Request,
    /// Asking it makes the shader depend on the answer, so ask only what can matter.
    state: StateReader<'a>,
    scratch: &'a mut Scratch,
    diagnostics: &'a mut Vec<Diagnostic>,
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

impl Context<'_> {
    /// Drops dead code and brings the counts up to date, if anything has changed.
    #[inline]
    fn prune(&mut self) -> Result<()> {
        while std::mem::take(&mut self.scratch.rewriter.has_changed) | self.m.has_new_operations {
            if prune::run(self.m, &mut self.scratch.usage) {
                self.scratch.call_order.update(self.m)?;
                self.mark_changed();
            }
        }
        // A pass may have added constants or globals that no code uses.
        self.scratch.usage.grow(self.m.insts.len());
        Ok(())
    }

    fn mark_changed(&mut self) {
        self.scratch.rewriter.has_changed = true;
    }

    #[inline]
    fn rewrite(&mut self, visit: impl FnMut(&mut Module, Value) -> Result<Edit>) -> Result<()> {
        self.scratch.rewriter.run(self.m, visit)
    }

    fn stage(&self) -> Stage {
        self.m.entry().stage
    }

    fn is_used(&self, global: &Global) -> bool {
        self.scratch.usage.is_used(global.value)
    }

    /// The globals that the code touches.
    fn used_globals(&self) -> impl Iterator<Item = &Global> {
        self.m.globals.iter().filter(|global| self.is_used(global))
    }

    /// The globals that the text declares.
    fn declared_globals(&self) -> impl Iterator<Item = &Global> {
        self.m.globals.iter().filter(|global| global.is_interface || self.is_used(global))
    }

    /// The code that `Module::is_landmark` holds for, or all of it if that has changed since `prune`.
    #[inline]
    fn landmarks(&self) -> impl Iterator<Item = Value> {
        let (m, landmarks) = (&*self.m, &self.scratch.usage.landmarks);
        let is_stale = self.scratch.rewriter.has_changed || m.has_new_operations;
        debug_assert!(is_stale || self.scratch.usage.has_landmarks_of(m));
        let (known, functions) =
            if is_stale { (&[][..], &*m.order) } else { (&**landmarks, &[][..]) };
        known.iter().chain(functions.iter().flat_map(|&function| m.body(function))).copied()
    }

    /// Some reachable instruction has one of these operations.
    fn uses_any(&self, ops: &[Op]) -> bool {
        self.m.may_use_any(ops) && self.m.all_code().any(|value| ops.contains(&self.m[value].op))
    }

    fn report(&mut self, code: Code, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(code, message));
    }

    /// Reports the loss of a store, a barrier or atomicity if the caller allows it.
    fn lose(&mut self, code: Code, message: impl Into<String>) -> Result<()> {
        if !self.options.allows(code) {
            refuse!(Unsupported, "{}; allow {} to accept that", message.into(), code.name());
        }
        self.report(code, message);
        Ok(())
    }

    /// No later stage has a say in the vertices.
    fn is_last_before_raster(&self) -> bool {
        let (stage, is_last) = (self.stage(), |next| next >= Stage::Fragment);
        match (stage, &self.request.next) {
            (Stage::Geometry, _) => true,
            (Stage::TessellationControl | Stage::Fragment | Stage::Compute, _) => false,
            (_, Some(next)) => is_last(next.stage),
            (_, None) => self.state.next_stage().is_none_or(|next| next <= stage || is_last(next)),
        }
    }

    /// Moves every use of some globals to the place that `new_place` makes for a use.
    fn move_places(
        &mut self,
        mut new_place: impl FnMut(&mut Module, Value) -> Result<Option<Value>>,
    ) -> Result<()> {
        self.rewrite(|m, value| {
            for index in 0..m.args(value).len() {
                let arg = m.arg(value, index);
                if m[value].op != Op::Access
                    && matches!(m[arg].op, Op::Global | Op::Access)
                    && let Some(moved) = new_place(m, arg)?
                {
                    m.set_arg(value, index, moved);
                }
            }
            Ok(Edit::Keep)
        })?;
        self.mark_changed();
        Ok(())
    }
}

/// The index of the global that a place is part of.
fn global_index(m: &Module, place: Value) -> Option<usize> {
    let root = &m[m.root(place)];
    (root.op == Op::Global).then_some(root.immediate as usize)
}
