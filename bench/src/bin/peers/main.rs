//! Measures glslgen beside SPIRV-Cross, naga and shaderc. `docs/performance.md` has the methods.

#[path = "../../../../tests/harness/mod.rs"]
mod harness;

mod chart;
mod command;
mod compilers;
mod corpus;
mod first;
mod memory;
mod scaling;
mod shapes;
mod translators;

use std::process::ExitCode;

use glslgen_bench::contest::{self, Benchmark};

const BENCHMARKS: [(&str, Benchmark); 8] = [
    ("corpus", corpus::run),
    ("chart", corpus::run_and_draw),
    ("memory", memory::run),
    ("scaling", scaling::run),
    ("first", first::run),
    ("shaderc", compilers::shaderc),
    ("opengl", compilers::opengl),
    ("command", command::run),
];

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match &arguments[..] {
        [name, file] if name == first::CHILD => first::as_child(file),
        [name, rest @ ..] if let Some(found) = BENCHMARKS.iter().find(|it| it.0 == name) => {
            contest::main_with(rest, "spv", found.1)
        }
        _ => {
            eprintln!("arguments: {} FOLDER [ROUNDS]", BENCHMARKS.map(|it| it.0).join("|"));
            ExitCode::from(2)
        }
    }
}
