//! Control flow that the random tests do not make.

use crate::assembly::kernel;
use crate::words::{check, glsl};

#[test]
fn switches_on_selectors_of_every_width() {
    for (ty, literal) in [
        ("i8", "-2"),
        ("u16", "65534"),
        ("i16", "-2"),
        ("i64", "-2"),
        ("u64", "0xfffffffffffffffe"),
    ] {
        let text = format!(
            "%word = Read %id; %selector = OpSConvert %{ty} %word
             OpSelectionMerge %merge None; OpSwitch %selector %merge {literal} %first 3 %second
             %first = OpLabel; OpBranch %merge; %second = OpLabel; OpBranch %merge
             %merge = OpLabel; %result = OpPhi %u32 %u32_0 %main_entry %u32_1 %first %u32_2 %second
             Write %id %result"
        );
        check(&kernel(3, &text), &[-2i32 as u32, 3, 4], &[1, 2, 0]);
    }
}

#[test]
fn phis_of_composites_swap_at_once() {
    let spirv = kernel(
        4,
        "%List = OpTypeArray %u32 %u32_2; %S = OpTypeStruct %u32 %List
         %list = OpConstantComposite %List %u32_1 %u32_2
         %one = OpCompositeConstruct %S %id %list; %nothing = OpConstantNull %S; %passes = Read %id
         OpBranch %loop
         %loop = OpLabel; %a = OpPhi %S %one %main_entry %b %loop; %b = OpPhi %S %nothing %main_entry %changed %loop
         %n = OpPhi %u32 %u32_1 %main_entry %next %loop; %next = OpIAdd %u32 %n %u32_1
         %old = OpCompositeExtract %u32 %a 1 1; %new = OpIAdd %u32 %old %u32_10
         %changed = OpCompositeInsert %S %new %a 1 1; %kept = OpCompositeExtract %u32 %a 1 1; Write %id %kept
         %more = OpULessThan %bool %n %passes; OpLoopMerge %done %loop None; OpBranchConditional %more %loop %done
         %done = OpLabel",
    );
    check(&spirv, &[1, 2, 3, 4], &[2, 0, 12, 10]);
}

/// Mesa's results go wrong from about 80 levels, and each `else if` counts as one.
#[test]
fn a_long_chain_of_else_ifs() {
    let arms = String::from_iter((0..100).map(|n| format!("if (x == {n}) y = y * 3 + {n}; else ")));
    let spirv =
        glsl(4, &format!("void main() {{ uint x = i[id], y = x; {arms} y = 7; o[id] = y; }}"));
    check(&spirv, &[0, 50, 99, 100], &[0, 200, 396, 7]);
}

/// Each early return counts as a level too. `doubled` has to outlive the stretches of the chain.
#[test]
fn a_long_chain_of_early_returns() {
    let steps =
        String::from_iter((0..120).map(|n| format!("if (x == {n}) return doubled + {n}; ")));
    let source = format!(
        "uint find(uint x) {{ uint doubled = x * 2; {steps} return 1; }}
         void main() {{ o[id] = find(i[id]); }}"
    );
    check(&glsl(5, &source), &[0, 17, 86, 119, 120], &[0, 51, 258, 357, 1]);
}

#[test]
fn lanes_continue_from_a_nested_switch_at_different_times() {
    let spirv = glsl(
        16,
        "void main() {
             uint sum = 0;
             for (uint n = 0; n < i[0]; n++) {
                 switch ((id + n) % 3) {
                     case 0: switch (n & 1) { case 0: continue; default: sum += 1; } break;
                     case 1: continue;
                 }
                 sum += 100;
             }
             o[id] = sum;
         }",
    );
    let step = |id: u32, n: u32| [101 * (n & 1), 0, 100][(id + n) as usize % 3];
    check(&spirv, &[5], &Vec::from_iter((0..16).map(|id| (0..5).map(|n| step(id, n)).sum())));
}

/// Each block only repacks the last one's value and branches on a constant.
#[test]
fn a_long_chain_of_blocks_that_could_be_bypassed() {
    let link = |n: u32| {
        format!(
            "%go{n} = OpPhi %bool %true %b{before}; %x{n} = OpCompositeExtract %u32 %v{before} 1
             %y{n} = OpCompositeExtract %u32 %v{before} 0; %signed{n} = OpBitcast %i32 %x{n}; %z{n} = OpBitcast %u32 %signed{n}
             %v{n} = OpCompositeConstruct %u32x2 %z{n} %y{n}
             OpSelectionMerge %b{after} None; OpBranchConditional %go{n} %b{after} %b{after}; %b{after} = OpLabel\n",
            before = n - 1,
            after = n + 1,
        )
    };
    let text = format!(
        "%first = Read %u32_0; %v0 = OpCompositeConstruct %u32x2 %first %u32_7; OpBranch %b0
         %b0 = OpLabel; OpBranch %b1; %b1 = OpLabel\n{}
         %last = OpCompositeExtract %u32 %v41 1; Write %u32_0 %last",
        String::from_iter((1..=41).map(link))
    );
    check(&kernel(1, &text), &[3], &[3]);
}
