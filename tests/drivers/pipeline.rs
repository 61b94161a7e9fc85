//! Runs the stages of a draw, translated apart, in every way that a renderer might.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use glslgen::{ResourceKind, Shader, Target};

use crate::harness::{Job, Output, Plain, Resource, Slot, Stage, opengl};
use crate::support::{self, Spirv};

/// Passes on the position of [`Job::fullscreen`].
pub fn fullscreen_vertex() -> (Stage, Spirv) {
    static SPIRV: LazyLock<Spirv> = LazyLock::new(|| {
        let source = "layout(location = 0) in vec4 corner; void main() { gl_Position = corner; }";
        Spirv::glsl(Stage::Vertex, source)
    });
    (Stage::Vertex, SPIRV.clone())
}

pub fn glsl(stage: Stage, source: &str) -> (Stage, Spirv) {
    (stage, Spirv::glsl(stage, source))
}

/// A set and a binding in the source.
pub type Source = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// The source on Vulkan, which checks the test's own expectations.
    Untranslated,
    Vulkan,
    Linked,
    Separable,
}

pub struct Pipeline {
    job: Job,
    stages: Vec<(Stage, Spirv)>,
    descriptors: Vec<(Source, Vec<Resource>)>,
    push_constants: Option<Resource>,
    ways: Vec<Way>,
}

/// What a draw left behind, with resources named as in the source.
pub struct Drawn {
    pub output: Output,
    slots: Vec<(Source, Slot)>,
}

impl Drawn {
    pub fn read<T: Plain>(&self, source: Source) -> Vec<T> {
        self.output.read(self.slots.iter().find(|slot| slot.0 == source).unwrap().1)
    }
}

impl Pipeline {
    pub fn new(job: Job, stages: impl IntoIterator<Item = (Stage, Spirv)>) -> Self {
        let (stages, descriptors) = (Vec::from_iter(stages), Vec::new());
        let ways = vec![Way::Untranslated, Way::Vulkan, Way::Linked, Way::Separable];
        Self { job, stages, descriptors, push_constants: None, ways }
    }

    /// A fragment shader over the whole target.
    pub fn fragment(width: u32, height: u32, shader: Spirv) -> Self {
        let stages = [fullscreen_vertex(), (Stage::Fragment, shader)];
        Self::new(Job::fullscreen(width, height), stages).except(&[Way::Separable])
    }

    /// Each use says why.
    pub fn except(mut self, ways: &[Way]) -> Self {
        self.ways.retain(|way| !ways.contains(way));
        self
    }

    pub fn bind(self, source: Source, resource: Resource) -> Self {
        self.bind_array(source, [resource])
    }

    pub fn bind_array(mut self, source: Source, all: impl IntoIterator<Item = Resource>) -> Self {
        self.descriptors.push((source, Vec::from_iter(all)));
        self
    }

    pub fn push_constants<T: Plain>(mut self, values: &[T]) -> Self {
        self.job = self.job.push_constants(values);
        self.push_constants = Some(Resource::uniform(values));
        self
    }

    #[track_caller]
    pub fn assert_pixels(&self, expected: &[[f32; 4]]) {
        self.check(|drawn| assert_eq!(drawn.output.pixels(), expected));
    }

    /// Checks the stages as they are and optimised, and reports every way that fails.
    #[track_caller]
    pub fn check(&self, check: impl Fn(&Drawn)) {
        let optimized = self.stages.iter().map(|(stage, spirv)| (*stage, spirv.optimized()));
        let mut failures = Vec::new();
        for (form, stages) in [("plain", &self.stages), ("optimised", &optimized.collect())] {
            for &way in &self.ways {
                let mut shaders = Vec::new();
                if way == Way::Untranslated && form != "plain" {
                    continue;
                }
                let attempt = || check(&self.draw(way, stages, &mut shaders));
                if catch_unwind(AssertUnwindSafe(attempt)).is_err() {
                    failures.push(format!("{way:?} ({form})"));
                    let text = String::from_iter(shaders.iter().map(Shader::glsl));
                    eprintln!("=== {way:?} ({form})\n{text}=== end");
                }
            }
        }
        assert!(failures.is_empty(), "wrong on {}", failures.join(", "));
    }

    fn draw(&self, way: Way, stages: &[(Stage, Spirv)], shaders: &mut Vec<Shader>) -> Drawn {
        let on_opengl = matches!(way, Way::Linked | Way::Separable);
        if way != Way::Untranslated {
            let target = if on_opengl { Target::OpenGl } else { Target::Vulkan };
            shaders.extend(stages.iter().map(|(_, spirv)| {
                let mut o = glslgen::Options::new(target);
                o.separable = way == Way::Separable;
                glslgen::Translator::new(o).translate(&spirv.bytes()).unwrap()
            }));
        }
        let bindings = if on_opengl { self.for_opengl(shaders) } else { self.for_vulkan() };
        let (mut job, mut slots) = (self.job.clone(), Vec::new());
        for (source, slot, elements) in bindings {
            job = job.bind_array(slot, elements);
            slots.extend(source.map(|source| (source, slot)));
        }
        let translated = stages.iter().map(|stage| stage.0).zip(&*shaders);
        let texts = Vec::from_iter(translated.clone().map(|(stage, it)| (stage, it.glsl())));
        let output = match way {
            Way::Untranslated => {
                support::run_original(&job, &Vec::from_iter(stages.iter().map(|it| (it.0, &it.1))))
            }
            Way::Vulkan => {
                let compiled = translated.map(|(stage, it)| (stage, support::compile(it)));
                crate::harness::vulkan::run(&job, &Vec::from_iter(compiled))
            }
            Way::Linked => opengl::run(&job, &texts),
            Way::Separable => opengl::run_separable(&job, &texts),
        };
        Drawn { output, slots }
    }

    fn for_vulkan(&self) -> Vec<(Option<Source>, Slot, Vec<Resource>)> {
        let place =
            |(source, all): (Source, _)| (Some(source), Slot::vulkan(source.0, source.1), all);
        self.descriptors.iter().cloned().map(place).collect()
    }

    /// Binds what reflection lists, where it says, and nothing else.
    fn for_opengl(&self, shaders: &[Shader]) -> Vec<(Option<Source>, Slot, Vec<Resource>)> {
        let mut bindings = Vec::new();
        for resource in shaders.iter().flat_map(|shader| shader.reflection().resources()) {
            let source = resource.source_binding().map(|binding| (binding.set, binding.slot));
            let slot = Slot::opengl(resource.binding().unwrap().slot);
            if !bindings.iter().any(|(s, at, _)| (*s, *at) == (source, slot)) {
                let units = (0..resource.count().unwrap()).map(|unit| self.unit(resource, unit));
                bindings.push((source, slot, units.collect()));
            }
        }
        bindings
    }

    fn unit(&self, resource: glslgen::Resource<'_>, unit: u32) -> Resource {
        if resource.kind() == ResourceKind::PushConstants {
            return self.push_constants.clone().unwrap();
        }
        let element = |binding: Option<glslgen::Binding>, index: u32| {
            let source = binding.map(|binding| (binding.set, binding.slot));
            let descriptor = self.descriptors.iter().find(|it| Some(it.0) == source);
            descriptor.unwrap().1[index as usize].clone()
        };
        let count = resource.sampler().map_or(1, |sampler| sampler.count());
        let sampler = resource.sampler().map(|sampler| {
            element(sampler.source_binding(), sampler.element().unwrap_or(unit % count))
        });
        match (element(resource.source_binding(), unit / count), sampler) {
            (Resource::Texture(texture), Some(Resource::Sampler(sampler))) => {
                Resource::Combined(texture, sampler)
            }
            (Resource::Texture(texture), None) => {
                Resource::Combined(texture, crate::harness::Sampler::NEAREST)
            }
            (other, _) => other,
        }
    }
}
