//! Translates listings, binds resources by register, and runs a job on both drivers.
//!
//! ```ignore
//! let case = Case::compute([1, 1, 1]).bind("u0", Resource::storage(&[0u32; 4]));
//! for run in case.run(&[listing]) {
//!     assert_eq!(run.view::<u32>("u0"), [1, 2, 3, 4]); // A failure prints the generated text.
//! }
//! ```

#![allow(dead_code, reason = "each kind of test uses a part")]

use std::collections::HashMap;
use std::ops::Deref;

use glslgen::{
    Error, Options, Request, ResourceKind, Shader, Stage, SupportBlock, Target, Translator,
};

use crate::assembler::assemble;
use crate::coverage;
use crate::harness::{Job, Plain, Resource, Sampler, Slot, Texture};
use crate::registers::{self, register_of};
use crate::support::{self, TARGETS};

/// Covers the target of [`Job::fullscreen`]. `TEXCOORD 1` is the position in clip space.
pub const FULLSCREEN: &str = "vs_4_0
    dcl_input v0.xyzw
    dcl_output_siv o0.xyzw, position
    dcl_output o1.xyzw
    mov o0.xyzw, v0.xyzw
    mov o1.xyzw, v0.xyzw
    ret";

pub fn try_translate(listing: &str, options: &Options) -> Result<Shader, Error> {
    let shader = Translator::new(options.clone()).translate(&assemble(listing))?;
    coverage::note_translation(listing, &shader);
    Ok(shader)
}

#[track_caller]
pub fn translate(listing: &str, target: Target) -> Shader {
    try_translate(listing, &Options::new(target)).unwrap_or_else(|error| panic!("{error}"))
}

/// The message with which a listing is refused.
#[track_caller]
pub fn refusal(listing: &str) -> String {
    match try_translate(listing, &Options::default()) {
        Ok(shader) => panic!("it was translated:\n{}", shader.glsl()),
        Err(error) => error.to_string(),
    }
}

#[derive(Clone)]
pub struct Case {
    pub job: Job,
    /// Its target is replaced.
    pub options: Options,
    pub request: Request,
    pub support: SupportBlock,
    bound: HashMap<String, Resource>,
}

pub struct Run {
    run: support::Run,
    views: HashMap<String, (Slot, usize)>,
}

impl Case {
    pub fn new(job: Job) -> Self {
        let (options, request, support, bound) = Default::default();
        Self { job, options, request, support, bound }
    }

    pub fn compute(workgroups: [u32; 3]) -> Self {
        Self::new(Job::compute(workgroups))
    }

    /// For all stages. A register is `b0`, `t1`, `s2` or `u3`, or `t1,space2`.
    pub fn bind(mut self, register: &str, resource: Resource) -> Self {
        self.bound.insert(register.into(), resource);
        self
    }

    pub fn texture(self, register: &str, texture: Texture) -> Self {
        self.bind(register, Resource::Texture(texture))
    }

    pub fn sampler(self, register: &str, sampler: Sampler) -> Self {
        self.bind(register, Resource::Sampler(sampler))
    }

    /// On each driver in turn. Several stages are linked.
    pub fn run(&self, listings: &[&str]) -> impl Iterator<Item = Run> {
        TARGETS.into_iter().map(|target| self.run_shaders(self.translate(target, listings)))
    }

    #[track_caller]
    pub fn translate(&self, target: Target, listings: &[&str]) -> Vec<Shader> {
        let mut options = self.options.clone();
        options.target = target;
        let mut translator = Translator::new(options);
        let modules = listings.iter().map(|listing| translator.read(&assemble(listing)));
        let shaders =
            Result::<Vec<_>, _>::from_iter(modules).and_then(|modules| match &modules[..] {
                [module] => translator.emit(module, &self.request).map(|shader| vec![shader]),
                _ => Ok(translator.link(&modules, &self.request)?.into_shaders()),
            });
        let shaders = shaders.unwrap_or_else(|error| panic!("refused for {target}: {error}"));
        // Linking may add a stage.
        let own = shaders
            .iter()
            .filter(|it| it.stage() != Stage::Geometry || shaders.len() == listings.len());
        listings.iter().zip(own).for_each(|(listing, it)| coverage::note_translation(listing, it));
        shaders
    }

    /// On the driver that they were translated for.
    #[track_caller]
    pub fn run_shaders(&self, shaders: Vec<Shader>) -> Run {
        let (mut job, mut views, mut taken) = (self.job.clone(), HashMap::new(), Vec::new());
        for shader in &shaders {
            coverage::note_run(shader);
            let resources = shader.reflection().resources();
            for resource in resources.filter(|it| it.kind() != ResourceKind::Support) {
                let Some(at) = resource.binding() else { continue };
                let slot = match shader.target() {
                    Target::Vulkan => Slot::vulkan(at.set, at.slot),
                    _ => Slot::opengl(at.slot),
                };
                if taken.contains(&(slot, resource.kind())) {
                    continue;
                }
                taken.push((slot, resource.kind()));
                let is_bound = |&unit: &u32| self.bound.contains_key(&register_of(resource, unit));
                let count =
                    resource.count().unwrap_or_else(|| (0..).take_while(is_bound).count() as u32);
                job = job.bind_array(slot, (0..count).map(|unit| self.element(resource, unit)));
                views.extend(
                    (0..count).map(|unit| (register_of(resource, unit), (slot, unit as usize))),
                );
            }
        }
        Run { run: support::run_with_support(&job, shaders, &self.support), views }
    }

    fn element(&self, resource: glslgen::Resource, unit: u32) -> Resource {
        let bound = |register: String| match self.bound.get(&register) {
            Some(resource) => resource.clone(),
            None => panic!("nothing is bound to {register}"),
        };
        let samplers = resource.sampler().map_or(1, |it| it.count());
        let sampler = resource.sampler().and_then(|it| {
            let element = it.element().unwrap_or(unit % samplers);
            Some(bound(registers::name("s", it.source_binding()?, element)))
        });
        match (bound(register_of(resource, unit / samplers)), sampler) {
            (Resource::Texture(texture), Some(Resource::Sampler(it))) => {
                Resource::Combined(texture, it)
            }
            (Resource::Texture(texture), _) if resource.kind() == ResourceKind::CombinedTexture => {
                Resource::Combined(texture, Sampler::NEAREST)
            }
            (other, _) => other,
        }
    }
}

impl Run {
    /// What a view holds afterwards.
    #[track_caller]
    pub fn view<T: Plain>(&self, register: &str) -> Vec<T> {
        let &(slot, element) = self.views.get(register).expect("no shader uses the register");
        self.read_element(slot, element)
    }

    pub fn target(&self) -> Target {
        self.shaders[0].target()
    }
}

impl Deref for Run {
    type Target = support::Run;

    fn deref(&self) -> &support::Run {
        &self.run
    }
}
