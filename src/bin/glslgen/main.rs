//! The `glslgen` command.

mod arguments;
mod cache;
mod codes;
mod completions;
mod console;
mod examples;
mod failure;
mod files;
mod highlight;
mod host;
mod jobs;
mod json;
mod link;
mod message;
mod review;
mod settings;
mod setup;
mod stages;
mod translate;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use console::Console;
use failure::Failure;

fn main() -> ExitCode {
    let Arguments { command, messages } = Arguments::parse();
    let console = Console::new(messages);
    run(command, &console).unwrap_or_else(|failure| {
        console.fail(&failure);
        ExitCode::FAILURE
    })
}

fn run(command: Command, console: &Console) -> Result<ExitCode, Failure> {
    match command {
        Command::Translate(arguments) => return translate::run(&arguments, console),
        Command::Link(arguments) => link::run(&arguments, console)?,
        Command::Review(arguments) => review::run(&arguments, console)?,
        Command::Host(action) => host::run(&action, console)?,
        Command::Explain { code } => console.print(codes::explain(code.as_deref()).as_bytes())?,
        Command::Completions { shell } => console.print(&completions::script(shell))?,
    }
    Ok(ExitCode::SUCCESS)
}
