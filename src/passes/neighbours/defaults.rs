//! A guest's outputs are (0, 0, 0, 1) until it writes them, and keep their values from one emitted
//! vertex to the next. GLSL promises neither, so this adds the stores that the code does not make
//! needless. On some hosts, other modules' outputs need a store to link at all.

use super::builtins;
use super::paths::Paths;
use super::places::{first_word, stored_parts, word_at, words_at, words_of};
use super::values::{copy, store_defaults, with_defaults};
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Effect, Global, Module, Op, Qualifiers, Storage, Value};
use crate::link::Words;
use crate::passes::Context;

/// What a function is sure to have written when it returns, and what it takes without having
/// written it.
#[derive(Debug, Clone, Copy, Default)]
struct Summary {
    writes: Words,
    needs: Words,
    emits: bool,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    paths: Paths<Words>,
    summaries: Vec<Summary>,
}

/// Not the layer and its like, which the pipeline gives a default only if they are never written.
fn has_default(global: &Global) -> bool {
    use Builtin::*;
    global.storage == Storage::Output
        && global.is_interface
        && global
            .varying
            .builtin
            .is_none_or(|it| matches!(it, Position | ClipDistance | CullDistance))
}

pub(super) fn for_guest(context: &mut Context<'_>) -> Result<()> {
    let stage = context.stage();
    let gives_vertices =
        matches!(stage, Stage::Vertex | Stage::TessellationEvaluation | Stage::Geometry);
    if gives_vertices && !context.m.is_passthrough() {
        builtins::output(context, Builtin::Position, 0)?;
    }
    let m = &*context.m;
    let mut streams = [Words::NONE; 4];
    for output in m.globals.iter().filter(|it| has_default(it)) {
        streams[output.varying.stream as usize % 4] |= words_of(m, output);
    }
    let all = streams.iter().fold(Words::NONE, |all, &words| all | words);
    if all.is_empty() {
        return Ok(());
    }
    // The state can capture any output in any stream.
    let is_captured = || context.state.transform_feedback().iter().any(|it| !it.outputs.is_empty());
    if stage == Stage::Geometry
        && (m.may_use(Op::EmitStreamVertex) || streams[0] != all)
        && is_captured()
    {
        streams = [all; 4];
    }
    let main = summarise(m, &streams, &mut context.scratch.neighbours.defaults);
    let emits = stage == Stage::Geometry && !m.is_passthrough();
    let missing = all & if emits { main.needs } else { main.needs | (all - main.writes) };
    // One invocation stores such a value for the whole patch, which the paths do not show.
    let is_given = |it: &&Global| {
        it.semantic.is_some()
            && it.varying.qualifiers.contains(Qualifiers::PATCH)
            && has_default(it)
            && context.is_used(it)
    };
    let missing = m.globals.iter().filter(is_given).fold(missing, |all, it| all - words_of(m, it));
    match emits {
        _ if missing.is_empty() => Ok(()),
        true => keep_in_variables(context, missing, &streams),
        false => context.at_start(|m| store_all(m, missing)),
    }
}

fn store_all(m: &mut Module, missing: Words) -> Result<()> {
    let mut is_shared = false;
    for index in 0..m.globals.len() {
        let output = m.globals[index];
        if has_default(&output) && words_of(m, &output).meets(missing) {
            store_defaults(m, &output, missing)?;
            is_shared |= output.varying.qualifiers.contains(Qualifiers::PATCH);
        }
    }
    // One invocation's default must not come after another's value.
    if is_shared { m.op(Op::Barrier, &[]).map(drop) } else { Ok(()) }
}

/// The code gets a variable for each such output, which is copied to it for each vertex.
fn keep_in_variables(
    context: &mut Context<'_>,
    missing: Words,
    streams: &[Words; 4],
) -> Result<()> {
    let mut copies = Vec::new();
    for index in 0..context.m.globals.len() {
        let own = context.m.globals[index];
        let (is_used, m) = (context.is_used(&own), &mut *context.m);
        let is_missing = has_default(&own) && words_of(m, &own).meets(missing);
        let Some(word) = first_word(m, &own).filter(|_| is_missing) else { continue };
        if !is_used {
            copies.push((own, None));
            continue;
        }
        let (name, ty) = (m[own.value].name, m.ty(own.value));
        let (output, initializer) =
            (m.add_global(name, ty, own), Some(with_defaults(m, word, ty, None)?));
        let stem = match (own.varying.builtin, own.varying.location) {
            (Some(builtin), _) => builtin.row().name.replace("gl_", "kept"),
            (_, location) => format!("kept{}", location.unwrap_or(0)),
        };
        m[own.value].name = m.add_name(&stem);
        m.globals[index] = Global { value: own.value, initializer, ..Global::default() };
        copies.push((Global { value: output, ..own }, Some(own.value)));
    }
    context.at_each_vertex(|m, stream| {
        let is_emitted = |output| words_of(m, output).meets(streams[stream as usize % 4]);
        let of_stream = Vec::from_iter(copies.iter().filter(|it| is_emitted(&it.0)));
        of_stream.into_iter().try_for_each(|(output, variable)| match variable {
            Some(variable) => copy(m, output.value, *variable),
            None => store_defaults(m, output, Words::ALL),
        })
    })
}

fn summarise(m: &Module, streams: &[Words; 4], scratch: &mut Scratch) -> Summary {
    let Scratch { paths, summaries } = scratch;
    summaries.clear();
    summaries.resize(m.functions.len(), Summary::default());
    let is_geometry = m.entry().stage == Stage::Geometry;
    for &function in &m.order {
        let (mut own, mut written) =
            (Summary { writes: Words::ALL, ..Summary::default() }, Words::NONE);
        let body = m.body(function);
        for (at, &value) in body.iter().enumerate() {
            let (op, args) = (m[value].op, m.args(value));
            let output = |place: Value, parts| {
                let is_output = m.storage_of(place) == Some(Storage::Output);
                is_output.then(|| words_at(m, place, parts)).flatten().unwrap_or_default()
            };
            match op {
                Op::Store | Op::StoreLanes
                    if m.storage_of(args[0]) == Some(Storage::Output)
                        && word_at(m, args[0]).is_some() =>
                {
                    written |= output(args[0], stored_parts(m, value));
                }
                Op::EmitVertex | Op::EmitStreamVertex => {
                    let stream = args.first().map_or(0, |&it| m.evaluate(it).unwrap_or(0));
                    own.needs |= streams[stream as usize % 4] - written;
                    (own.emits, written) = (true, Words::NONE);
                }
                Op::Return => own.writes = own.writes & std::mem::replace(&mut written, Words::ALL),
                Op::Load if m.storage_of(args[0]) == Some(Storage::Output) => {
                    own.needs |= output(args[0], u32::MAX) - written;
                }
                Op::Call => {
                    args.iter().for_each(|&arg| own.needs |= output(arg, u32::MAX) - written);
                    let callee = summaries[m.callee(value).index()];
                    let kept = if callee.emits { Words::NONE } else { written };
                    own.needs |= callee.needs - kept;
                    own.emits |= callee.emits;
                    written = kept | callee.writes;
                }
                _ if matches!(op.row().effect, Effect::Structure | Effect::Leaves) => {
                    // A pass of a loop, or a case, can start after another's vertex.
                    if is_geometry
                        && matches!(op, Op::Loop | Op::Switch)
                        && emits_inside(m, &body[at..], summaries)
                    {
                        written = Words::NONE;
                    }
                    written = paths.pass(m, value, written, Words::ALL);
                }
                _ => {}
            }
        }
        summaries[function.index()] = Summary { writes: own.writes & written, ..own };
    }
    summaries[m.entry().function.index()]
}

/// The construct that opens `code` emits a vertex.
fn emits_inside(m: &Module, code: &[Value], summaries: &[Summary]) -> bool {
    let mut inside = code.iter().take_while(|&&it| m[it].op != Op::End || m.arg(it, 0) != code[0]);
    inside.any(|&value| match m[value].op {
        Op::Call => summaries[m.callee(value).index()].emits,
        op => matches!(op, Op::EmitVertex | Op::EmitStreamVertex),
    })
}

/// Gives a value to the outputs that the code never touches, on a host that would not link them.
pub(super) fn for_untouched(context: &mut Context<'_>) -> Result<()> {
    let is_untouched = |output: &&Global| {
        has_default(output) && output.varying.builtin.is_none() && !context.is_used(output)
    };
    let untouched = Vec::from_iter(context.m.globals.iter().filter(is_untouched).copied());
    if untouched.is_empty() {
        return Ok(());
    }
    context.at_start(|m| untouched.iter().try_for_each(|it| store_defaults(m, it, Words::ALL)))
}
