//! The `glslgen` command, run in a folder of its own.

mod failures;
mod formats;
mod help;
mod messages;
mod outputs;
mod paths;
mod review;
mod settings;
#[cfg(unix)]
mod streams;
#[cfg(target_os = "linux")]
mod terminal;
mod text;
mod workspace;
