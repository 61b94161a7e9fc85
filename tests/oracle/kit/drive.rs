//! A case on a driver, with its resources where the reflection says.

use super::interpreted::is_writable;
use super::{Case, Observed, Sink, Translation, words};
use crate::harness::{Job, Resource, Slot};
use crate::ir::interpret::{Cell, Class, Key};
use crate::ir::{self, Role};
use crate::{Binding, ConstantWord, ResourceKind as Kind, Target, support};

fn class(kind: Kind) -> Class {
    match kind {
        Kind::UniformBuffer => Class::Uniform,
        Kind::StorageBuffer => Class::Storage,
        Kind::PushConstants => Class::PushConstants,
        Kind::AtomicCounter => Class::Counters,
        Kind::StorageImage | Kind::StorageTexelBuffer => Class::Image,
        Kind::CombinedTexture | Kind::Texture | Kind::Sampler | Kind::UniformTexelBuffer => {
            Class::Texture
        }
        _ => panic!("a case cannot bind a resource of the kind {kind:?}"),
    }
}

fn key(class: Class, binding: Option<Binding>, element: u32) -> Key {
    let Binding { set, slot } = binding.unwrap_or_default();
    Key { class, set, slot, element }
}

/// The declaration behind a resource, for what only a guest's or a moved one has.
fn declaration<'a>(m: &'a ir::Module, resource: crate::Resource<'_>) -> Option<&'a ir::Global> {
    let is_buffer = matches!(resource.kind(), Kind::UniformBuffer | Kind::StorageBuffer);
    m.globals.iter().find(|global| {
        let is_image = m
            .as_image(m.innermost(m.ty(global.value)))
            .is_some_and(|it| it.kind == ir::ImageKind::Storage);
        (global.binding, global.source_binding) == (resource.binding(), resource.source_binding())
            && global.storage.is_block() == is_buffer
            && (global.storage == ir::Storage::StorageBuffer)
                == (resource.kind() == Kind::StorageBuffer)
            && is_image == (class(resource.kind()) == Class::Image)
    })
}

impl Case {
    fn constant_word(&self, word: ConstantWord) -> u32 {
        match self.resource(Key::new(Class::Uniform, word.slot)) {
            Some(Resource::UniformBuffer(bytes)) => {
                *words(bytes).get(word.offset as usize / 4).unwrap_or(&0)
            }
            _ => panic!("the case lacks the constant buffer of {word:?}"),
        }
    }

    /// What the case binds for each element of a resource.
    fn elements(&self, m: &ir::Module, resource: crate::Resource<'_>) -> Vec<(Key, Resource)> {
        let global = declaration(m, resource).copied().unwrap_or_default();
        let samplers = resource.sampler().map_or(1, |sampler| sampler.count());
        let key_of = |element: u32| match (global.handle, global.role) {
            (Some(source), _) => {
                Key::new(Class::Handle, source.resolve(element, |word| self.constant_word(word)))
            }
            (_, Role::HandleTable) if !global.storage.is_block() => {
                Key::new(Class::Handle, element)
            }
            (_, Role::Counters) => key(Class::Counters, resource.source_binding(), 0),
            _ => key(class(resource.kind()), resource.source_binding(), element / samplers),
        };
        let element = |element: u32| {
            let found = self.resource(key_of(element))?.clone();
            let sampler = resource.sampler().and_then(|sampler| {
                let element = sampler.element().unwrap_or(element % samplers);
                let read = |word| self.constant_word(word);
                self.resource(match sampler.handle() {
                    Some(source) => Key::new(Class::Handle, source.resolve(element, read)),
                    None => key(Class::Texture, sampler.source_binding(), element),
                })
            });
            let fitted = match (found, resource.kind(), sampler) {
                (Resource::Texture(texture), _, Some(Resource::Sampler(sampler))) => {
                    Resource::Combined(texture, *sampler)
                }
                (Resource::Texture(texture), Kind::CombinedTexture, _) => {
                    Resource::Combined(texture, crate::harness::Sampler::NEAREST)
                }
                (Resource::Combined(texture, _), Kind::Texture, _) => Resource::Texture(texture),
                (Resource::Combined(_, sampler), Kind::Sampler, _) => Resource::Sampler(sampler),
                (Resource::Counters(bytes), Kind::StorageBuffer, _) => {
                    Resource::StorageBuffer(bytes)
                }
                (found, ..) => found,
            };
            Some((key_of(element), fitted))
        };
        let elements = Vec::from_iter((0..resource.count().unwrap_or(1 << 16)).map_while(element));
        assert!(!elements.is_empty(), "the case does not bind {:?}", key_of(0));
        elements
    }

    pub fn drive(&self, target: Target, stages: &[Translation]) -> Observed {
        let mut job = self.job.clone();
        let addressed =
            Vec::from_iter(self.resources.iter().filter(|bound| bound.0.class == Class::Addressed));
        let mut placed: Vec<(Slot, Vec<Key>)> = Vec::new();
        for Translation { lowered, shader } in stages {
            for resource in shader.reflection().resources() {
                if resource.kind() == Kind::PushConstants && target == Target::Vulkan {
                    job = self.with_push_constants(job);
                    continue;
                }
                let Binding { set, slot } =
                    resource.binding().expect("a resource without a binding");
                let slot = match target {
                    Target::Vulkan => Slot::vulkan(set, slot),
                    // OpenGL numbers each class on its own, which the unused set tells apart.
                    _ => Slot::new(class(resource.kind()) as u32, slot, slot),
                };
                if placed.iter().all(|earlier| earlier.0 != slot) {
                    let (keys, elements): (Vec<_>, Vec<_>) =
                        self.elements(lowered, resource).into_iter().unzip();
                    job = job.bind_array(slot, elements);
                    placed.push((slot, keys));
                }
            }
        }
        let output =
            support::run_quietly(&job, &Vec::from_iter(stages.iter().map(|it| it.shader.clone())));

        let mut observed = Observed::default();
        let mut add = |sink, words: Vec<u32>| {
            observed.sinks.insert(sink, words.into_iter().map(Cell::exact).collect())
        };
        for (key, resource) in self.resources.iter().filter(|bound| is_writable(&bound.1)) {
            let home = placed
                .iter()
                .find_map(|(slot, keys)| Some((*slot, keys.iter().position(|it| it == key)?)));
            let words = match (home, addressed.iter().position(|bound| bound.0 == *key)) {
                (Some((slot, element)), _) => output.read_element(slot, element),
                (_, Some(index)) => output.addressed(index),
                _ => words(resource.contents()),
            };
            add(Sink::Resource(*key), words);
        }
        if job.workgroups().is_none() {
            add(Sink::Pixels, words(&output.pixels()));
        }
        for buffer in 0..job.captures().len() {
            add(Sink::Captured(buffer), output.captured(buffer));
        }
        observed
    }

    /// The case's own, or else the addresses of its addressed buffers in order.
    fn with_push_constants(&self, job: Job) -> Job {
        let addressed = self.resources.iter().filter(|bound| bound.0.class == Class::Addressed);
        match self.resource(Key::new(Class::PushConstants, 0)) {
            Some(constants) => job.push_constants(constants.contents()),
            None => addressed.enumerate().fold(job, |job, (index, bound)| {
                job.addressed_buffer(8 * index, bound.1.contents())
            }),
        }
    }
}
