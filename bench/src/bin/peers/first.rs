//! The first shader of a process: the smallest file that needs a helper.

use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use glslgen::{Options, SpirvCompiler, Target, Translator};
use glslgen_bench::contest::Outcome;
use glslgen_bench::input::Input;

pub const CHILD: &str = "--time-one";
const HELPER_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../helpers-glsl");

pub fn run(mut inputs: Vec<Input>, rounds: usize) -> Outcome {
    inputs.sort_by_key(|input| input.bytes.len());
    let (names, mut translator) = (helper_names()?, Translator::new(Options::new(Target::Vulkan)));
    let found = inputs.iter().find_map(|input| {
        let shader = translator.translate(&input.bytes).ok()?;
        let name = names.iter().find(|name| shader.glsl().contains(&format!(" {name}(")))?;
        Some((input, shader, name))
    });
    let (input, shader, name) = found.ok_or("no file needs a helper")?;

    // It keeps glslang warm. Each round has a compiler of its own, which has not seen the text.
    let first = SpirvCompiler::new()?;
    first.compile(&shader)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..15 * rounds {
        let child = Command::new(std::env::current_exe()?).arg(CHILD).arg(&input.path).output()?;
        ours.push(Duration::from_nanos(String::from_utf8(child.stdout)?.trim().parse()?));
    }
    for _ in 0..15 * rounds {
        let (compiler, start) = (SpirvCompiler::new()?, Instant::now());
        compiler.compile(&shader)?;
        theirs.push(start.elapsed());
    }
    let [ours, theirs] = [ours, theirs].map(|mut times| {
        times.sort();
        times[times.len() / 2]
    });
    println!("{}, which needs {name}; medians of {}", input.path.display(), 15 * rounds);
    println!("  a new process's translator and first shader: {ours:.0?}");
    println!(
        "  shaderc, warm: {theirs:.0?}; glslgen takes {:.2} of that",
        ours.div_duration_f64(theirs)
    );
    Ok(())
}

/// Prints nanoseconds.
pub fn as_child(file: &str) -> ExitCode {
    let Ok(bytes) = std::fs::read(file) else { return ExitCode::FAILURE };
    let start = Instant::now();
    let mut translator = Translator::new(Options::new(Target::Vulkan));
    let Ok(_shader) = translator.translate(&bytes) else { return ExitCode::FAILURE };
    println!("{}", start.elapsed().as_nanos());
    ExitCode::SUCCESS
}

fn helper_names() -> Outcome<Vec<String>> {
    let mut names = Vec::new();
    for file in std::fs::read_dir(HELPER_FOLDER)? {
        let text = std::fs::read_to_string(file?.path())?;
        let heads = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
        names.extend(
            heads.filter_map(|line| Some(line.split_once('(')?.0.rsplit(' ').next()?.into())),
        );
    }
    Ok(names)
}
