//! The review page. `templates/review/` holds its shape, style and script.
//!
//! Lines that belong together share a *group*: a statement or declaration of the GLSL, the lines of
//! IR that it shows, and the lines of source that those come from.

mod blame;
mod listing;
mod origins;
mod outline;
mod purposes;
mod reasons;
mod sheet;
mod tables;

use std::fmt;

use askama::Template;

use crate::error::{Result, error};
use crate::glsl::Trace;
use crate::{Module, Shader, Stage, Target, ir};
use sheet::Sheet;

/// What [`Translator::review`](crate::Translator::review) makes.
#[derive(Clone)]
pub struct Review {
    html: String,
    shaders: Vec<Shader>,
}

/// A shader as it was printed.
pub(crate) struct Record {
    /// After the passes.
    pub module: ir::Module,
    pub trace: Trace,
}

/// A stage as the caller gave it.
pub(crate) struct Input<'a> {
    pub name: &'a str,
    pub stage: Stage,
    pub module: &'a Module,
}

#[derive(Template)]
#[template(path = "review/page.html")]
struct Page {
    title: String,
    target: Target,
    sheets: Vec<Sheet>,
}

impl Page {
    const STYLE: &str = include_str!("../../templates/review/page.css");
    const SCRIPT: &str = include_str!("../../templates/review/page.js");
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

impl Review {
    /// Linking may print a stage several times, and then its last record counts.
    pub(crate) fn new(
        shaders: Vec<Shader>,
        records: &[Record],
        inputs: &[Input<'_>],
    ) -> Result<Self> {
        let sheet = |shader: &Shader| {
            let record = records.iter().rfind(|it| it.module.entry().stage == shader.stage())?;
            Some(Sheet::new(shader, record, inputs.iter().find(|it| it.stage == shader.stage())))
        };
        let mut names = Vec::from_iter(inputs.iter().map(|input| input.name));
        names.dedup();
        let page = Page {
            title: names.join(" + "),
            target: shaders.first().map(Shader::target).unwrap_or_default(),
            sheets: shaders.iter().filter_map(sheet).collect(),
        };
        let html = page
            .render()
            .map_err(|cause| error!(Invalid, "the page could not be written: {cause}"))?;
        Ok(Self { html: html.replace(is_deceptive, "\u{fffd}"), shaders })
    }

    /// The page: one file that loads nothing else.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// The shaders that it shows, in the pipeline's order.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }
}

/// It would not show, or would reorder the text around it.
fn is_deceptive(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || letter.is_control() && !matches!(letter, '\n' | '\t')
}

impl fmt::Debug for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Review").field("shaders", &self.shaders.len()).finish_non_exhaustive()
    }
}
