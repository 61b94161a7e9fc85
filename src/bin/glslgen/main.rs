//! The `glslgen` command.

mod arguments;
mod files;
mod json;
mod translate;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Translate(arguments) => translate::run(&arguments),
    }
}
