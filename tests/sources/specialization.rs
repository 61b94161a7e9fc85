//! What SPIR-V lets specialisation constants do, and GLSL does not.

use glslgen::{ErrorKind, Options, Request, Target};

use crate::harness::{Job, Resource};
use crate::shell::Shell;
use crate::support::{Source, Spirv, TARGETS, run_shaders};

/// `%open` has the id 3 and the default 0.
fn with_open(declarations: &str, code: &str, results: u32) -> Spirv {
    let declarations = &format!("%open = OpSpecConstant %uint 0\n{declarations}");
    Shell { decorations: "OpDecorate %open SpecId 3", declarations, code, ..Shell::default() }
        .storing(results)
}

fn job() -> Job {
    Job::compute([1; 3]).bind(0, Resource::storage(&[0u32; 2]))
}

/// The request sets `%open` on both targets, and so does the pipeline on Vulkan.
#[track_caller]
fn assert_results(spirv: &Spirv, open: u32, expected: [u32; 2]) {
    for target in TARGETS {
        let shader = spirv.translate_with(target, &Request::new().specialize(3, open.into()));
        assert_eq!(run_shaders(&job(), vec![shader]).read::<u32>(0), expected);
    }
    let shader = spirv.translate(Target::Vulkan);
    assert_eq!(run_shaders(&job().specialize(3, open), vec![shader]).read::<u32>(0), expected);
}

#[test]
fn vectors_are_compared_negated_and_chosen_in_constants() {
    let declarations = "%bool = OpTypeBool
        %truths = OpTypeVector %bool 2
        %pair = OpTypeVector %uint 2
        %five = OpConstant %uint 5
        %nine = OpConstant %uint 9
        %bounds = OpConstantComposite %pair %five %nine
        %twice = OpSpecConstantComposite %pair %open %open
        %below = OpSpecConstantOp %truths SLessThan %twice %bounds
        %same = OpSpecConstantOp %truths IEqual %twice %bounds
        %within = OpSpecConstantOp %truths LogicalOr %below %same
        %above = OpSpecConstantOp %truths LogicalNot %within
        %least = OpSpecConstantOp %pair Select %above %bounds %twice";
    let code = "%r0 = OpCompositeExtract %uint %least 0\n%r1 = OpCompositeExtract %uint %least 1";
    let spirv = with_open(declarations, code, 2);
    for (open, expected) in [(7, [5, 7]), (11, [5, 9]), (u32::MAX, [u32::MAX; 2])] {
        assert_results(&spirv, open, expected);
    }
}

#[test]
fn a_part_of_a_chosen_struct_is_a_constant() {
    let declarations = "%bool = OpTypeBool
        %two = OpConstant %uint 2
        %List = OpTypeArray %uint %two
        %Record = OpTypeStruct %uint %List
        %list = OpSpecConstantComposite %List %two %open
        %record = OpSpecConstantComposite %Record %two %list
        %empty = OpConstantNull %Record
        %is_large = OpSpecConstantOp %bool UGreaterThan %open %two
        %chosen = OpSpecConstantOp %Record Select %is_large %record %empty
        %r0 = OpSpecConstantOp %uint CompositeExtract %chosen 0
        %r1 = OpSpecConstantOp %uint CompositeExtract %chosen 1 1";
    let spirv = with_open(declarations, "", 2);
    assert_results(&spirv, 7, [2, 7]);
    assert_results(&spirv, 1, [0, 0]);
}

#[test]
fn text_cannot_ask_for_a_function_call_in_a_constant() {
    let text = "glslgen 1
        const open: u32 = specialization(3, 0)
        const below = u32x2(open, open) < u32x2(5, 9)
        entry compute main workgroup(1) {}";
    let error = text.try_emit(&Options::default(), &Request::new()).unwrap_err();
    assert!(error.to_string().contains("cannot compute this less in a constant"), "{error}");
}

/// Stores 7 in element 0 of an array, and 8 in its last, by way of a whole copy.
fn with_length(length: &str) -> Spirv {
    let declarations = format!(
        "%seven = OpConstant %uint 7
        %eight = OpConstant %uint 8
        %length = OpSpecConstantOp %uint {length}
        %List = OpTypeArray %uint %length
        %whole = OpTypePointer Private %List
        %part = OpTypePointer Private %uint
        %list = OpVariable %whole Private"
    );
    let code = "%end = OpISub %uint %length %index1
        %last = OpAccessChain %part %list %end
        OpStore %last %eight
        %before = OpLoad %List %list
        %after = OpCompositeInsert %List %seven %before 0
        OpStore %list %after
        %first = OpAccessChain %part %list %index0
        %r0 = OpLoad %uint %first
        %r1 = OpLoad %uint %last";
    with_open(&declarations, code, 2)
}

#[test]
fn the_request_may_size_an_array_whatever_the_default_gives() {
    // The lengths by default are 0, none at all, and 1.
    let lengths = [("IMul %open %seven", false), ("UDiv %eight %open", false)];
    for (length, has_default) in lengths.into_iter().chain([("IAdd %open %index1", true)]) {
        let spirv = with_length(length);
        for target in TARGETS {
            let shader = spirv.translate_with(target, &Request::new().specialize(3, 2));
            assert_eq!(run_shaders(&job(), vec![shader]).read::<u32>(0), [7, 8], "{length}");
            let error = spirv.try_translate(target, &Request::new()).err().map(|it| it.kind());
            assert_eq!(error, (!has_default).then_some(ErrorKind::Request));
        }
    }
}

#[test]
fn an_array_that_is_made_of_its_elements_keeps_its_length() {
    let declarations = "%length = OpSpecConstantOp %uint IAdd %open %index1
        %List = OpTypeArray %uint %length
        %list = OpSpecConstantComposite %List %open";
    let code = "%r0 = OpCompositeExtract %uint %list 0\n%r1 = OpCopyObject %uint %r0";
    let spirv = with_open(declarations, code, 2);
    for target in TARGETS {
        spirv.translate(target);
        let error = spirv.try_translate(target, &Request::new().specialize(3, 2)).unwrap_err();
        assert!(error.to_string().contains("resizes an array"), "{error}");
    }
}
