//! What Mesa's software drivers cannot run. These need a GPU, so `cargo test` leaves them out:
//! `GLSLGEN_TEST_DEVICE=hardware cargo test --test hardware`.

#[path = "../harness/mod.rs"]
mod harness;
#[path = "../support/mod.rs"]
mod support;

mod resources;
mod stages;
mod subgroups;
mod warps;

use glslgen::Target;

use harness::{Job, Output, Stage};
use support::Spirv;

fn glsl(stage: Stage, extensions: &[&str], source: &str) -> Spirv {
    let header = extensions.iter().map(|name| format!("#extension GL_{name} : require\n"));
    Spirv::glsl(stage, &(String::from_iter(header) + source))
}

/// Checks the translation of the stages, plain and optimised, on each target.
fn check(targets: &[Target], job: &Job, stages: &[&Spirv], check: impl Fn(&Output)) {
    let optimized = Vec::from_iter(stages.iter().map(|stage| stage.optimized()));
    for &target in targets {
        check(&support::run(target, job, stages));
        check(&support::run(target, job, &Vec::from_iter(&optimized)));
    }
}
