//! Folding values into expressions never changes what they read.

use crate::assembly::kernel;
use crate::words::{check, glsl};

#[test]
fn a_load_stays_before_a_store_that_may_overlap() {
    let spirv = kernel(
        1,
        "%at = Read %u32_0; %first = Read %at; %second = Read %u32_2
         %cell = OpAccessChain %StorageBuffer_u32 %input %u32_0 %u32_1; OpStore %cell %second
         %other = OpAccessChain %StorageBuffer_u32 %input %u32_0 %u32_2; OpStore %other %first
         %a = Read %u32_1; %b = Read %u32_2; Write %u32_0 %a; Write %u32_1 %b",
    );
    check(&spirv, &[1, 10, 20], &[20, 10]);
}

#[test]
fn a_pointer_keeps_the_index_that_it_was_made_with() {
    let spirv = kernel(
        1,
        "%index = OpVariable %Function_u32 Function; %start = Read %u32_0; OpStore %index %start
         %old = OpLoad %u32 %index; %cell = OpAccessChain %StorageBuffer_u32 %output %u32_0 %old
         OpStore %index %u32_0; OpStore %cell %u32_7; %new = OpLoad %u32 %index; Write %new %u32_8",
    );
    check(&spirv, &[1], &[8, 7]);
}

#[test]
fn calls_keep_their_order_when_their_results_are_used_in_another() {
    let spirv = kernel(
        1,
        "%start = Read %u32_0; OpStore %private_u32 %start; %before = OpLoad %u32 %private_u32
         %a = OpFunctionCall %u32 %next; %b = OpFunctionCall %u32 %next; %between = OpLoad %u32 %private_u32
         %c = OpFunctionCall %u32 %next; %d = OpFunctionCall %u32 %next
         %never = OpIEqual %bool %start %u32_0; %chosen = OpSelect %u32 %never %d %c
         %ba = OpISub %u32 %b %a; %last = OpLoad %u32 %private_u32
         Write %u32_0 %ba; Write %u32_1 %before; Write %u32_2 %between; Write %u32_3 %chosen; Write %u32_4 %last
         %next = OpFunction %u32 None %fn_u32; %b0 = OpLabel; %old = OpLoad %u32 %private_u32
         %new = OpIMul %u32 %old %u32_2; OpStore %private_u32 %new; OpReturnValue %new; OpFunctionEnd",
    );
    check(&spirv, &[3], &[6, 3, 12, 24, 48]);
}

#[test]
fn a_loaded_composite_does_not_follow_its_variable() {
    let spirv = glsl(
        1,
        "struct S { uint list[2]; }; S g;
         uint change() { g.list[1] = 50; return 1; }
         uint pick(const S s, uint n) { g.list[0] = 60; return s.list[n] + s.list[0]; }
         void main() {
             g = S(uint[](i[0], i[1])); o[0] = pick(g, change());
             uvec2 v = uvec2(i[0], i[1]); v = uvec2(v.y, v.x + v.y); o[1] = v.x; o[2] = v.y;
         }",
    );
    check(&spirv, &[3, 4], &[7, 4, 7]);
}

#[test]
fn a_load_of_shared_memory_stays_between_its_barriers() {
    let spirv = glsl(
        64,
        "shared uint ring[64];
         void wait() { barrier(); }
         void main() {
             ring[id] = id + i[0];
             for (uint n = 0; n < i[1]; n++) {
                 barrier(); uint next = ring[(id + 9) % 64]; wait(); ring[id] = next;
             }
             o[id] = ring[id];
         }",
    );
    check(&spirv, &[100, 3], &Vec::from_iter((0..64).map(|id| 100 + (id + 27) % 64)));
}

#[test]
fn a_load_before_a_loop_is_not_repeated_in_it() {
    let spirv = glsl(
        1,
        "void main() {
             uint limit = i[0], step = i[1];
             for (uint n = 0; n < limit; n++) { i[0] = 1; i[1] += step; }
             o[0] = i[1];
         }",
    );
    check(&spirv, &[3, 10], &[40]);
}
