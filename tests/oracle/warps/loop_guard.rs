//! The loop guard. Each endless loop here would end by itself on some drivers, so the counts matter.

use std::num::NonZeroU32;

use crate::harness::Stage;
use crate::oracle::kit::{Case, register};
use crate::support::Spirv;
use crate::{Options, Translator};

register!(endless_loops, irreducible_loop, loops_within_the_budget);

const BUDGET: u32 = 10;

fn source(text: &str) -> Spirv {
    let head = "layout(binding = 0) buffer Words { uint yes, a, b, c; };";
    Spirv::glsl(Stage::Compute, &format!("{head}\n{text}"))
}

fn guarded(spirv: &Spirv, [a, b, c]: [u32; 3]) -> Case {
    Case::spirv(spirv)
        .options(|options| options.loop_guard = NonZeroU32::new(BUDGET))
        .storage(0, &[1u32, 0, 0, 0])
        .expect(0, &[1, a, b, c])
}

fn endless_loops() -> Vec<Case> {
    let programs = [
        ("void main() { while (yes != 0) a++; do b++; while (yes != 0); c = 7; }", [10, 10, 7]),
        ("void main() { for (;; b++) { a++; if (yes != 0) continue; c++; } }", [10, 10, 0]),
        // The inner loop has one budget for all passes of the outer one.
        ("void main() { while (yes != 0) { a++; while (yes != 0) b++; c++; } }", [10, 10, 10]),
        (
            "void main() { for (int i = 0; i < 4; i++) { a++; for (int j = 0; j < 4; j++) b++; } }",
            [4, 10, 0],
        ),
        (
            "void spin() { while (yes != 0) a++; b++; } void main() { spin(); while (yes != 0) spin(); }",
            [10, 11, 0],
        ),
        (
            "uint find() { for (;;) { a++; if (yes == 0) return 5; } } void main() { b = find() + 1; }",
            [10, 1, 0],
        ),
        (
            "void main() { while (yes != 0) { switch (a++) { case 3: b++; continue; default: c++; } } }",
            [10, 1, 9],
        ),
    ];
    let case = |(text, counts)| guarded(&source(text), counts).named(text);
    programs.map(case).map(Case::interpreted_only_after_the_passes).into()
}

/// Two blocks that jump to each other, and are both entered from outside.
fn irreducible_loop() -> Vec<Case> {
    let text = "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %array ArrayStride 4
        OpDecorate %Words Block
        OpMemberDecorate %Words 0 Offset 0
        OpDecorate %words DescriptorSet 0
        OpDecorate %words Binding 0
        %void = OpTypeVoid
        %function = OpTypeFunction %void
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %two = OpConstant %uint 2
        %device = OpConstant %uint 1
        %array = OpTypeRuntimeArray %uint
        %Words = OpTypeStruct %array
        %to_words = OpTypePointer StorageBuffer %Words
        %to_word = OpTypePointer StorageBuffer %uint
        %words = OpVariable %to_words StorageBuffer
        %main = OpFunction %void None %function
        %entry = OpLabel
        %yes = OpAccessChain %to_word %words %zero %zero
        %a = OpAccessChain %to_word %words %zero %one
        %b = OpAccessChain %to_word %words %zero %two
        %loaded = OpLoad %uint %yes
        %holds = OpINotEqual %bool %loaded %zero
        OpBranchConditional %holds %first %second
        %first = OpLabel
        %old_a = OpAtomicIAdd %uint %a %device %zero %one
        OpBranch %second
        %second = OpLabel
        %old_b = OpAtomicIAdd %uint %b %device %zero %one
        OpBranchConditional %holds %first %end
        %end = OpLabel
        OpReturn
        OpFunctionEnd";
    let case = Case::spirv(&Spirv::assemble_unchecked("vulkan1.1", text))
        .options(|options| options.loop_guard = NonZeroU32::new(BUDGET))
        .storage(0, &[1u32, 0, 0])
        .interpreted_only_after_the_passes();
    // A pass is one block or both, as the structure has it.
    vec![case.verify(|seen| {
        let words = seen.read::<u32>(0);
        assert!(words[1..].iter().all(|runs| (BUDGET / 2..=BUDGET).contains(runs)), "{words:?}");
    })]
}

fn loops_within_the_budget() -> Vec<Case> {
    let exact = "void main() { for (uint i = 0; i < 10 * yes; i++) a++; do b++; while (b < 10); }";
    // The loop that clears shared memory is not the source's, and has no budget.
    let cleared = "#extension GL_EXT_null_initializer : require
        layout(binding = 0) buffer Words { uint yes, a, b, c; };
        shared uint cleared[100] = {};
        void main() { for (uint i = 0; i < 3 * yes; i++) a += cleared[99 - i] + 1; }";
    vec![
        guarded(&source(exact), [10, 10, 0]),
        guarded(&Spirv::glsl(Stage::Compute, cleared), [3, 0, 0]),
    ]
}

#[test]
fn only_a_guarded_loop_gets_a_diagnostic_and_a_helper() {
    let looping = source("void main() { for (uint i = 0; i < yes; i++) a += i; }");
    let plain = source("void main() { a = yes; }");
    for (spirv, budget, is_guarded) in
        [(&looping, 8, true), (&looping, 0, false), (&plain, 8, false)]
    {
        let options = Options { loop_guard: NonZeroU32::new(budget), ..Options::default() };
        let shader = Translator::new(options).translate(&spirv.bytes()).unwrap();
        let codes = Vec::from_iter(shader.diagnostics().iter().map(|it| it.code()));
        assert_eq!(codes, &["loop-guarded"][..is_guarded.into()]);
        assert_eq!(shader.glsl().contains("isOutOfPasses"), is_guarded);
        assert_eq!(shader.glsl().contains("for ("), std::ptr::eq(spirv, &looping));
    }
}
