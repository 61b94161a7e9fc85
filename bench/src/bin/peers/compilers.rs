//! What the next compiler takes for glslgen's text, and for SPIRV-Cross's.

use std::time::Duration;

use glslgen::{Options, Stage, Target, Translator};
use glslgen_bench::contest::Outcome;
use glslgen_bench::input::Input;
use glslgen_bench::timing::time;

use crate::harness;
use crate::translators::SpirvCross;

/// An OpenGL context frees its programs only when it goes.
const FILES_PER_CONTEXT: usize = 50;

struct File {
    stage: Stage,
    /// glslgen's, then SPIRV-Cross's.
    texts: [String; 2],
    /// `None` once either text has been refused.
    best: Option<[Duration; 2]>,
}

pub fn shaderc(inputs: Vec<Input>, rounds: usize) -> Outcome {
    use shaderc::ShaderKind as Kind;
    let (compiler, mut options) = (shaderc::Compiler::new()?, shaderc::CompileOptions::new()?);
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
    let kinds = [
        Kind::Vertex,
        Kind::TessControl,
        Kind::TessEvaluation,
        Kind::Geometry,
        Kind::Fragment,
        Kind::Compute,
    ];
    let mut files = translate(&inputs, Target::Vulkan);
    for round in 0..rounds {
        for file in &mut files {
            let kind = kinds[file.stage as usize];
            file.time(round, |text| {
                compiler.compile_into_spirv(text, kind, "text", "main", Some(&options))
            });
        }
    }
    report("shaderc", &files);
    Ok(())
}

/// Each stage is compiled and linked as a separable program.
pub fn opengl(inputs: Vec<Input>, rounds: usize) -> Outcome {
    use harness::Stage::*;
    // SAFETY: no other thread has started.
    unsafe {
        std::env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
        std::env::set_var("__GL_SHADER_DISK_CACHE", "0");
    }
    let stages = [Vertex, TessControl, TessEvaluation, Geometry, Fragment, Compute];
    let mut files = translate(&inputs, Target::OpenGl);
    for round in 0..rounds {
        for files in files.chunks_mut(FILES_PER_CONTEXT) {
            let context = harness::opengl::Context::new();
            for file in files {
                let stage = stages[file.stage as usize];
                file.time(round, |text| {
                    harness::opengl::link_in(&context, &[(stage, text)], true, &[])
                });
            }
        }
    }
    report("OpenGL", &files);
    Ok(())
}

fn translate(inputs: &[Input], target: Target) -> Vec<File> {
    let (mut translator, peer) =
        (Translator::new(Options::new(target)), SpirvCross::for_target(target));
    let both = |input: &Input| {
        let shader = translator.translate(&input.bytes).ok()?;
        let texts = [shader.glsl().into(), peer.text(input).ok()?.to_string()];
        Some(File { stage: shader.stage(), texts, best: Some([Duration::MAX; 2]) })
    };
    inputs.iter().filter_map(both).collect()
}

impl File {
    /// The second gains from the first, so they take turns.
    fn time<T, E>(&mut self, round: usize, compile: impl Fn(&str) -> Result<T, E>) {
        for side in [round % 2, 1 - round % 2] {
            self.best.take_if(|best| time(&mut best[side], || compile(&self.texts[side])).is_err());
        }
    }
}

fn report(compiler: &str, files: &[File]) {
    let compiled = || files.iter().filter(|file| file.best.is_some());
    let [ours, theirs] =
        [0, 1].map(|side| files.iter().filter_map(|file| Some(file.best?[side])).sum::<Duration>());
    let [our_bytes, their_bytes] =
        [0, 1].map(|side| compiled().map(|file| file.texts[side].len()).sum::<usize>());
    println!("{compiler}, on the {} files of which it takes both texts", compiled().count());
    println!("  SPIRV-Cross's: {theirs:.2?} for {their_bytes} bytes");
    println!(
        "  glslgen's: {ours:.2?} for {our_bytes} bytes; {:.3} of the time",
        ours.div_duration_f64(theirs)
    );
}
