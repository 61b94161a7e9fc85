//! What every fuzz target demands: no panic, and text that compiles wherever there is no error.

mod circumstances;
pub mod mutate;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use glslgen::{Module, Shader, SpirvCompiler, Stage, Target, Translator};

pub use circumstances::translator_for;
use circumstances::{neighbours_for, request_for};

/// Debian's glslang does not know these, or not for SPIR-V, which is all that shaderc makes.
const NOT_COMPILED: [&str; 5] = [
    "GL_ARB_bindless_texture",
    "GL_EXT_shader_quad_control",
    "GL_EXT_texture_shadow_lod : require",
    "GL_INTEL_fragment_shader_ordering",
    "GL_NV_shader_atomic_float",
];

/// A limit of Debian's glslang that `docs/targets.md` tells of.
const KNOWN_LIMIT: &str = "specialization-constant id is too large";

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn check_file(input: &[u8]) {
    let mut translator = translator_for(input);
    if let Ok(module) = translator.read(input) {
        check_module(&mut translator, &module, input);
    }
}

pub fn check_module(translator: &mut Translator, module: &Module, input: &[u8]) {
    let request = request_for(input);
    let Ok(shader) = translator.emit(module, &request) else { return };
    check_compiles(&shader);
    let stages = match (neighbours_for(input), shader.stage()) {
        (None, _) | (_, Stage::Compute) => return,
        (Some([_, fragment]), Stage::Vertex) => vec![module, fragment],
        (Some([vertex, _]), Stage::Fragment) => vec![vertex, module],
        (Some([vertex, fragment]), _) => vec![vertex, module, fragment],
    };
    if let Ok(pipeline) = translator.link(stages, &request) {
        pipeline.shaders().iter().for_each(check_compiles);
    }
}

fn check_compiles(shader: &Shader) {
    static COMPILER: LazyLock<SpirvCompiler> =
        LazyLock::new(|| SpirvCompiler::new().expect("shaderc starts"));
    static SEEN: LazyLock<Mutex<HashSet<u64>>> = LazyLock::new(Mutex::default);
    let text = shader.glsl();
    let is_new = SEEN.lock().expect("there is one thread").insert(hash(text));
    if !is_new || NOT_COMPILED.iter().any(|extension| text.contains(extension)) {
        return;
    }
    let outcome = match shader.target() {
        Target::Vulkan => COMPILER.compile(shader).map(drop).map_err(|error| error.to_string()),
        _ => compile_for_opengl(shader).map_err(|error| error.to_string()),
    };
    if let Err(error) = outcome
        && !error.contains(KNOWN_LIMIT)
    {
        panic!("{}: {error}\n{text}", shader.target());
    }
}

fn compile_for_opengl(shader: &Shader) -> shaderc::Result<()> {
    use shaderc::{Limit, ShaderKind};
    static COMPILER: LazyLock<shaderc::Compiler> =
        LazyLock::new(|| shaderc::Compiler::new().expect("shaderc starts"));
    let mut options = shaderc::CompileOptions::new()?;
    options.set_target_env(shaderc::TargetEnv::OpenGL, shaderc::EnvVersion::OpenGL4_5 as u32);
    if shader.glsl().contains("GL_KHR_shader_subgroup") {
        options.set_target_spirv(shaderc::SpirvVersion::V1_3);
    }
    options.set_auto_map_locations(true);
    options.set_auto_bind_uniforms(true);
    // glslang's own are below the hosts', which the translator has checked.
    for limit in [
        Limit::MaxCombinedTextureImageUnits,
        Limit::MaxAtomicCounterBindings,
        Limit::MaxProgramTexelOffset,
        Limit::MaxComputeWorkGroupSizeX,
        Limit::MaxComputeWorkGroupSizeY,
        Limit::MaxComputeWorkGroupSizeZ,
        Limit::MaxGeometryOutputVertices,
        Limit::MaxTransformFeedbackInterleavedComponents,
    ] {
        options.set_limit(limit, 1 << 16);
    }
    options.set_limit(Limit::MinProgramTexelOffset, -(1 << 16));
    let kind = match shader.stage() {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::TessellationControl => ShaderKind::TessControl,
        Stage::TessellationEvaluation => ShaderKind::TessEvaluation,
        Stage::Geometry => ShaderKind::Geometry,
        Stage::Fragment => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    COMPILER.compile_into_spirv(shader.glsl(), kind, "shader", "main", Some(&options)).map(drop)
}
