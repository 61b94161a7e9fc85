//! Makes the inputs and outputs agree with the stages before and after, and describes them for
//! those. The steps are passes of their own, since other passes add varyings between them.

mod builtins;
mod checks;
mod defaults;
mod inputs;
mod liveness;
mod modes;
mod outputs;
mod paths;
mod places;
mod relocation;
mod semantics;
mod sharing;
mod survey;
mod values;

use super::{Context, LayerWrites, PassthroughFacts};
use crate::error::{Result, refuse};
use crate::host::Quirk;
use crate::ir::{Builtin, Dialect, Edit, Global, Storage};
use crate::link::{Goal, LINKED_LOCATIONS, Move, Words, check_order};
use crate::{Interface, Stage};
use liveness::Liveness;
use places::{first_word, words_of, written_words};
use semantics::Routes;
use survey::declared;

pub(super) use outputs::declaration;
pub(super) use outputs::write_by_stores;
pub(super) use paths::Paths;

/// The built-ins that the state can make a stage write.
const STATE_BUILTINS: [Builtin; 2] = [Builtin::PointSize, Builtin::ClipDistance];

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    goal: Goal,
    is_done: bool,
    /// Complete after a run whose goal it is.
    pub interface: Interface,
    /// The words of the outputs that the source declares.
    own_outputs: Words,
    moves: Vec<Move>,
    liveness: Liveness,
    defaults: defaults::Scratch,
}

impl Scratch {
    pub fn aim_at(&mut self, goal: Goal) {
        (self.goal, self.is_done) = (goal, false);
    }

    /// The goal is reached, and the remaining passes are not needed.
    pub fn is_done(&self) -> bool {
        self.is_done
    }
}

/// The stage has a neighbour, or is being described for one.
fn is_linked(context: &Context<'_>) -> bool {
    context.scratch.neighbours.goal != Goal::Text
        || context.request.previous.is_some()
        || context.request.next.is_some()
}

/// Runs as soon as the entry point is chosen.
pub(super) fn modes(context: &mut Context<'_>) -> Result<()> {
    if !is_linked(context) {
        return Ok(());
    }
    let (stage, is_vulkan) = (context.stage(), context.host.is_vulkan());
    context.request.previous.iter().try_for_each(|it| check_order(it.stage, stage, is_vulkan))?;
    context.request.next.iter().try_for_each(|it| check_order(stage, it.stage, is_vulkan))?;
    let (passthrough, tessellation) = (PassthroughFacts::of(context.m), modes::take(context)?);
    let [input_semantics, output_semantics] =
        [Storage::Input, Storage::Output].map(|storage| semantics::list(context.m, storage));
    context.scratch.neighbours.interface = Interface {
        stage,
        passthrough,
        tessellation,
        input_semantics,
        output_semantics,
        ..Interface::default()
    };
    if matches!(context.scratch.neighbours.goal, Goal::Interface | Goal::AllOutputs) {
        modes::stand_in(context);
    }
    Ok(())
}

/// Runs once blocks and structs are split.
pub(super) fn after_splitting(context: &mut Context<'_>) -> Result<()> {
    if is_linked(context) {
        context.prune()?;
        let scratch = &mut context.scratch.neighbours;
        scratch.interface.layer_writes = LayerWrites::of(context.m);
        scratch.is_done = scratch.goal == Goal::PlainVaryings;
    }
    Ok(())
}

/// Notes what the code itself writes, then gives the rest its defaults before anything is captured.
pub(super) fn defaults(context: &mut Context<'_>) -> Result<()> {
    let stage = context.stage();
    if is_linked(context) {
        note_own_outputs(context)?;
    }
    if stage == Stage::TessellationEvaluation {
        relocation::plan(context)?;
    }
    if context.m.dialect == Dialect::Guest {
        defaults::for_guest(context)
    } else if context.host.suffers(Quirk::DropsUnwrittenOutputs)
        && matches!(stage, Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry)
    {
        defaults::for_untouched(context)
    } else {
        Ok(())
    }
}

fn note_own_outputs(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let varyings = declared(context, Storage::Input).chain(declared(context, Storage::Output));
    let is_odd = |it: &&Global| it.varying.builtin.is_none() && first_word(m, it).is_none();
    if let Some(odd) = { varyings }.find(is_odd) {
        refuse!(
            Limit,
            "{} cannot be linked: it is not made of numbers that fit the first {LINKED_LOCATIONS} locations",
            m.describe_global(odd)
        );
    }
    let outputs = declared(context, Storage::Output);
    let own = outputs.fold(Words::NONE, |all, output| all | words_of(m, output));
    let mut written = written_words(m, |output| output.varying.stream == 0);
    let scratch = &context.scratch.neighbours;
    if let Some(facts) = &scratch.interface.passthrough {
        let given = context.request.previous.as_ref().map_or(Words::ALL, |it| it.written);
        written |= survey::passed_through(context).within(|it| facts.passes(it)) & given;
        context.request.previous.iter().for_each(|it| context.state.inherit(&it.dependencies));
    }
    let scratch = &mut context.scratch.neighbours;
    (scratch.own_outputs, scratch.interface.written) = (own, written);
    Ok(())
}

/// The next stage, if the outputs are to be those that it reads.
fn reader<'a>(context: &Context<'a>) -> Option<&'a Interface> {
    context.request.next.as_deref().filter(|_| context.scratch.neighbours.goal != Goal::AllOutputs)
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (previous, next) = (context.request.previous.as_deref(), reader(context));
    if previous.is_none() && next.is_none() {
        return Ok(());
    }
    let read = drop_dead_code(context)?;
    if let Some(previous) = previous {
        inputs::run(context, previous, read)?;
        if context.request.leads_previous && !context.host.is_vulkan() {
            sharing::merge_inputs(context, previous)?;
        }
    }
    let Some(next) = next else { return Ok(()) };
    context.state.inherit(&next.dependencies);
    outputs::run(context, next)
}

/// The words of the outputs, where the source has them, that the next stage reads.
fn read_by(context: &Context<'_>, next: &Interface) -> Words {
    let outputs = &context.scratch.neighbours.interface.output_semantics;
    Routes { outputs, inputs: &next.input_semantics }.sources(next.read)
}

/// The outputs that the next stage, the fixed stages or capture take.
fn needed_outputs(context: &Context<'_>) -> Words {
    // This is asked both before and after the outputs move to where their semantics are read.
    let read = |next| read_by(context, next) | builtins::consumed(next) | next.read;
    let taken = reader(context).map_or(Words::ALL, read);
    let outputs = declared(context, Storage::Output);
    let captured = outputs.filter(|output| output.varying.capture_offset.is_some());
    captured.fold(taken, |all, output| all | words_of(context.m, output))
}

/// Leaves the code that those outputs or an effect need. Returns what that reads.
fn drop_dead_code(context: &mut Context<'_>) -> Result<Words> {
    let needed = needed_outputs(context);
    let (m, scratch) = (&mut *context.m, &mut *context.scratch);
    let liveness = &mut scratch.neighbours.liveness;
    liveness.find(m, needed);
    scratch.rewriter.run(m, |m, value| {
        if !liveness.is_live(value) {
            return Ok(Edit::Drop);
        }
        for index in 0..m.args(value).len() {
            let arg = m.arg(value, index);
            if !m[arg].floats() && !liveness.is_live(arg) {
                let zero = m.zero(m.ty(arg))?;
                m.set_arg(value, index, zero);
            }
        }
        Ok(Edit::Keep)
    })?;
    let read = liveness.inputs;
    scratch.call_order.update(m)?;
    context.prune().map(|()| read)
}

/// Runs after the last pass that adds an output.
pub(super) fn finish(context: &mut Context<'_>) -> Result<()> {
    let goal = context.scratch.neighbours.goal;
    if goal != Goal::Text {
        survey::add_writes_of_state(context);
    }
    if let Some(next) = reader(context) {
        builtins::supply(context, next)?;
        let taken = read_by(context, next) | builtins::consumed(next);
        let written = &mut context.scratch.neighbours.interface.written;
        *written = *written & taken;
    }
    if context.stage() == Stage::TessellationControl {
        relocation::plan(context)?;
    }
    if goal != Goal::Text {
        survey::complete(context);
        context.scratch.neighbours.is_done = goal != Goal::TextAndInterface;
    }
    relocation::apply(context)
}
