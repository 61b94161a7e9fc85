//! Declares the outputs as the next stage declares its inputs. Drivers differ in which mismatches
//! they take, and a reader's declaration, with its interpolation, is one that any writer can adopt.

use super::checks::{are_alike, check_types};
use super::places::{
    location_bits, locations_of, stored_parts, word_at, words_at, words_of, written_words,
};
use super::relocation::take_free;
use super::semantics::Routes;
use super::survey::{declared, feeds_next, passed_through, slot_of};
use super::values::{component_at, copy, store_defaults, store_words};
use crate::error::Result;
use crate::ir::{
    Edit, Global, Length, Module, Name, Op, Qualifiers, Storage, Type, Value, Varying,
};
use crate::link::Words;
use crate::passes::{Context, constant_indices};
use crate::{Interface, Stage, VaryingSlot};

/// Dead code is gone, so an output that is still used is read, read back or captured.
pub(super) fn run(context: &mut Context<'_>, next: &Interface) -> Result<()> {
    let is_generic = |output: &&Global| output.varying.builtin.is_none();
    let mut spare = Vec::from_iter(declared(context, Storage::Output).filter(is_generic).copied());
    let feeding = Vec::from_iter(spare.iter().filter(|it| feeds_next(context, it)).copied());
    let slots = Vec::from_iter(feeding.iter().filter_map(|output| slot_of(context.m, output)));
    let passed = context.scratch.neighbours.interface.written & next.read;
    let semantics = context.scratch.neighbours.interface.output_semantics.clone();
    let routes = Routes { outputs: &semantics, inputs: &next.input_semantics };
    if !routes.are_by_semantic() {
        check_types(context, (context.stage(), &slots), (next.stage, &next.inputs), passed)?;
    }
    let is_in_place = |input: &VaryingSlot| {
        let mut words = (input.first_word..).take(4).filter(|&it| input.words.has(it));
        words.all(|it| routes.source_of(it) == Some(it))
    };

    let (mut kept, mut added, native) = (Vec::new(), Vec::new(), passed_through(context));
    let has_patch = context.stage() == Stage::TessellationControl;
    let is_owed = |it: &&VaryingSlot| !it.words.meets(native) && (has_patch || !it.is_per_patch());
    for input in next.inputs.iter().filter(is_owed) {
        let own = feeding
            .iter()
            .zip(&slots)
            .find(|own| Some(own.1.first_word) == routes.source_of(input.first_word));
        match own {
            Some((output, slot)) if slot.is_declared_as(input) && is_in_place(input) => {
                spare.retain(|it| it.value != output.value);
                kept.extend(adopt(context.m, output.value, input, next));
            }
            _ => {
                let name = own.map_or(Name::NONE, |own| context.m[own.0.value].name);
                let output = declare(context.m, name, input, &feeding)?;
                added.extend(adopt(context.m, output, input, next));
            }
        }
    }
    let is_source = |it: &&Global| feeding.iter().any(|output| output.value == it.value);
    let sources = Vec::from_iter(spare.iter().filter(is_source).copied());
    copy_stores(context, &sources, &added, next.read, routes)?;
    context.prune()?;
    clear_away(context, &spare, next)?;
    kept.append(&mut added);
    fill(context, &kept, next.read)
}

/// The type and the place of an output that fills a slot.
pub(in crate::passes) fn declaration(
    m: &mut Module,
    slot: &VaryingSlot,
) -> Result<(Type, Varying)> {
    let mut lengths = slot.lengths.iter().rev();
    let ty = lengths.try_fold(slot.ty, |ty, &length| m.array_type(ty, Length::Fixed(length)))?;
    let (location, component) = (Some(slot.locations().start), slot.component());
    Ok((ty, Varying { location, component, ..Varying::default() }))
}

fn declare(m: &mut Module, name: Name, input: &VaryingSlot, own: &[Global]) -> Result<Value> {
    let (ty, varying) = declaration(m, input)?;
    let mut qualifiers = Qualifiers::empty();
    qualifiers.set(Qualifiers::PATCH, input.is_per_patch());
    for output in own.iter().filter(|output| words_of(m, output).meets(input.words)) {
        qualifiers |= output.varying.qualifiers & Qualifiers::INVARIANT;
    }
    add_output(m, name, ty, Varying { qualifiers, ..varying })
}

/// Declares an output of a type for each vertex.
pub(super) fn add_output(
    m: &mut Module,
    name: Name,
    mut ty: Type,
    mut varying: Varying,
) -> Result<Value> {
    let entry = *m.entry();
    if varying.has_vertices(Storage::Output, entry.stage) {
        varying.qualifiers |= Qualifiers::ARRAYED;
        ty = m.array_type(ty, Length::Fixed(entry.modes.vertices.unwrap_or(1)))?;
    }
    let global =
        Global { storage: Storage::Output, varying, is_interface: true, ..Global::default() };
    Ok(m.add_global(name, ty, global))
}

/// Gives an output its input's interpolation, and a name that no other input has: NVIDIA's OpenGL
/// matches varyings by name even where they have locations.
fn adopt(m: &mut Module, output: Value, input: &VaryingSlot, next: &Interface) -> Option<Global> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(u8::is_ascii_alphanumeric)
    }
    let name = m.name_of(output);
    let is_namesake = |other: &VaryingSlot| {
        !other.is_declared_as(input) && letters(&other.name).eq(letters(name))
    };
    let has_namesake = !name.is_empty() && next.inputs.iter().any(is_namesake);
    let global = m.as_global_mut(output)?;
    global.varying.qualifiers -= VaryingSlot::INTERPOLATION;
    global.varying.qualifiers |= input.qualifiers();
    global.needs_stage_suffix |= has_namesake;
    global.is_interface = true;
    Some(*global)
}

/// Makes plain stores the only writes to some outputs.
pub(in crate::passes) fn write_by_stores(
    context: &mut Context<'_>,
    outputs: &[Global],
) -> Result<()> {
    context.rewrite(|m, value| {
        let is_output = |&at: &usize| {
            outputs.iter().any(|it| it.value == m.root(m.arg(value, at))) && m.writes_arg(value, at)
        };
        if m[value].op.is_store() || m[value].op.is_place() {
            return Ok(Edit::Keep);
        }
        let mut copies = Vec::new();
        for at in Vec::from_iter((0..m.args(value).len()).filter(is_output)) {
            let place = m.arg(value, at);
            let variable = m.add_local(Name::NONE, m.ty(place));
            if m[value].op == Op::Call || m[value].op.calls_helper() {
                copy(m, variable, place)?;
            }
            m.set_arg(value, at, variable);
            copies.push((place, variable));
        }
        if copies.is_empty() {
            return Ok(Edit::Keep);
        }
        m.code.push(value);
        copies.into_iter().try_for_each(|(place, variable)| copy(m, place, variable))?;
        Ok(Edit::Drop)
    })
}

/// Repeats each store to a source for the targets that have its words.
fn copy_stores(
    context: &mut Context<'_>,
    sources: &[Global],
    targets: &[Global],
    read: Words,
    routes: Routes<'_>,
) -> Result<()> {
    let m = &*context.m;
    let wanted = targets.iter().fold(Words::NONE, |all, target| all | words_of(m, target));
    let wanted = routes.sources(wanted & read);
    let is_wanted = |source: &&Global| words_of(m, source).meets(wanted);
    let sources = Vec::from_iter(sources.iter().filter(is_wanted).copied());
    if sources.is_empty() {
        return Ok(());
    }
    let is_source = |global: &Global| sources.iter().any(|it| it.value == global.value);
    write_by_stores(context, &sources)?;
    constant_indices::run(context, &|_, global, _| is_source(global))?;
    context.rewrite(|m, store| {
        let (&[place, value], true) = (m.args(store), m[store].op.is_store()) else {
            return Ok(Edit::Keep);
        };
        let Some(source) = m.global_of(place).copied().filter(is_source) else {
            return Ok(Edit::Keep);
        };
        let (Some(first), Some(words)) =
            (word_at(m, place), words_at(m, place, stored_parts(m, store)))
        else {
            return Ok(Edit::Keep);
        };
        let vertex = m.path(place).first().copied().filter(|_| source.is_arrayed());
        let value = spread_over_lanes(m, store, value)?;
        let words = routes.targets(words);
        for target in targets {
            store_words(m, target, vertex, words, &mut |m, word, ty, _| {
                let Some(word) = routes.source_of(word) else { return Ok(None) };
                // A semantic's bits pass whatever the reader takes them for.
                let fits = |own: Type| {
                    are_alike(own, ty) || routes.are_by_semantic() && own.bits() == ty.bits()
                };
                let component = component_at(m, value, first, word)?;
                let component = component.filter(|&it| fits(m.ty(it)));
                component.map(|it| m.bitcast(it, ty.component())).transpose()
            })?;
        }
        Ok(Edit::Keep)
    })
}

/// A stored value in the type of its place, with anything in the lanes that are left alone.
fn spread_over_lanes(m: &mut Module, store: Value, value: Value) -> Result<Value> {
    if m[store].op != Op::StoreLanes {
        return Ok(value);
    }
    let lanes = m.lanes(store);
    m.vector_from(m.ty(m.arg(store, 0)).rows(), |m, lane| {
        m.component(value, lanes.iter().position(|it| it == lane).unwrap_or(0) as u32)
    })
}

/// Takes the outputs that the next stage has no input for out of its way.
fn clear_away(context: &mut Context<'_>, spare: &[Global], next: &Interface) -> Result<()> {
    let locations = next.inputs.iter().map(VaryingSlot::locations);
    let moved = next.moves.iter().map(|it| it.locations.clone());
    let theirs = locations.chain(moved).fold(0, |all, it| all | location_bits(it));
    let is_shared = context.stage() == Stage::TessellationControl;
    let (mut staying, mut unread) = (Vec::new(), Vec::new());
    for output in spare {
        let is_read = context.scratch.usage[output.value].reads > 0;
        if output.varying.capture_offset.is_some() || is_read && is_shared {
            staying.push(output);
        } else if let Some(global) = context.m.as_global_mut(output.value) {
            global.make_private();
            unread.extend((!is_read).then_some(output.value));
        }
    }
    // One of the outputs that state a buffer's stride may just have gone.
    for gone in spare.iter().map(|it| it.varying).filter(|it| it.capture_stride.is_some()) {
        let is_rival = |it: &&mut Global| {
            it.varying.capture_offset.is_some()
                && it.varying.capture_buffer.unwrap_or(0) == gone.capture_buffer.unwrap_or(0)
        };
        for global in context.m.globals.iter_mut().filter(is_rival) {
            global.varying.capture_stride = global.varying.capture_stride.or(gone.capture_stride);
        }
    }
    let mut taken = staying.iter().fold(theirs, |all, it| all | locations_of(context.m, it));
    for output in staying {
        let own = locations_of(context.m, output);
        if own & theirs != 0 {
            let location = take_free(context, &mut taken, own.count_ones())?;
            let global = context.m.as_global_mut(output.value);
            global.into_iter().for_each(|it| it.varying.location = Some(location));
        }
        context
            .m
            .as_global_mut(output.value)
            .into_iter()
            .for_each(|it| it.needs_stage_suffix = true);
    }
    context.rewrite(|m, value| {
        let is_unread = m[value].op.is_store() && unread.contains(&m.root(m.arg(value, 0)));
        Ok(if is_unread { Edit::Drop } else { Edit::Keep })
    })
}

/// Stores the defaults of what is read of some outputs and never written. An output without any
/// store gets them all, since NVIDIA's OpenGL would not link it.
pub(super) fn fill(context: &mut Context<'_>, outputs: &[Global], read: Words) -> Result<()> {
    let written =
        written_words(context.m, |global| outputs.iter().any(|it| it.value == global.value));
    let missing =
        outputs.iter().map(|output| words_of(context.m, output)).fold(Words::NONE, |all, own| {
            all | if own.meets(written) { (own & read) - written } else { own }
        });
    if missing.is_empty() {
        return Ok(());
    }
    for_each_vertex(context, |m| outputs.iter().try_for_each(|it| store_defaults(m, it, missing)))
}

/// Emits stores that each vertex of stream 0 gets, where the code has none to the same words.
pub(super) fn for_each_vertex(
    context: &mut Context<'_>,
    emit: impl Fn(&mut Module) -> Result<()>,
) -> Result<()> {
    if context.stage() != Stage::Geometry || context.m.is_passthrough() {
        return context.at_start(emit);
    }
    context.at_each_vertex(|m, stream| if stream == 0 { emit(m) } else { Ok(()) })
}
