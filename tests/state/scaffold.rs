//! Draws stages under a state.

use glslgen::{Options, PipelineState, Request, SupportBlock, Translator};

use crate::harness::{Job, Stage, Topology};
use crate::support::{self, Run, Spirv, TARGETS};

/// It gives the depth in red, and marks the pixel in alpha.
pub const MARK: &str = "layout(location = 0) out vec4 color;
    void main() { color = vec4(gl_FragCoord.z, 0, 0, 1); }";
pub const FORWARD: &str = "layout(location = 0) in vec4 position;
    void main() { gl_Position = position; }";

pub fn state(file: &str) -> PipelineState {
    PipelineState::from_toml(file).unwrap_or_else(|error| panic!("{error}"))
}

pub fn glsl(stage: Stage, source: &str) -> Vec<u8> {
    Spirv::glsl(stage, source).bytes()
}

pub fn mark() -> Vec<u8> {
    glsl(Stage::Fragment, MARK)
}

pub fn points(positions: &[[f32; 4]], size: u32) -> Job {
    Job::draw(Topology::Points, 0..positions.len() as u32)
        .attribute(0, positions)
        .target(size, size)
}

/// Each stage is translated apart. Its IR after the passes must also be readable.
#[track_caller]
pub fn run(
    options: &Options,
    job: &Job,
    stages: &[Vec<u8>],
    file: &str,
    block: &SupportBlock,
) -> Run {
    let (request, mut translator) =
        (Request::new().state(state(file)), Translator::new(options.clone()));
    let mut emit = |bytes: &Vec<u8>| {
        let module = translator.read(bytes)?;
        let lowered = translator.emit_ir(&module, &request)?;
        translator.read(lowered.as_bytes())?;
        translator.emit(&module, &request)
    };
    let shaders = stages.iter().map(|bytes| emit(bytes).unwrap_or_else(|error| panic!("{error}")));
    support::run_with_support(job, shaders.collect(), block)
}

/// `rows` starts with row 0, and has `#` for a marked pixel.
#[track_caller]
pub fn assert_picture_with(
    job: &Job,
    stages: &[Vec<u8>],
    file: &str,
    block: &SupportBlock,
    rows: &[&str],
) {
    for target in TARGETS {
        let run = run(&Options::new(target), job, stages, file, block);
        let letter = |pixel: &[f32; 4]| if pixel[3] > 0.0 { '#' } else { '.' };
        let pixels = run.pixels();
        let found =
            pixels.chunks(rows[0].len()).map(|row| String::from_iter(row.iter().map(letter)));
        assert_eq!(Vec::from_iter(found), rows, "{target:?} with {file}");
    }
}

#[track_caller]
pub fn assert_picture(job: &Job, stages: &[Vec<u8>], file: &str, rows: &[&str]) {
    assert_picture_with(job, stages, file, &SupportBlock::default(), rows);
}
