//! Atomics, with every invocation of several workgroups aiming at the same words.

use glslgen::Target;

use crate::assembly::kernel;
use crate::harness::{Format, Job, Resource, Shape, Texture};
use crate::random::Random;
use crate::support::{TARGETS, run};
use crate::table::tests_of;
use crate::words::{check, check_job, glsl, job};

const LANES: usize = 64;

type Operation = (&'static str, fn(u32, u32) -> u32);

const INTEGER_OPERATIONS: &[Operation] = &[
    ("OpAtomicIAdd", u32::wrapping_add),
    ("OpAtomicISub", u32::wrapping_sub),
    ("OpAtomicIIncrement", |old, _| old.wrapping_add(1)),
    ("OpAtomicIDecrement", |old, _| old.wrapping_sub(1)),
    ("OpAtomicUMin", u32::min),
    ("OpAtomicUMax", u32::max),
    ("OpAtomicSMin", |old, new| (old as i32).min(new as i32) as u32),
    ("OpAtomicSMax", |old, new| (old as i32).max(new as i32) as u32),
    ("OpAtomicAnd", |old, new| old & new),
    ("OpAtomicOr", |old, new| old | new),
    ("OpAtomicXor", |old, new| old ^ new),
    ("OpAtomicExchange", |_, new| new),
];

const FLOAT_OPERATIONS: &[Operation] = &[
    ("OpAtomicFAddEXT", |old, new| (f32::from_bits(old) + f32::from_bits(new)).to_bits()),
    ("OpAtomicFMinEXT", |old, new| f32::from_bits(old).min(f32::from_bits(new)).to_bits()),
    ("OpAtomicFMaxEXT", |old, new| f32::from_bits(old).max(f32::from_bits(new)).to_bits()),
    ("OpAtomicExchange", |_, new| new),
];

const FLOAT_CAPABILITIES: &str = "
    OpCapability AtomicFloat32AddEXT; OpExtension \"SPV_EXT_shader_atomic_float_add\"
    OpCapability AtomicFloat32MinMaxEXT; OpExtension \"SPV_EXT_shader_atomic_float_min_max\"
";

/// Whether some order of the steps, each an old and a new value, leads from `first` to `last`: every
/// value is left as often as it is reached.
fn is_one_history(first: u32, steps: &[(u32, u32)], last: u32) -> bool {
    let mut left = Vec::from_iter(steps.iter().map(|step| step.0).chain([last]));
    let mut reached = Vec::from_iter(steps.iter().map(|step| step.1).chain([first]));
    left.sort_unstable();
    reached.sort_unstable();
    left == reached
}

tests_of!(under_contention:
    unsigned_buffer("u32", "buffer"), signed_buffer("i32", "buffer"), float_buffer("f32", "buffer"),
    unsigned_spaced_buffer("u32", "spaced"), signed_spaced_buffer("i32", "spaced"),
    float_spaced_buffer("f32", "spaced"),
    unsigned_shared("u32", "shared"), signed_shared("i32", "shared"),
    unsigned_image("u32", "image"), signed_image("i32", "image"));

/// Each operation has a cell of its own. No GLSL layout has the stride of the `spaced` cells.
fn under_contention(ty: &str, memory: &str) {
    let operations = if ty == "f32" { FLOAT_OPERATIONS } else { INTEGER_OPERATIONS };
    let (count, stride) = (operations.len(), if memory == "spaced" { 3 } else { 1 });
    let workgroups = if memory == "shared" { 1 } else { 4 };
    let invocations = workgroups * LANES;
    let mut random = Random::new(1);
    let mut number = || match ty {
        "f32" => (random.below(200) as f32 - 100.5).to_bits(),
        _ => random.bits() as u32,
    };
    let (first, operands) = (number(), Vec::from_iter((0..invocations).map(|_| number())));

    let cast =
        |to: &str| format!("{} %{to}", if ty == "u32" { "OpCopyObject" } else { "OpBitcast" });
    let mut text = format!(
        "{}OpDecorate %cells DescriptorSet 0; OpDecorate %cells Binding 2\n",
        if ty == "f32" { FLOAT_CAPABILITIES } else { "" }
    );
    text += &match memory {
        "image" => format!(
            "%Texels = OpTypeImage %{ty} 2D 0 0 0 2 {}; %cells = OpVariable %UniformConstant_Texels UniformConstant\n",
            if ty == "u32" { "R32ui" } else { "R32i" }
        ),
        _ => format!(
            "%List = OpTypeRuntimeArray %{ty}; OpDecorate %List ArrayStride {}
             %Cells = OpTypeStruct %List; OpDecorate %Cells Block; OpMemberDecorate %Cells 0 Offset 0
             %cells = OpVariable %StorageBuffer_Cells StorageBuffer\n",
            4 * stride
        ),
    };
    text += &format!("%bits = Read %id; %operand = {} %bits\n", cast(ty));
    let barrier = "OpControlBarrier %u32_2 %u32_2 %u32_264";
    for (n, (op, _)) in operations.iter().enumerate() {
        text += &match memory {
            "image" => format!(
                "%at{n} = OpConstantComposite %i32x2 %i32_{n} %i32_0
                 %cell{n} = OpImageTexelPointer %Image_{ty} %cells %at{n} %u32_0\n"
            ),
            _ => format!("%cell{n} = OpAccessChain %StorageBuffer_{ty} %cells %u32_0 %u32_{n}\n"),
        };
        let operand = if op.contains("crement") { "" } else { "%operand" };
        text += &match memory {
            "shared" => format!(
                "%shared{n} = OpVariable %Workgroup_{ty} Workgroup
                 %first{n} = OpLoad %{ty} %cell{n}; OpStore %shared{n} %first{n}; {barrier}
                 %old{n} = {op} %{ty} %shared{n} %u32_2 %u32_0 {operand}; {barrier}
                 %last{n} = OpLoad %{ty} %shared{n}; OpStore %cell{n} %last{n}\n"
            ),
            _ => format!("%old{n} = {op} %{ty} %cell{n} %u32_1 %u32_0 {operand}\n"),
        };
        text += &format!(
            "%seen{n} = {} %old{n}; %to{n} = OpIAdd %u32 %id %u32_{}; Write %to{n} %seen{n}\n",
            cast("u32"),
            n * invocations
        );
    }

    let cells = vec![first; count * stride];
    let format = if ty == "u32" { Format::R32ui } else { Format::R32i };
    let cells = match memory {
        "image" => {
            Resource::StorageImage(Texture::new(Shape::D2, format, [count as u32, 1, 1], &cells))
        }
        _ => Resource::storage(&cells),
    };
    let job = Job::compute([workgroups as u32, 1, 1])
        .bind(0, Resource::storage(&operands))
        .bind(1, Resource::storage(&vec![0u32; count * invocations]))
        .bind(2, cells);
    let spirv = kernel(LANES as u32, &text);
    for target in TARGETS {
        let run = run(target, &job, &[&spirv]);
        let (seen, last) = (run.read::<u32>(1), run.read::<u32>(2));
        for (n, (op, apply)) in operations.iter().enumerate() {
            let steps = seen[n * invocations..].iter().zip(&operands);
            let steps = Vec::from_iter(steps.map(|(&old, &operand)| (old, apply(old, operand))));
            assert!(is_one_history(first, &steps, last[n * stride]), "{op} on {target:?}");
        }
    }
}

#[test]
fn load_store_and_compare_exchange() {
    let spirv = kernel(
        1,
        "%cell = OpAccessChain %StorageBuffer_u32 %input %u32_0 %u32_0
         %a = OpAtomicLoad %u32 %cell %u32_1 %u32_0; OpAtomicStore %cell %u32_1 %u32_0 %u32_7
         %b = OpAtomicCompareExchange %u32 %cell %u32_1 %u32_0 %u32_0 %u32_8 %u32_5
         %c = OpAtomicCompareExchange %u32 %cell %u32_1 %u32_0 %u32_0 %u32_9 %u32_7
         %unused = OpAtomicIIncrement %u32 %cell %u32_1 %u32_0; %d = OpLoad %u32 %cell
         Write %u32_0 %d; Write %u32_1 %c; Write %u32_2 %b; Write %u32_3 %a",
    );
    check(&spirv, &[5], &[10, 7, 7, 5]);
}

/// llvmpipe has no 64-bit atomics.
#[test]
fn long_atomics_of_either_sign_on_vulkan() {
    let spirv = kernel(
        64,
        "OpCapability Int64Atomics; %Cells = OpTypeStruct %u64 %i64; OpDecorate %Cells Block
         OpMemberDecorate %Cells 0 Offset 0; OpMemberDecorate %Cells 1 Offset 8
         %cells = OpVariable %StorageBuffer_Cells StorageBuffer
         OpDecorate %cells DescriptorSet 0; OpDecorate %cells Binding 1
         %small = OpISub %i32 %id %u32_9; %u = OpSConvert %u64 %small; %s = OpSConvert %i64 %small
         %first = OpAccessChain %StorageBuffer_u64 %cells %u32_0
         %second = OpAccessChain %StorageBuffer_i64 %cells %u32_1
         %a = OpAtomicSMax %u64 %first %u32_1 %u32_0 %u; %b = OpAtomicUMin %i64 %second %u32_1 %u32_0 %s",
    );
    check_job(&[Target::Vulkan], &spirv, &job(&[0], 4), &[54, 0, 0, 0]);
}

#[test]
fn an_atomic_stays_out_of_the_arms_of_a_selection() {
    let spirv = glsl(
        1,
        "void main() {
             uint old = atomicAdd(i[0], 1); bool was = atomicAdd(i[0], 10) == 99;
             o[0] = i[1] == 1 ? old : 3; o[1] = uint(i[1] == 1 && was); o[2] = i[0];
         }",
    );
    check(&spirv, &[5, 0], &[3, 0, 16]);
}
