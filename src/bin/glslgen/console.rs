//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use glslgen::{CacheStatistics, Diagnostic, Stage};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use crate::arguments::{Format, Messages};
use crate::message::{FORMAT_VERSION, Message};
use crate::{Failure, highlight};

pub struct Console {
    flags: Messages,
    start: Instant,
    warnings: AtomicUsize,
    /// For the summary, if there is a cache.
    pub cache: OnceLock<CacheStatistics>,
}

impl Console {
    pub fn new(flags: Messages) -> Self {
        match flags.color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        }
        .write_global();
        Self { flags, start: Instant::now(), warnings: AtomicUsize::new(0), cache: OnceLock::new() }
    }

    pub fn print(&self, bytes: &[u8]) -> Result<(), Failure> {
        write_output(io::stdout(), bytes)
    }

    /// Prints GLSL or text IR.
    pub fn print_code(&self, bytes: &[u8]) -> Result<(), Failure> {
        let stream = AutoStream::auto(io::stdout());
        match str::from_utf8(bytes) {
            Ok(code) if stream.current_choice() != ColorChoice::Never => {
                write_output(stream, highlight::colored(code).as_bytes())
            }
            _ => self.print(bytes),
        }
    }

    pub fn warn(&self, input: &Path, stage: Stage, diagnostics: &[Diagnostic]) {
        diagnostics.iter().for_each(|it| self.report(&Message::diagnostic(input, stage, it)));
    }

    pub fn fail(&self, failure: &Failure) {
        Message::errors(failure).iter().for_each(|error| self.report(error));
    }

    pub fn report(&self, message: &Message) {
        self.warnings.fetch_add(usize::from(!message.is_error), Ordering::Relaxed);
        write_message(match self.flags.message_format {
            Format::Text => message.to_text(),
            Format::Json => message.to_json().to_string(),
        });
    }

    /// It shows only on a terminal, and goes when it is dropped.
    pub fn progress(&self, files: usize) -> ProgressBar {
        if files < 2 || self.flags.quiet || self.flags.message_format == Format::Json {
            return ProgressBar::hidden();
        }
        let style =
            ProgressStyle::with_template("translating [{wide_bar}] {pos}/{len}, {eta} left");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        ProgressBar::new(files as u64).with_style(style).with_finish(ProgressFinish::AndClear)
    }

    /// Such as `translated 12 of 14 files: 2 refused, 3 warnings`.
    pub fn summarize(&self, verb: &str, noun: &str, done: usize, refused: usize) {
        let warnings = self.warnings.load(Ordering::Relaxed);
        if self.flags.quiet {
            return;
        }
        if self.flags.message_format == Format::Json {
            let mut summary = json!({ "version": FORMAT_VERSION, "type": "summary", "done": done,
                "refused": refused, "warnings": warnings });
            if let Some(cache) = self.cache.get() {
                summary["cache"] = json!({ "hits": cache.hits, "misses": cache.misses });
            }
            return write_message(summary.to_string());
        }
        let color = if refused > 0 { AnsiColor::Red } else { AnsiColor::Green }.on_default().bold();
        let share = if refused > 0 { format!("{done} of ") } else { String::new() };
        let mut text = format!("{color}{verb}{color:#} {share}{}", counted(done + refused, noun));
        // A log stays the same from run to run.
        if io::stderr().is_terminal() {
            text += &format!(" in {:.2} s", self.start.elapsed().as_secs_f32());
        }
        let notes = [
            (refused > 0).then(|| format!("{refused} refused")),
            (warnings > 0).then(|| counted(warnings, "warning")),
            self.cache.get().map(|cache| counted(cache.hits as usize, "cache hit")),
        ];
        for (note, mark) in notes.iter().flatten().zip([": ", ", ", ", "]) {
            text.extend([mark, note]);
        }
        write_message(text);
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// There is nowhere to report that standard error is closed.
fn write_message(line: String) {
    let _ = anstream::stderr().write_all((line + "\n").as_bytes());
}

/// A reader that has stopped, such as `head`, is no failure.
fn write_output(mut stream: impl Write, bytes: &[u8]) -> Result<(), Failure> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}
