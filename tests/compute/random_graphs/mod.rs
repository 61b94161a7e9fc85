//! Random graphs of SSA code give on the drivers what walking them gives here.

mod code;
mod shape;

use crate::assembly::{expand, kernel};
use crate::harness::{Job, Resource};
use crate::random::{Random, for_each_seed};
use crate::support::{Spirv, TARGETS, run};
use code::Function;

const WALKS: u32 = 64;
/// All lanes of a workgroup take the same walk. Mesa 22.3 gives a lane that has left a loop some
/// values from the other lanes' later passes, with the original SPIR-V too.
const WORKGROUP_SIZE: u32 = 16;

const MAIN: &str = "
    %row = OpUDiv %u32 %id %u32_16
    %i0 = OpIMul %u32 %row %u32_3; %i1 = OpIAdd %u32 %i0 %u32_1; %i2 = OpIAdd %u32 %i0 %u32_2
    %a = Read %i0; %b = Read %i1; %c = Read %i2
    OpStore %private_u32 %u32_1
    %result = OpFunctionCall %u32 %walk %a %b %c
    %trace = OpLoad %u32 %private_u32
    %o0 = OpIMul %u32 %row %u32_2; %o1 = OpIAdd %u32 %o0 %u32_1
    Write %o0 %result; Write %o1 %trace
";

fn check(seed: u64, function: &Function, spirv: &Spirv) {
    let input = Random::new(seed).words(3 * WALKS as usize);
    let expected = Vec::from_iter(input.chunks(3).map(|arguments| function.walk(arguments)));
    let job = Job::compute([WALKS, 1, 1])
        .bind(0, Resource::storage(&input))
        .bind(1, Resource::storage(&[[0u32; 2]; WALKS as usize]));
    for target in TARGETS {
        let run = run(target, &job, &[spirv]);
        assert_eq!(run.read::<[u32; 2]>(1), expected, "seed {seed} on {target:?}");
    }
}

/// spirv-val insists on merge instructions, so it cannot check these.
fn check_without_merges(seed: u64, function: &Function) {
    let text = expand(WORKGROUP_SIZE, &format!("{MAIN}{}", function.assembly(false)));
    check(seed, function, &Spirv::assemble_unchecked("vulkan1.2", &text));
}

#[test]
fn arbitrary_graphs() {
    for_each_seed(24, |seed| {
        let random = &mut Random::new(seed);
        check_without_merges(seed, &Function::new(shape::arbitrary(random), random));
    });
}

#[test]
fn structured_graphs() {
    for_each_seed(10, |seed| {
        let random = &mut Random::new(seed);
        let function = Function::new(shape::structured(random), random);
        let spirv = kernel(WORKGROUP_SIZE, &format!("{MAIN}{}", function.assembly(true)));
        for spirv in spirv.plain_and_optimized() {
            check(seed, &function, &spirv);
        }
    });
}

#[test]
fn structured_graphs_without_their_merge_instructions() {
    for_each_seed(10, |seed| {
        let random = &mut Random::new(seed);
        check_without_merges(seed, &Function::new(shape::structured(random), random));
    });
}
