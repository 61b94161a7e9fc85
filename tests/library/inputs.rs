//! Modules that several tests start from.

use std::fs;

use crate::support::Spirv;

/// The name and bytes of each compiled example.
pub fn examples() -> Vec<(String, Vec<u8>)> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shaders")).unwrap();
    let mut examples: Vec<_> = folder
        .map(|entry| entry.unwrap())
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()))
        .filter(|(name, _)| name.ends_with(".spv"))
        .collect();
    examples.sort();
    assert!(!examples.is_empty());
    examples
}

/// The sections of a compute shader in assembly. `main` loads `%input` from `%word`, a place in a
/// storage buffer, before its body.
#[derive(Default)]
pub struct Compute<'a> {
    pub capabilities: &'a str,
    /// Execution modes, names and decorations.
    pub annotations: &'a str,
    pub declarations: &'a str,
    pub body: &'a str,
    pub functions: &'a str,
}

impl Compute<'_> {
    /// Not validated, since many of the modules are wrong on purpose.
    #[track_caller]
    pub fn assemble(&self) -> Spirv {
        let Self { capabilities, annotations, declarations, body, functions } = self;
        let text = format!(
            r#"OpCapability Shader
            {capabilities}
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            {annotations}
            OpDecorate %Data Block
            OpMemberDecorate %Data 0 Offset 0
            OpDecorate %data DescriptorSet 0
            OpDecorate %data Binding 0
            %void = OpTypeVoid
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %float = OpTypeFloat 32
            %action = OpTypeFunction %void
            %unary = OpTypeFunction %uint %uint
            %zero = OpConstant %uint 0
            %one = OpConstant %uint 1
            %half = OpConstant %float 0.5
            %Data = OpTypeStruct %uint
            %DataPointer = OpTypePointer StorageBuffer %Data
            %WordPointer = OpTypePointer StorageBuffer %uint
            %data = OpVariable %DataPointer StorageBuffer
            {declarations}
            %main = OpFunction %void None %action
            %start = OpLabel
            %word = OpAccessChain %WordPointer %data %zero
            %input = OpLoad %uint %word
            {body}
            OpReturn
            OpFunctionEnd
            {functions}"#
        );
        Spirv::assemble_unchecked("vulkan1.1", &text)
    }
}

/// One entry point of any stage that does nothing, with its execution modes.
#[track_caller]
pub fn empty_stage(capability: &str, model: &str, modes: &[&str]) -> Spirv {
    let modes = Vec::from_iter(modes.iter().map(|mode| format!("OpExecutionMode %main {mode}")));
    let text = format!(
        r#"OpCapability {capability}
        OpMemoryModel Logical GLSL450
        OpEntryPoint {model} %main "main"
        {}
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#,
        modes.join("\n")
    );
    Spirv::assemble_unchecked("vulkan1.2", &text)
}

/// Where each instruction with this opcode starts, in words.
pub fn positions_of(words: &[u32], op: spirv::Op) -> Vec<u32> {
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len());
    let starts = std::iter::successors(Some(5), next);
    starts.filter(|&at| words[at] & 0xffff == op as u32).map(|at| at as u32).collect()
}
