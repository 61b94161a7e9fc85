//! What cannot be captured where it is goes to outputs of its own, at spare locations.

use std::ops::Range;

use super::layout::{Layout, Source, Word};
use super::native::captured_at;
use crate::error::{Result, refuse};
use crate::ir::global::words::WordLoader;
use crate::ir::{Global, Module, Name, Qualifiers, Scalar, Storage, Type, Varying};
use crate::limits::LOCATIONS;
use crate::passes::Context;
use crate::{OutputSource, Stage};

/// Every driver has this many. Copies that would reach past them share locations.
const SURE_LOCATIONS: u32 = 15;

struct Duplicate<'a> {
    words: &'a [Word],
    scalar: Scalar,
    /// Which of the spare locations it has.
    slot: usize,
    component: u32,
}

pub(super) fn run(context: &mut Context<'_>, layout: &Layout, words: &[Word]) -> Result<()> {
    if words.is_empty() {
        return Ok(());
    }
    let spare = spare_locations(context);
    let mut copies = apart(layout, words);
    if spare.get(copies.len() - 1).is_none_or(|&last| last >= SURE_LOCATIONS) {
        copies = packed(layout, words);
    }
    let needed = copies.iter().map(|copy| copy.slot + 1).max().unwrap_or(0);
    let Some(taken) = spare.get(..needed) else {
        refuse!(
            Limit,
            "transform feedback needs {needed} spare locations for what it cannot capture in place, \
             but the {} shader leaves {} of the host's {}",
            context.stage(),
            spare.len(),
            location_limit(context)
        )
    };
    let m = &mut *context.m;
    for index in 0..m.globals.len() {
        if locations(m, &m.globals[index])
            .is_some_and(|own| taken.iter().any(|it| own.contains(it)))
        {
            m.globals[index].make_private();
        }
    }
    let mut declare = |copy: &Duplicate<'_>| {
        let (location, component) = (Some(taken[copy.slot]), copy.component);
        let qualifiers =
            if copy.scalar.is_float() { Qualifiers::empty() } else { Qualifiers::FLAT };
        let varying = Varying { location, component, qualifiers, ..Varying::default() };
        let varying = captured_at(layout, &copy.words[0], varying);
        let global =
            Global { storage: Storage::Output, varying, is_interface: true, ..Global::default() };
        let name = name(m, layout, copy.words);
        m.add_global(name, Type::vector(copy.scalar, copy.words.len() as u32), global)
    };
    let variables = Vec::from_iter(copies.iter().map(&mut declare));
    context.at_each_vertex(|m, stream| {
        let mut loader = WordLoader::default();
        for (copy, &variable) in copies.iter().zip(&variables) {
            if layout.streams[copy.words[0].buffer as usize] == stream {
                let value = m.vector_from(copy.words.len() as u32, |m, lane| {
                    layout.load(m, &mut loader, &copy.words[lane as usize], copy.scalar)
                })?;
                m.store(variable, value)?;
            }
        }
        Ok(())
    })
}

fn output_of(word: &Word) -> Option<usize> {
    if let Source::Output(index, _) = word.source { Some(index) } else { None }
}

/// A location for each piece of each output, in its own type.
fn apart<'a>(layout: &Layout, words: &'a [Word]) -> Vec<Duplicate<'a>> {
    let joins = |a: &Word, b: &Word| {
        let is_one_output = output_of(a).zip(output_of(b)).is_none_or(|(a, b)| a == b);
        a.is_followed_by(b)
            && is_one_output
            && (a.scalar, layout.builtin(a)) == (b.scalar, layout.builtin(b))
    };
    let pieces = words.chunk_by(joins).flat_map(|run| run.chunks(4)).enumerate();
    pieces
        .map(|(slot, words)| Duplicate { words, scalar: words[0].scalar, slot, component: 0 })
        .collect()
}

/// As few locations as can be. What shares one has one stream and one type.
fn packed<'a>(layout: &Layout, words: &'a [Word]) -> Vec<Duplicate<'a>> {
    let mut copies = Vec::new();
    // For each stream, the location that is being filled and its next component.
    let (mut open, mut slots) = ([(0, 4); 4], 0);
    for mut run in words.chunk_by(Word::is_followed_by) {
        let (slot, component) = &mut open[layout.streams[run[0].buffer as usize] as usize % 4];
        while !run.is_empty() {
            if *component == 4 {
                (*slot, *component, slots) = (slots, 0, slots + 1);
            }
            let (words, rest) = run.split_at(run.len().min(4 - *component as usize));
            copies.push(Duplicate {
                words,
                scalar: Scalar::U32,
                slot: *slot,
                component: *component,
            });
            (*component, run) = (*component + words.len() as u32, rest);
        }
    }
    copies
}

fn name(m: &mut Module, layout: &Layout, words: &[Word]) -> Name {
    let first = &words[0];
    let source = |word: &Word| (output_of(word), layout.builtin(word));
    let is_one_output = words.iter().all(|word| source(word) == source(first));
    let own = output_of(first).map_or("", |it| m.name_of(layout.outputs[it].words.global.value));
    let name = match layout.builtin(first) {
        Some(builtin) if is_one_output => builtin.row().name.replace("gl_", "captured"),
        None if is_one_output && !own.is_empty() => format!("captured_{own}"),
        _ => format!("captured{}_{}", first.buffer, first.offset),
    };
    m.add_name(&name)
}

fn locations(m: &Module, global: &Global) -> Option<Range<u32>> {
    let first = global.varying.location.filter(|_| global.storage == Storage::Output)?;
    Some(first..first.saturating_add(m.location_count(m.ty(global.value))))
}

fn location_limit(context: &Context<'_>) -> u32 {
    let limits = &context.host.limits;
    let components = match context.stage() {
        Stage::Geometry => limits.geometry_output_components,
        Stage::TessellationEvaluation => limits.evaluation_output_components,
        _ => limits.vertex_output_components,
    };
    (components / 4).min(LOCATIONS)
}

/// In ascending order. An output that the next stage is known not to read gives up its own.
fn spare_locations(context: &Context<'_>) -> Vec<u32> {
    let (m, next) = (&*context.m, context.request.next.as_ref());
    let is_read =
        |at| next.is_some_and(|next| next.reads().components(OutputSource::Location(at)) != 0);
    let mut spare = Vec::from_iter((0..location_limit(context)).filter(|&at| !is_read(at)));
    for global in m.globals.iter().filter(|it| it.is_interface || context.is_used(it)) {
        let Some(own) = locations(m, global) else { continue };
        let is_kept = next.is_none()
            || global.varying.capture_offset.is_some()
            || own.clone().take(LOCATIONS as usize).any(is_read);
        spare.retain(|at| !is_kept || !own.contains(at));
    }
    spare
}
