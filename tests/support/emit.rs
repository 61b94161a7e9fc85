//! Emits any kind of source with given options, and binds the support block for the result.

use glslgen::{
    Error, Module, Options, Request, ResourceKind, Shader, SupportBlock, Target, Translator,
};

use super::{Run, Spirv, run_shaders};
use crate::harness::{Job, Resource, Slot};

/// SPIR-V, text IR or a module.
pub trait Source {
    fn try_emit(&self, options: &Options, request: &Request) -> Result<Shader, Error>;

    #[track_caller]
    fn emit(&self, options: &Options, request: &Request) -> Shader {
        match self.try_emit(options, request) {
            Ok(shader) => shader,
            Err(error) => panic!("refused for {:?}: {error}", options.target),
        }
    }
}

impl Source for Spirv {
    fn try_emit(&self, options: &Options, request: &Request) -> Result<Shader, Error> {
        Translator::new(options.clone()).translate_with(&self.bytes(), request)
    }
}

impl Source for str {
    fn try_emit(&self, options: &Options, request: &Request) -> Result<Shader, Error> {
        Translator::new(options.clone()).translate_with(self.as_bytes(), request)
    }
}

impl Source for String {
    fn try_emit(&self, options: &Options, request: &Request) -> Result<Shader, Error> {
        self.as_str().try_emit(options, request)
    }
}

impl Source for Module {
    fn try_emit(&self, options: &Options, request: &Request) -> Result<Shader, Error> {
        Translator::new(options.clone()).emit(self, request)
    }
}

/// The job with the block bound wherever a shader's reflection lists it.
pub fn bind_support(job: &Job, shaders: &[Shader], block: &SupportBlock) -> Job {
    let mut slots = Vec::new();
    for shader in shaders {
        let resources = shader.reflection().resources();
        for resource in resources.filter(|it| it.kind() == ResourceKind::Support) {
            let place = resource.binding().expect("the support block has no binding");
            let slot = match shader.target() {
                Target::Vulkan => Slot::vulkan(place.set, place.slot),
                _ => Slot::opengl(place.slot),
            };
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
    }
    let contents = Resource::UniformBuffer(block.to_bytes().as_ref().to_vec());
    slots.into_iter().fold(job.clone(), |job, slot| job.bind(slot, contents.clone()))
}

/// Runs the job with the support block bound.
#[track_caller]
pub fn run_with_support(job: &Job, shaders: Vec<Shader>, block: &SupportBlock) -> Run {
    run_shaders(&bind_support(job, &shaders, block), shaders)
}
