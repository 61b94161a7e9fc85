//! The time that a Vulkan device takes for each compute or fragment shader, and for its translation.
//! The scenes are those of the comparison runs, made larger.

#![allow(dead_code, reason = "this uses a part of the tests' modules")]

#[path = "../../../tests/compare/contents.rs"]
mod contents;
#[path = "../../../tests/compare/dxbc.rs"]
mod dxbc;
#[path = "../../../tests/compare/feeder.rs"]
mod feeder;
#[path = "../../../tests/harness/mod.rs"]
mod harness;
#[path = "../../../tests/compare/program.rs"]
mod program;
#[path = "../../../tests/compare/reference.rs"]
mod reference;
#[path = "../../../tests/compare/results.rs"]
mod results;
#[path = "../../../tests/compare/scene.rs"]
mod scene;
#[path = "../../../tests/compare/seeds.rs"]
mod seeds;
#[path = "../../../tests/compare/spirv/mod.rs"]
mod spirv;
#[path = "../../../tests/support/mod.rs"]
mod support;
#[path = "../../../tests/compare/vkd3d.rs"]
mod vkd3d;

use std::process::ExitCode;
use std::time::Duration;

use glslgen::{Options, Target, Translator};
use glslgen_bench::contest::{self, Outcome};
use glslgen_bench::input::Input;

use harness::{Job, Stage};
use program::Program;
use reference::Reference;
use scene::Scene;
use seeds::Seed;

/// Counts in buffers are large enough for loops to matter.
const SEED: Seed = Seed { floats: 0.0..1.0, integers: 24..40, ..seeds::SEEDS[0] };
const TARGET_SIDE: u32 = 512;
/// Each job is repeated until the original takes about this long.
const AIM: Duration = Duration::from_millis(20);

fn main() -> ExitCode {
    contest::main("spv", run)
}

fn run(inputs: Vec<Input>, rounds: usize) -> Outcome {
    println!("{:>12}{:>12}{:>8}{:>8}", "original", "translated", "ratio", "again");
    for input in &inputs {
        let [original, translated, again] = measure(input, rounds)?;
        let [ratio, noise] = [translated, again].map(|time| time.div_duration_f64(original));
        println!(
            "{original:12.2?}{translated:12.2?}{ratio:8.3}{noise:8.3}  {}",
            input.path.display()
        );
    }
    Ok(())
}

/// The best times of the original, of the translation, and of the original once more.
fn measure(input: &Input, rounds: usize) -> Outcome<[Duration; 3]> {
    let shader = Translator::new(Options::new(Target::Vulkan)).translate(&input.bytes)?;
    let mut reference = Reference::of(&input.bytes)?;
    reference.learn_from(&shader);
    let contents = contents::fill(&reference, &SEED);
    let (original, translated) =
        (Program::of_module(&reference.module, None), Program::of_shader(&shader));
    let time = |program: &Program<'_>, repeats: u32| {
        let scene = Scene { reference: &reference, program };
        let job = enlarge(scene.job(&SEED, &contents), reference.stage, repeats);
        scene.execute(&job.timed()).map(|output| output.device_time())
    };
    let once = time(&original, 1)?.min(time(&original, 1)?);
    let repeats = (AIM.div_duration_f64(once) as u32).clamp(1, u16::MAX.into());
    let mut best = [Duration::MAX; 3];
    for _ in 0..rounds {
        for (best, program) in best.iter_mut().zip([&original, &translated, &original]) {
            *best = time(program, repeats)?.min(*best);
        }
    }
    Ok(best)
}

fn enlarge(job: Job, stage: Stage, repeats: u32) -> Job {
    match stage {
        Stage::Compute => job.with_workgroups([64, 64, repeats]),
        _ => job.target(TARGET_SIDE, TARGET_SIDE).instances(0..repeats),
    }
}
