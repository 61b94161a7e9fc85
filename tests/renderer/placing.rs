//! What a binding map does to the rest, and what it refuses.

use std::sync::LazyLock;

use glslgen::ResourceClass::{Counter, Sampler, StorageBuffer, Texture, UniformBuffer};
use glslgen::builder::{Sampling, Source, Type};
use glslgen::{
    Binding, BindingMap, ErrorKind, Module, Options, Request, ResourceId, ResourceKind, Shader,
    Stage, Target,
};

use crate::harness::Stage::{Compute, Fragment};
use crate::kit::*;
use crate::support::{Source as _, Spirv, TARGETS};

static TWO_BLOCKS: LazyLock<Spirv> = LazyLock::new(|| {
    let source = "
        layout(binding = 0) uniform First { vec4 v; } first;
        layout(binding = 1) uniform Second { vec4 v; } second;
        layout(binding = 2) uniform sampler2D many[3];
        layout(binding = 8) uniform sampler2D one;
        layout(location = 0) out vec4 color;
        void main() { color = texture(many[1], first.v.xy) + texture(one, second.v.xy); }";
    Spirv::glsl(Fragment, source)
});

fn block(slot: u32) -> ResourceId {
    ResourceId::slot(UniformBuffer, 0, slot)
}

fn texture(slot: u32) -> ResourceId {
    ResourceId::slot(Texture, 0, slot)
}

#[track_caller]
fn assert_refused(target: Target, map: BindingMap, kind: ErrorKind, words: &[&str]) {
    let error = TWO_BLOCKS.try_translate(target, &Request::new().bindings(map)).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error}");
}

#[test]
fn two_resources_on_one_binding_are_both_named() {
    for target in TARGETS {
        let both = map(&[(block(0), 0, 5), (block(1), 0, 5)]);
        assert_refused(target, both, ErrorKind::Request, &["\"first\"", "\"second\"", "binding 5"]);
        let mut by_base = map(&[(block(0), 0, 21)]);
        by_base.set_base(None, UniformBuffer, Binding::new(0, 20));
        assert_refused(target, by_base, ErrorKind::Request, &["\"first\"", "\"second\"", "21"]);
    }
}

#[test]
fn opengl_spreads_arrays_and_vulkan_mixes_classes() {
    let in_array = map(&[(texture(2), 0, 10), (texture(8), 0, 12)]);
    let classes = map(&[(block(0), 0, 12), (texture(8), 0, 12)]);
    for (refuses, takes, map, other) in [
        (Target::OpenGl, Target::Vulkan, in_array, "\"many\""),
        (Target::Vulkan, Target::OpenGl, classes, "\"first\""),
    ] {
        let shader = emit(&*TWO_BLOCKS, takes, &Request::new().bindings(map.clone()));
        assert_eq!(binding_of(&shader, texture(8)), (0, 12));
        assert_refused(refuses, map, ErrorKind::Request, &["\"one\"", other, "binding 12"]);
    }
}

#[test]
fn a_binding_that_the_host_lacks_is_refused() {
    let (gl, vk, limit) = (Target::OpenGl, Target::Vulkan, ErrorKind::Limit);
    assert_refused(gl, map(&[(block(0), 0, 84)]), limit, &["\"first\"", "84 uniform buffer"]);
    assert_refused(gl, map(&[(texture(2), 0, 190)]), limit, &["\"many\"", "190 to 192"]);
    assert_refused(gl, map(&[(texture(2), 0, u32::MAX)]), limit, &["\"many\""]);
    assert_refused(gl, map(&[(block(0), 1, 0)]), ErrorKind::Request, &["\"first\"", "set 1"]);
    assert_refused(vk, map(&[(block(0), 63, 0)]), limit, &["\"first\"", "set 63"]);
    assert_refused(vk, map(&[(block(0), 0, 0xffff)]), limit, &["\"first\"", "65535"]);
    let highest = Request::new().bindings(map(&[(block(0), 0, 0xfffe)]));
    crate::support::compile(&emit(&*TWO_BLOCKS, vk, &highest));
}

#[test]
fn what_is_not_mentioned_stays_unless_its_binding_is_given_away() {
    // To this stage's resource, to another stage's, and to one that this shader lacks.
    for rival in [block(0), block(0).in_stage(Stage::Vertex), ResourceId::SUPPORT] {
        for target in TARGETS {
            let shader =
                emit(&*TWO_BLOCKS, target, &Request::new().bindings(map(&[(rival, 0, 1)])));
            assert_ne!(binding_of(&shader, block(1)), (0, 1));
            assert_ne!(binding_of(&shader, block(1)), binding_of(&shader, block(0)));
            assert_eq!(binding_of(&shader, texture(8)), (0, 8));
            assert_eq!(codes(&shader), ["binding-moved"]);
        }
    }
    let apart = Request::new().bindings(map(&[(block(0).in_stage(Stage::Compute), 0, 1)]));
    for target in TARGETS {
        assert_eq!(emit(&*TWO_BLOCKS, target, &apart).glsl(), TWO_BLOCKS.translate(target).glsl());
    }
}

fn guest(stage: Stage, slot: u32, reads_support: bool) -> Module {
    build(stage, |b| {
        let factor = if reads_support { b.y_direction() } else { b.get(2.0) };
        b.set(b.output(0, Type::FLOAT), b.mul(float(b, slot), factor));
    })
}

#[test]
fn the_support_block_moves_alike_in_all_stages() {
    for (target, usual, moved) in [(Target::OpenGl, 83, 82), (Target::Vulkan, 1280, 1285)] {
        let request = with_support().bindings(map(&[(block(0).in_stage(Stage::Vertex), 0, usual)]));
        for stage in [Stage::Vertex, Stage::Fragment] {
            let shader = emit(&guest(stage, 0, true), target, &request);
            assert_eq!(binding_of(&shader, ResourceId::SUPPORT), (0, moved));
            assert_eq!(codes(&shader), ["binding-moved"]);
        }
    }
}

#[test]
fn a_stage_without_the_support_block_leaves_its_binding_free() {
    let source = "
        layout(binding = 83) uniform Last { vec4 v; } last;
        layout(binding = 0) buffer Out { vec4 v; } result;
        void main() { result.v = last.v; }";
    let binding = |stage, request: &Request| {
        binding_of(&emit(&Spirv::glsl(stage, source), Target::OpenGl, request), block(83)).1
    };
    assert_ne!(binding(Fragment, &Request::new()), 83);
    assert_eq!(
        binding(Fragment, &Request::new().bindings(map(&[(ResourceId::SUPPORT, 0, 1)]))),
        83
    );
    assert_eq!(binding(Compute, &Request::new()), 83);
}

#[test]
fn a_base_offsets_spaces_and_keeps_views_together() {
    let source = "
        layout(set = 2, binding = 1) buffer Floats { float v[]; } floats;
        layout(set = 2, binding = 1) buffer Words { uint v[]; } words;
        void main() { floats.v[0] = 1.0; words.v[1] = 1; }";
    for (target, set, wanted) in [(Target::OpenGl, 0, (0, 22)), (Target::Vulkan, 1, (3, 6))] {
        let mut map = BindingMap::new();
        map.set_base(None, StorageBuffer, Binding::new(set, 5));
        let shader = emit(&Spirv::glsl(Compute, source), target, &Request::new().bindings(map));
        let bindings = Vec::from_iter(shader.reflection().resources().map(|it| it.binding()));
        assert_eq!(bindings, [Some(Binding::new(wanted.0, wanted.1)); 2]);
    }
}

#[test]
fn a_further_pair_takes_a_free_unit_above_its_stages_base() {
    let module = build(Stage::Fragment, |b| {
        let sample = |texture: u32, sampler: u32| {
            b.sample(b.texture_with_sampler(texture, PLANE, sampler), 0.5, Sampling::new())
        };
        b.set(b.output(0, Type::VEC4), b.add(b.add(sample(0, 0), sample(0, 1)), sample(1, 0)));
    });
    let mut map = BindingMap::new();
    map.set_base(Stage::Fragment, Texture, Binding::new(0, 8));
    let shader = emit(&module, Target::OpenGl, &Request::new().bindings(map));
    let unit = |slot, sampler| {
        binding_of(&shader, texture(slot).with_sampler(ResourceId::slot(Sampler, 0, sampler), None))
            .1
    };
    assert_eq!([unit(0, 0), unit(1, 0), unit(0, 1)], [8, 9, 10]);
    assert_eq!(codes(&shader), [""; 0]);
}

#[test]
fn counters_that_give_way_stay_together() {
    let source = "glslgen 1
        dialect opengl
        counter a: u32 binding(0)
        counter b: u32 binding(0) offset(4)
        counter c: u32 binding(1)
        entry compute main workgroup(1) { counter_increment(a); counter_increment(b); counter_increment(c) }";
    let request = Request::new().bindings(map(&[(ResourceId::slot(Counter, 0, 1), 0, 0)]));
    let shader = emit(source, Target::OpenGl, &request);
    assert_eq!(["a", "b", "c"].map(|name| named(&shader, name).binding().unwrap().slot), [1, 1, 0]);
}

#[test]
fn thousands_of_resources_without_bindings_are_refused() {
    let declarations = (0..4097).map(|index| format!("storage_buffer b{index}: u32\n"));
    let stores = (0..4097).map(|index| format!("b{index} = 1\n"));
    let [declarations, stores] = [String::from_iter(declarations), String::from_iter(stores)];
    let text = format!("glslgen 1\n{declarations}entry compute main workgroup(1) {{\n{stores}}}");
    let error = text.try_emit(&Options::new(Target::Vulkan), &Request::new()).unwrap_err();
    assert!(error.to_string().contains("over 4096 resources"), "{error}");
}

/// Moves every resource by the id that reflection gives, as a renderer that packs would.
#[track_caller]
fn assert_ids_place_all(count: usize, emit: impl Fn(Request) -> Shader) {
    let mut map = BindingMap::new();
    let usual = emit(with_support());
    let bound =
        usual.reflection().resources().filter(|it| it.kind() != ResourceKind::PushConstants);
    let ids = Vec::from_iter(bound.map(|it| it.id().unwrap()));
    assert_eq!(ids.len(), count, "{}", usual.glsl());
    let slots = || (1..).map(|number| 70 - 4 * number).zip(&ids);
    slots().for_each(|(slot, &id)| map.place(id, Binding::new(0, slot)));
    let shader = emit(with_support().bindings(map));
    for (slot, &id) in slots() {
        assert_eq!(binding_of(&shader, id), (0, slot), "{id:?}\n{}", shader.glsl());
    }
}

#[test]
fn the_ids_of_reflection_place_everything() {
    let module = build(Stage::Fragment, |b| {
        let sample = |texture, how| b.sample(texture, 0.5, how);
        let untraced = b.get(b.storage_memory(0, 0, Type::UINT));
        let parts = [
            b.extract(sample(b.texture(0, PLANE), Sampling::new()), 0),
            sample(b.texture(0, PLANE), Sampling::new().compare(0.5)),
            b.extract(b.fetch(b.texture(1, PLANE), 0, Sampling::new()), 0),
            b.extract(b.fetch(b.texture(1, PLANE.arrayed()), 0, Sampling::new()), 0),
            b.extract(sample(b.texture(Source::handle(untraced), PLANE), Sampling::new()), 0),
            b.extract(sample(b.texture(Source::handle(word(b, 2, 8)), PLANE), Sampling::new()), 0),
        ];
        let sum = parts.into_iter().fold(b.y_direction(), |sum, part| b.add(sum, part));
        b.set(b.output(0, Type::FLOAT), sum);
    });
    assert_ids_place_all(8, |request| emit(&module, Target::OpenGl, &request));
    let places = map(&[(ResourceId::handle_table(ResourceKind::CombinedTexture), 0, 3)]);
    for target in TARGETS {
        let shader = emit(&module, target, &Request::new().bindings(places.clone()));
        let table = shader.reflection().resources().find(|it| it.is_handle_table()).unwrap();
        assert_eq!(table.binding(), Some(Binding::new(0, 3)));
    }

    let unbound = "glslgen 1
        uniform_buffer first: f32
        uniform_buffer second: f32
        output color: f32 location(0)
        entry fragment main { color = first + second }";
    for target in TARGETS {
        assert_ids_place_all(2, |request| emit(unbound, target, &request));
    }
}
