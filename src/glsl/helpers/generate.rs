//! Reads `helpers-glsl/`, and checks that `table.rs` and the table of operations say what is there.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::file::items::{Item, Outline, outline};
use super::file::link::{behaviour, stronger};
use super::file::words::Role;
use crate::ir::{Effect, Operand, Passing, ROWS, Spelling};

const PLACEHOLDERS: [&str; 4] = ["genType", "genVector", "genBool", "genOtherSign"];

/// The stem and the text of each file.
fn files() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("helpers-glsl");
    let paths: BTreeSet<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    paths.iter().map(|path| (stem(path), fs::read_to_string(path).unwrap())).collect()
}

fn read<'a>(stem: &str, text: &'a str) -> Outline<'a> {
    outline(text, &PLACEHOLDERS)
        .unwrap_or_else(|fault| panic!("{}", fault.in_file(&format!("{stem}.glsl"), text)))
}

fn names<'a>(item: &Item<'a>, has_role: fn(Role) -> bool) -> Vec<&'a str> {
    let words = item.words.iter().filter(|word| has_role(word.role));
    let words = words.filter(|word| word.role != Role::Declares || word.text != item.names[0]);
    let names: BTreeSet<_> = words.map(|word| word.text).collect();
    names.into_iter().filter(|name| !PLACEHOLDERS.contains(name)).collect()
}

fn calls<'a>(item: &Item<'a>) -> Vec<&'a str> {
    names(item, |role| matches!(role, Role::Calls(_)))
}

fn describe(file: &str, text: &str, outline: &Outline<'_>, item: &Item<'_>) -> String {
    let line_at = |offset: usize| text[..offset].matches('\n').count();
    let lines = |range: &std::ops::Range<usize>| {
        line_at(range.start)..line_at(range.end) + usize::from(!range.is_empty())
    };
    let function = item.function.as_ref().expect("built-in helpers are functions");
    let params: Vec<_> = function.params.iter().map(|param| &param.0).collect();
    let extensions = outline.extensions[..item.extensions].iter();
    let extensions: Vec<_> = extensions.map(|it| (&it.name, it.is_required)).collect();
    format!(
        "    Helper {{\n        name: {:?},\n        file: {file},\n        comment: {:?},\n        lines: {:?},\n        \
         params: &{params:?},\n        calls: &{:?},\n        locals: &{:?},\n        extensions: &{extensions:?},\n    }},\n",
        item.names[0],
        lines(&item.comment),
        lines(&item.text),
        calls(item),
        names(item, |role| role == Role::Declares),
    )
}

#[test]
fn table_matches_the_helper_files() {
    let (mut constants, mut helpers) = (String::new(), String::new());
    for (stem, text) in files() {
        let constant = stem.to_uppercase();
        writeln!(
            constants,
            "const {constant}: &str = include_str!(\"../../../helpers-glsl/{stem}.glsl\");"
        )
        .unwrap();
        let outline = read(&stem, &text);
        helpers.extend(outline.items.iter().map(|item| describe(&constant, &text, &outline, item)));
    }
    let table = format!(
        "//! Generated from `helpers-glsl/` by `scripts/refresh`. Do not edit.\n\nuse super::Helper;\n\n{constants}\n\
         pub(in crate::glsl) static HELPERS: &[Helper] = &[\n{helpers}];\n"
    );
    crate::generated::check("src/glsl/helpers/table.rs", &table);
}

/// What a helper does, with all that it calls, in the terms of a row.
fn effect(outlines: &[Outline<'_>], outline: &Outline<'_>, item: &Item<'_>) -> Effect {
    let all = || outlines.iter().flat_map(|it| it.items.iter().map(move |item| (it, item)));
    let params = &item.function.as_ref().unwrap().params;
    if item.words.iter().any(|word| word.text == "MEMORY")
        || params.iter().any(|param| param.1 != Passing::In)
    {
        return Effect::Writes;
    }
    let is_outside =
        |name: &str| !PLACEHOLDERS.contains(&name) && all().all(|(_, it)| it.names[0] != name);
    let own = behaviour(item, &outline.extensions[..item.extensions], is_outside).unwrap().0;
    all()
        .filter(|(_, it)| it.names != item.names && calls(item).contains(&it.names[0].as_str()))
        .fold(own, |most, (outline, callee)| stronger(most, effect(outlines, outline, callee)))
}

#[test]
fn every_helper_operation_has_a_function_that_fits() {
    let files = files();
    let outlines: Vec<_> = files.iter().map(|(stem, text)| read(stem, text)).collect();
    for row in &ROWS {
        let Spelling::Helper(name) = row.spelling else { continue };
        let operands = row.signature.unwrap().operands;
        let places = usize::from(operands.first() == Some(&Operand::Atomic));
        let mut overloads = 0;
        for outline in &outlines {
            for item in outline.items.iter().filter(|item| item.names[0] == name) {
                let params = &item.function.as_ref().unwrap().params;
                assert_eq!(params.len(), operands.len() - places, "the parameters of {name}");
                assert_eq!(effect(&outlines, outline, item), row.effect, "the effect of {name}");
                overloads += 1;
            }
        }
        assert!(overloads > 0, "{name} is in no helper file");
    }
}
