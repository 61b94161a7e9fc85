//! Hosts that lack something, and running on them.

use glslgen::{
    Error, Host, Options, PipelineState, Primitive, Request, Shader, Target, Translator,
};

use crate::harness::{Job, Slot, Stage};
use crate::support::{Run, Source, Spirv, run_shaders};

pub const INT64: &[&str] =
    &["GL_ARB_gpu_shader_int64", "GL_EXT_shader_explicit_arithmetic_types_int64"];
pub const FLOAT64: &[&str] = &["float64"];

/// The portable host without some extensions and features.
pub fn without(target: Target, missing: &[&str]) -> Options {
    let remove = |host: Host, name: &&str| match name.starts_with("GL_") {
        true => host.without_extension(name),
        false => host.with_feature(name, false).unwrap(),
    };
    Options::for_host(missing.iter().fold(Host::portable(target), remove))
}

pub fn allowing(mut options: Options, code: &str) -> Options {
    options.allow(code).unwrap();
    options
}

/// With every type that GLSL has.
pub fn glsl(stage: Stage, source: &str) -> Spirv {
    let header = "#extension GL_EXT_shader_explicit_arithmetic_types : require\n";
    Spirv::glsl(stage, &format!("{header}{source}"))
}

/// Also checks that what the passes leave reads back.
#[track_caller]
pub fn emit(options: &Options, source: &[u8]) -> Shader {
    let (mut translator, request) = (Translator::new(options.clone()), Request::new());
    let module = translator.read(source).unwrap();
    let shader = module.emit(options, &request);
    let lowered = translator.emit_ir(&module, &request).unwrap();
    if let Err(error) = translator.read(lowered.as_bytes()) {
        panic!("{error}\n{lowered}");
    }
    shader
}

#[track_caller]
pub fn run(options: &Options, job: &Job, stages: &[&Spirv]) -> Run {
    run_shaders(job, stages.iter().map(|stage| emit(options, &stage.bytes())).collect())
}

#[track_caller]
pub fn refusal(options: &Options, source: &(impl Source + ?Sized)) -> String {
    match source.try_emit(options, &Request::new()) {
        Ok(shader) => panic!("it was translated:\n{}", shader.glsl()),
        Err(error) => error.to_string(),
    }
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

/// Mesa has the types, so only the text shows that they are gone.
#[track_caller]
pub fn assert_lacks(run: &Run, words: &[&str]) {
    for shader in &run.shaders {
        let code = shader.glsl().lines().filter(|line| !line.trim_start().starts_with("//"));
        for (line, word) in code.flat_map(|line| words.iter().map(move |word| (line, word))) {
            assert!(!line.contains(word), "{word} is in {line:?}");
        }
    }
}

/// Where a guest's only buffer is bound.
pub fn slot_of_first_buffer(shader: &Shader) -> Slot {
    let binding = shader.reflection().resources().next().unwrap().binding().unwrap();
    Slot::new(binding.set, binding.slot, binding.slot)
}

#[track_caller]
pub fn link(
    options: &Options,
    state: &PipelineState,
    sources: &[&[u8]],
) -> Result<Vec<Shader>, Error> {
    let mut translator = Translator::new(options.clone());
    let modules = Vec::from_iter(sources.iter().map(|source| translator.read(source).unwrap()));
    Ok(translator.link(&modules, &Request::new().state(state.clone()))?.into_shaders())
}

pub fn drawing(topology: Primitive) -> PipelineState {
    let mut state = PipelineState::default();
    state.topology = Some(topology);
    state
}
