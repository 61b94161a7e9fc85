//! The `glslgen` command, run in a folder of its own.

mod failures;
mod formats;
mod outputs;
mod paths;
mod settings;
mod text;
mod workspace;
