//! Draws a fragment shader under a state, on both drivers.

use glslgen::{Host, Options, PipelineState, Request, Shader, SupportBlock, Target, Translator};

use crate::harness::{Job, Stage};
use crate::support::{self, Run, Source, Spirv, TARGETS};

const POSITION_ONLY: &str = "glslgen 1
input position: f32x4 location(0)
entry vertex main { gl_Position = position }";

pub fn state(change: impl FnOnce(&mut PipelineState)) -> PipelineState {
    let mut state = PipelineState::default();
    change(&mut state);
    state
}

pub fn fragment(source: &str) -> Spirv {
    Spirv::glsl(Stage::Fragment, source)
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|it| it.code()).collect()
}

pub fn lane(pixels: Vec<[f32; 4]>, lane: usize) -> Vec<f32> {
    pixels.into_iter().map(|pixel| pixel[lane]).collect()
}

pub struct Scene<'a> {
    pub job: Job,
    pub state: PipelineState,
    pub block: SupportBlock,
    pub vertex: Option<&'a Spirv>,
    pub options: fn(Target) -> Options,
}

impl<'a> Scene<'a> {
    pub fn new(job: Job, state: PipelineState) -> Self {
        let options = |target| Options::for_host(Host::portable(target));
        Self { job, state, block: SupportBlock::default(), vertex: None, options }
    }

    pub fn vertex(self, vertex: &'a Spirv) -> Self {
        Self { vertex: Some(vertex), ..self }
    }

    /// Draws with stages that went through the linker.
    #[track_caller]
    pub fn draw_linked(&self, vertex: &Spirv, fragment: &Spirv) -> [Run; 2] {
        TARGETS.map(|target| {
            let mut translator = Translator::new((self.options)(target));
            let modules = [vertex, fragment].map(|it| translator.read(&it.bytes()).unwrap());
            let pipeline = translator.link(&modules, &Request::new().state(self.state.clone()));
            support::run_with_support(&self.job, pipeline.unwrap().into_shaders(), &self.block)
        })
    }

    /// The fragment shader is the last of each run's.
    #[track_caller]
    pub fn draw(&self, fragment: &(impl Source + ?Sized)) -> [Run; 2] {
        TARGETS.map(|target| {
            let (options, request) =
                ((self.options)(target), Request::new().state(self.state.clone()));
            let vertex = match self.vertex {
                Some(vertex) => vertex.emit(&options, &request),
                None => POSITION_ONLY.emit(&options, &request),
            };
            let shaders = vec![vertex, fragment.emit(&options, &request)];
            support::run_with_support(&self.job, shaders, &self.block)
        })
    }
}
