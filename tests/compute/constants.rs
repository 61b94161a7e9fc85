//! Literals, initialisers and specialisation constants.

use glslgen::{Request, Target};

use crate::assembly::kernel;
use crate::harness::{Job, Resource, Stage};
use crate::support::{Spirv, TARGETS, run_shaders};
use crate::table::Binary;
use crate::words::{UNTOUCHED, check, check_job, glsl, job};

/// Each literal reaches the output through a choice that is made at run time.
#[test]
fn literals_keep_their_bits() {
    let singles = [
        0x8000_0000,
        1,
        0x007f_ffff,
        0x0080_0000,
        0x7f7f_ffff,
        0x7f80_0000,
        0xff80_0000,
        0x7fc0_0000,
        0xffc1_2345,
        0x15ae_43fd,
        0x3dcc_cccd,
        0x4b80_0001,
    ];
    let doubles = [
        1 << 63,
        1,
        0x7fef_ffff_ffff_ffff,
        0xfff0 << 48,
        0x7ff8 << 48 | 5,
        0.1f64.to_bits(),
        1 << 52,
    ];
    let groups: [(_, &[u64]); _] = [
        ("f32", &singles),
        ("f64", &doubles),
        ("i32", &[1 << 31]),
        ("i64", &[1 << 63, 1 << 31, !0 << 31]),
        ("u64", &[!0]),
    ];
    let mut text = String::from("%flag = Read %u32_0; %chosen = OpIEqual %bool %flag %u32_1\n");
    let mut expected = Vec::new();
    for (ty, values) in groups {
        for &bits in values {
            let n = expected.len();
            let words =
                &[bits as u32, (bits >> 32) as u32][..if ty.ends_with("64") { 2 } else { 1 }];
            let literal = String::from_iter(words.iter().map(|word| format!(" !{word}")));
            let as_words = if words.len() == 2 { "%u32x2" } else { "%u32" };
            text += &format!(
                "%c{n} = OpConstant %{ty}{literal}; %s{n} = OpSelect %{ty} %chosen %c{n} %{ty}_3
                 %w{n} = OpBitcast {as_words} %s{n}\n"
            );
            for (half, at) in (n..n + words.len()).enumerate() {
                text += &match words.len() {
                    1 => format!("Write %u32_{at} %w{n}\n"),
                    _ => format!(
                        "%h{at} = OpCompositeExtract %u32 %w{n} {half}; Write %u32_{at} %h{at}\n"
                    ),
                };
            }
            expected.extend(words);
        }
    }
    check(&kernel(1, &text), &[1], &expected);
}

#[test]
fn constant_tables_hold_infinities_and_narrow_values() {
    let spirv = glsl(
        4,
        "const float floats[4] = float[](1.0 / 0.0, -1.0 / 0.0, -0.0, 0.1);
         const float16_t halves[4] = float16_t[](65504.0hf, -0.5hf, 0.00006103515625hf, 1.0hf / 0.0hf);
         const int16_t shorts[4] = int16_t[](-32767s - 1s, 32767s, -1s, 0s);
         void main() {
             o[id] = floatBitsToUint(floats[id]); o[4 + id] = floatBitsToUint(halves[id]); o[8 + id] = int(shorts[id]);
         }",
    );
    let floats =
        [f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.1, 65504.0, -0.5, 1.0 / 16384.0, f32::INFINITY];
    check(
        &spirv,
        &[0],
        &[&floats.map(f32::to_bits)[..], &[-32768, 32767, -1, 0].map(|n: i32| n as u32)].concat(),
    );
}

#[test]
fn initializers_apply_to_private_variables_and_on_every_call() {
    let spirv = kernel(
        1,
        "%List = OpTypeArray %u32 %u32_2; %Pair = OpTypeStruct %List %bool
         %list = OpConstantComposite %List %u32_3 %u32_4; %nothing = OpConstantNull %Pair
         %given = OpVariable %Private_List Private %list; %zeroed = OpVariable %Private_Pair Private %nothing
         %at = Read %u32_0
         %p = OpAccessChain %Private_u32 %given %at; %a = OpLoad %u32 %p; OpStore %p %u32_9
         %q = OpAccessChain %Private_u32 %zeroed %u32_0 %at; %b = OpLoad %u32 %q
         %first = OpFunctionCall %u32 %count; %second = OpFunctionCall %u32 %count
         Write %u32_0 %a; Write %u32_1 %b; Write %u32_2 %first; Write %u32_3 %second
         %count = OpFunction %u32 None %fn_u32; %b0 = OpLabel; %n = OpVariable %Function_u32 Function %u32_5
         %old = OpLoad %u32 %n; %new = OpIAdd %u32 %old %u32_1; OpStore %n %new; OpReturnValue %new; OpFunctionEnd",
    );
    check(&spirv, &[1], &[4, 0, 6, 6]);
}

/// Many workgroups, so that later ones get memory that earlier ones have dirtied.
#[test]
fn shared_memory_with_a_null_initializer_starts_as_zero() {
    let spirv = glsl(
        16,
        "#extension GL_EXT_null_initializer : require
         struct S { uint a; uvec2 b[3]; };
         shared S cells[21] = {}; shared uint count = {};
         void main() {
             uint n = 20 - gl_LocalInvocationIndex;
             atomicAdd(count, 1); uint seen = cells[n].a + cells[n].b[2].y;
             barrier();
             o[id] = seen + count; cells[n].a = 7; cells[n].b[2].y = 8;
         }",
    );
    let job = Job::compute([32, 1, 1]).bind(1, Resource::storage(&[0u32; 512]));
    check_job(&TARGETS, &spirv, &job, &[16; 512]);
}

/// With the defaults, then with the values given to the translator, then to the Vulkan pipeline.
#[track_caller]
fn check_specialized(spirv: &Spirv, values: &[u32], by_default: &[u32], specialized: &[u32]) {
    check(spirv, &[1], by_default);
    let job = job(&[1], specialized.len());
    let ids = || (0..).zip(values);
    let request =
        ids().fold(Request::new(), |request, (id, &value)| request.specialize(id, value.into()));
    for target in TARGETS {
        let run = run_shaders(&job, vec![spirv.translate_with(target, &request)]);
        assert_eq!(run.read::<u32>(1), specialized, "requested for {target:?}");
    }
    let job = ids().fold(job, |job, (id, &value)| job.specialize(id, value));
    let run = run_shaders(&job, vec![spirv.translate(Target::Vulkan)]);
    assert_eq!(run.read::<u32>(1), specialized, "given to the pipeline");
}

#[test]
fn specialized_scalars_and_composites() {
    let spirv = glsl(
        1,
        "layout(constant_id = 0) const int a = -3;
         layout(constant_id = 1) const bool b = true;
         layout(constant_id = 2) const float c = 1.5;
         const ivec3 v = ivec3(a, 2, a * 2);
         void main() { o[0] = a; o[1] = b ? 1 : 2; o[2] = uint(c * 2); o[3] = v.zxy[i[0]] + v.z; }",
    );
    check_specialized(
        &spirv,
        &[7, 0, 4f32.to_bits()],
        &[-3i32 as u32, 1, 3, -9i32 as u32],
        &[7, 2, 8, 21],
    );
}

#[test]
fn specialized_array_lengths() {
    let spirv = glsl(
        1,
        "layout(constant_id = 0) const uint size = 2;
         shared uint common_list[size * 2];
         void main() {
             uint list[size];
             for (uint n = 0; n < size; n++) { list[n] = n + i[0]; common_list[2 * n + 1] = 10 * n; }
             o[0] = list[size - i[0]]; o[1] = common_list[common_list.length() - 1];
         }",
    );
    check_specialized(&spirv, &[5], &[2, 10], &[5, 40]);
}

/// glslang cannot use such an array as a whole. Inlining leaves only a copy, which can be a loop.
#[test]
fn a_specialized_array_is_frozen_as_an_argument_but_not_as_a_copy() {
    let spirv = glsl(
        1,
        "layout(constant_id = 0) const uint size = 2;
         uint last(uint list[size]) { return list[size - 1]; }
         void main() {
             uint list[size];
             for (uint n = 0; n < size; n++) list[n] = n + i[0];
             o[0] = last(list);
         }",
    );
    let shader = spirv.translate_with(Target::Vulkan, &Request::new().specialize(0, 5));
    let run = run_shaders(&job(&[1], 1), vec![shader]);
    assert!(run.shaders[0].diagnostics().iter().any(|note| note.code() == "specialization-frozen"));
    assert_eq!(run.read::<u32>(1), [5]);

    let inlined = spirv.optimized().translate(Target::Vulkan);
    let run = run_shaders(&job(&[1], 1).specialize(0, 5u32), vec![inlined]);
    assert_eq!(run.read::<u32>(1), [5]);
}

#[test]
fn specialized_workgroup_size() {
    // From 1.3 on, glslang writes LocalSizeId.
    for environment in ["vulkan1.1", "vulkan1.3"] {
        let source = "
            layout(local_size_x = 2, local_size_x_id = 0) in;
            layout(binding = 1) buffer Output { uint o[]; };
            void main() { o[gl_LocalInvocationIndex] = gl_WorkGroupSize.x * 10 + gl_WorkGroupSize.y; }";
        let spirv = Spirv::glsl_for(environment, Stage::Compute, source);
        check_specialized(&spirv, &[3], &[21, 21, UNTOUCHED], &[31, 31, 31]);
    }
}

#[test]
fn operations_on_specialization_constants() {
    let operations: [Binary<i32>; _] = [
        ("%u32 IAdd %a %b", |a, b| a + b),
        ("%u32 ISub %a %b", |a, b| a - b),
        ("%u32 IMul %a %b", |a, b| a * b),
        ("%u32 SDiv %a %b", |a, b| a / b),
        ("%u32 UDiv %ua %b", |a, b| (a as u32 / b as u32) as i32),
        ("%u32 UMod %ua %b", |a, b| (a as u32 % b as u32) as i32),
        ("%u32 SRem %a %b", |a, b| a % b),
        ("%u32 SMod %a %b", |a, b| a.rem_euclid(b)),
        ("%u32 SNegate %b", |_, b| -b),
        ("%u32 Not %a", |a, _| !a),
        ("%u32 ShiftRightLogical %a %b", |a, b| (a as u32 >> b) as i32),
        ("%u32 ShiftRightArithmetic %ua %b", |a, b| a >> b),
        ("%u32 ShiftLeftLogical %a %b", |a, b| a << b),
        ("%u32 BitwiseXor %a %b", |a, b| a ^ b),
        ("%u32 Select %less %ua %b", |a, b| a.min(b)),
        ("%u32 Select %both %u32_1 %u32_0", |a, b| (a < b && a as u32 > b as u32).into()),
        ("%u32 CompositeExtract %swapped 0", |_, b| b),
        ("%u32 CompositeExtract %inserted 1", |_, _| 9),
        ("%u32 SConvert %byte", |a, _| (a as i8).into()),
    ];
    let mut text = String::from(
        "%a = OpSpecConstant %i32 -200; OpDecorate %a SpecId 0; %b = OpSpecConstant %u32 3; OpDecorate %b SpecId 1
         %ua = OpSpecConstantOp %u32 IAdd %a %u32_0; %byte = OpSpecConstantOp %i8 SConvert %a
         %less = OpSpecConstantOp %bool SLessThan %a %b; %above = OpSpecConstantOp %bool UGreaterThan %a %b
         %both = OpSpecConstantOp %bool LogicalAnd %less %above
         %pair = OpSpecConstantComposite %u32x2 %ua %b
         %swapped = OpSpecConstantOp %u32x2 VectorShuffle %pair %pair 3 0
         %inserted = OpSpecConstantOp %u32x2 CompositeInsert %u32_9 %pair 1\n",
    );
    for (n, (operation, _)) in operations.iter().enumerate() {
        text += &format!("%c{n} = OpSpecConstantOp {operation}; Write %u32_{n} %c{n}\n");
    }
    let results = |a, b| operations.map(|(_, meaning)| meaning(a, b) as u32);
    check_specialized(&kernel(1, &text), &[1000, 7], &results(-200, 3), &results(1000, 7));
}

#[test]
fn specialization_constants_of_other_widths() {
    let spirv = glsl(
        1,
        "layout(constant_id = 0) const int16_t a = -3s;
         layout(constant_id = 1) const uint64_t b = 1ul;
         layout(constant_id = 2) const float16_t c = 1.0hf;
         void main() { o[0] = int(a); o[1] = uint(b >> 32); o[2] = uint(c); }",
    );
    let request = Request::new().specialize(0, 0x8001).specialize(1, 9 << 32).specialize(2, 0x4500);
    for target in TARGETS {
        let run = run_shaders(&job(&[0], 3), vec![spirv.translate_with(target, &request)]);
        assert_eq!(run.read::<i32>(1), [-32767, 9, 5], "{target:?}");
    }
}
