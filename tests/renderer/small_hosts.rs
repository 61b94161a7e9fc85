//! The usual bindings on hosts that have few.

use glslgen::ResourceClass::{StorageBuffer, Texture, UniformBuffer};
use glslgen::builder::{Builtin, Type};
use glslgen::{
    ErrorKind, Host, Limits, Module, Options, OutputSource, PipelineState, Request, ResourceId,
    ResourceKind, Stage, SupportBlock, Target,
};

use crate::harness::{self, Format, Job, Resource, Sampler, Shape, Slot, Topology};
use crate::kit::*;
use crate::support::{self, Source, Spirv, TARGETS};

fn small(change: impl FnOnce(&mut Limits)) -> Host {
    let host = Host::portable(Target::OpenGl);
    let mut limits = host.limits().clone();
    change(&mut limits);
    host.with_limits(limits)
}

fn with_uniform_buffers(count: u32) -> Options {
    Options::for_host(small(|limits| limits.uniform_buffer_bindings = count))
}

#[test]
fn two_stages_and_the_support_block_share_four_bindings() {
    let vertex = build(Stage::Vertex, |b| {
        b.set(b.builtin_output(Builtin::Position), b.input(0, Type::VEC4));
        b.set(b.output(0, Type::FLOAT), b.mul(float(b, 0), b.y_direction()));
    });
    let fragment = build(Stage::Fragment, |b| {
        let color = [b.get(b.input(0, Type::FLOAT)), float(b, 0), float(b, 1), b.get(1.0)];
        b.set(b.output(0, Type::VEC4), b.construct(Type::VEC4, color));
    });
    let shaders = [vertex, fragment].map(|it| it.emit(&with_uniform_buffers(4), &with_support()));
    assert_eq!(binding_of(&shaders[0], ResourceId::SUPPORT), (0, 3));
    assert_eq!(shaders.each_ref().map(codes), [vec![], vec!["binding-moved"; 2]]);
    let mut job = Job::fullscreen(1, 1);
    for (stage, slot, value) in [(0, 0, 2.0f32), (1, 0, 3.0), (1, 1, 5.0)] {
        let (_, binding) = binding_of(&shaders[stage], ResourceId::slot(UniformBuffer, 0, slot));
        assert!(binding < 3);
        job = job.bind(binding, Resource::uniform(&[value; 4]));
    }
    let mut block = SupportBlock::default();
    block.y_direction = -1.0;
    let run = support::run_with_support(&job, shaders.into(), &block);
    assert_eq!(run.pixels(), [[-2.0, 3.0, 5.0, 1.0]]);
}

fn reading(buffers: u32, reads_support: bool) -> Module {
    build(Stage::Vertex, |b| {
        let first = if reads_support { b.y_direction() } else { b.get(1.0) };
        let sum = (0..buffers).fold(first, |sum, slot| b.add(sum, float(b, slot)));
        b.set(b.output(0, Type::FLOAT), sum);
    })
}

#[test]
fn the_binding_that_is_kept_free_is_the_last_to_be_given_up() {
    let shader = reading(4, false).emit(&with_uniform_buffers(4), &with_support());
    let slots = shader.reflection().resources().map(|it| it.binding().unwrap().slot);
    assert_eq!((Vec::from_iter(slots), codes(&shader)), (vec![0, 1, 2, 3], vec!["binding-moved"]));
    for (buffers, limit) in [(4, 4), (0, 0)] {
        let refused =
            reading(buffers, true).try_emit(&with_uniform_buffers(limit), &with_support());
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Limit);
    }
    let vast = reading(1, true).emit(&with_uniform_buffers(u32::MAX), &with_support());
    assert_eq!(binding_of(&vast, ResourceId::SUPPORT), (0, 83));
}

#[test]
fn bindings_are_packed_when_no_gap_is_long_enough() {
    let source = "
        layout(binding = 2) uniform sampler2D one;
        layout(binding = 9) uniform sampler2D many[3];
        layout(binding = 0) buffer Out { vec2 seen; };
        void main() { seen = vec2(texelFetch(one, ivec2(0), 0).r, texelFetch(many[2], ivec2(0), 0).r); }";
    let options = Options::for_host(small(|limits| limits.texture_units = 4));
    let shader = Spirv::glsl(harness::Stage::Compute, source).emit(&options, &Request::new());
    assert!(
        shader.diagnostics().len() == 1 && shader.diagnostics()[0].message().contains("packed")
    );
    let [one, many] = [2, 9].map(|slot| binding_of(&shader, ResourceId::slot(Texture, 0, slot)).1);
    assert!(one < 4 && many + 3 <= 4);
    let texture = |value: f32| {
        let texels = harness::Texture::new(Shape::D2, Format::R32f, [1; 3], &[value]);
        Resource::Combined(texels, Sampler::NEAREST)
    };
    let job = Job::compute([1; 3])
        .bind(Slot::new(0, 20, 0), Resource::storage(&[0f32; 2]))
        .bind(one, texture(1.0))
        .bind_array(many, [2.0, 3.0, 4.0].map(texture));
    let run = support::run_shaders(&job, vec![shader]);
    assert_eq!(run.read::<f32>(Slot::new(0, 20, 0)), [1.0, 4.0]);
}

fn capturing() -> Request {
    let mut state = PipelineState::default();
    state.transform_feedback[3].capture(OutputSource::Location(0), 0..1, 4);
    Request::new().state(state)
}

fn without_feedback(host: Host) -> Options {
    Options::for_host(host.with_feature("transform_feedback", false).unwrap())
}

fn captured_vertex() -> Module {
    build(Stage::Vertex, |b| {
        b.set(b.builtin_output(Builtin::PointSize), 1.0);
        b.set(b.output(0, Type::FLOAT), b.input(0, Type::FLOAT));
    })
}

#[test]
fn emulated_capture_writes_where_the_map_says() {
    let id = ResourceId::capture_buffer(3);
    for (target, usual) in TARGETS.into_iter().zip([79, 1284]) {
        let options = without_feedback(Host::portable(target));
        assert_eq!(binding_of(&captured_vertex().emit(&options, &capturing()), id), (0, usual));
        let shader = captured_vertex().emit(&options, &capturing().bindings(map(&[(id, 0, 2)])));
        let buffer = shader.reflection().resources().find(|it| it.id() == Some(id)).unwrap();
        assert_eq!(
            (buffer.kind(), buffer.capture_buffer()),
            (ResourceKind::CaptureBuffer, Some(3))
        );
        assert_eq!(shader.reflection().capture_stride(3), Some(8));
        let job = Job::draw(Topology::Points, 0..2)
            .attribute(0, &[5.0f32, 6.0])
            .bind(2, Resource::storage(&[0f32; 4]));
        let mut block = SupportBlock::default();
        block.capture_vertex_count = 2;
        let run = support::run_with_support(&job, vec![shader], &block);
        assert_eq!(run.read::<f32>(2), [0.0, 5.0, 0.0, 6.0]);
    }
}

#[test]
fn another_stage_leaves_a_capture_buffers_binding_free() {
    let options = without_feedback(small(|limits| limits.storage_buffer_bindings = 8));
    let vertex = captured_vertex().emit(&options, &capturing());
    assert_eq!(binding_of(&vertex, ResourceId::capture_buffer(3)), (0, 7));
    let fragment = build(Stage::Fragment, |b| b.set(b.storage_memory(0, 0, Type::UINT), 1));
    let id = ResourceId::slot(StorageBuffer, 0, 0);
    assert_eq!(binding_of(&fragment.emit(&options, &capturing()), id), (0, 6));
    assert_eq!(binding_of(&fragment.emit(&options, &Request::new()), id), (0, 7));
}
