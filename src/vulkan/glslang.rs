//! The call of shaderc.

use super::lengths;
use crate::Stage;

pub(super) const FILE_NAME: &str = "shader";

const GENEROUS_LIMITS: [shaderc::Limit; 9] = [
    shaderc::Limit::MaxClipDistances,
    shaderc::Limit::MaxCullDistances,
    shaderc::Limit::MaxCombinedClipAndCullDistances,
    shaderc::Limit::MaxProgramTexelOffset,
    shaderc::Limit::MaxComputeWorkGroupSizeX,
    shaderc::Limit::MaxComputeWorkGroupSizeY,
    shaderc::Limit::MaxComputeWorkGroupSizeZ,
    shaderc::Limit::MaxGeometryOutputVertices,
    shaderc::Limit::MaxTransformFeedbackInterleavedComponents,
];

/// All that the SPIR-V follows from.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Source {
    pub text: String,
    pub stage: Stage,
    pub needs_vulkan_1_2: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Failure {
    /// With the log.
    Rejected(String),
    Other(String),
}

pub(super) fn compile(compiler: &shaderc::Compiler, source: &Source) -> Result<Vec<u32>, Failure> {
    let failure = |cause| match cause {
        shaderc::Error::CompilationError(_, log) => Failure::Rejected(log),
        other => Failure::Other(other.to_string()),
    };
    let mut options = shaderc::CompileOptions::new().map_err(failure)?;
    let version = match source.needs_vulkan_1_2 {
        true => shaderc::EnvVersion::Vulkan1_2,
        false => shaderc::EnvVersion::Vulkan1_1,
    };
    options.set_target_env(shaderc::TargetEnv::Vulkan, version as u32);
    // glslang's default limits are below what devices have, and the host's have been checked.
    for limit in GENEROUS_LIMITS {
        options.set_limit(limit, 1 << 16);
    }
    options.set_limit(shaderc::Limit::MinProgramTexelOffset, -(1 << 16));
    let kind = match source.stage {
        Stage::Vertex => shaderc::ShaderKind::Vertex,
        Stage::TessellationControl => shaderc::ShaderKind::TessControl,
        Stage::TessellationEvaluation => shaderc::ShaderKind::TessEvaluation,
        Stage::Geometry => shaderc::ShaderKind::Geometry,
        Stage::Fragment => shaderc::ShaderKind::Fragment,
        Stage::Compute => shaderc::ShaderKind::Compute,
    };
    let artifact =
        compiler.compile_into_spirv(&source.text, kind, FILE_NAME, "main", Some(&options));
    Ok(lengths::mark_non_uniform(&source.text, artifact.map_err(failure)?.as_binary()))
}
