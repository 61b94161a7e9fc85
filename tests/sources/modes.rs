use glslgen::{Request, Target};

use crate::support::{Spirv, compile};

/// `sizes` are among `%x` and `%y`, which are open with a default of 1, and `%one`.
fn with_derivatives(group: &str, sizes: &str) -> Spirv {
    let text = format!(
        r#"OpCapability Shader
        OpCapability ComputeDerivativeGroup{group}NV
        OpExtension "SPV_NV_compute_shader_derivatives"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main DerivativeGroup{group}NV
        OpDecorate %x SpecId 7
        OpDecorate %y SpecId 8
        OpDecorate %size BuiltIn WorkgroupSize
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %three = OpTypeVector %uint 3
        %one = OpConstant %uint 1
        %x = OpSpecConstant %uint 1
        %y = OpSpecConstant %uint 1
        %size = OpSpecConstantComposite %three {sizes}
        %main = OpFunction %void None %action
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#
    );
    Spirv::assemble(&text)
}

#[test]
fn a_size_that_the_pipeline_must_set_stays_open_beside_derivative_groups() {
    for (group, sizes, open) in [("Quads", "%x %y %one", 2), ("Linear", "%x %one %one", 1)] {
        let spirv = with_derivatives(group, sizes);
        let shader = spirv.translate(Target::Vulkan);
        assert!(shader.glsl().contains("local_size_x_id = 7"), "{}", shader.glsl());
        assert_eq!(shader.glsl().matches("_id = ").count(), open);
        compile(&shader);
        assert!(spirv.try_translate(Target::OpenGl, &Request::new()).is_err());
        assert!(spirv.try_translate(Target::Vulkan, &Request::new().specialize(7, 3)).is_err());
    }
    let either = with_derivatives("Linear", "%x %y %one");
    assert!(either.try_translate(Target::Vulkan, &Request::new()).is_err());
}

#[test]
fn attributes_of_main_share_one_list() {
    let text = r#"OpCapability Shader
        OpExtension "SPV_KHR_subgroup_uniform_control_flow"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpExecutionMode %main SubgroupUniformControlFlowKHR
        OpExecutionMode %main !6023
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#;
    // Debian's tools do not know the last mode, MaximallyReconvergesKHR.
    let shader = Spirv::assemble_unchecked("vulkan1.1", text).translate(Target::Vulkan);
    let line = "void main() [[subgroup_uniform_control_flow, maximally_reconverges]] {";
    assert!(shader.glsl().contains(line), "{}", shader.glsl());
}

#[test]
fn native_quad_votes_enable_the_extension_of_votes() {
    // Debian's tools know neither QuadControlKHR nor OpGroupNonUniformQuadAllKHR.
    let text = r#"OpCapability Shader
        OpCapability !5087
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %1 "main"
        OpExecutionMode %1 OriginUpperLeft
        %2 = OpTypeVoid
        %3 = OpTypeFunction %2
        %4 = OpTypeBool
        %5 = OpTypePointer Private %4
        %6 = OpVariable %5 Private
        %1 = OpFunction %2 None %3
        %7 = OpLabel
        %8 = OpLoad %4 %6 None
        OpNop
        !0x000413f6 %4 %9 %8
        OpStore %6 %9
        OpReturn
        OpFunctionEnd"#;
    let shader = Spirv::assemble_unchecked("vulkan1.1", text).translate(Target::Vulkan);
    for part in ["subgroupQuadAll(", "GL_KHR_shader_subgroup_vote : require"] {
        assert!(shader.glsl().contains(part), "{}", shader.glsl());
    }
}
