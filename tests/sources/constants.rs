use glslgen::{Request, Target};

use crate::harness::{Job, Resource, Stage};
use crate::shell::compute;
use crate::support::{Spirv, TARGETS, run, run_shaders};

#[test]
fn arithmetic_on_constants_rounds_to_floats_at_each_step() {
    let declarations = "%double = OpTypeFloat 64
        %pair = OpTypeVector %uint 2
        %part = OpConstant %float 0.29
        %near = OpConstant %float 0.3
        %hundred = OpConstant %float 100
        %huge = OpConstant %float 2147483648
        %odd = OpConstant %uint 16777217";
    let code = "%product = OpFMul %float %part %hundred
        %r0 = OpConvertFToU %uint %product
        %negated = OpFNegate %float %part
        %difference = OpFAdd %float %negated %near
        %r1 = OpBitcast %uint %difference
        %r2 = OpConvertFToU %uint %huge
        %rounded = OpConvertUToF %float %odd
        %scaled = OpFMul %float %rounded %hundred
        %r3 = OpConvertFToU %uint %scaled
        %wide = OpFConvert %double %part
        %bits = OpExtInst %pair %glsl UnpackDouble2x32 %wide
        %r4 = OpCompositeExtract %uint %bits 0";
    let spirv = compute(declarations, code, 5);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 5]));
    let expected = [
        (0.29f32 * 100.0) as u32,
        (0.3f32 - 0.29).to_bits(),
        1 << 31,
        100 << 24,
        f64::from(0.29f32).to_bits() as u32,
    ];
    for target in TARGETS {
        assert_eq!(run(target, &job, &[&spirv]).read::<u32>(0), expected, "{target:?}");
    }
}

#[test]
fn tables_of_wide_integers_are_indexed_by_words_on_opengl() {
    let source = "#version 450
        #extension GL_ARB_gpu_shader_int64 : require
        layout(local_size_x = 1) in;
        layout(binding = 0, std430) buffer Data { uint64_t at; int64_t one; u64vec2 two; };
        const int64_t scalars[3] = int64_t[](1l, -0x123456789l, 0l);
        const u64vec2 vectors[2][2] = {
            {u64vec2(0ul), u64vec2(0ul)},
            {u64vec2(7ul), u64vec2(0x1111222233334444ul, 0xffff000000000001ul)}};
        void main() {
            one = scalars[uint(at)];
            two = vectors[uint(at)][uint(at)];
        }";
    let spirv = Spirv::glsl(Stage::Compute, source);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[1u64, 0, 0, 0]));
    for target in TARGETS {
        let run = run(target, &job, &[&spirv]);
        let expected = [1, -0x1_2345_6789i64 as u64, 0x1111_2222_3333_4444, 0xffff_0000_0000_0001];
        assert_eq!(run.read::<u64>(0), expected);
        let text = run.shaders[0].glsl();
        let has_wide_table = text.contains("int64_t[") || text.contains("u64vec2[");
        assert_eq!(has_wide_table, target == Target::Vulkan);
    }
}

#[test]
fn a_constant_index_may_be_out_of_range_in_code_that_does_not_run() {
    let source = "#version 450
        layout(local_size_x = 1) in;
        layout(constant_id = 0) const int COUNT = 3;
        layout(binding = 0, std430) buffer Data { uvec4 four; uint fixed_[2]; uint rest[]; };
        shared uint sized[COUNT];
        const uint table[2] = uint[](10u, 20u);
        void main() {
            sized[1] = 5u;
            rest[0] = sized[1] + table[COUNT - 1];
            if (COUNT > 2) { rest[0] += sized[2] + rest[COUNT - 3]; }
            if (COUNT < 2) { rest[0] += fixed_[COUNT] + four[COUNT * 2] + table[COUNT]; }
        }";
    let spirv = Spirv::glsl(Stage::Compute, source);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 8]));
    for target in TARGETS {
        let shader = spirv.translate_with(target, &Request::new().specialize(0, 2));
        assert_eq!(run_shaders(&job, vec![shader]).read::<u32>(0)[6], 25);
    }
}

#[test]
fn so_may_a_sum_of_constants() {
    let declarations = "%bool = OpTypeBool
        %never = OpConstantFalse %bool
        %two = OpConstant %uint 2
        %Pair = OpTypeArray %uint %two
        %array = OpTypePointer Workgroup %Pair
        %element = OpTypePointer Workgroup %uint
        %pair = OpVariable %array Workgroup";
    let code = "OpSelectionMerge %after None
        OpBranchConditional %never %dead %after
        %dead = OpLabel
        %four = OpIAdd %uint %two %two
        %outside = OpAccessChain %element %pair %four
        OpStore %outside %two
        OpBranch %after
        %after = OpLabel
        %r0 = OpCopyObject %uint %two";
    let spirv = compute(declarations, code, 1);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[0u32]));
    for target in TARGETS {
        assert_eq!(run(target, &job, &[&spirv]).read::<u32>(0), [2]);
    }
}

/// SPIR-V says so, where GLSL leaves `uint()` of any negative number open.
#[test]
fn a_float_above_minus_one_becomes_an_unsigned_zero() {
    let code = "%at = OpAccessChain %word %buffer %index0 %index0
        %bits = OpLoad %uint %at
        %loaded = OpBitcast %float %bits
        %r0 = OpConvertFToU %uint %loaded
        %r1 = OpConvertFToU %uint %known";
    let spirv = compute("%known = OpConstant %float -0.75", code, 2);
    let job = Job::compute([1; 3]).bind(0, Resource::storage(&[-0.75f32; 2]));
    for target in TARGETS {
        assert_eq!(run(target, &job, &[&spirv]).read::<u32>(0), [0; 2]);
    }
}
