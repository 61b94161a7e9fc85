//! Samples that SPIR-V has and the extensions for sparse textures have no function for.

use glslgen::{Host, Options, Request, Target};

use crate::harness::{Compare, Format, Job, Resource, Sampler, Shape, Texture};
use crate::support::{Source, Spirv, TARGETS, compile, run_shaders};

/// Stores the float `%result` that `code` makes of `%texture` and the buffer's vector `%at`.
fn sampling(image: &str, code: &str) -> Spirv {
    let sparse = if code.contains("Sparse") { "OpCapability SparseResidency" } else { "" };
    let text = format!(
        r#"OpCapability Shader
        OpCapability MinLod
        OpCapability SampledCubeArray
        {sparse}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Buffer Block
        OpMemberDecorate %Buffer 0 Offset 0
        OpMemberDecorate %Buffer 1 Offset 16
        OpDecorate %buffer DescriptorSet 0
        OpDecorate %buffer Binding 0
        OpDecorate %uniform DescriptorSet 0
        OpDecorate %uniform Binding 1
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %int = OpTypeInt 32 1
        %float = OpTypeFloat 32
        %two = OpTypeVector %float 2
        %three = OpTypeVector %float 3
        %four = OpTypeVector %float 4
        %flat2 = OpConstantNull %two
        %flat3 = OpConstantNull %three
        %one = OpConstant %float 1
        %Told = OpTypeStruct %int %float
        %Buffer = OpTypeStruct %four %float
        %block = OpTypePointer StorageBuffer %Buffer
        %buffer = OpVariable %block StorageBuffer
        %Image = OpTypeImage %float {image} 0 1 Unknown
        %Texture = OpTypeSampledImage %Image
        %pointer = OpTypePointer UniformConstant %Texture
        %uniform = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %action
        %entry = OpLabel
        %before = OpLoad %Buffer %buffer
        %at = OpCompositeExtract %four %before 0
        %depth = OpCompositeExtract %float %before 1
        %texture = OpLoad %Texture %uniform
        {code}
        %after = OpCompositeConstruct %Buffer %at %result
        OpStore %buffer %after
        OpReturn
        OpFunctionEnd"#
    );
    Spirv::assemble_for("vulkan1.1", &text)
}

#[test]
fn a_projective_sample_may_have_a_least_level() {
    let spirv = sampling(
        "2D 1 0",
        "%result = OpImageSampleProjDrefExplicitLod %float %texture %at %depth \
            Grad|MinLod %flat2 %flat2 %one",
    );
    // Only the texel at (1, 0) of level 1 has the depth 1 / 4.
    let texture = Texture::new(Shape::D2, Format::Depth32f, [4, 4, 1], &[0f32; 16])
        .mip(&[0f32, 0.25, 0.0, 0.0]);
    let job = Job::compute([1; 3])
        .bind(0, Resource::storage(&[3f32, 1.0, 4.0, 0.0, 1.0]))
        .bind(1, Resource::Combined(texture, Sampler::NEAREST.compare(Compare::Equal)));
    for target in TARGETS {
        // Mesa lacks it.
        let host = Host::portable(target).without_extension("GL_ARB_sparse_texture_clamp");
        let shader = spirv.emit(&Options::for_host(host), &Request::new());
        assert_eq!(run_shaders(&job, vec![shader]).read::<f32>(0)[4], 1.0);
    }
    let native = spirv.translate(Target::Vulkan);
    assert!(native.glsl().contains("textureGradClampARB("), "{}", native.glsl());
    compile(&native);
}

#[test]
fn a_comparison_against_a_cube_array_asks_for_residency_apart() {
    for operands in ["Grad %flat3 %flat3", "Grad|MinLod %flat3 %flat3 %one", "Lod %depth"] {
        let code = format!(
            "%told = OpImageSparseSampleDrefExplicitLod %Told %texture %at %depth {operands}
            %code = OpCompositeExtract %int %told 0
            %outcome = OpCompositeExtract %float %told 1
            %number = OpConvertSToF %float %code
            %result = OpFAdd %float %number %outcome"
        );
        let shader = sampling("Cube 1 1", &code).translate(Target::Vulkan);
        assert!(shader.diagnostics().iter().any(|it| it.code() == "residency-assumed"));
        assert!(!shader.glsl().contains("sparseTextureGrad"), "{}", shader.glsl());
        compile(&shader);
    }
}
