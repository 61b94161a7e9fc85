use glslgen::{ErrorKind, Request, Target};

use crate::shell::Shell;
use crate::support::{Spirv, TARGETS, compile};

fn store_to_unsigned_image(extension: &str) -> Spirv {
    let text = format!(
        r#"OpCapability Shader
        OpCapability StorageImageWriteWithoutFormat
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %image
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %image DescriptorSet 0
        OpDecorate %image Binding 0
        OpDecorate %image NonReadable
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %pair = OpTypeVector %uint 2
        %four = OpTypeVector %uint 4
        %at = OpConstantNull %pair
        %texel = OpConstantNull %four
        %Image = OpTypeImage %uint 2D 0 0 0 2 Unknown
        %pointer = OpTypePointer UniformConstant %Image
        %image = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %action
        %entry = OpLabel
        %loaded = OpLoad %Image %image
        OpImageWrite %loaded %at %texel {extension}
        OpReturn
        OpFunctionEnd"#
    );
    Spirv::assemble_for("vulkan1.2", &text)
}

#[test]
fn an_access_with_another_sign_than_the_image_is_refused() {
    for target in TARGETS {
        let same = store_to_unsigned_image("ZeroExtend").translate(target);
        assert!(same.glsl().contains("uimage2D"));
        let other = store_to_unsigned_image("SignExtend").try_translate(target, &Request::new());
        let error = other.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains("another sign"), "{error}");
    }
}

#[test]
fn a_64_bit_image_without_a_format_needs_both_extensions() {
    let spirv = Shell {
        capabilities: r#"OpCapability Int64
            OpCapability Int64ImageEXT
            OpCapability StorageImageReadWithoutFormat
            OpExtension "SPV_EXT_shader_image_int64""#,
        decorations: "OpDecorate %image DescriptorSet 0\nOpDecorate %image Binding 1",
        declarations: "%long = OpTypeInt 64 0
            %four = OpTypeVector %long 4
            %Image = OpTypeImage %long 2D 0 0 0 2 Unknown
            %pair = OpTypeVector %uint 2
            %at = OpConstantNull %pair
            %pointer = OpTypePointer UniformConstant %Image
            %image = OpVariable %pointer UniformConstant",
        code: "%loaded = OpLoad %Image %image
            %texel = OpImageRead %four %loaded %at
            %red = OpCompositeExtract %long %texel 0
            %r0 = OpUConvert %uint %red",
    }
    .storing(1);
    let shader = spirv.translate(Target::Vulkan);
    assert!(shader.glsl().contains("GL_EXT_shader_image_load_formatted"), "{}", shader.glsl());
    compile(&shader);
}
