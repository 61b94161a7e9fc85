//! Runs a job through translated shaders.

use std::ops::Deref;
use std::sync::LazyLock;

use glslgen::{Shader, SpirvCompiler, Target};

use super::Spirv;
use crate::harness::{Job, Output, Stage, opengl, vulkan};

pub const TARGETS: [Target; 2] = [Target::OpenGl, Target::Vulkan];

/// What a job left behind. If the test fails while this lives, it prints the generated text.
#[derive(Debug)]
pub struct Run {
    pub shaders: Vec<Shader>,
    output: Output,
}

impl Deref for Run {
    type Target = Output;

    fn deref(&self) -> &Output {
        &self.output
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for shader in &self.shaders {
                eprintln!("--- {:?} for {:?}\n{}", shader.stage(), shader.target(), shader.glsl());
            }
        }
    }
}

/// Translates each stage by itself and runs the job on the target's driver.
#[track_caller]
pub fn run(target: Target, job: &Job, modules: &[&Spirv]) -> Run {
    run_shaders(job, modules.iter().map(|module| module.translate(target)).collect())
}

/// Runs the job on the driver that the shaders were translated for.
#[track_caller]
pub fn run_shaders(job: &Job, shaders: Vec<Shader>) -> Run {
    let mut run = Run { shaders, output: Output::default() };
    run.output = run_quietly(job, &run.shaders);
    run
}

/// The same, where a failure does not print the text.
#[track_caller]
pub fn run_quietly(job: &Job, shaders: &[Shader]) -> Output {
    let (target, shaders) = (shaders[0].target(), shaders.iter());
    if target == Target::Vulkan {
        vulkan::run(job, &Vec::from_iter(shaders.map(|shader| (stage(shader), compile(shader)))))
    } else {
        opengl::run(job, &Vec::from_iter(shaders.map(|shader| (stage(shader), shader.glsl()))))
    }
}

/// Runs the modules on Vulkan as they are, for reference.
#[track_caller]
pub fn run_original(job: &Job, modules: &[(Stage, &Spirv)]) -> Output {
    vulkan::run(job, &Vec::from_iter(modules.iter().map(|(stage, module)| (*stage, &module.words))))
}

/// SPIR-V for a shader that was translated for Vulkan.
#[track_caller]
pub fn compile(shader: &Shader) -> Vec<u32> {
    static COMPILER: LazyLock<SpirvCompiler> = LazyLock::new(|| SpirvCompiler::new().unwrap());
    match COMPILER.compile(shader) {
        Ok(words) => words,
        Err(error) => panic!("{error}"),
    }
}

pub fn stage(shader: &Shader) -> Stage {
    match shader.stage() {
        glslgen::Stage::Vertex => Stage::Vertex,
        glslgen::Stage::TessellationControl => Stage::TessControl,
        glslgen::Stage::TessellationEvaluation => Stage::TessEvaluation,
        glslgen::Stage::Geometry => Stage::Geometry,
        glslgen::Stage::Fragment => Stage::Fragment,
        glslgen::Stage::Compute => Stage::Compute,
        #[allow(unreachable_patterns, reason = "only outside the library can there be more")]
        other => panic!("the harness cannot run a {other} shader"),
    }
}
