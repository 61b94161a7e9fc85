//! The `glslgen` command.

mod arguments;
mod files;
mod host;
mod jobs;
mod json;
mod link;
mod setup;
mod translate;

use std::error::Error;
use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

type Failure = Box<dyn Error + Send + Sync>;

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Translate(arguments) => translate::run(&arguments),
        Command::Link(arguments) => link::run(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Host(action) => host::run(&action).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|failure| {
        report(format_args!("error: {failure}"));
        ExitCode::FAILURE
    })
}

/// There is nowhere to report that standard error is closed.
fn report(message: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}
