//! A warning or an error, as text and as JSON.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use glslgen::{Diagnostic, Stage};
use serde_json::{Value, json};

use crate::failure::{Failure, InFile, Losses};
use crate::{codes, files, json};

pub const FORMAT_VERSION: u32 = 1;

#[derive(Default)]
pub struct Message {
    pub is_error: bool,
    input: Option<String>,
    stage: Option<Stage>,
    text: String,
    /// Lines of a source, under the text.
    excerpt: Option<String>,
    diagnostic: Option<Diagnostic>,
    cause: Option<glslgen::Error>,
}

impl Message {
    pub fn warning(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn diagnostic(input: &Path, stage: Stage, diagnostic: &Diagnostic) -> Self {
        Self { input: Some(files::name(input)), ..Self::about(stage, diagnostic) }
    }

    fn about(stage: Stage, diagnostic: &Diagnostic) -> Self {
        let (stage, text) = (Some(stage), diagnostic.message().into());
        Self { stage, text, diagnostic: Some(diagnostic.clone()), ..Self::default() }
    }

    /// One for each loss, or else one for the failure.
    pub fn errors(failure: &Failure) -> Vec<Self> {
        let (input, failure) = match failure.downcast_ref() {
            Some(InFile { input, cause }) => (Some(input), cause),
            None => (None, failure),
        };
        let error = |message| Self { is_error: true, input: input.cloned(), ..message };
        if let Some(Losses(stage, losses)) = failure.downcast_ref() {
            let refusal = |loss: &Diagnostic| {
                let text = format!("{}; allow {} to accept that", loss.message(), loss.code());
                error(Self { text, ..Self::about(*stage, loss) })
            };
            return losses.iter().map(refusal).collect();
        }
        let (whole, cause) = (failure.to_string(), failure.downcast_ref::<glslgen::Error>());
        let (text, excerpt) = match whole.split_once('\n').filter(|_| cause.is_some()) {
            Some((text, excerpt)) => (text.into(), Some(excerpt.into())),
            None => (whole, None),
        };
        let (stage, cause) = (cause.and_then(glslgen::Error::stage), cause.cloned());
        vec![error(Self { stage, text, excerpt, cause, ..Self::default() })]
    }

    fn level(&self) -> (&'static str, Style) {
        match self.is_error {
            true => ("error", AnsiColor::Red.on_default().bold()),
            false => ("warning", AnsiColor::Yellow.on_default().bold()),
        }
    }

    /// With colours, which the stream strips if it has to.
    pub fn to_text(&self) -> String {
        let ((level, color), bold, dim) =
            (self.level(), Style::new().bold(), Style::new().dimmed());
        let mut text = format!("{color}{level}:{color:#} ");
        if let Some(input) = &self.input {
            text += &format!("{bold}{}:{bold:#} ", printable(input));
        }
        text += &printable(&self.text);
        if let Some(diagnostic) = self.diagnostic.as_ref().filter(|_| !self.is_error) {
            text += &format!(" {dim}[{}]{dim:#}", diagnostic.code());
        }
        let margin = AnsiColor::Blue.on_default().bold();
        for line in self.excerpt.iter().flat_map(|it| it.lines()).map(printable) {
            text += &match line.split_once('|') {
                Some((number, rest)) if number.trim().is_empty() => {
                    format!("\n{margin}{number}|{margin:#}{color}{rest}{color:#}")
                }
                Some((number, rest)) => format!("\n{margin}{number}|{margin:#}{rest}"),
                None => format!("\n{line}"),
            };
        }
        text
    }

    pub fn to_json(&self) -> Value {
        let (cause, diagnostic) = (self.cause.as_ref(), self.diagnostic.as_ref());
        let is_asked_for = |code: &&str| self.text.contains(&format!("allow {code} to accept"));
        let refused = cause.and_then(|_| codes::losses().find(is_asked_for));
        json::without_nulls(json!({
            "version": FORMAT_VERSION,
            "type": self.level().0,
            "input": self.input,
            "stage": self.stage.map(|stage| stage.to_string()),
            "code": diagnostic.map(Diagnostic::code).or(refused),
            "lossy": diagnostic.map(Diagnostic::is_lossy).or(refused.map(|_| true)),
            "kind": cause.map(|cause| json::snake_case(&format!("{:?}", cause.kind()))),
            "position": cause.and_then(glslgen::Error::position),
            "column": cause.and_then(glslgen::Error::column),
            "message": self.text,
            "excerpt": self.excerpt,
        }))
    }
}

/// Text from an input must not steer a terminal, or pass for a message of its own.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}")
}
