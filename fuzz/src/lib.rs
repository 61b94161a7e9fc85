//! What every fuzz target demands: no panic, and text that compiles wherever there is no error.

pub mod mutate;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use glslgen::{Host, Module, Options, Request, Shader, SpirvCompiler, Stage, Target, Translator};

/// The portable hosts are the likeliest, and the others take the fallbacks.
const HOSTS: [&str; 8] = [
    "portable-opengl",
    "portable-vulkan",
    "portable-opengl",
    "portable-vulkan",
    "opengl-4.5",
    "vulkan-1.1",
    "llvmpipe",
    "lavapipe",
];

/// Debian's glslang does not know these, or not for SPIR-V, which is all that shaderc makes.
const NOT_COMPILED: [&str; 4] = [
    "GL_ARB_bindless_texture",
    "GL_EXT_shader_quad_control",
    "GL_EXT_texture_shadow_lod : require",
    "GL_INTEL_fragment_shader_ordering",
];

/// A limit of Debian's glslang that `docs/targets.md` tells of.
const KNOWN_LIMIT: &str = "specialization-constant id is too large";

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The input chooses the host as a whole, so that plain shaders serve as seeds.
pub fn translator_for(input: &[u8]) -> Translator {
    let name = HOSTS[hash(input) as usize % HOSTS.len()];
    Translator::new(Options::for_host(Host::named(name).expect("a built-in host")))
}

pub fn check_file(input: &[u8]) {
    if let Ok(shader) = translator_for(input).translate(input) {
        check_compiles(&shader);
    }
}

pub fn check_module(module: &Module, input: &[u8]) {
    if let Ok(shader) = translator_for(input).emit(module, &Request::new()) {
        check_compiles(&shader);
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
