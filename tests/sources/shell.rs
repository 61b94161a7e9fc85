//! A compute shader around a few lines of SPIR-V assembly.

use crate::support::Spirv;

/// The lines that a test adds to each section.
#[derive(Clone, Copy, Default)]
pub struct Shell<'a> {
    pub capabilities: &'a str,
    pub decorations: &'a str,
    pub declarations: &'a str,
    pub code: &'a str,
}

impl Shell<'_> {
    /// The shader stores the `uint`s `%r0` and on, which the code makes, at binding 0.
    pub fn storing(self, results: u32) -> Spirv {
        let Self { capabilities, decorations, declarations, code } = self;
        let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..results).map(line));
        let indices = each(&|n| format!("%index{n} = OpConstant %uint {n}\n"));
        let stores = each(&|n| {
            format!(
                "%to{n} = OpAccessChain %word %buffer %index0 %index{n}\nOpStore %to{n} %r{n}\n"
            )
        });
        let variables = declarations.lines().filter(|line| line.contains("OpVariable"));
        let interface = Vec::from_iter(variables.filter_map(|it| it.split_whitespace().next()));
        let interface = interface.join(" ");
        let text = format!(
            r#"OpCapability Shader
            OpCapability Float64
            {capabilities}
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %buffer {interface}
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %words ArrayStride 4
            OpDecorate %Buffer Block
            OpMemberDecorate %Buffer 0 Offset 0
            OpDecorate %buffer DescriptorSet 0
            OpDecorate %buffer Binding 0
            {decorations}
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %float = OpTypeFloat 32
            %words = OpTypeRuntimeArray %uint
            %Buffer = OpTypeStruct %words
            %block = OpTypePointer StorageBuffer %Buffer
            %word = OpTypePointer StorageBuffer %uint
            %buffer = OpVariable %block StorageBuffer
            {indices}
            {declarations}
            %main = OpFunction %void None %action
            %entry = OpLabel
            {code}
            {stores}
            OpReturn
            OpFunctionEnd"#
        );
        Spirv::assemble_for("vulkan1.1spv1.4", &text)
    }
}

pub fn compute(declarations: &str, code: &str, results: u32) -> Spirv {
    Shell { declarations, code, ..Shell::default() }.storing(results)
}
