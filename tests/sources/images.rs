use glslgen::{ErrorKind, Request};

use crate::support::{Spirv, TARGETS};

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
