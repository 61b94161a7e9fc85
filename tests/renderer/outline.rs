//! Read once, ask, emit many times.

use glslgen::builder::{Builtin, Sampling, Source, Type};
use glslgen::{
    Dimension, ErrorKind, Module, Need, Options, Outline, PipelineState, Primitive, Request,
    ResourceClass, ResourceId, ResourceKind, ScalarKind, Stage, Target, TextureType, Translator,
};

use crate::harness::Stage::Fragment;
use crate::kit::*;
use crate::support::{Source as _, Spirv, TARGETS};

fn read(bytes: impl AsRef<[u8]>) -> Module {
    Translator::new(Options::default()).read(bytes.as_ref()).unwrap()
}

fn outline(module: &Module) -> Outline {
    module.outline(&Request::new()).unwrap()
}

#[test]
fn resources_are_told_with_their_use_through_calls() {
    let source = "
        layout(constant_id = 7) const int mode = 3;
        layout(set = 1, binding = 2) uniform texture2D depths;
        layout(binding = 0) uniform samplerShadow comparing;
        layout(binding = 1) uniform Scene { vec4 a, b, c; } scene;
        layout(binding = 2) buffer Counts { uint hits; } counts;
        layout(binding = 3) uniform sampler2D unused;
        layout(location = 0) out float color;
        float lit(texture2D map, vec3 at) { return texture(sampler2DShadow(map, comparing), at); }
        void main() { color = lit(depths, scene.b.xyz); atomicAdd(counts.hits, mode); }";
    let outline = outline(&read(Spirv::glsl(Fragment, source).bytes()));
    let mut facts = Vec::from_iter(outline.resources().map(|it| {
        let uses = [it.is_read(), it.is_written(), it.has_atomics(), it.is_shadow()];
        (it.name(), it.id().unwrap(), uses.map(u8::from), it.bytes_used(), it.binding())
    }));
    facts.sort_by_key(|it| it.0);
    let slot = ResourceId::slot;
    let wanted = [
        ("comparing", slot(ResourceClass::Sampler, 0, 0), [1, 0, 0, 1], None, None),
        ("counts", slot(ResourceClass::StorageBuffer, 0, 2), [1, 1, 1, 0], None, None),
        ("depths", slot(ResourceClass::Texture, 1, 2), [1, 0, 0, 1], None, None),
        ("scene", slot(ResourceClass::UniformBuffer, 0, 1), [1, 0, 0, 0], Some(32), None),
    ];
    assert_eq!(facts, wanted);
    let constants = outline.specialization_constants().map(|it| (it.id(), it.name(), it.bits()));
    assert_eq!(Vec::from_iter(constants), [(7, "mode", 3)]);
    assert_eq!((outline.stage(), outline.needs().count()), (Stage::Fragment, 0));
}

#[test]
fn each_entry_point_has_its_own_outline() {
    let module = read(
        "glslgen 1
        storage_buffer left: u32 binding(0)
        storage_buffer right: u32 binding(1)
        entry compute first workgroup(1) { left = 1 }
        entry compute second { right = 1 }",
    );
    let of = |name: &str| module.outline(&Request::new().entry(name));
    for (name, slot, needs) in [("first", 0, vec![]), ("second", 1, vec![Need::WorkgroupSize])] {
        let outline = of(name).unwrap();
        let slots = outline.resources().map(|it| it.source_binding().unwrap().slot);
        assert_eq!((Vec::from_iter(slots), Vec::from_iter(outline.needs())), (vec![slot], needs));
    }
    assert_eq!(of("third").unwrap_err().kind(), ErrorKind::Request);
}

#[test]
fn a_guest_tells_the_attributes_that_it_reads() {
    let module = build(Stage::Vertex, |b| {
        for location in [5, 2, 3] {
            b.map_attribute(b.input(location, Type::VEC4), 0x80 + 16 * location);
        }
        let sum = b.add(
            b.input_attribute(0xd4, None, Type::FLOAT),
            b.input_attribute(0xa8, None, Type::FLOAT),
        );
        b.set(b.output(0, Type::FLOAT), sum);
        b.set(b.output(1, Type::INT), b.input(7, Type::INT));
    });
    let outline = outline(&module);
    let attributes = outline
        .attributes()
        .map(|it| (it.location().unwrap(), it.scalar_kind().unwrap(), it.used_components()));
    let wanted =
        [(2, ScalarKind::Float, 0b100), (5, ScalarKind::Float, 0b10), (7, ScalarKind::Int, 1)];
    assert_eq!(Vec::from_iter(attributes), wanted);
}

fn meet(need: Need, state: &mut PipelineState) {
    match need {
        Need::TextureType(handle) => {
            state.set_texture_type(handle, TextureType::new(Dimension::D3))
        }
        Need::ArrayLength(handle) => state.set_array_length(handle, 4),
        Need::Topology => state.topology = Some(Primitive::Lines),
        Need::MaxVertices => state.max_vertices = Some(2),
        Need::OutputVertices => state.tessellation.output_vertices = Some(3),
        Need::TessellationDomain => state.tessellation.domain = Some(Primitive::Quads),
        Need::WorkgroupSize => state.workgroup_size = Some([8, 1, 1]),
        Need::SharedMemoryBytes => state.shared_memory_bytes = Some(64),
        Need::LocalMemoryBytes => state.local_memory_bytes = Some(64),
        other => panic!("{other:?}"),
    }
}

/// Meeting all needs is enough, and leaving one out fails just if it is required.
#[track_caller]
fn assert_needs(module: &Module, wanted: &[Need]) {
    assert_eq!(Vec::from_iter(outline(module).needs()), wanted);
    for left_out in wanted.iter().map(Some).chain([None]) {
        let mut state = PipelineState::default();
        wanted.iter().filter(|&it| Some(it) != left_out).for_each(|&it| meet(it, &mut state));
        for target in TARGETS {
            let result =
                module.try_emit(&Options::new(target), &Request::new().state(state.clone()));
            let must_fail = left_out.is_some_and(|need| need.is_required());
            assert_eq!(result.is_err(), must_fail, "{left_out:?}: {:?}", result.err());
        }
    }
}

#[test]
fn open_modes_are_needs() {
    assert_needs(&build(Stage::TessellationControl, |_| {}), &[Need::OutputVertices]);
    assert_needs(&build(Stage::TessellationEvaluation, |_| {}), &[Need::TessellationDomain]);
    let geometry = read("glslgen 1\nentry geometry main output(points) { }");
    assert_needs(&geometry, &[Need::Topology, Need::MaxVertices]);
    let stated =
        build(Stage::Geometry, |b| b.set_geometry(Primitive::Points, Primitive::Points, 1));
    assert_needs(&stated, &[]);
    assert_needs(&read(std::fs::read("examples/shaders/passthrough.geom.spv").unwrap()), &[]);
}

fn open_compute_shader(states_local_size: bool) -> Module {
    build(Stage::Compute, |b| {
        let index = b.get(b.builtin_input(Builtin::ThreadIndex));
        let texture = b.texture(Source::handle(word(b, 1, b.mul(index, 4))), PLANE);
        let texel = b.extract(b.fetch(texture, 0, Sampling::new()), 0);
        b.set(b.shared_memory(index, Type::FLOAT), texel);
        b.set(b.local_memory(index, Type::FLOAT), b.shared_memory(4, Type::FLOAT));
        b.set(b.storage_memory(0, 0, Type::FLOAT), b.local_memory(word(b, 2, 12), Type::FLOAT));
        states_local_size.then(|| b.set_local_size(16));
    })
}

#[test]
fn open_textures_and_sizes_are_needs() {
    let module = open_compute_shader(false);
    let (handle, _) = module.handles().next().unwrap();
    let (ty, length) = (Need::TextureType(handle), Need::ArrayLength(handle));
    let needs = [ty, length, Need::WorkgroupSize, Need::SharedMemoryBytes, Need::LocalMemoryBytes];
    assert_needs(&module, &needs);
    assert_needs(&open_compute_shader(true), &needs[..4]);
    let outline = outline(&module);
    let mut facts =
        Vec::from_iter(outline.resources().map(|it| (it.kind(), it.count(), it.bytes_used())));
    facts.sort();
    let wanted = [
        (ResourceKind::UniformBuffer, Some(1), Some(16)),
        (ResourceKind::StorageBuffer, Some(1), None),
        (ResourceKind::CombinedTexture, None, None),
    ];
    assert_eq!(facts, wanted);
}

#[test]
fn threads_share_a_module_and_emit_it_for_their_own_states() {
    fn is_shared<T: Send + Sync + 'static>() {}
    is_shared::<(Module, Outline, Request, glslgen::Shader, glslgen::BindingMap)>();

    let module = open_compute_shader(true);
    let needs = Vec::from_iter(outline(&module).needs());
    let emit_for = |width| {
        let mut state = PipelineState::default();
        needs.iter().for_each(|&need| meet(need, &mut state));
        state.workgroup_size = Some([width, 1, 1]);
        emit(&module, Target::Vulkan, &Request::new().state(state))
    };
    let shaders = std::thread::scope(|scope| {
        [4, 16].map(|width| scope.spawn(move || emit_for(width))).map(|it| it.join().unwrap())
    });
    assert_eq!(shaders.map(|it| it.reflection().workgroup_size().unwrap()[0]), [4, 16]);
}
