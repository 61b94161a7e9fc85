//! 64-bit integers as pairs of words. Each operation by itself is in `tests/oracle`.

use glslgen::{Options, Request, Target};

use crate::harness::{Job, Resource, Stage, bytes, wants_hardware};
use crate::hosts::{
    INT64, assert_lacks, codes, emit, glsl, refusal, run, slot_of_first_buffer, without,
};
use crate::support::{Run, Source, Spirv, TARGETS, run_shaders};

pub const SPELLINGS: &[&str] = &["int64_t", "_int64", "64vec", "int2x32"];

/// Plain and optimised, on both drivers, with the host's own integers and without.
fn on_all(source: &str, job: &Job, check: impl Fn(&Run)) {
    for spirv in glsl(Stage::Compute, source).plain_and_optimized() {
        for target in TARGETS {
            // NVIDIA's OpenGL loses the high words of a table of its own 64-bit integers.
            if !wants_hardware() || target == Target::Vulkan {
                check(&run(&Options::new(target), job, &[&spirv]));
            }
            let run = run(&without(target, INT64), job, &[&spirv]);
            assert_lacks(&run, SPELLINGS);
            assert_eq!(codes(&run.shaders[0]), [""; 0]);
            check(&run);
        }
    }
}

/// Operands of every length, whose 16-bit digits are mostly the ones that make a guess too large.
fn division_operands() -> Vec<[u64; 2]> {
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut next = move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state >> 33
    };
    let mut number = move || {
        let digit = |random: u64| {
            let digits = [0, 1, 0x7fff, 0x8000, 0x8001, 0xfffe, 0xffff, random >> 3 & 0xffff];
            digits[random as usize & 7]
        };
        let whole = (0..4).fold(0, |whole, _| whole << 16 | digit(next()));
        whole >> [0, 32, next() % 64][next() as usize % 3]
    };
    let pairs = std::iter::repeat_with(|| [number(), number()]);
    pairs.filter(|&pair| pair[1] != 0 && pair != [1 << 63, u64::MAX]).take(1 << 16).collect()
}

#[test]
fn division_is_exact_where_its_guesses_are_worst() {
    let source = "layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer In { uint64_t operands[][2]; };
        layout(binding = 1) buffer Out { uint64_t results[][3]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            uint64_t a = operands[i][0], b = operands[i][1];
            results[i] = uint64_t[](a / b, a % b, uint64_t(int64_t(a) / int64_t(b)));
        }";
    let operands = division_operands();
    let job = Job::compute([operands.len() as u32 / 64, 1, 1])
        .bind(0, Resource::storage(&operands))
        .bind(1, Resource::storage(&vec![[0u64; 3]; operands.len()]));
    on_all(source, &job, |run| {
        for (&[a, b], found) in operands.iter().zip(run.read::<[u64; 3]>(1)) {
            assert_eq!(found, [a / b, a % b, (a as i64 / b as i64) as u64], "{a:#x} by {b:#x}");
        }
    });
}

#[test]
fn variables_parameters_and_constants_hold_vectors() {
    let source = "layout(local_size_x = 1) in;
        layout(binding = 0) buffer Data { uint64_t seed; uint64_t results[12]; int lane; };
        struct Entry { float weight; i64vec3 keys; };
        const u64vec2 table[2] = u64vec2[](u64vec2(1ul << 40, 7ul), u64vec2(~0ul, 0x123456789ul));
        u64vec4 total = u64vec4(0xffffffffful);
        shared Entry entry;
        i64vec3 turn(inout int64_t step, i64vec3 keys, out u64vec2 ends) {
            step -= 0x100000001l;
            ends = u64vec2(keys.zx);
            if (step < 0l) return -keys.yzx;
            return keys;
        }
        void main() {
            entry = Entry(1.0, i64vec3(seed, seed + 1ul, -5));
            i64vec2 steps = i64vec2(3);
            u64vec2 ends;
            i64vec3 turned = turn(steps[lane], entry.keys, ends);
            total.wy += table[lane];
            total[lane + 1] <<= lane * 35;
            u64vec4 chosen = mix(total, u64vec4(ends, 8, 9), greaterThan(total, u64vec4(1ul << 39)));
            for (int i = 0; i < 4; i++) results[i] = total[i];
            for (int i = 0; i < 3; i++) results[4 + i] = uint64_t(turned[i]);
            results[7] = uint64_t(steps.y);
            results[8] = chosen.z;
            results[9] = (lane == 1 ? ends : table[0]).x;
            results[10] = uint64_t(total == u64vec4(0ul)) + uint64_t(ends != table[1]);
            results[11] = packUint2x32(unpackUint2x32(seed).yx);
        }";
    let (seed, ones) = (0x1234_5678_ffff_ffffu64, 0xf_ffff_ffffu64);
    let mut data = [0u64; 14];
    (data[0], data[13]) = (seed, 1);
    let total = [ones, ones + 0x1_2345_6789, ones << 35, ones - 1];
    let turned = [(seed + 1).wrapping_neg(), 5, seed.wrapping_neg()];
    let rest = [3u64.wrapping_sub(0x1_0000_0001), 8, -5i64 as u64, 1, seed.rotate_left(32)];
    let expected = [&[seed], &total[..], &turned, &rest, &[1]].concat();
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&data));
    on_all(source, &job, |run| assert_eq!(run.read::<u64>(0), expected));
}

#[test]
fn blocks_keep_their_layouts() {
    let source = "#extension GL_EXT_scalar_block_layout : require
        layout(local_size_x = 1) in;
        layout(binding = 0) uniform Lone { uint pad; int64_t lone[2]; };
        layout(binding = 1) uniform Vectors { uint index; u64vec3 three; u64vec2 twos[2]; };
        struct Packed { uint before; uint64_t value; };
        layout(binding = 2, scalar) buffer Scalar { uint first; Packed packed[]; };
        layout(binding = 3) buffer Out { uint64_t sum; u64vec3 copies[]; };
        void main() {
            sum = uint64_t(lone[0] + lone[1]) + packed[index].value + copies.length();
            copies[index] = three + twos[index].yxy;
            packed[0].value = three[index];
        }";
    let high = |number: u64| number << 32 | 0xffff_fff0;
    let vectors = [1, 0, 0, 0, high(1), high(2), high(3), 0, 0, 0, high(4), high(5)];
    let job = Job::compute([1; 3])
        .bind(0, Resource::uniform(&[0, 0, high(6), 0, high(7), 0]))
        .bind(1, Resource::uniform(&vectors))
        .bind(2, Resource::storage(&[1, 2, 3, 4, high(8)]))
        .bind(3, Resource::storage(&[9u64; 12]));
    let mut expected = [9; 12];
    expected[0] = high(6) + high(7) + high(8) + 2;
    expected[8..11].copy_from_slice(&[high(1) + high(5), high(2) + high(4), high(3) + high(5)]);
    on_all(source, &job, |run| {
        assert_eq!(run.read::<u64>(3), expected);
        assert_eq!(run.read::<u64>(2), [1, 2, high(2), 4, high(8)]);
    });
}

#[test]
fn a_switch_compares_both_words() {
    let source = r#"OpCapability Shader
        OpCapability Int64
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %id
        OpExecutionMode %main LocalSize 4 1 1
        OpDecorate %id BuiltIn LocalInvocationIndex
        OpDecorate %array ArrayStride 8
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %long = OpTypeInt 64 0
        %array = OpTypeRuntimeArray %long
        %block = OpTypeStruct %array
        %to_block = OpTypePointer StorageBuffer %block
        %to_long = OpTypePointer StorageBuffer %long
        %to_uint = OpTypePointer Input %uint
        %data = OpVariable %to_block StorageBuffer
        %id = OpVariable %to_uint Input
        %zero = OpConstant %uint 0
        %none = OpConstantNull %long
        %low = OpConstant %long 10
        %high = OpConstant %long 0xb00000000
        %main = OpFunction %void None %function
        %start = OpLabel
        %index = OpLoad %uint %id
        %wide_index = OpUConvert %long %index
        %place = OpAccessChain %to_long %data %zero %wide_index
        %selector = OpLoad %long %place
        OpSelectionMerge %end None
        OpSwitch %selector %end 1 %first 0x100000001 %second
        %first = OpLabel
        OpBranch %end
        %second = OpLabel
        OpBranch %end
        %end = OpLabel
        %result = OpPhi %long %none %start %low %first %high %second
        OpStore %place %result
        OpReturn
        OpFunctionEnd"#;
    let selectors = [1u64, 0x1_0000_0001, 0x2_0000_0001, 0x1_0000_0000];
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&selectors));
    for target in TARGETS {
        let run = run(&without(target, INT64), &job, &[&Spirv::assemble(source)]);
        assert_lacks(&run, SPELLINGS);
        assert_eq!(run.read::<u64>(0), [10, 0xb_0000_0000, 0, 0]);
    }
}

#[test]
fn specialisation_comes_from_the_request() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 1) in;
        layout(constant_id = 0) const int64_t base = 5;
        layout(constant_id = 1) const int shift = 1;
        layout(constant_id = 2) const uint untouched = 1;
        const int64_t scaled = base << shift;
        const i64vec2 both = i64vec2(scaled, base);
        const int count = int(scaled >> 33);
        layout(binding = 0) buffer Out { int64_t results[4]; };
        shared int sized[count + 1];
        void main() {
            results = int64_t[](both.x, both[gl_NumWorkGroups.x], sized.length(), untouched);
        }";
    let spirv = Spirv::glsl_for("vulkan1.2", Stage::Compute, source);
    let request = Request::new().specialize(0, 0x3_0000_0001).specialize(1, 2);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u64; 4])).specialize(2, 9u32);
    for (target, frozen, untouched) in [(Target::OpenGl, 0, 1), (Target::Vulkan, 2, 9)] {
        let run = run_shaders(&job, vec![spirv.emit(&without(target, INT64), &request)]);
        assert_lacks(&run, SPELLINGS);
        assert_eq!(codes(&run.shaders[0]), vec!["specialization-frozen"; frozen]);
        assert_eq!(run.read::<u64>(0), [0xc_0000_0004, 0x3_0000_0001, 7, untouched]);
    }
}

#[test]
fn addresses_take_arithmetic() {
    let source = "#extension GL_EXT_buffer_reference : require
        layout(local_size_x = 1) in;
        layout(buffer_reference) buffer Lone { uint64_t value; };
        layout(buffer_reference) buffer Vector { i64vec2 value; };
        layout(push_constant) uniform Push { uint64_t address; };
        void main() {
            Lone lone = Lone(address + 16ul);
            Vector(uint64_t(lone) - 16ul).value *= int64_t(lone.value);
        }";
    let job =
        Job::compute([1; 3]).push_constants(&[0u64]).addressed_buffer(0, &[1i64 << 33, -2, -3]);
    let run = run(&without(Target::Vulkan, INT64), &job, &[&glsl(Stage::Compute, source)]);
    assert_lacks(&run, SPELLINGS);
    assert_eq!(run.addressed::<i64>(0), [-3 << 33, 6, -3]);
}

#[test]
fn a_guests_guarded_arithmetic_needs_no_wide_type() {
    let source = "glslgen 1
        register r0, r1
        entry compute main workgroup(1) {
            let x = bytes(storage, 0, 0):i64
            r0 = bytes(storage, 0, 8):u32
            r1 = bytes(storage, 0, 12):u32
            bytes(storage, 0, 16):i64 = shift_right_clamped(x, r0:u32)
            bytes(storage, 0, 24):i64 = shift_left_masked(x, r0:u32)
            bytes(storage, 0, 32):i64 = convert_saturated(r1:f32, 64):i64
            bytes(storage, 0, 40):f32 = convert_rounded(x, up):f32
            bytes(storage, 0, 44):i32 = convert_saturated(x, 32):i32
        }";
    let x = -(1i64 << 40) - 1;
    let data = [bytes(&[x]), bytes(&[68, (-3e10f32).to_bits()]), vec![0; 32]].concat();
    let last = [bytes(&[-2f32.powi(40)]), bytes(&[i32::MIN])].concat();
    let expected = [data[..16].to_vec(), bytes(&[-1, x << 4, -3e10f32 as i64]), last].concat();
    for target in TARGETS {
        let shader = emit(&without(target, INT64), source.as_bytes());
        let slot = slot_of_first_buffer(&shader);
        let job = Job::compute([1; 3]).bind(slot, Resource::storage(&data));
        let run = run_shaders(&job, vec![shader]);
        assert_lacks(&run, SPELLINGS);
        assert_eq!(run.read::<u8>(slot), expected);
    }
}

/// Mesa's OpenGL has no subgroup arithmetic.
fn subgroup_operations(target: Target) {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
        #extension GL_KHR_shader_subgroup_shuffle : require
        #extension GL_KHR_shader_subgroup_vote : require
        #extension GL_EXT_shader_subgroup_extended_types_int64 : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { int64_t values[4]; int64_t results[4][7]; };
        void main() {
            uint i = gl_SubgroupInvocationID;
            int64_t x = values[i];
            results[i][0] = subgroupShuffleXor(i64vec2(0, x), 1).y;
            if (i == 1) return;
            results[i][1] = subgroupAdd(x);
            results[i][2] = subgroupExclusiveMin(x);
            results[i][3] = int64_t(subgroupInclusiveMax(uint64_t(x)));
            results[i][4] = subgroupInclusiveMul(x);
            results[i][5] = subgroupXor(x);
            results[i][6] = int(subgroupAllEqual(i64vec2(1, x << 32))) + 2 * int(subgroupAllEqual(x));
        }";
    let [a, b, c, d] = [0x1_ffff_ffffi64, 77, -1, 0x7fff_0000_ffff_ffff];
    let (sum, xor) = (a + c + d, a ^ c ^ d);
    let results = [
        [b, sum, i64::MAX, a, a, xor, 1],
        [a, 0, 0, 0, 0, 0, 0],
        [d, sum, a, c, -a, xor, 1],
        [c, sum, c, c, d.wrapping_mul(-a), xor, 1],
    ];
    let job =
        Job::compute([1; 3]).bind(0, Resource::storage(&[&[a, b, c, d][..], &[0; 28]].concat()));
    let run = run(&without(target, INT64), &job, &[&glsl(Stage::Compute, source)]);
    assert_lacks(&run, SPELLINGS);
    assert_eq!(run.read::<i64>(0)[4..], results.concat());
}

#[test]
fn subgroups_carry_between_the_words() {
    subgroup_operations(Target::Vulkan);
}

#[test]
#[ignore = "needs KHR's subgroup operations on OpenGL"]
fn hardware_subgroups_carry_between_the_words() {
    subgroup_operations(Target::OpenGl);
}

#[test]
fn an_image_of_them_is_refused() {
    let source = "#extension GL_EXT_shader_image_int64 : require
        layout(local_size_x = 1) in;
        layout(binding = 0, r64ui) uniform u64image2D image;
        void main() { imageStore(image, ivec2(0), u64vec4(1)); }";
    let message = refusal(&without(Target::Vulkan, INT64), &glsl(Stage::Compute, source));
    assert!(message.contains(INT64[1]), "{message}");
}
