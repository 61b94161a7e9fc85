//! Pointer arguments are references, where GLSL's parameters are copies.

use crate::assembly::kernel;
use crate::words::{UNTOUCHED, check, glsl};

/// Adds 1 through `p` and doubles through `q`, and returns what `p` then has.
fn update(storage: &str) -> String {
    format!(
        "
        %Update = OpTypeFunction %u32 %{storage}_u32 %{storage}_u32; %update = OpFunction %u32 None %Update
        %p = OpFunctionParameter %{storage}_u32; %q = OpFunctionParameter %{storage}_u32; %body = OpLabel
        %p0 = OpLoad %u32 %p; %p1 = OpIAdd %u32 %p0 %u32_1; OpStore %p %p1
        %q0 = OpLoad %u32 %q; %q1 = OpIMul %u32 %q0 %u32_2; OpStore %q %q1
        %p2 = OpLoad %u32 %p; OpReturnValue %p2; OpFunctionEnd"
    )
}

#[test]
fn aliased_and_distinct_arguments_in_each_storage_class() {
    for storage in ["Function", "Private", "Workgroup"] {
        let text = format!(
            "%x = OpVariable %{storage}_u32 {storage}; %y = OpVariable %{storage}_u32 {storage}
             %start = Read %u32_0; OpStore %x %start; OpStore %y %start
             %same = OpFunctionCall %u32 %update %x %x; %apart = OpFunctionCall %u32 %update %y %x
             %last = OpLoad %u32 %x; Write %u32_0 %same; Write %u32_1 %apart; Write %u32_2 %last"
        );
        check(&kernel(1, &(text + &update(storage))), &[5], &[12, 6, 24]);
    }
}

#[test]
fn buffer_elements_that_may_be_the_same() {
    let text = String::from(
        "OpCapability VariablePointersStorageBuffer
         %m = Read %u32_0; %n = Read %u32_1
         %x = OpAccessChain %StorageBuffer_u32 %input %u32_0 %m; %y = OpAccessChain %StorageBuffer_u32 %input %u32_0 %n
         %z = OpAccessChain %StorageBuffer_u32 %output %u32_0 %u32_1; OpStore %z %u32_4
         %same = OpFunctionCall %u32 %update %x %y; %apart = OpFunctionCall %u32 %update %x %z
         Write %u32_0 %same; Write %u32_2 %apart",
    );
    check(&kernel(1, &(text + &update("StorageBuffer"))), &[2, 2, 5], &[12, 8, 13]);
}

#[test]
fn aliasing_reaches_through_a_nested_call() {
    let text = String::from(
        "%x = OpVariable %Function_u32 Function; %start = Read %u32_0; OpStore %x %start
         %result = OpFunctionCall %u32 %outer %x %x; %last = OpLoad %u32 %x
         Write %u32_0 %result; Write %u32_1 %last
         %outer = OpFunction %u32 None %Update
         %r = OpFunctionParameter %Function_u32; %s = OpFunctionParameter %Function_u32; %start2 = OpLabel
         %inner = OpFunctionCall %u32 %update %s %r; OpReturnValue %inner; OpFunctionEnd",
    );
    check(&kernel(1, &(text + &update("Function"))), &[5], &[12, 12]);
}

#[test]
fn a_callee_sees_its_argument_through_the_global_too() {
    let spirv = kernel(
        1,
        "%start = Read %u32_0; OpStore %private_u32 %start
         %call = OpFunctionCall %void %set %private_u32; %last = OpLoad %u32 %private_u32; Write %u32_1 %last
         %Set = OpTypeFunction %void %Private_u32
         %set = OpFunction %void None %Set; %p = OpFunctionParameter %Private_u32; %b0 = OpLabel
         OpStore %p %u32_7; %nested = OpFunctionCall %void %peek; OpReturn; OpFunctionEnd
         %peek = OpFunction %void None %fn_void; %b1 = OpLabel
         %seen = OpLoad %u32 %private_u32; Write %u32_0 %seen; OpStore %private_u32 %u32_9; OpReturn; OpFunctionEnd",
    );
    check(&spirv, &[5], &[7, 9]);
}

#[test]
fn what_a_callee_does_not_write_survives() {
    let spirv = kernel(
        1,
        "%v = OpVariable %Function_u32x2 Function; %x = OpVariable %Function_u32 Function
         %start = Read %u32_0; %pair = OpCompositeConstruct %u32x2 %start %start
         OpStore %v %pair; OpStore %x %start; %call = OpFunctionCall %void %partly %v %x
         %after = OpLoad %u32x2 %v; %a = OpCompositeExtract %u32 %after 0; %b = OpCompositeExtract %u32 %after 1
         %c = OpLoad %u32 %x; Write %u32_0 %a; Write %u32_1 %b; Write %u32_2 %c
         %Partly = OpTypeFunction %void %Function_u32x2 %Function_u32
         %partly = OpFunction %void None %Partly
         %p = OpFunctionParameter %Function_u32x2; %q = OpFunctionParameter %Function_u32; %b0 = OpLabel
         %part = OpAccessChain %Function_u32 %p %u32_1; OpStore %part %u32_7
         %flag = Read %u32_1; %skips = OpIEqual %bool %flag %u32_0
         OpSelectionMerge %b2 None; OpBranchConditional %skips %b1 %b2
         %b1 = OpLabel; OpReturn
         %b2 = OpLabel; OpStore %q %u32_8; OpReturn; OpFunctionEnd",
    );
    check(&spirv, &[5, 0], &[5, 7, 5]);
}

#[test]
fn an_atomic_through_an_argument_acts_on_shared_memory() {
    let spirv = kernel(
        64,
        "%total = OpVariable %Workgroup_u32 Workgroup; OpStore %total %u32_0
         OpControlBarrier %u32_2 %u32_2 %u32_264; %call = OpFunctionCall %void %add %total %id
         OpControlBarrier %u32_2 %u32_2 %u32_264; %sum = OpLoad %u32 %total; Write %u32_0 %sum
         %Add = OpTypeFunction %void %Workgroup_u32 %u32
         %add = OpFunction %void None %Add; %p = OpFunctionParameter %Workgroup_u32; %n = OpFunctionParameter %u32
         %b0 = OpLabel; %old = OpAtomicIAdd %u32 %p %u32_2 %u32_0 %n; OpReturn; OpFunctionEnd",
    );
    check(&spirv, &[0], &[(0..64).sum()]);
}

#[test]
fn glsl_parameters_stay_copies() {
    let spirv = glsl(
        1,
        "uint g;
         void change(uint a, inout uint b) { a += 1; b += a; o[0] = g; g = 100; }
         void main() { g = i[0]; change(g, g); o[2] = g; }",
    );
    check(&spirv, &[5], &[5, UNTOUCHED, 11]);
}

#[test]
fn a_call_stays_when_it_only_passes_a_global_on() {
    let text = "%g = OpVariable %Private_u32 Private
        OpStore %g %u32_0; %called = OpFunctionCall %void %outer; %after = OpLoad %u32 %g; Write %u32_0 %after
        %Plain = OpTypeFunction %void %Private_u32; %inner = OpFunction %void None %Plain
        %p = OpFunctionParameter %Private_u32; %inner_body = OpLabel; OpStore %p %u32_7; OpReturn; OpFunctionEnd
        %outer = OpFunction %void None %fn_void; %outer_body = OpLabel; %passed = OpFunctionCall %void %inner %g
        OpReturn; OpFunctionEnd";
    check(&kernel(1, text), &[0], &[7]);
}

#[test]
fn a_variable_takes_the_result_of_a_call_that_also_writes_it() {
    let text = "%x = OpVariable %Function_u32 Function
        %result = OpFunctionCall %u32 %both %x; OpStore %x %result; %lane = Read %u32_0
        OpSelectionMerge %on None; OpSwitch %lane %on 9 %again; %again = OpLabel; OpStore %x %lane; OpBranch %on
        %on = OpLabel; %after = OpLoad %u32 %x; Write %u32_0 %after
        %Both = OpTypeFunction %u32 %Function_u32; %both = OpFunction %u32 None %Both
        %p = OpFunctionParameter %Function_u32; %body = OpLabel; OpStore %p %u32_1; OpReturnValue %u32_2; OpFunctionEnd";
    check(&kernel(1, text), &[0], &[2]);
}
