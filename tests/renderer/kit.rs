//! What these tests share.

use glslgen::builder::{Operand, Type, Value};
use glslgen::{
    Binding, BindingMap, Builder, Dimension, Module, Options, PipelineState, Request, Resource,
    ResourceId, Setting, Shader, Stage, Target, TextureType,
};

use crate::support::Source;

pub const PLANE: TextureType = TextureType::new(Dimension::D2);

#[track_caller]
pub fn build(stage: Stage, code: impl FnOnce(&Builder)) -> Module {
    let b = Builder::new(stage);
    code(&b);
    b.finish().unwrap()
}

pub fn word(b: &Builder, slot: u32, offset: impl Into<Operand>) -> Value {
    b.get(b.constant_memory(slot, offset, Type::UINT))
}

pub fn float(b: &Builder, slot: u32) -> Value {
    b.get(b.constant_memory(slot, 0, Type::FLOAT))
}

pub fn map(places: &[(ResourceId, u32, u32)]) -> BindingMap {
    let mut map = BindingMap::new();
    places.iter().for_each(|&(id, set, slot)| map.place(id, Binding::new(set, slot)));
    map
}

/// With it, a guest that reads `y_direction` has the support block.
pub fn with_support() -> Request {
    let mut state = PipelineState::default();
    state.negate_y = Setting::InBlock;
    Request::new().state(state)
}

#[track_caller]
pub fn emit(source: &(impl Source + ?Sized), target: Target, request: &Request) -> Shader {
    source.emit(&Options::new(target), request)
}

pub fn codes(shader: &Shader) -> Vec<&'static str> {
    shader.diagnostics().iter().map(|diagnostic| diagnostic.code()).collect()
}

#[track_caller]
pub fn named<'a>(shader: &'a Shader, name: &str) -> Resource<'a> {
    let found = shader.reflection().resources().find(|it| it.name() == name);
    found.unwrap_or_else(|| panic!("no resource {name} in\n{}", shader.glsl()))
}

#[track_caller]
pub fn binding_of(shader: &Shader, id: ResourceId) -> (u32, u32) {
    let found = shader.reflection().resources().find(|it| it.id() == Some(id));
    let resource = found.unwrap_or_else(|| panic!("no {id:?} in\n{}", shader.glsl()));
    resource.binding().map(|binding| (binding.set, binding.slot)).unwrap()
}
