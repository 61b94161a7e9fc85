//! Inputs, and pages taken apart.

use std::fs;

use glslgen::{Host, Options, Request, Review, Target, Translator};

use crate::harness::{Stage, bytes, glslang};
use crate::support::Spirv;

pub const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders");
pub const GUEST: &[u8] = include_bytes!("../library/text/guest.ir");

pub fn example(name: &str) -> Vec<u8> {
    fs::read(format!("{EXAMPLES}/{name}.spv")).unwrap()
}

pub fn glsl(stage: Stage, source: &str) -> Vec<u8> {
    Spirv::glsl(stage, source).bytes()
}

/// With glslang's debug information: `-g`, or `-gVS` for the non-semantic kind.
pub fn with_debug_info(stage: Stage, source: &str, flag: &str) -> Vec<u8> {
    bytes(&glslang::try_compile(stage, source, &["-V", flag]).unwrap())
}

pub fn host(toml: &str) -> Options {
    Options::for_host(Host::from_toml_or(toml, Target::OpenGl).unwrap())
}

#[track_caller]
pub fn review(options: Options, inputs: &[(&str, &[u8])]) -> Review {
    let mut translator = Translator::new(options);
    let modules = Vec::from_iter(inputs.iter().map(|it| translator.read(it.1).unwrap()));
    translator.review(inputs.iter().map(|it| it.0).zip(&modules), &Request::new()).unwrap()
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub groups: Vec<String>,
    pub origin: String,
    pub is_flagged: bool,
    pub notes: Vec<String>,
}

pub fn without_tags(html: &str) -> String {
    let text =
        String::from_iter(html.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)));
    let entities =
        [("&#60;", "<"), ("&#62;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&#38;", "&")];
    entities.iter().fold(text, |text, (entity, letter)| text.replace(entity, letter))
}

/// The lines of the panes whose ids end alike, such as `glsl` or `frag-ir`.
pub fn pane(review: &Review, name: &str) -> Vec<Line> {
    let (mut lines, mut is_inside) = (Vec::<Line>::new(), false);
    for html in review.html().lines() {
        let attribute = |name: &str| {
            let value = html.split_once(&format!(" {name}=\"")).and_then(|it| it.1.split_once('"'));
            value.map_or("", |it| it.0)
        };
        if html.starts_with("<div class=\"line") {
            is_inside = attribute("id").contains(&format!("{name}-"));
            lines.extend(is_inside.then(|| Line {
                text: without_tags(html),
                groups: attribute("data-groups").split_whitespace().map(String::from).collect(),
                origin: attribute("data-origin").into(),
                is_flagged: attribute("class").contains("flagged"),
                notes: Vec::new(),
            }));
        } else if html.starts_with("<p class=\"note") && is_inside {
            lines.last_mut().unwrap().notes.push(without_tags(html));
        }
    }
    lines
}

#[track_caller]
pub fn find<'a>(lines: &'a [Line], part: &str) -> &'a Line {
    let line = lines.iter().find(|line| line.text.contains(part));
    line.unwrap_or_else(|| panic!("no {part:?} in {lines:#?}"))
}

pub fn counterparts<'a>(line: &Line, others: &'a [Line]) -> Vec<&'a str> {
    let shares = |other: &&Line| other.groups.iter().any(|group| line.groups.contains(group));
    others.iter().filter(shares).map(|other| other.text.trim()).collect()
}
