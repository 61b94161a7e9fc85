//! Draws with each resource bound where the map says, and nowhere else.

use glslgen::ResourceClass::{Counter, Image, Sampler, StorageBuffer, Texture, UniformBuffer};
use glslgen::builder::{Builtin, Sampling, Source, Type};
use glslgen::{
    Binding, BindingMap, ConstantWord, ImageFormat, Module, Request, ResourceId, Stage,
    SupportBlock, Target,
};

use crate::harness::{self, Format, Job, Resource, Shape, Slot};
use crate::kit::*;
use crate::support::{self, Spirv, TARGETS};

const CORNERS: &str = "layout(location = 0) in vec4 corner; void main() { gl_Position = corner; }";

fn texels(values: &[f32]) -> harness::Texture {
    harness::Texture::new(Shape::D2, Format::R32f, [values.len() as u32, 1, 1], values)
}

fn combined(value: f32) -> Resource {
    Resource::Combined(texels(&[value]), harness::Sampler::NEAREST)
}

fn uniform(value: f32) -> Resource {
    Resource::uniform(&[value; 4])
}

fn support_block() -> Resource {
    let mut block = SupportBlock::default();
    block.y_direction = -1.0;
    Resource::UniformBuffer(block.to_bytes().as_ref().to_vec())
}

/// Both stages use slot 0 of each class, and the support block.
fn guest_stages() -> [Module; 2] {
    let vertex = build(Stage::Vertex, |b| {
        b.set(b.builtin_output(Builtin::Position), b.input(0, Type::VEC4));
        let texel = b.extract(b.fetch(b.texture(0, PLANE), 0, Sampling::new()), 0);
        b.set(b.output(0, Type::FLOAT), b.mul(b.add(float(b, 0), texel), b.y_direction()));
    });
    let fragment = build(Stage::Fragment, |b| {
        let red = |texture| b.extract(b.fetch(texture, 0, Sampling::new()), 0);
        let image = red(b.image(0, PLANE.format(ImageFormat::R32f)));
        let color = [
            b.get(b.input(0, Type::FLOAT)),
            b.mul(float(b, 0), b.y_direction()),
            b.add(red(b.texture(0, PLANE)), float(b, 1)),
            b.add(image, b.storage_memory(0, 0, Type::FLOAT)),
        ];
        b.set(b.output(0, Type::VEC4), b.construct(Type::VEC4, color));
    });
    [vertex, fragment]
}

/// Where the support block is; the vertex stage's buffer and texture; and the fragment stage's two
/// buffers, texture, image and storage buffer.
#[track_caller]
fn draw_guest(target: Target, map: BindingMap, bindings: [(u32, u32); 8]) {
    let resources = [
        support_block(),
        uniform(1.0),
        combined(2.0),
        uniform(4.0),
        uniform(8.0),
        combined(16.0),
        Resource::StorageImage(texels(&[32.0])),
        Resource::storage(&[64.0f32]),
    ];
    let slots = bindings.map(|(set, slot)| Slot::new(set, slot, slot));
    let job = slots.into_iter().zip(resources);
    let job = job.fold(Job::fullscreen(1, 1), |job, (slot, resource)| job.bind(slot, resource));
    let request = with_support().bindings(map);
    let shaders = guest_stages().map(|module| emit(&module, target, &request));
    assert_eq!(shaders.each_ref().map(codes), [[""; 0]; 2]);
    assert_eq!(support::run_shaders(&job, shaders.into()).pixels(), [[-3.0, -4.0, 24.0, 96.0]]);
}

#[test]
fn a_guest_draws_with_each_binding_placed() {
    let slot = |class, slot, stage| ResourceId::slot(class, 0, slot).in_stage(stage);
    let ids = [
        ResourceId::SUPPORT,
        slot(UniformBuffer, 0, Stage::Vertex),
        slot(Texture, 0, Stage::Vertex),
        ResourceId::slot(UniformBuffer, 0, 0),
        slot(UniformBuffer, 1, Stage::Fragment),
        slot(Texture, 0, Stage::Fragment),
        slot(Image, 0, Stage::Fragment),
        slot(StorageBuffer, 0, Stage::Fragment),
    ];
    let opengl = [0, 9, 3, 2, 83, 11, 5, 6].map(|slot| (0, slot));
    let vulkan = [(2, 0), (0, 9), (1, 9), (0, 2), (2, 1), (1, 0), (3, 5), (0, 1280)];
    for (target, bindings) in [(Target::OpenGl, opengl), (Target::Vulkan, vulkan)] {
        let places = ids.into_iter().zip(bindings).map(|(id, (set, slot))| (id, set, slot));
        draw_guest(target, map(&Vec::from_iter(places)), bindings);
    }
}

#[test]
fn a_guest_draws_with_a_base_for_each_class() {
    for (target, set) in [(Target::OpenGl, 0), (Target::Vulkan, 2)] {
        let mut map = map(&[(ResourceId::SUPPORT, 0, 0)]);
        map.set_base(None, UniformBuffer, Binding::new(0, 1));
        map.set_base(Stage::Fragment, UniformBuffer, Binding::new(0, 10));
        map.set_base(Stage::Vertex, Texture, Binding::new(set, 20));
        map.set_base(Stage::Fragment, Texture, Binding::new(set, 24));
        map.set_base(None, Image, Binding::new(set, 7));
        map.set_base(None, StorageBuffer, Binding::new(set, 4));
        let bindings = [(0, 0), (0, 1), (set, 20), (0, 10), (0, 11), (set, 24), (set, 7), (set, 4)];
        draw_guest(target, map, bindings);
    }
}

#[test]
fn both_stages_find_the_support_block_at_its_usual_binding() {
    let opengl = [83, 0, 0, 18, 19, 32, 2, 16].map(|slot| (0, slot));
    draw_guest(Target::OpenGl, BindingMap::new(), opengl);
    let vulkan = [1280, 0, 128, 256, 257, 384, 320, 288].map(|slot| (0, slot));
    draw_guest(Target::Vulkan, BindingMap::new(), vulkan);
}

#[test]
fn pairs_and_push_constants_are_placed() {
    let source = "
        layout(set = 1, binding = 2) uniform texture2D map;
        layout(binding = 0) uniform sampler sharp;
        layout(binding = 1) uniform sampler soft;
        layout(set = 3, binding = 0) uniform Tints { float v; } tints[2];
        layout(push_constant) uniform Pushed { float v; } pushed;
        layout(location = 0) out vec4 color;
        void main() {
            color.r = textureLod(sampler2D(map, sharp), vec2(0.625, 0.5), 0).r;
            color.g = textureLod(sampler2D(map, soft), vec2(0.625, 0.5), 0).r;
            color.ba = vec2(pushed.v, tints[0].v - tints[1].v);
        }";
    let (texture, tints) = (ResourceId::slot(Texture, 1, 2), ResourceId::slot(UniformBuffer, 3, 0));
    let [sharp, soft] = [0, 1].map(|slot| ResourceId::slot(Sampler, 0, slot));
    let request = Request::new().bindings(map(&[
        (texture, 0, 5),
        (texture.with_sampler(sharp, None), 0, 9),
        (sharp, 0, 7),
        (soft, 0, 6),
        (tints, 0, 11),
        (ResourceId::PUSH_CONSTANTS, 0, 3),
    ]));
    let (ramp, [nearest, linear]) =
        (texels(&[0.0, 8.0]), [harness::Sampler::NEAREST, harness::Sampler::LINEAR]);
    let job = Job::fullscreen(1, 1)
        .bind(Slot::opengl(9), Resource::Combined(ramp.clone(), nearest))
        .bind(Slot::opengl(5), Resource::Combined(ramp.clone(), linear))
        .bind(Slot::opengl(3), uniform(3.0))
        .bind(Slot::vulkan(0, 5), Resource::Texture(ramp))
        .bind(Slot::vulkan(0, 7), Resource::Sampler(nearest))
        .bind(Slot::vulkan(0, 6), Resource::Sampler(linear))
        .push_constants(&[3.0f32])
        .bind_array(11, [uniform(9.0), uniform(2.0)]);
    let vertex = Spirv::glsl(harness::Stage::Vertex, CORNERS);
    for fragment in Spirv::glsl(harness::Stage::Fragment, source).plain_and_optimized() {
        for target in TARGETS {
            let shaders = [&vertex, &fragment].map(|spirv| emit(spirv, target, &request));
            assert_eq!(codes(&shaders[1]), [""; 0]);
            assert_eq!(support::run_shaders(&job, shaders.into()).pixels(), [[8.0, 6.0, 3.0, 7.0]]);
        }
    }
}

#[test]
fn traced_handles_and_global_memory_are_placed() {
    let module = build(Stage::Compute, |b| {
        b.set_workgroup_size([1; 3]);
        let red = |offset| {
            let texture = b.texture(Source::handle(word(b, 0, offset)), PLANE);
            b.extract(b.fetch(texture, 0, Sampling::new()), 0)
        };
        let place = b.global_memory(word(b, 0, 0), word(b, 0, 4), Type::FLOAT);
        b.set(place, b.sub(red(16), red(20)));
    });
    let first = module.handles().next().unwrap().0;
    assert_eq!(first.word().offset, 16);
    let piece = ResourceId::global_buffer(ConstantWord { slot: 0, offset: 0 });
    let mut map = map(&[(ResourceId::handle(Texture, first), 0, 13), (piece, 0, 6)]);
    // The second handle has slot 1, which this base would put on the first.
    map.set_base(None, Texture, Binding::new(0, 12));
    let job = Job::compute([1; 3])
        .bind(0, Resource::uniform(&[0u32; 8]))
        .bind(13, combined(9.0))
        .bind(14, combined(2.0))
        .bind(6, Resource::storage(&[0f32]));
    for target in TARGETS {
        let shader = emit(&module, target, &Request::new().bindings(map.clone()));
        assert_eq!(codes(&shader), [""; 0]);
        assert_eq!(support::run_shaders(&job, vec![shader]).read::<f32>(6), [7.0]);
    }
}

#[test]
fn counters_and_loose_uniforms_are_placed() {
    let source = "
        layout(binding = 0, offset = 0) uniform atomic_uint first;
        layout(binding = 0, offset = 4) uniform atomic_uint second;
        layout(location = 0) uniform uint loose;
        layout(binding = 1) buffer Out { uint seen; };
        void main() { atomicCounterIncrement(first); seen = atomicCounterIncrement(second) + loose; }";
    let spirv = Spirv::glsl_for("opengl4.5", harness::Stage::Compute, source);
    let request = Request::new().bindings(map(&[
        (ResourceId::slot(Counter, 0, 0), 0, 3),
        (ResourceId::LOOSE_UNIFORMS, 0, 4),
    ]));
    let counters = [10u32, 20];
    let job = Job::compute([1; 3])
        .bind(1, Resource::storage(&[0u32]))
        .bind(Slot::opengl(3), Resource::Counters(harness::bytes(&counters)))
        .bind(Slot::vulkan(0, 3), Resource::storage(&counters))
        .bind(Slot::vulkan(0, 4), Resource::uniform(&[100u32; 4]));
    // On OpenGL nothing sets the uniform, so it is 0.
    let cases = [(Target::OpenGl, Slot::opengl(3), 20), (Target::Vulkan, Slot::vulkan(0, 3), 120)];
    for (target, slot, seen) in cases {
        let run = support::run_shaders(&job, vec![emit(&spirv, target, &request)]);
        assert_eq!((run.read::<u32>(slot), run.read::<u32>(1)), (vec![11, 21], vec![seen]));
    }
}
