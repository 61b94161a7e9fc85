//! Reads the public items from rustdoc's pages. Its JSON would need a nightly compiler, and the
//! sources hide many items in macros.

use std::fs;
use std::path::Path;
use std::process::Command;

pub struct Item {
    pub path: String,
    /// The lines of its declaration, as HTML.
    pub declaration: Vec<String>,
    /// The same for its methods, constants and traits.
    pub members: Vec<String>,
}

/// Fails if one of them is not documented, or a link in the documentation leads nowhere.
pub fn public_items() -> Vec<Item> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["doc", "--quiet", "--locked", "--lib", "--no-deps"])
        .env("RUSTDOCFLAGS", "-D warnings");
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc").join("glslgen");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let index = read("all.html");
    let lists = all_between(&index, "<ul class=\"all-items\">", "</ul>");
    let links = lists.flat_map(|list| all_between(list, "<a href=\"", "</a>"));
    let mut items = Vec::from_iter(links.map(|link| {
        let (file, path) = link.split_once("\">").unwrap();
        item(text(path), &read(file))
    }));
    assert!(!items.is_empty(), "rustdoc's index has changed its form");
    items.sort_by(|a, b| a.path.cmp(&b.path));
    items
}

fn item(path: String, page: &str) -> Item {
    let (page, _) = split_at_section(page, "blanket-implementations");
    let (page, automatic) = split_at_section(page, "synthetic-implementations");
    let (own, traits) = split_at_section(page, "trait-implementations");
    let headers = |html, tag| {
        let (start, end) = (format!("<{tag} class=\"code-header\">"), format!("</{tag}>"));
        Vec::from_iter(all_between(html, &start, &end).map(String::from))
    };
    let is_for = |html: &str, name: &str| text(html).contains(&format!(" {name} for "));
    let mut members = headers(own, "h4");
    // The compiler's other marks come and go with its version.
    members
        .extend(headers(traits, "h3").into_iter().filter(|it| !is_for(it, "StructuralPartialEq")));
    members.extend(
        headers(automatic, "h3").into_iter().filter(|it| is_for(it, "Send") || is_for(it, "Sync")),
    );
    members.sort_by_key(|html| text(html));

    let declaration = all_between(own, "<pre class=\"rust item-decl\">", "</pre>").next().unwrap();
    // A long declaration has a button that unfolds it.
    let button = all_between(declaration, "<summary", "</summary>").next();
    let declaration = button.map_or(declaration.into(), |it| declaration.replace(it, ">"));
    Item { path, declaration: declaration.lines().map(String::from).collect(), members }
}

fn split_at_section<'a>(page: &'a str, id: &str) -> (&'a str, &'a str) {
    page.split_once(&format!("<h2 id=\"{id}\"")).unwrap_or((page, ""))
}

pub fn all_between<'a>(html: &'a str, start: &str, end: &str) -> impl Iterator<Item = &'a str> {
    html.split(start).skip(1).map(move |rest| rest.split(end).next().unwrap())
}

/// Without tags, and on one line.
pub fn text(html: &str) -> String {
    let html = html.replace("<div", " <div").replace("</div>", " ");
    let plain =
        String::from_iter(html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)));
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    let plain = entities.iter().fold(plain, |plain, (entity, sign)| plain.replace(entity, sign));
    let line = Vec::from_iter(plain.split_whitespace().filter(|&word| word != "ⓘ")).join(" ");
    line.replace("( ", "(").replace(", )", ")")
}
