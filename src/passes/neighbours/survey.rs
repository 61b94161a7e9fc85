//! Describes a stage's varyings for its neighbours.

use super::places::{first_word, words_of, written_words};
use crate::ir::{Builtin, Global, Module, Qualifiers, Storage};
use crate::link::Words;
use crate::passes::Context;
use crate::{Stage, VaryingSlot};

pub(super) const DISTANCES: [Builtin; 2] = [Builtin::ClipDistance, Builtin::CullDistance];

pub(super) fn slot_of(m: &Module, global: &Global) -> Option<VaryingSlot> {
    let (first_word, ty) = (first_word(m, global)?, m.vertex_type(global));
    global.varying.builtin.is_none().then(|| VaryingSlot {
        first_word,
        words: words_of(m, global),
        location_count: m.location_count(ty),
        ty: m.innermost(ty),
        lengths: m.dimensions(ty).filter_map(|length| length.count()).collect(),
        interpolation: (global.varying.qualifiers & VaryingSlot::INTERPOLATION).bits(),
        name: m.name_of(global.value).into(),
    })
}

/// The inputs or the outputs that the text declares.
pub(super) fn declared<'a>(
    context: &'a Context<'_>,
    storage: Storage,
) -> impl Iterator<Item = &'a Global> + Clone {
    let is_declared = move |global: &&Global| {
        global.storage == storage && (global.is_interface || context.is_used(global))
    };
    context.m.globals.iter().filter(is_declared)
}

pub(super) fn is_passed_through(global: &Global) -> bool {
    global.storage == Storage::Input && global.varying.qualifiers.contains(Qualifiers::PASSTHROUGH)
}

/// The words that a native passthrough shader hands on.
pub(super) fn passed_through(context: &Context<'_>) -> Words {
    let inputs = declared(context, Storage::Input).filter(|it| is_passed_through(it));
    inputs.fold(Words::NONE, |words, input| words | words_of(context.m, input))
}

/// An output gives its values to the next stage: it is neither of another stream nor a copy that
/// was made to be captured.
pub(super) fn feeds_next(context: &Context<'_>, output: &Global) -> bool {
    output.varying.stream == 0
        && (output.varying.builtin.is_some()
            || output.varying.capture_offset.is_none()
            || words_of(context.m, output).meets(context.scratch.neighbours.own_outputs))
}

/// The variable that has the values of a built-in input or output.
pub(super) fn builtin_in_use(
    context: &Context<'_>,
    storage: Storage,
    builtin: Builtin,
) -> Option<Global> {
    let is_it = |global: &&Global| {
        global.varying.builtin == Some(builtin)
            && (context.is_used(global) || is_passed_through(global))
    };
    declared(context, storage).find(is_it).copied()
}

pub(super) fn length(m: &Module, array: &Global) -> u32 {
    m.element_count(m.vertex_type(array)).unwrap_or(0)
}

fn distances(context: &Context<'_>, storage: Storage) -> [u32; 2] {
    DISTANCES.map(|builtin| {
        let passed = builtin_in_use(context, Storage::Input, builtin).filter(is_passed_through);
        builtin_in_use(context, storage, builtin).or(passed).map_or(0, |it| length(context.m, &it))
    })
}

/// Adds the built-ins that the state gave a value to what the code writes.
pub(super) fn add_writes_of_state(context: &mut Context<'_>) {
    let written = written_words(context.m, |output| output.varying.stream == 0);
    context.scratch.neighbours.interface.written |=
        written & Words::of_builtins(&super::STATE_BUILTINS);
}

/// Fills in what is known only when the varyings are final.
pub(super) fn complete(context: &mut Context<'_>) {
    let needed = super::needed_outputs(context);
    context.scratch.neighbours.liveness.find(context.m, needed);
    let (m, passed) = (&*context.m, passed_through(context));
    let slots = |globals: &mut dyn Iterator<Item = &Global>| {
        let mut slots = Vec::from_iter(globals.filter_map(|global| slot_of(m, global)));
        slots.sort_by_key(|slot| slot.first_word);
        slots
    };
    let inputs = slots(&mut declared(context, Storage::Input));
    let handed_on = declared(context, Storage::Input).filter(|it| is_passed_through(it));
    let own = declared(context, Storage::Output).filter(|it| feeds_next(context, it));
    let outputs = slots(&mut own.chain(handed_on));
    let lengths = [Storage::Input, Storage::Output].map(|storage| distances(context, storage));
    let is_evaluation = context.stage() == Stage::TessellationEvaluation;
    let scratch = &mut context.scratch.neighbours;
    let interface = &mut scratch.interface;
    (interface.inputs, interface.outputs) = (inputs, outputs);
    [interface.input_distances, interface.output_distances] = lengths;
    interface.read = scratch.liveness.inputs | passed;
    interface.moves = if is_evaluation { scratch.moves.clone() } else { Vec::new() };
    interface.primitive = is_evaluation.then(|| m.entry().modes.tessellated_primitive());
    interface.dependencies = context.state.so_far();
}
