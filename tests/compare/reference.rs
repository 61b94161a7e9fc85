//! The module whose results count as right, and what it has to be given.

use std::collections::BTreeMap;

use glslgen::{ResourceClass, ResourceKind, Shader};

use crate::harness::{Format, Stage};
use crate::spirv::{Descriptor, Module};
use crate::{dxbc, vkd3d};

/// Names a resource on all sides of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    PushConstants,
    /// SPIR-V's set and binding.
    Binding(u32, u32),
    /// A sampler of SPIR-V, which may share its binding with a texture.
    Sampler(u32, u32),
    /// Direct3D's letter, space and register.
    Register(char, u32, u32),
    /// The counter of a `u#`.
    Counter(u32, u32),
}

#[derive(Clone, Debug)]
pub struct Need {
    pub descriptor: Descriptor,
    pub set: u32,
    pub binding: u32,
    pub count: u32,
    /// It is a texture or sampler that compares depths.
    pub is_shadow: bool,
    /// It is a raw or structured buffer of Direct3D, whose words have no types.
    pub is_untyped: bool,
}

pub struct Reference {
    pub module: Module,
    pub stage: Stage,
    pub is_direct3d: bool,
    pub needs: BTreeMap<Key, Need>,
    pub workgroup_size: [u32; 3],
}

impl Reference {
    /// SPIR-V is its own reference. The error says why there is none.
    pub fn of(source: &[u8]) -> Result<Self, String> {
        let is_direct3d = dxbc::is_container(source);
        let binary = if is_direct3d { vkd3d::compile(source)? } else { source.to_vec() };
        let module = Module::from_bytes(&binary);
        let stage = module.stage().ok_or("its stage is not compared")?;
        let mut needs = BTreeMap::new();
        for declared in module.resources()? {
            let (set, binding, count) = (declared.set, declared.binding, declared.count);
            let mut descriptor = declared.descriptor;
            let key = match descriptor {
                _ if is_direct3d => vkd3d::key(source, &module.name(declared.id)),
                Descriptor::PushConstants(_) => Key::PushConstants,
                Descriptor::Sampler => Key::Sampler(set, binding),
                _ => Key::Binding(set, binding),
            };
            if let (true, Descriptor::UniformBuffer(fields)) = (is_direct3d, &mut descriptor) {
                vkd3d::find_integers(&module, declared.id, fields);
            }
            let need =
                Need { descriptor, set, binding, count, is_shadow: false, is_untyped: false };
            needs.entry(key).or_insert(need);
        }
        Ok(Self { module, stage, is_direct3d, needs, workgroup_size: [1; 3] })
    }

    /// Takes from a translation what makes for better inputs. All sides get those same inputs, so a
    /// mistake here can weaken a comparison but not bend it.
    pub fn learn_from(&mut self, shader: &Shader) {
        self.workgroup_size = shader.reflection().workgroup_size().unwrap_or([1; 3]);
        for resource in shader.reflection().resources() {
            let Some(need) = self.key_of(resource).and_then(|key| self.needs.get_mut(&key)) else {
                continue;
            };
            need.is_shadow |= resource.is_shadow();
            match &mut need.descriptor {
                Descriptor::UniformBuffer(fields) if self.is_direct3d => {
                    vkd3d::take_types(resource, fields);
                }
                Descriptor::StorageImage(image) if image.format.is_none() => {
                    image.format =
                        resource.format().and_then(|it| Format::named(&format!("{it:?}")));
                }
                _ => {}
            }
            need.is_untyped = self.is_direct3d && resource.kind() == ResourceKind::StorageBuffer;
        }
    }

    pub fn key_of(&self, resource: glslgen::Resource) -> Option<Key> {
        if resource.kind() == ResourceKind::PushConstants {
            return Some(Key::PushConstants);
        }
        let (class, set, slot) = resource.id()?.as_slot()?;
        Some(self.key(class, set, slot))
    }

    pub fn key(&self, class: ResourceClass, set: u32, slot: u32) -> Key {
        match (self.is_direct3d, class) {
            (true, ResourceClass::BufferCounter) => Key::Counter(set, slot),
            (true, _) => Key::Register(class.register_letter(), set, slot),
            (false, ResourceClass::Sampler) => Key::Sampler(set, slot),
            (false, _) => Key::Binding(set, slot),
        }
    }
}
