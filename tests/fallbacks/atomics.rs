//! Atomics on 64 bits and on floats, where the host has them only on words.

use glslgen::{Options, Target};

use crate::harness::{Job, Resource, Stage};
use crate::hosts::{
    INT64, allowing, assert_lacks, codes, emit, glsl, refusal, run, slot_of_first_buffer, without,
};
use crate::support::{Spirv, TARGETS, run_shaders};

const WIDE: &[&str] = &["GL_EXT_shader_atomic_int64", "GL_NV_shader_atomic_int64"];
const FLOAT: &[&str] =
    &["GL_EXT_shader_atomic_float", "GL_EXT_shader_atomic_float2", "GL_NV_shader_atomic_float"];

fn compute(source: &str) -> Spirv {
    let extensions = ["int64", "float", "float2"];
    let extensions =
        extensions.map(|it| format!("#extension GL_EXT_shader_atomic_{it} : require\n"));
    glsl(Stage::Compute, &(extensions.concat() + source))
}

/// Without the atomics, and without the type too.
fn hosts() -> Vec<Options> {
    TARGETS.map(|it| [without(it, WIDE), without(it, INT64)]).concat()
}

#[test]
fn those_without_a_result_are_exact_under_contention() {
    let spirv = compute(
        "layout(local_size_x = 64) in;
        layout(binding = 0) buffer Data { uint64_t sum, set, cleared, flipped; int64_t groups[]; };
        struct Tally { bool is_ready; i64vec2 sums; };
        shared Tally tally;
        void main() {
            uint i = gl_GlobalInvocationID.x, own = gl_LocalInvocationIndex;
            uint64_t mixed = i * 0x9e3779b9f97f4a7cul;
            atomicAdd(sum, mixed);
            atomicOr(set, 1ul << (i % 21 * 3));
            atomicAnd(cleared, ~(1ul << (i % 21 * 3)));
            atomicXor(flipped, mixed);
            if (own == 0) tally = Tally(true, i64vec2(0, 5));
            barrier();
            atomicAdd(tally.sums[own & 1], -int64_t(own) << 27);
            barrier();
            if (own == 0 && tally.is_ready) groups[gl_WorkGroupID.x] = tally.sums.y;
        }",
    );
    let mixed = || (0..64 * 64u64).map(|i| i.wrapping_mul(0x9e37_79b9_f97f_4a7c));
    let bits = (0..21).fold(0, |bits, i| bits | 1 << (i * 3));
    let totals = [mixed().fold(0, u64::wrapping_add), bits, !bits, mixed().fold(0, |a, b| a ^ b)];
    let expected = [&totals[..], &[(5 - (1024i64 << 27)) as u64; 64]].concat();
    let mut data = [0; 68];
    data[2] = u64::MAX;
    let job = Job::compute([64, 1, 1]).bind(0, Resource::storage(&data));
    for options in hosts() {
        let run = run(&options, &job, &[&spirv]);
        assert_lacks(&run, &["atomic_int64"]);
        assert_eq!(codes(&run.shaders[0]), [""; 0]);
        assert_eq!(run.read::<u64>(0), expected);
    }
}

#[test]
fn a_guests_sum_carries() {
    let source = "glslgen 1
        entry compute main workgroup(64) {
            atomic_add(bytes(storage, 0, 8):u64, 0xc0000001)
        }";
    for options in hosts() {
        let shader = emit(&options, source.as_bytes());
        let slot = slot_of_first_buffer(&shader);
        let job = Job::compute([16, 1, 1]).bind(slot, Resource::storage(&[1u64, 2]));
        assert_eq!(run_shaders(&job, vec![shader]).read::<u64>(slot), [1, 2 + 1024 * 0xc000_0001]);
    }
}

#[test]
fn the_others_need_consent() {
    let cases = [
        ("data[1] = atomicAdd(data[0], 1l);", "the result is used"),
        ("atomicMax(data[0], 1l);", "cannot do the same"),
        (
            "atomicAdd(data[0], 1l); atomicXor(data[gl_WorkGroupID.x], 1l);",
            "another kind of atomic",
        ),
    ];
    for (body, reason) in cases {
        let spirv = compute(&format!(
            "layout(local_size_x = 1) in; layout(binding = 0) buffer Data {{ int64_t data[]; }};
            void main() {{ {body} }}"
        ));
        for options in hosts() {
            let message = refusal(&options, &spirv);
            assert!(message.contains(reason) && message.contains("atomicity-dropped"), "{message}");
        }
    }
}

#[test]
fn with_consent_they_read_and_write() {
    let spirv = compute(
        "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { int64_t data[8]; int64_t old[8]; double real; };
        void main() {
            old[0] = atomicAdd(data[0], 1l);
            old[1] = atomicMin(data[1], -1l << 32);
            old[2] = atomicMax(data[2], -1l);
            old[3] = atomicExchange(data[3], 1l << 40);
            old[4] = atomicCompSwap(data[4], 0xffffffffl, 7l);
            old[5] = atomicCompSwap(data[5], -1l, 7l);
            old[6] = atomicXor(data[6], -1l);
            old[7] = atomicAnd(data[7], 6l) + atomicOr(data[7], 1l << 33) - 6l;
            atomicAdd(real, 0.5lf);
        }",
    );
    let ones = 0xffff_ffffi64;
    let new = [1 << 32, -1 << 32, ones, 1 << 40, 7, ones, !ones, 1 << 33 | 6];
    let expected = [&new[..], &[ones; 8], &[0.5f64.to_bits() as i64]].concat();
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[&[ones; 8][..], &[0; 9]].concat()));
    for options in
        TARGETS.map(|it| [WIDE, INT64].map(|wide| without(it, &[wide, FLOAT].concat()))).concat()
    {
        let run = run(&allowing(options, "atomicity-dropped"), &job, &[&spirv]);
        assert_eq!(codes(&run.shaders[0]), ["atomicity-dropped"]);
        assert_eq!(run.read::<i64>(0), expected);
    }
}

#[test]
fn floats_are_exact_in_buffers_and_in_shared_memory() {
    let spirv = compute(
        "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data { float sum, least; vec3 groups[]; };
        shared vec3 tallies[2];
        void main() {
            float own = float(gl_LocalInvocationIndex);
            atomicAdd(sum, own);
            atomicMin(least, -own);
            if (own == 0.0) tallies[1] = vec3(0.5, 9, -9);
            barrier();
            atomicAdd(tallies[1].x, own);
            atomicMin(tallies[1].y, own + 2.0);
            atomicMax(tallies[1].z, -own - 1.0);
            barrier();
            if (own == 0.0) groups[gl_WorkGroupID.x] = tallies[1];
        }",
    );
    let job = Job::compute([4, 1, 1]).bind(0, Resource::storage(&[[0f32; 4]; 5]));
    let group = [496.5, 2.0, -1.0, 0.0];
    // A host with the first extension alone has no least and greatest.
    for options in [
        without(Target::OpenGl, FLOAT),
        without(Target::Vulkan, FLOAT),
        without(Target::Vulkan, &FLOAT[1..]),
    ] {
        let run = run(&options, &job, &[&spirv]);
        assert_lacks(&run, &["atomic_float"]);
        assert_eq!(
            run.read::<[f32; 4]>(0),
            [[1984.0, -31.0, 0.0, 0.0], group, group, group, group]
        );
    }
}

#[test]
fn they_reach_through_addresses() {
    let spirv = compute(
        "#extension GL_EXT_buffer_reference : require
        layout(local_size_x = 32) in;
        layout(buffer_reference) buffer Totals { uint64_t count; float sum; };
        layout(push_constant) uniform Push { Totals totals; };
        void main() { atomicAdd(totals.count, 1ul << 31); atomicAdd(totals.sum, 0.5); }",
    );
    let job = Job::compute([2, 1, 1]).push_constants(&[0u64]).addressed_buffer(0, &[1u64, 0]);
    let run = run(&without(Target::Vulkan, &[WIDE, FLOAT].concat()), &job, &[&spirv]);
    assert_eq!(run.addressed::<u64>(0), [1 << 37 | 1, 32f32.to_bits().into()]);
}
