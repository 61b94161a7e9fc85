//! Which [words](Words) a varying, or a place in one, covers.

use crate::Stage;
use crate::ir::{Builtin, Global, Module, Qualifiers, Scalar, Storage, Type, Value};
use crate::link::{
    BUILTIN_WORDS, FIRST_OF_BUILTINS, FIRST_OF_PATCH, LINKED_LOCATIONS, Words, first_word_of,
};

/// A bit for each component, column, element or member of a value. The last is also for all after it.
pub(super) type Parts = u32;

pub(super) fn part(index: u32) -> Parts {
    1 << index.min(Parts::BITS - 1)
}

/// The words of one component.
pub(super) fn width(ty: Type) -> u32 {
    ty.bits().div_ceil(32)
}

/// `None` for what is no varying between stages, or has a type or a location that none can have.
pub(super) fn first_word(m: &Module, global: &Global) -> Option<u32> {
    if !global.storage.is_varying() {
        return None;
    }
    let (varying, ty) = (&global.varying, m.vertex_type(global));
    let (inner, count) = (m.innermost(ty), m.element_count(ty)?);
    if let Some(builtin) = varying.builtin {
        let row = builtin.row();
        let is_systems = builtin == Builtin::PrimitiveId
            && global.storage == Storage::Input
            && m.entry().stage != Stage::Fragment;
        let fits = (inner == row.ty || row.ty.is_integer() && inner == row.ty.with_sign(false))
            && m.dimensions(ty).count() == usize::from(row.is_array)
            && count <= BUILTIN_WORDS;
        return first_word_of(builtin).filter(|_| fits && !is_systems);
    }
    let (location, words) = (varying.location?, inner.rows() * width(inner));
    let fits = inner.scalar()? != Scalar::Bool
        && location.saturating_add(m.location_count(ty)) <= LINKED_LOCATIONS
        && (varying.component == 0 || varying.component.saturating_add(words) <= 4);
    // A fragment shader has no patch, so its second sources can have those words.
    let is_apart = varying.qualifiers.contains(Qualifiers::PATCH) || varying.index > 0;
    fits.then(|| u32::from(is_apart) * FIRST_OF_PATCH + 4 * location + varying.component)
}

/// The first word of a part of what starts at `word`.
pub(super) fn word_of_part(m: &Module, word: u32, holder: Type, index: u32) -> u32 {
    let stride = match m.part_type(holder, 0) {
        _ if word >= FIRST_OF_BUILTINS => 1,
        Ok(part) if !holder.is_vector() => 4 * m.location_count(part),
        _ => width(holder),
    };
    word.saturating_add(index.saturating_mul(stride))
}

/// The words of some parts of what starts at `word`.
pub(super) fn words_from(m: &Module, word: u32, ty: Type, parts: Parts) -> Words {
    let mut words = Words::NONE;
    add_words(m, word, ty, &[], parts, &mut words);
    words
}

fn add_words(m: &Module, word: u32, ty: Type, path: &[Value], parts: Parts, words: &mut Words) {
    let (Some(count), Ok(inner)) = (m.part_count(ty), m.part_type(ty, 0)) else {
        return words.insert(word..word + width(ty));
    };
    for index in 0..count {
        let (is_reached, rest, parts) = match path.split_first() {
            Some((&step, rest)) => {
                (m.literal_bits(step).is_none_or(|it| it == index.into()), rest, parts)
            }
            None => (parts & part(index) != 0, path, Parts::MAX),
        };
        if is_reached && inner.is_scalar() {
            let first = word_of_part(m, word, ty, index);
            words.insert(first..first + width(inner));
        } else if is_reached {
            add_words(m, word_of_part(m, word, ty, index), inner, rest, parts, words);
        }
    }
}

/// The steps of a place after that to its vertex.
pub(super) fn path_in_vertex<'m>(m: &'m Module, global: &Global, place: Value) -> &'m [Value] {
    m.path(place).get(usize::from(global.is_arrayed())..).unwrap_or_default()
}

/// The words that some parts of a place can be. `None` unless it is in a varying that has words.
pub(super) fn words_at(m: &Module, place: Value, parts: Parts) -> Option<Words> {
    let global = m.global_of(place)?;
    let (first, mut words) = (first_word(m, global)?, Words::NONE);
    let parts = if global.is_arrayed() && m.path(place).is_empty() { Parts::MAX } else { parts };
    add_words(m, first, m.vertex_type(global), path_in_vertex(m, global, place), parts, &mut words);
    Some(words)
}

pub(super) fn words_of(m: &Module, global: &Global) -> Words {
    words_at(m, global.value, Parts::MAX).unwrap_or_default()
}

/// The first word of a place whose steps are literals, but for that to its vertex.
pub(super) fn word_at(m: &Module, place: Value) -> Option<u32> {
    let global = m.global_of(place)?;
    let mut steps = m.steps(place).skip(usize::from(global.is_arrayed()));
    steps.try_fold(first_word(m, global)?, |word, (holder, index)| {
        Some(word_of_part(m, word, holder, m.literal_bits(index)? as u32))
    })
}

/// The parts of its place that a store writes.
pub(super) fn stored_parts(m: &Module, store: Value) -> Parts {
    if m[store].op == crate::ir::Op::StoreLanes { m.lanes(store).mask() } else { Parts::MAX }
}

/// The words that the code may write, in the outputs that count.
pub(super) fn written_words(m: &Module, counts: impl Fn(&Global) -> bool) -> Words {
    let mut words = Words::NONE;
    for value in m.all_code().filter(|&value| !m[value].op.is_place()) {
        for (index, &arg) in m.args(value).iter().enumerate() {
            if m.global_of(arg).is_some_and(|it| it.storage == Storage::Output && counts(it))
                && m.writes_arg(value, index)
            {
                words |= words_at(m, arg, stored_parts(m, value)).unwrap_or_default();
            }
        }
    }
    words
}

/// A bit for each of some locations.
pub(super) fn location_bits(locations: std::ops::Range<u32>) -> u64 {
    (locations.start..locations.end.min(LINKED_LOCATIONS)).fold(0, |bits, at| bits | 1 << at)
}

/// The same for those of a varying.
pub(super) fn locations_of(m: &Module, global: &Global) -> u64 {
    let count = m.location_count(m.vertex_type(global));
    global.varying.location.map_or(0, |first| location_bits(first..first.saturating_add(count)))
}
