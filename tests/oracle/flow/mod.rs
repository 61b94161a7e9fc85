//! Graphs of blocks, and the rules of placement.

mod barriers;
mod interlock;
mod large;
mod loop_results;
mod random;
mod shapes;

use crate::oracle::kit::read;
use crate::{Error, Module, Options, Request, Shader, Translator};

/// A guest's module in the text IR.
#[track_caller]
fn guest(source: &str) -> Module {
    read(format!("glslgen 1\ndialect guest\n{source}").as_bytes())
}

fn emit(module: &Module) -> Result<Shader, Error> {
    Translator::new(Options::default()).emit(module, &Request::new())
}
