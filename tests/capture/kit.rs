//! Modules from each front end, and the bytes that a pipeline of them captures.

use glslgen::{
    Host, Module, Options, PipelineState, Request, ResourceKind, Shader, SupportBlock, Target,
    Translator,
};

use crate::harness::{Job, Resource, Slot, Stage};
use crate::support::{self, Spirv, TARGETS};

/// What the buffers hold before the draw.
pub const GAP: f32 = -1.0;

pub fn read(bytes: &[u8]) -> Module {
    Translator::new(Options::default()).read(bytes).unwrap_or_else(|error| panic!("{error}"))
}

pub fn glsl(stage: Stage, source: &str) -> Module {
    read(&Spirv::glsl(stage, source).bytes())
}

pub fn text(source: &str) -> Module {
    read(format!("glslgen 1\n{source}").as_bytes())
}

pub fn state(file: &str) -> PipelineState {
    PipelineState::from_toml(file).unwrap_or_else(|error| panic!("{error}"))
}

/// An integer among the floats of a record.
pub fn int(value: i32) -> f32 {
    f32::from_bits(value as u32)
}

pub fn without(target: Target, feature: &str) -> Options {
    Options::for_host(Host::portable(target).with_feature(feature, false).unwrap())
}

/// Each stage by itself, or linked. What the passes leave must read back as text.
pub fn emit(
    options: &Options,
    stages: &[Module],
    state: &PipelineState,
    linked: bool,
) -> Vec<Shader> {
    let (mut translator, request) =
        (Translator::new(options.clone()), Request::new().state(state.clone()));
    if linked {
        let pipeline = translator.link(stages, &request).unwrap_or_else(|error| panic!("{error}"));
        return pipeline.into_shaders();
    }
    let emit = |module| {
        let shader = translator.emit(module, &request).unwrap_or_else(|error| panic!("{error}"));
        read(translator.emit_ir(module, &request).unwrap().as_bytes());
        shader
    };
    stages.iter().map(emit).collect()
}

#[track_caller]
pub fn assert_same_bits(found: &[Vec<f32>], expected: &[&[f32]]) {
    let bits = |words: &[f32]| Vec::from_iter(words.iter().map(|word| word.to_bits()));
    let are_same = found.iter().map(|it| bits(it)).eq(expected.iter().map(|it| bits(it)));
    assert!(are_same, "captured {found:?}, not {expected:?}");
}

/// A draw, and what its four buffers hold afterwards.
pub struct Capture<'a> {
    pub stages: &'a [Module],
    pub state: PipelineState,
    pub job: Job,
    pub block: SupportBlock,
    pub expected: &'a [&'a [f32]],
}

impl Capture<'_> {
    #[track_caller]
    pub fn check_native(&self) {
        for (target, linked) in TARGETS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
            self.check_on(&Options::new(target), linked);
        }
    }

    #[track_caller]
    pub fn check_on(&self, options: &Options, linked: bool) -> support::Run {
        let add_buffer = |job: Job, buffer: &&[f32]| job.capture(&vec![GAP; buffer.len()]);
        let job = self.expected.iter().fold(self.job.clone(), add_buffer);
        let shaders = emit(options, self.stages, &self.state, linked);
        let run = support::run_with_support(&job, shaders, &self.block);
        let found = Vec::from_iter((0..self.expected.len()).map(|it| run.captured::<f32>(it)));
        assert_same_bits(&found, self.expected);
        run
    }

    /// On hosts without transform feedback.
    #[track_caller]
    pub fn check_in_storage(&self) {
        for target in TARGETS {
            let options = without(target, "transform_feedback");
            let shaders = emit(&options, self.stages, &self.state, false);
            assert!(shaders[0].diagnostics().iter().any(|it| it.code() == "capture-in-buffers"));
            let (mut job, mut slots) = (self.job.clone(), vec![None; self.expected.len()]);
            for resource in shaders[0].reflection().resources() {
                if resource.kind() == ResourceKind::CaptureBuffer {
                    let is_it =
                        |&it: &u32| resource.id() == Some(glslgen::ResourceId::capture_buffer(it));
                    let (buffer, place) =
                        ((0..4).find(is_it).unwrap(), resource.binding().unwrap());
                    let slot = Slot::new(place.set, place.slot, place.slot);
                    let length = self.expected[buffer as usize].len();
                    job = job.bind(slot, Resource::storage(&vec![GAP; length]));
                    slots[buffer as usize] = Some(slot);
                }
            }
            let run = support::run_with_support(&job, shaders, &self.block);
            let contents = |(slot, expected): (Option<Slot>, &&[f32])| {
                slot.map_or(vec![GAP; expected.len()], |slot| run.read(slot))
            };
            let found = Vec::from_iter(slots.into_iter().zip(self.expected).map(contents));
            assert_same_bits(&found, self.expected);
        }
    }
}
