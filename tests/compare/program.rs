//! One side of a comparison: code for a driver, and where it wants its inputs.

use ::spirv::BuiltIn;
use glslgen::{ResourceClass, ResourceKind, ScalarKind, Shader, Target};

use crate::contents::Contents;
use crate::harness::{Format, Resource, Sampler, Slot, Stage};
use crate::reference::{Key, Reference};
use crate::spirv::{Module, Number, Place, Varying};
use crate::support;

pub enum Code {
    Vulkan(Vec<u32>),
    /// With the names of the outputs.
    OpenGl(String, Vec<String>),
}

pub struct Program<'a> {
    pub code: Code,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// `None` for the reference.
    pub shader: Option<&'a Shader>,
}

pub struct Bound {
    pub key: Key,
    /// `None` for Vulkan's push constants.
    pub slot: Option<Slot>,
    pub elements: Vec<Resource>,
}

impl<'a> Program<'a> {
    pub fn of_module(module: &Module, shader: Option<&'a Shader>) -> Self {
        let words =
            if module.stage() == Some(Stage::Vertex) { module.capturing() } else { module.words() };
        Self {
            code: Code::Vulkan(words),
            inputs: module.inputs(),
            outputs: module.outputs(),
            shader,
        }
    }

    pub fn of_shader(shader: &'a Shader) -> Self {
        if shader.target() == Target::Vulkan {
            return Self::of_module(&Module::parse(&support::compile(shader)), Some(shader));
        }
        let reflection = shader.reflection();
        let outputs =
            reflection.outputs().filter_map(|it| Some((it.glsl_name().into(), varying(it)?)));
        let (names, outputs) = outputs.unzip();
        let inputs = reflection.inputs().filter_map(varying).collect();
        Self {
            code: Code::OpenGl(shader.glsl().into(), names),
            inputs,
            outputs,
            shader: Some(shader),
        }
    }

    pub fn bindings(&self, reference: &Reference, contents: &Contents) -> Vec<Bound> {
        let wanted = match self.shader {
            Some(shader) => {
                let resources = shader.reflection().resources();
                Vec::from_iter(
                    resources.filter_map(|it| bind(it, shader.target(), reference, contents)),
                )
            }
            None => Vec::from_iter(reference.needs.iter().map(|(key, need)| Bound {
                key: *key,
                slot: (*key != Key::PushConstants).then(|| Slot::vulkan(need.set, need.binding)),
                elements: contents[key].clone(),
            })),
        };
        match self.code {
            Code::Vulkan(_) => merge_shared_slots(wanted),
            Code::OpenGl(..) => wanted,
        }
    }
}

fn varying(it: glslgen::Varying) -> Option<Varying> {
    let place = match (it.location(), it.glsl_name()) {
        (Some(location), _) => Place::Location(location, it.component()),
        (_, "gl_Position") => Place::BuiltIn(BuiltIn::Position),
        (_, "gl_PointSize") => Place::BuiltIn(BuiltIn::PointSize),
        (_, "gl_ClipDistance") => Place::BuiltIn(BuiltIn::ClipDistance),
        (_, "gl_CullDistance") => Place::BuiltIn(BuiltIn::CullDistance),
        (_, "gl_Layer") => Place::BuiltIn(BuiltIn::Layer),
        (_, "gl_ViewportIndex") => Place::BuiltIn(BuiltIn::ViewportIndex),
        _ => return None,
    };
    let number = match it.scalar_kind()? {
        ScalarKind::Float => Number::Float,
        ScalarKind::Int => Number::Int,
        _ => Number::Uint,
    };
    let (rows, columns) = (it.component_count(), (it.location_count() / it.count()).max(1));
    let length = Some(it.count()).filter(|&count| count > 1);
    Some(Varying { place, number, bits: it.scalar_bits(), rows, columns, length })
}

/// The reference's contents, in the form and at the place that reflection asks for.
fn bind(
    it: glslgen::Resource,
    target: Target,
    reference: &Reference,
    contents: &Contents,
) -> Option<Bound> {
    let key = reference.key_of(it)?;
    let find =
        |key| contents.get(&key).unwrap_or_else(|| panic!("the reference does not use {key:?}"));
    let samplers = it.sampler().map(|pair| {
        let place = pair.source_binding().expect("a sampler has no binding");
        let all = find(reference.key(ResourceClass::Sampler, place.set, place.slot));
        &all[pair.element().unwrap_or(0) as usize..][..pair.count() as usize]
    });
    let mut elements = Vec::new();
    for element in find(key) {
        match (it.kind(), element) {
            (ResourceKind::CombinedTexture, Resource::Texture(texture)) => {
                let samplers = samplers.unwrap_or(&[Resource::Sampler(Sampler::NEAREST)]);
                elements.extend(
                    samplers
                        .iter()
                        .map(|it| combine(&Resource::Texture(texture.clone()), it).unwrap()),
                );
            }
            (ResourceKind::StorageBuffer, _) => {
                elements.push(Resource::StorageBuffer(element.contents().into()))
            }
            // A `tbuffer` holds bits, which one side may fetch as floats and the other as integers.
            (_, Resource::UniformTexelBuffer(Format::Rgba32f, bytes))
                if reference.is_direct3d && it.texel_kind() == Some(ScalarKind::Uint) =>
            {
                elements.push(Resource::UniformTexelBuffer(Format::Rgba32ui, bytes.clone()));
            }
            // Direct3D's reflection data may go on after the last row that the code declares.
            (_, Resource::UniformBuffer(bytes)) => {
                let mut bytes = bytes.clone();
                bytes.resize(bytes.len().max(it.size().unwrap_or(0) as usize), 0);
                elements.push(Resource::UniformBuffer(bytes));
            }
            _ => elements.push(element.clone()),
        }
    }
    let slot = match (target, it.binding()) {
        (Target::Vulkan, _) if key == Key::PushConstants => None,
        (Target::Vulkan, Some(place)) => Some(Slot::vulkan(place.set, place.slot)),
        // OpenGL numbers each kind from 0. The set is unused there, and tells them apart in the output.
        (_, Some(place)) => Some(Slot::new(it.kind() as u32, place.slot, place.slot)),
        (_, None) => panic!("{key:?} has no binding"),
    };
    Some(Bound { key, slot, elements })
}

fn combine(a: &Resource, b: &Resource) -> Option<Resource> {
    match (a, b) {
        (Resource::Texture(texture), Resource::Sampler(sampler))
        | (Resource::Sampler(sampler), Resource::Texture(texture)) => {
            Some(Resource::Combined(texture.clone(), *sampler))
        }
        _ => None,
    }
}

/// A texture and a sampler at one binding are a combined descriptor. Other declarations at one
/// binding are views of one resource.
fn merge_shared_slots(wanted: Vec<Bound>) -> Vec<Bound> {
    let mut merged = Vec::<Bound>::new();
    for bound in wanted {
        let Some(first) = merged.iter_mut().find(|it| it.slot == bound.slot) else {
            merged.push(bound);
            continue;
        };
        let (mine, theirs) = (&first.elements, &bound.elements);
        let pair = |i: usize| combine(&mine[i % mine.len()], &theirs[i % theirs.len()]);
        if let Some(pairs) = (0..mine.len().max(theirs.len())).map(pair).collect() {
            first.elements = pairs;
        }
    }
    merged
}
