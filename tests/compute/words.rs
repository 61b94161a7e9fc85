//! Checks a shader that reads words at binding 0 and writes words at binding 1.

use glslgen::Target;

use crate::harness::{Job, Resource, Stage};
use crate::support::{Spirv, TARGETS, run, run_original};

/// What the output holds where nothing was written.
pub const UNTOUCHED: u32 = 0xdead_beef;

/// A shader with `i[]`, `o[]`, the invocation's `id`, and types of every width.
#[track_caller]
pub fn glsl(workgroup_size: u32, source: &str) -> Spirv {
    let (directives, code): (Vec<_>, Vec<_>) =
        source.lines().partition(|line| line.trim().starts_with("#extension"));
    let source = format!(
        "{}
         #extension GL_EXT_shader_explicit_arithmetic_types : require
         #extension GL_EXT_scalar_block_layout : require
         #define id gl_GlobalInvocationID.x
         layout(local_size_x = {workgroup_size}) in;
         layout(binding = 0) buffer Input {{ uint i[]; }};
         layout(binding = 1) buffer Output {{ uint o[]; }};
         {}",
        directives.join("\n"),
        code.join("\n")
    );
    Spirv::glsl_for("vulkan1.2", Stage::Compute, &source)
}

pub fn job(input: &[u32], output_words: usize) -> Job {
    Job::compute([1, 1, 1])
        .bind(0, Resource::storage(input))
        .bind(1, Resource::storage(&vec![UNTOUCHED; output_words]))
}

/// On both drivers, plain and optimised.
#[track_caller]
pub fn check(spirv: &Spirv, input: &[u32], expected: &[u32]) {
    check_job(&TARGETS, spirv, &job(input, expected.len()), expected);
}

#[track_caller]
pub fn check_job(targets: &[Target], spirv: &Spirv, job: &Job, expected: &[u32]) {
    for (form, spirv) in ["plain", "optimised"].into_iter().zip(spirv.plain_and_optimized()) {
        for &target in targets {
            let run = run(target, job, &[&spirv]);
            assert_eq!(
                run.read::<u32>(1),
                expected,
                "{form}, on {target:?}; the original gives {:?}",
                run_original(job, &[(Stage::Compute, &spirv)]).read::<u32>(1)
            );
        }
    }
}
