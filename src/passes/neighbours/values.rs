//! Stores to varyings by their words, and the values that unwritten ones have.

use super::places::{first_word, width, word_of_part, words_from};
use crate::error::Result;
use crate::ir::global::words::default_number;
use crate::ir::{Builtin, Global, Lanes, Module, Op, Scalar, Type, Value};
use crate::link::{Words, builtin_at};

/// A word's component of (0, 0, 0, 1). Distances are 0, and points one pixel wide.
fn default_scalar(m: &mut Module, word: u32, ty: Type, lane: u32) -> Value {
    let is_one = match builtin_at(word) {
        Some(Builtin::PointSize) => true,
        Some(builtin) if builtin != Builtin::Position => false,
        _ if width(ty) == 2 => lane == 3,
        _ => word % 4 == 3,
    };
    match ty.scalar().unwrap_or(Scalar::F32) {
        Scalar::F64 if is_one => m.literal(Type::DOUBLE, 1f64.to_bits()),
        scalar => default_number(m, scalar, is_one),
    }
}

/// The value of a type that starts at `word`: `own` in the words of `kept`, and else the default.
pub(super) fn with_defaults(
    m: &mut Module,
    word: u32,
    ty: Type,
    own: Option<(Value, Words)>,
) -> Result<Value> {
    let all = words_from(m, word, ty, u32::MAX);
    let own = own.filter(|own| own.1.meets(all));
    if let Some((value, _)) = own.filter(|own| (all - own.1).is_empty()) {
        return Ok(value);
    }
    if ty.is_scalar() {
        return Ok(default_scalar(m, word, ty, 0));
    }
    m.composite_from(ty, |m, index| {
        let first = word_of_part(m, word, ty, index);
        let own = own.filter(|own| !ty.is_vector() || own.1.has(first));
        match own.map(|(value, kept)| m.extract(value, index).map(|it| (it, kept))).transpose()? {
            None if ty.is_vector() => Ok(default_scalar(m, first, ty, index)),
            own => with_defaults(m, first, m.part_type(ty, index)?, own),
        }
    })
}

/// Gives a component's value, if it has one, from its first word, its vector's type and its lane.
type Source<'a> = &'a mut dyn FnMut(&mut Module, u32, Type, u32) -> Result<Option<Value>>;

/// Stores to those components of an output that have a source. `vertex` is for a control shader:
/// without it, its own.
pub(super) fn store_words(
    m: &mut Module,
    output: &Global,
    vertex: Option<Value>,
    among: Words,
    source: Source<'_>,
) -> Result<()> {
    let (Some(first), ty) = (first_word(m, output), m.vertex_type(output)) else { return Ok(()) };
    let place = match vertex {
        _ if !words_from(m, first, ty, u32::MAX).meets(among) => return Ok(()),
        _ if !output.is_arrayed() => output.value,
        Some(vertex) => m.access(output.value, &[vertex])?,
        None => {
            m.load_builtin(Builtin::InvocationId).and_then(|it| m.access(output.value, &[it]))?
        }
    };
    store_parts(m, place, first, among, source)
}

fn store_parts(
    m: &mut Module,
    place: Value,
    word: u32,
    among: Words,
    source: Source<'_>,
) -> Result<()> {
    let ty = m.ty(place);
    if !ty.is_scalar_or_vector() {
        for index in 0..m.part_count(ty).unwrap_or(0) {
            let first = word_of_part(m, word, ty, index);
            if words_from(m, first, m.part_type(ty, index)?, u32::MAX).meets(among) {
                m.part(place, index).and_then(|part| store_parts(m, part, first, among, source))?;
            }
        }
        return Ok(());
    }
    let (mut lanes, mut values) = (Lanes::default(), [(place, 0); 4]);
    for lane in (0..ty.rows()).filter(|lane| among.has(word + lane * width(ty))) {
        if let Some(value) = source(m, word + lane * width(ty), ty, lane)? {
            values[lanes.count() as usize].0 = value;
            lanes = lanes.and(lane);
        }
    }
    if lanes.count() == 0 {
        return Ok(());
    }
    let value = m.shuffle(&values[..lanes.count() as usize])?;
    let value = m.bitcast(value, ty.with_rows(lanes.count()))?;
    match lanes.count() {
        count if count == ty.rows() => m.store(place, value),
        1 => m.part(place, lanes.get(0)).and_then(|component| m.store(component, value)),
        _ => m.emit(Op::StoreLanes, Type::VOID, &[place, value], lanes.0),
    }
    .map(drop)
}

/// Stores their defaults to some words of an output.
pub(super) fn store_defaults(m: &mut Module, output: &Global, words: Words) -> Result<()> {
    store_words(m, output, None, words, &mut |m, word, ty, lane| {
        Ok(Some(default_scalar(m, word, ty, lane)))
    })
}

/// The component at a word of a value that starts at `first`, if it has one there.
pub(super) fn component_at(
    m: &mut Module,
    mut value: Value,
    mut first: u32,
    word: u32,
) -> Result<Option<Value>> {
    while let Some(count) = m.part_count(m.ty(value)) {
        let start = |index| word_of_part(m, first, m.ty(value), index);
        let Some(index) = (0..count).rfind(|&index| start(index) <= word) else { return Ok(None) };
        first = start(index);
        value = m.extract(value, index)?;
    }
    Ok((first == word).then_some(value))
}

/// Copies a place element by element, which every varying allows.
pub(super) fn copy(m: &mut Module, target: Value, source: Value) -> Result<()> {
    if m.as_array(m.ty(target)).is_none() {
        return m.load(source).and_then(|value| m.store(target, value)).map(drop);
    }
    (0..m.expandable_parts(m.ty(target))?).try_for_each(|index| {
        let (to, from) = (m.part(target, index)?, m.part(source, index)?);
        copy(m, to, from)
    })
}
