//! What has to stay: the public API, as `listing.txt` has it.
//!
//! With `GLSLGEN_REFRESH` set, as by `scripts/refresh`, new items are added to the listing. A line
//! that no longer holds is never removed that way, since it breaks someone's program.

mod pages;

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use pages::{Item, all_between, text};

const LISTING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/listing.txt");
const PRIVATE: &str = "/* private fields */";

static ITEMS: LazyLock<Vec<Item>> = LazyLock::new(pages::public_items);

fn lines_of(item: &Item) -> impl Iterator<Item = &String> {
    item.declaration.iter().chain(&item.members)
}

/// A line as it is promised: without a constant's value, or how private fields are kept.
fn promise(html: &str) -> String {
    let line = text(html).replace(&format!("({PRIVATE});"), "");
    let line = line.replace(&format!("{{ {PRIVATE} }}"), "").replace(PRIVATE, "");
    let is_constant = line.starts_with("pub const ") && !line.starts_with("pub const fn ");
    let line = line.split_once(" = ").filter(|_| is_constant).map_or(&*line, |it| it.0);
    line.trim_end_matches([' ', '{', '}', ',']).into()
}

/// Each indented line, with the item that it stands under.
fn promises(listing: &str) -> BTreeSet<String> {
    let items = listing.split("\n\n").filter_map(|item| item.split_once('\n'));
    let lines = items.flat_map(|(path, rest)| rest.lines().map(move |line| (path, line.trim())));
    lines.map(|(path, line)| format!("{path}: {line}\n")).collect()
}

#[test]
fn the_api_is_as_listed() {
    let sections = ITEMS.iter().map(|item| {
        let lines = lines_of(item).map(|html| promise(html)).filter(|line| !line.is_empty());
        format!("{}\n{}", item.path, String::from_iter(lines.map(|line| format!("    {line}\n"))))
    });
    let listing = Vec::from_iter(sections).join("\n");
    let (old, new) = (promises(&fs::read_to_string(LISTING).unwrap()), promises(&listing));

    let broken = String::from_iter(old.difference(&new).cloned());
    assert!(broken.is_empty(), "These are gone or changed, which breaks callers:\n{broken}");
    if std::env::var_os("GLSLGEN_REFRESH").is_some() {
        fs::write(LISTING, listing).unwrap();
    } else {
        let added = String::from_iter(new.difference(&old).cloned());
        assert!(added.is_empty(), "If these are to stay for ever, run scripts/refresh:\n{added}");
    }
}

#[test]
fn types_can_gain_fields_and_variants() {
    let closed = ITEMS.iter().filter(|item| {
        let declaration = text(&item.declaration.join(" "));
        ["pub struct", "pub enum"].iter().any(|it| declaration.starts_with(it))
            && !declaration.contains(PRIVATE)
    });
    // Callers write this one as a literal.
    assert_eq!(Vec::from_iter(closed.map(|item| &*item.path)), ["ConstantWord"]);
}

/// Rustdoc links the types of this crate and of the standard library. A dependency's, or one that
/// is not exported, is either linked elsewhere or left as a plain word.
#[test]
fn signatures_name_only_our_types_and_rusts() {
    for item in &*ITEMS {
        let own_name = item.path.rsplit("::").next().unwrap();
        for html in lines_of(item) {
            let mut targets =
                all_between(html, "title=\"", "\"").filter_map(|it| it.split_once(' '));
            let is_known = |path: &str| {
                ["glslgen::", "core::", "alloc::", "std::"].iter().any(|it| path.starts_with(it))
            };
            assert!(targets.all(|it| is_known(it.1)), "{}: {html}", item.path);

            let unlinked = html.split("</a>").map(|part| part.split("<a ").next().unwrap());
            let unlinked = text(&Vec::from_iter(unlinked).join(" "));
            // The first word of a line is a keyword or a variant.
            for word in unlinked.split(|c: char| !c.is_alphanumeric() && c != '_').skip(1) {
                let is_type = word.starts_with(char::is_uppercase) && word.len() > 1;
                let is_allowed = ["Self", "Item", own_name].contains(&word);
                assert!(!is_type || is_allowed, "{word} in {}: {}", item.path, text(html));
            }
        }
    }
}

#[test]
fn each_dependency_has_its_job_in_the_manual() {
    let manifest = include_str!("../../Cargo.toml");
    let tables = manifest.split("\n[").filter_map(|table| table.split_once("]\n"));
    let lines = tables.filter(|it| it.0.ends_with("dependencies")).flat_map(|it| it.1.lines());
    let used = BTreeSet::from_iter(lines.filter_map(|line| Some(line.split_once(" = ")?.0)));

    let (_, section) =
        include_str!("../../docs/architecture.md").split_once("## Dependencies").unwrap();
    let rows = section.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" |")).skip(1);
    assert_eq!(BTreeSet::from_iter(rows.flat_map(|row| row.0.split(", "))), used);
}
