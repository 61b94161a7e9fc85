//! Reflection as tables.

use super::sheet::Index;
use crate::{Binding, Reflection, Resource, SpecializationConstant, Target, Varying};

pub(super) struct Table {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    /// Its name in the text, and the line of its declaration, from 1.
    pub name: String,
    pub line: Option<usize>,
    pub cells: Vec<String>,
}

pub(super) fn of(reflection: Reflection<'_>, target: Target, index: &Index<'_>) -> Vec<Table> {
    let row = |name: &str, cells| Row {
        name: name.into(),
        line: index.heads(name).first().map(|line| line + 1),
        cells,
    };
    let resources = reflection.resources().map(|it| row(it.glsl_name(), resource(it, target)));
    let inputs = reflection.inputs().map(|it| row(it.glsl_name(), varying(it, "input", "read")));
    let outputs =
        reflection.outputs().map(|it| row(it.glsl_name(), varying(it, "output", "written")));
    let constants = reflection.specialization_constants().map(|it| row(it.name(), constant(it)));
    let tables = [
        Table {
            title: "Bindings",
            columns: vec!["kind", "type", "bind at", "in the source", "use"],
            rows: resources.collect(),
        },
        Table {
            title: "Varyings",
            columns: vec!["kind", "type", "location", "in the source", "use"],
            rows: inputs.chain(outputs).collect(),
        },
        Table {
            title: "Specialisation constants",
            columns: vec!["id", "type", "bits"],
            rows: constants.collect(),
        },
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

fn joined(parts: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(", ")
}

fn array(ty: &str, count: Option<u32>) -> String {
    match count {
        Some(1) => ty.into(),
        Some(count) => format!("{ty}[{count}]"),
        None => format!("{ty}[]"),
    }
}

/// `UniformBuffer` as `uniform buffer`.
fn words(name: &str) -> String {
    let spaced = |letter: char| {
        letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase())
    };
    String::from_iter(name.chars().flat_map(spaced)).trim_start().into()
}

fn resource(it: Resource<'_>, target: Target) -> Vec<String> {
    let place = |Binding { set, slot }, has_sets: bool| match has_sets || set != 0 {
        true => format!("set {set} binding {slot}"),
        false => format!("binding {slot}"),
    };
    let ty = if it.glsl_type().is_empty() { "block" } else { it.glsl_type() };
    let bind_at = [
        it.binding().map(|binding| place(binding, target == Target::Vulkan)),
        it.offset().map(|offset| format!("offset {offset}")),
        it.location().map(|location| format!("location {location}")),
    ];
    let word = it
        .handle()
        .map(|handle| ("handle", handle.word()))
        .or(it.located_by().map(|word| ("address", word)));
    let source = [
        Some(it.name().into()),
        it.source_binding().map(|binding| place(binding, false)),
        word.map(|(what, word)| {
            format!("{what} at {:#x} of constant buffer {}", word.offset, word.slot)
        }),
        it.sampler().map(|sampler| match (sampler.name(), sampler.source_binding()) {
            ("", Some(binding)) => format!("with the sampler at {}", place(binding, false)),
            ("", None) => "with a sampler".into(),
            (name, _) => format!("with {name}"),
        }),
    ];
    let flags =
        [("read", it.is_read()), ("written", it.is_written()), ("atomic", it.has_atomics())];
    let bytes =
        it.bytes_used().zip(it.size()).map(|(used, size)| format!("{used} of {size} bytes"));
    let uses = flags.into_iter().map(|(word, holds)| holds.then(|| word.into())).chain([bytes]);
    vec![
        words(&format!("{:?}", it.kind())),
        array(ty, it.count()),
        joined(bind_at),
        joined(source),
        joined(uses),
    ]
}

fn varying(it: Varying<'_>, direction: &str, verb: &str) -> Vec<String> {
    let nonzero = |word, number| (number != 0).then(|| format!("{word} {number}"));
    let location = match it.location() {
        Some(first) if it.location_count() > 1 => {
            format!("{first} to {}", first.saturating_add(it.location_count() - 1))
        }
        Some(only) => only.to_string(),
        None => "built in".into(),
    };
    let place = [
        Some(location),
        nonzero("component", it.component()),
        nonzero("index", it.index()),
        nonzero("stream", it.stream()),
    ];
    let semantic =
        it.semantic_name().map(|name| format!("{name}{}", it.semantic_index().unwrap_or(0)));
    let is_vector = it.count() == 1 && it.location_count() <= 1 && it.component_count() > 1;
    let lanes = "xyzw".char_indices().filter(|lane| it.used_components() >> lane.0 & 1 != 0);
    let uses = [
        Some(match it.is_used() {
            true if is_vector => format!("{} {verb}", String::from_iter(lanes.map(|lane| lane.1))),
            true => verb.into(),
            false => "unused".into(),
        }),
        it.capture_buffer()
            .zip(it.capture_offset())
            .map(|(buffer, offset)| format!("captured in buffer {buffer} at {offset}")),
    ];
    vec![
        format!("{}{direction}", if it.is_per_patch() { "patch " } else { "" }),
        array(it.glsl_type(), Some(it.count())),
        joined(place),
        joined([Some(it.name().into()), semantic]),
        joined(uses),
    ]
}

fn constant(it: SpecializationConstant<'_>) -> Vec<String> {
    vec![it.id().to_string(), it.glsl_type().into(), format!("{:#x}", it.bits())]
}
