//! From text to SPIR-V, through shaderc.

mod lengths;

use std::fmt::{self, Write};

use crate::error::{Result, error, refuse};
use crate::{Error, Shader, Stage, Target};

const FILE_NAME: &str = "shader";

/// Compiles shaders that were translated for Vulkan to SPIR-V.
///
/// The first compilation in a process takes over 100 ms, and that is paid again whenever the last
/// compiler has been dropped. So keep one; all threads can share it.
///
/// ```
/// use glslgen::{Options, SpirvCompiler, Target, Translator};
///
/// let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let shader = Translator::new(Options::new(Target::Vulkan)).translate(&bytes)?;
/// let words = SpirvCompiler::new()?.compile(&shader)?;
/// assert_eq!(words[0], 0x0723_0203);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SpirvCompiler(shaderc::Compiler);

impl SpirvCompiler {
    /// Starts the compiler.
    pub fn new() -> Result<Self, Error> {
        shaderc::Compiler::new()
            .map(Self)
            .map_err(|cause| error!(Compile, "shaderc did not start: {cause}"))
    }

    /// The SPIR-V words, for the oldest Vulkan from 1.1 up that has the features which the source
    /// used, and never for a newer one than the host's.
    pub fn compile(&self, shader: &Shader) -> Result<Vec<u32>, Error> {
        if shader.target() != Target::Vulkan {
            refuse!(
                Request,
                "only a shader that was translated for Vulkan can be compiled to SPIR-V"
            );
        }
        let mut options = shaderc::CompileOptions::new()
            .map_err(|cause| error!(Compile, "shaderc did not start: {cause}"))?;
        let version = if shader.reflection.vulkan_minor < 2 {
            shaderc::EnvVersion::Vulkan1_1
        } else {
            shaderc::EnvVersion::Vulkan1_2
        };
        options.set_target_env(shaderc::TargetEnv::Vulkan, version as u32);
        // glslang's default limits are below what devices have, and the host's have been checked.
        for limit in GENEROUS_LIMITS {
            options.set_limit(limit, 1 << 16);
        }
        options.set_limit(shaderc::Limit::MinProgramTexelOffset, -(1 << 16));
        let kind = match shader.stage() {
            Stage::Vertex => shaderc::ShaderKind::Vertex,
            Stage::TessellationControl => shaderc::ShaderKind::TessControl,
            Stage::TessellationEvaluation => shaderc::ShaderKind::TessEvaluation,
            Stage::Geometry => shaderc::ShaderKind::Geometry,
            Stage::Fragment => shaderc::ShaderKind::Fragment,
            Stage::Compute => shaderc::ShaderKind::Compute,
        };
        match self.0.compile_into_spirv(shader.glsl(), kind, FILE_NAME, "main", Some(&options)) {
            Ok(artifact) => Ok(lengths::mark_non_uniform(shader.glsl(), artifact.as_binary())),
            Err(shaderc::Error::CompilationError(_, log)) => {
                refuse!(Compile, "{}", explain(shader, &log))
            }
            Err(cause) => refuse!(Compile, "shaderc failed: {cause}"),
        }
    }
}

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

impl fmt::Debug for SpirvCompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SpirvCompiler")
    }
}

/// shaderc's first error, with the generated line that it names.
fn explain(shader: &Shader, log: &str) -> String {
    let first = log.lines().find(|line| line.contains("error")).unwrap_or(log);
    let located = first
        .strip_prefix(FILE_NAME)
        .and_then(|rest| rest.strip_prefix(':')?.split_once(": error: "));
    let Some((Ok(number), cause)) = located.map(|(number, cause)| (number.parse::<usize>(), cause))
    else {
        return format!("shaderc rejects the generated text: {}", log.trim());
    };
    let mut message = format!("shaderc rejects line {number} of the generated text: {cause}");
    if let Some(position) = shader.source_position(number) {
        let _ = write!(message, " (from {})", shader.position_unit.describe(position));
    }
    let line = shader.glsl().lines().nth(number.saturating_sub(1)).unwrap_or_default();
    let _ = write!(message, "\n{number:5} | {line}");
    message
}
