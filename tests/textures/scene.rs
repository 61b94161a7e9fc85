//! A renderer in small: it binds what reflection lists, and fills the scale slots that it names.

use std::sync::LazyLock;

use glslgen::{
    Error, Host, Module, Options, PipelineState, Request, ResourceKind, Shader, Stage,
    SupportBlock, Target, Translator,
};

use crate::harness::{self, Job, Plain, Resource, Sampler, Slot, Topology};
use crate::shaders::{MOST_RESULTS, RESULTS, Table, glsl};
use crate::support::{self, Run, TARGETS};

/// The slot in the source, whatever the kind; for a traced handle, the offset of its word.
pub type Key = u32;

#[derive(Clone)]
pub struct Scene {
    pub state: PipelineState,
    hosts: Vec<Host>,
    resources: Vec<(Key, Vec<Resource>)>,
    scales: Vec<(Key, Vec<f32>)>,
    codes: Vec<&'static str>,
    tolerance: f32,
}

pub struct Ran {
    pub run: Run,
    slots: Vec<(Key, Slot)>,
}

impl Ran {
    pub fn read<T: Plain>(&self, key: Key) -> Vec<T> {
        self.run.read(self.slots.iter().find(|slot| slot.0 == key).unwrap().1)
    }
}

pub fn fullscreen() -> &'static Module {
    static MODULE: LazyLock<Module> = LazyLock::new(|| {
        let source = "layout(location = 0) in vec4 corner; void main() { gl_Position = corner; }";
        glsl(harness::Stage::Vertex, source)
    });
    &MODULE
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|it| it.code()).collect()
}

impl Scene {
    pub fn new() -> Self {
        Self {
            state: PipelineState::default(),
            hosts: TARGETS.map(Host::portable).into(),
            resources: vec![(RESULTS, vec![Resource::storage(&[[0u32; 4]; MOST_RESULTS + 1])])],
            scales: Vec::new(),
            codes: Vec::new(),
            tolerance: 0.0,
        }
    }

    pub fn bind(self, key: Key, resource: Resource) -> Self {
        self.bind_array(key, [resource])
    }

    pub fn bind_array(mut self, key: Key, elements: impl IntoIterator<Item = Resource>) -> Self {
        self.resources.insert(0, (key, elements.into_iter().collect()));
        self
    }

    /// Turns render scale on, and gives the scale of each of a resource's elements.
    pub fn scaled(mut self, key: Key, scales: &[f32]) -> Self {
        self.state.render_scale = true;
        self.scales.insert(0, (key, scales.into()));
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut PipelineState)) -> Self {
        change(&mut self.state);
        self
    }

    pub fn on(mut self, target: Target) -> Self {
        self.hosts.retain(|host| Options::for_host(host.clone()).target == target);
        self
    }

    pub fn hosts(mut self, change: impl Fn(Host) -> Host) -> Self {
        self.hosts = self.hosts.into_iter().map(change).collect();
        self
    }

    pub fn without(self, extension: &str) -> Self {
        self.hosts(|host| host.without_extension(extension))
    }

    pub fn lacking(self, feature: &str) -> Self {
        self.hosts(|host| host.with_feature(feature, false).unwrap())
    }

    /// The diagnostics that a table's shader gets.
    pub fn reporting(self, codes: &[&'static str]) -> Self {
        Self { codes: codes.into(), ..self }
    }

    pub fn within(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// For each host.
    pub fn try_emit(&self, module: &Module) -> Vec<Result<Shader, Error>> {
        let request = Request::new().state(self.state.clone());
        let emit = |host: &Host| {
            let mut translator = Translator::new(Options::for_host(host.clone()));
            let shader = translator.emit(module, &request)?;
            let text = translator.emit_ir(module, &request).unwrap();
            translator.read(text.as_bytes()).unwrap_or_else(|error| panic!("{text}\n{error}"));
            Ok(shader)
        };
        assert!(!self.hosts.is_empty());
        self.hosts.iter().map(emit).collect()
    }

    #[track_caller]
    pub fn emit(&self, module: &Module) -> Vec<Shader> {
        self.try_emit(module).into_iter().map(Result::unwrap).collect()
    }

    /// Every host refuses the module with these words.
    #[track_caller]
    pub fn assert_refused(&self, module: &Module, words: &[&str]) {
        for error in self.try_emit(module).into_iter().map(|it| it.unwrap_err().to_string()) {
            assert!(words.iter().all(|word| error.contains(word)), "{error}");
        }
    }

    /// Runs a pipeline on each host.
    #[track_caller]
    pub fn run(&self, job: &Job, modules: &[&Module], mut check: impl FnMut(&Ran)) {
        let stages = Vec::from_iter(modules.iter().map(|module| self.emit(module)));
        for host in 0..self.hosts.len() {
            check(&self.run_shaders(job, stages.iter().map(|it| it[host].clone()).collect()));
        }
    }

    /// Returns each shader that it ran.
    #[track_caller]
    pub fn check(&self, table: &Table) -> Vec<Shader> {
        let mut shaders = Vec::new();
        for module in &table.modules {
            let (job, modules) = match module.entry_points().next().unwrap().1 {
                Stage::Fragment => (Job::fullscreen(2, 2), vec![fullscreen(), module]),
                Stage::Vertex => (Job::draw(Topology::Triangles, 0..3), vec![module]),
                _ => (Job::compute([1; 3]), vec![module]),
            };
            self.run(&job, &modules, |ran| {
                let mut wrong = String::new();
                for ((row, expected), found) in table.rows.iter().zip(ran.read::<[f32; 4]>(RESULTS))
                {
                    let found = &found[..expected.len()];
                    if !found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= self.tolerance) {
                        wrong += &format!("\n{row} is {found:?}, not {expected:?}");
                    }
                }
                let shader = ran.run.shaders.last().unwrap();
                assert!(wrong.is_empty(), "on {:?}:{wrong}", shader.target());
                assert_eq!(codes(shader), self.codes);
                shaders.push(shader.clone());
            });
        }
        shaders
    }

    fn run_shaders(&self, job: &Job, shaders: Vec<Shader>) -> Ran {
        let (mut job, mut block, mut slots) = (job.clone(), SupportBlock::default(), Vec::new());
        for shader in &shaders {
            for resource in shader.reflection().resources() {
                if resource.kind() == ResourceKind::Support {
                    continue;
                }
                let source = resource.source_binding().map_or(Key::MAX, |it| it.slot);
                let key = resource.handle().map_or(source, |it| it.word().offset);
                let scales = self.scales.iter().find(|it| it.0 == key);
                if let Some((first, (_, scales))) = resource.scale_slot().zip(scales) {
                    (first..)
                        .zip(scales)
                        .for_each(|it| block.set_scale(shader.stage(), it.0, *it.1));
                }
                let at = resource.binding().unwrap();
                let slot = match shader.target() {
                    Target::Vulkan => Slot::vulkan(at.set, at.slot),
                    _ => Slot::opengl(at.slot),
                };
                if !slots.contains(&(key, slot)) {
                    slots.push((key, slot));
                    let units = 0..resource.count().unwrap();
                    job = job.bind_array(slot, units.map(|unit| self.unit(resource, key, unit)));
                }
            }
        }
        Ran { run: support::run_with_support(&job, shaders, &block), slots }
    }

    fn element(&self, key: Key, index: u32) -> Resource {
        let found = self.resources.iter().find(|it| it.0 == key);
        found.unwrap_or_else(|| panic!("nothing is bound for {key}")).1[index as usize].clone()
    }

    fn unit(&self, resource: glslgen::Resource<'_>, key: Key, unit: u32) -> Resource {
        let count = resource.sampler().map_or(1, |sampler| sampler.count());
        let sampler = resource.sampler().map(|sampler| {
            let index = sampler.element().unwrap_or(unit % count);
            self.element(sampler.source_binding().unwrap().slot, index)
        });
        match (self.element(key, unit / count), sampler) {
            (Resource::Texture(texture), Some(Resource::Sampler(sampler))) => {
                Resource::Combined(texture, sampler)
            }
            (Resource::Texture(texture), _) if resource.kind() == ResourceKind::CombinedTexture => {
                Resource::Combined(texture, Sampler::NEAREST)
            }
            (other, _) => other,
        }
    }
}
