//! Long and deep inputs fit a small stack.

use std::thread;

use glslgen::{Error, ErrorKind, Request, Shader};

use crate::inputs::Compute;
use crate::support::{self, TARGETS};

const STACK_BYTES: usize = 256 << 10;

fn on_small_stack(module: Compute<'_>) -> [Result<Shader, Error>; 2] {
    let spirv = module.assemble();
    let translate = move || TARGETS.map(|target| spirv.try_translate(target, &Request::new()));
    let name = thread::current().name().unwrap_or_default().to_owned();
    let builder = thread::Builder::new().name(name).stack_size(STACK_BYTES);
    builder.spawn(translate).unwrap().join().unwrap()
}

/// Both texts have `part` at least `count` times. Returns the shader for Vulkan.
#[track_caller]
fn assert_translates(module: Compute<'_>, part: &str, count: usize) -> Shader {
    let shaders = on_small_stack(module).map(Result::unwrap);
    for shader in &shaders {
        let found = shader.glsl().matches(part).count();
        assert!(found >= count, "{part:?} is there {found} times, not {count}");
    }
    let [_, for_vulkan] = shaders;
    for_vulkan
}

#[track_caller]
fn assert_is_past_a_limit(module: Compute<'_>) {
    for result in on_small_stack(module) {
        assert_eq!(result.err().map(|error| error.kind()), Some(ErrorKind::Limit));
    }
}

/// The lines for 1 to `count`, given that number and the one before.
fn repeat(count: usize, lines: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|i| lines(i, i - 1) + "\n").collect()
}

fn body(body: &str) -> Compute<'_> {
    Compute { body, ..Compute::default() }
}

#[test]
fn a_chain_of_10000_operations() {
    let chain = repeat(10_000, |i, last| match i % 2 {
        0 => format!("%v{i} = OpISub %uint %input %v{last}"),
        _ => format!("%v{i} = OpBitReverse %uint %v{last}"),
    });
    let text = format!("%v0 = OpCopyObject %uint %input\n{chain}OpStore %word %v10000");
    // glslang recurses too, so the folding has to stop in time for it.
    support::compile(&assert_translates(body(&text), "bitfieldReverse", 5000));
}

#[test]
fn a_chain_of_10000_selections_and_conditions() {
    let chain = repeat(10_000, |i, last| {
        format!(
            "%is{i} = OpULessThan %bool %v{last} %input
            %not{i} = OpLogicalNot %bool %is{i}
            %v{i} = OpSelect %uint %not{i} %input %one"
        )
    });
    let text = format!("%v0 = OpNot %uint %input\n{chain}OpStore %word %v10000");
    assert_translates(body(&text), "?", 10_000);
}

#[test]
fn a_chain_of_10000_insertions_and_shuffles() {
    let chain = repeat(10_000, |i, last| match i % 2 {
        0 => format!("%v{i} = OpVectorShuffle %uvec2 %v{last} %v{last} 1 0"),
        _ => format!("%v{i} = OpCompositeInsert %uvec2 %input %v{last} 0"),
    });
    let text = format!("{chain}%x = OpCompositeExtract %uint %v10000 0\nOpStore %word %x");
    let declarations = "%uvec2 = OpTypeVector %uint 2\n%v0 = OpConstantNull %uvec2";
    assert_translates(Compute { declarations, ..body(&text) }, "void main()", 1);
}

#[test]
fn a_chain_of_10000_copies_of_a_pointer() {
    let chain = repeat(10_000, |i, last| format!("%p{i} = OpAccessChain %WordPointer %p{last}"));
    let text = format!("%p0 = OpCopyObject %WordPointer %word\n{chain}OpStore %p10000 %one");
    assert_translates(body(&text), "= 1u;", 1);
}

#[test]
fn a_chain_of_10000_specialisation_constants() {
    let chain =
        repeat(10_000, |i, last| format!("%c{i} = OpSpecConstantOp %uint IAdd %c{last} %one"));
    let declarations = &format!("%c0 = OpSpecConstant %uint 5\n{chain}");
    let annotations = "OpDecorate %c0 SpecId 0";
    let module = Compute { annotations, declarations, ..body("OpStore %word %c10000") };
    assert_translates(module, "void main()", 1);
}

#[test]
fn a_chain_of_5000_calls() {
    let function = |i: usize, result: String| {
        format!(
            "%f{i} = OpFunction %uint None %unary
            %p{i} = OpFunctionParameter %uint
            %start{i} = OpLabel
            %r{i} = {result} %p{i}
            OpReturnValue %r{i}
            OpFunctionEnd\n"
        )
    };
    let callers = repeat(5000, |i, last| function(last, format!("OpFunctionCall %uint %f{i}")));
    let functions = &(callers + &function(5000, "OpNot %uint".into()));
    let text = "%result = OpFunctionCall %uint %f0 %input\nOpStore %word %result";
    assert_translates(Compute { functions, ..body(text) }, "return", 5000);
}

/// Opens the `if` number `i`, which stores when it is entered.
fn open_if(i: usize) -> String {
    format!(
        "%old{i} = OpLoad %uint %word
        %is{i} = OpULessThan %bool %old{i} %input
        OpSelectionMerge %merge{i} None
        OpBranchConditional %is{i} %then{i} %merge{i}
        %then{i} = OpLabel
        OpStore %word %one\n"
    )
}

fn close_if(i: usize) -> String {
    format!("OpBranch %merge{i}\n%merge{i} = OpLabel\nOpStore %word %zero")
}

fn nested_ifs(depth: usize) -> String {
    repeat(depth, |i, _| open_if(i)) + &repeat(depth, |_, last| close_if(depth - last))
}

#[test]
fn ifs_nested_500_deep() {
    assert_translates(body(&nested_ifs(500)), "if (", 500);
}

#[test]
fn ifs_nested_5000_deep() {
    let shader = assert_translates(body(&nested_ifs(5000)), "= 1u", 5000);
    assert_eq!(shader.diagnostics(), []);
}

#[test]
fn loops_nested_500_deep() {
    let open = repeat(500, |i, _| {
        format!(
            "OpBranch %header{i}
            %header{i} = OpLabel
            %old{i} = OpLoad %uint %word
            %is{i} = OpULessThan %bool %old{i} %input
            OpLoopMerge %merge{i} %continue{i} None
            OpBranchConditional %is{i} %body{i} %merge{i}
            %body{i} = OpLabel"
        )
    });
    let close = repeat(500, |_, last| {
        let i = 500 - last;
        format!(
            "OpBranch %continue{i}
            %continue{i} = OpLabel
            OpStore %word %one
            OpBranch %header{i}
            %merge{i} = OpLabel"
        )
    });
    assert_translates(body(&(open + &close)), "= 1u", 500);
}

#[test]
fn ifs_3000_in_a_row() {
    assert_translates(body(&repeat(3000, |i, _| open_if(i) + &close_if(i))), "if (", 3000);
}

#[test]
fn early_returns_3000_in_a_row() {
    let text = repeat(3000, |i, _| format!("{}OpReturn\n%merge{i} = OpLabel", open_if(i)));
    assert_translates(body(&text), "if (", 3000);
}

#[test]
fn a_switch_of_3000_cases_that_fall_through() {
    let targets = repeat(3000, |i, _| format!("{i} %case{i}"));
    let cases = repeat(3000, |i, _| {
        format!("%case{i} = OpLabel\nOpStore %word %one\nOpBranch %case{}", i + 1)
    });
    let text = format!(
        "OpSelectionMerge %case3001 None
        OpSwitch %input %case3001 {targets}{cases}%case3001 = OpLabel"
    );
    assert_translates(body(&text), "case ", 3000);
}

#[test]
fn blocks_10000_in_a_row_with_phis() {
    let chain = repeat(10_000, |i, last| {
        format!("OpBranch %b{i}\n%b{i} = OpLabel\n%v{i} = OpPhi %uint %v{last} %b{last}")
    });
    let text = format!(
        "OpBranch %b0\n%b0 = OpLabel\n%v0 = OpNot %uint %input\n{chain}OpStore %word %v10000"
    );
    assert_translates(body(&text), "~", 1);
}

#[test]
fn types_nested_30_deep_are_translated_and_10000_deep_refused() {
    let nested = |depth| {
        let types = repeat(depth, |i, last| format!("%t{i} = OpTypeStruct %t{last}"));
        format!(
            "%t0 = OpTypeArray %uint %one\n{types}
            %Pointer = OpTypePointer Private %t{depth}
            %null = OpConstantNull %t{depth}
            %variable = OpVariable %Pointer Private %null
            %Leaf = OpTypePointer Private %uint"
        )
    };
    let path = " %zero".repeat(30);
    let text = format!(
        "%leaf = OpAccessChain %Leaf %variable{path} %input
        %value = OpLoad %uint %leaf
        OpStore %word %value"
    );
    assert_translates(Compute { declarations: &nested(30), ..body(&text) }, "struct ", 30);
    assert_is_past_a_limit(Compute { declarations: &nested(10_000), ..Compute::default() });
}
