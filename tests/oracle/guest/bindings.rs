//! Stages that are built apart number their slots alike, and get bindings of their own.

use super::scaffold::*;
use crate::builder::{Builtin, Sampling, Source, Type};
use crate::harness::{Format, Job, Resource, Slot, Topology};
use crate::support::{self, TARGETS};
use crate::{
    Builder, ErrorKind, ImageFormat, Primitive, ResourceKind, Shader, Spacing, Stage, Target,
};

/// With the first OpenGL binding of its constant buffers, storage buffers, textures and images,
/// and its first on Vulkan.
const STAGES: [(Stage, [u32; 4], u32); 5] = [
    (Stage::Vertex, [0, 0, 0, 0], 0),
    (Stage::Fragment, [18, 16, 32, 2], 256),
    (Stage::Geometry, [36, 32, 64, 8], 512),
    (Stage::TessellationControl, [52, 48, 72, 16], 768),
    (Stage::TessellationEvaluation, [68, 64, 76, 24], 1024),
];

const KINDS: [ResourceKind; 4] = [
    ResourceKind::UniformBuffer,
    ResourceKind::StorageBuffer,
    ResourceKind::CombinedTexture,
    ResourceKind::StorageImage,
];

/// Stores what slot 1 of each other kind has, and hands a point on.
fn code(b: &Builder, stage: Stage, has_image: bool) {
    let red = |texture| b.extract(b.fetch(texture, 0, Sampling::new()), 0);
    let image =
        if has_image { red(b.image(1, PLANE.format(ImageFormat::R32f))) } else { b.get(0.0) };
    let seen = [b.get(b.constant_memory(1, 0, Type::FLOAT)), red(b.texture(1, PLANE)), image];
    b.set(b.storage_memory(1, 0, Type::VEC3), b.construct(Type::VEC3, seen));
    match stage {
        Stage::Fragment => return b.set(b.output(0, Type::VEC4), 1.0),
        Stage::TessellationControl => {
            b.set_output_vertices(1);
            return (0..2)
                .for_each(|it| b.set(b.element(b.builtin_output(Builtin::OuterLevels), it), 1.0));
        }
        Stage::TessellationEvaluation => {
            b.set_tessellation(Primitive::Isolines, Spacing::Equal, None)
        }
        Stage::Geometry => b.set_geometry(Primitive::Points, Primitive::Points, 1),
        _ => {}
    }
    b.set(b.builtin_output(Builtin::Position), b.construct(Type::VEC4, [0.0, 0.0, 0.5, 1.0]));
    b.set(b.builtin_output(Builtin::PointSize), 1.0);
    (stage == Stage::Geometry).then(|| b.emit_vertex(0));
}

fn binding(shader: &Shader, kind: ResourceKind) -> Option<u32> {
    Some(shader.reflection().resources().find(|it| it.kind() == kind)?.binding()?.slot)
}

#[test]
fn five_stages_use_the_same_slots_in_one_draw() {
    for target in TARGETS {
        let (mut job, mut shaders, mut wanted) =
            (Job::draw(Topology::Patches(1), 0..1), Vec::new(), Vec::new());
        for (number, (stage, opengl, vulkan)) in (1u8..).zip(STAGES) {
            // NVIDIA's OpenGL has eight image units.
            let has_image =
                opengl[3] < 8 || target == Target::Vulkan || !crate::harness::wants_hardware();
            let shader = emit(target, &build(stage, |b| code(b, stage, has_image))).unwrap();
            assert_eq!(codes(&shader), [""; 0]);
            let seen =
                [1.0, 10.0, 100.0 * f32::from(has_image)].map(|unit| unit * f32::from(number));
            let resources = [
                Resource::uniform(&[seen[0]; 4]),
                Resource::storage(&[0; 3]),
                single(seen[1] as u32),
                row_image(Format::R32f, &[seen[2]]),
            ];
            for (index, resource) in
                resources.into_iter().enumerate().take(3 + usize::from(has_image))
            {
                let (opengl, vulkan) = (opengl[index] + 1, vulkan + [0, 32, 128, 64][index] + 1);
                assert_eq!(
                    binding(&shader, KINDS[index]),
                    Some(if target == Target::Vulkan { vulkan } else { opengl })
                );
                job = job.bind(Slot::new(0, vulkan, opengl), resource);
                wanted.extend((index == 1).then_some((Slot::new(0, vulkan, opengl), seen)));
            }
            shaders.push(shader);
        }
        let run = support::run_shaders(&job, shaders);
        wanted.into_iter().for_each(|(slot, seen)| assert_eq!(run.read::<f32>(slot), seen));
    }
}

#[test]
fn a_slot_past_the_range_moves_into_it() {
    let module = build(Stage::Fragment, |b| {
        let sum = b.add(b.constant_memory(0, 0, Type::VEC4), b.constant_memory(40, 0, Type::VEC4));
        b.set(b.output(0, Type::VEC4), sum);
    });
    for (target, first) in [(Target::OpenGl, 18), (Target::Vulkan, 256)] {
        let shader = emit(target, &module).unwrap();
        assert_eq!(codes(&shader), ["binding-moved"]);
        let slots = shader
            .reflection()
            .resources()
            .map(|it| [it.source_binding(), it.binding()].map(|it| it.unwrap().slot));
        assert_eq!(Vec::from_iter(slots), [[0, first], [40, first + 1]]);
    }
}

#[test]
fn more_than_the_host_has_is_an_error() {
    let module = build(Stage::Fragment, |b| {
        let texture = b.texture(Source::element(0, 200, unknown(b, 0)), PLANE);
        let texel = b.fetch(texture, 0, Sampling::new());
        let sum =
            (0..40).fold(texel, |sum, slot| b.add(sum, b.constant_memory(slot, 0, Type::VEC4)));
        b.set(b.output(0, Type::VEC4), sum);
    });
    for target in TARGETS {
        assert_eq!(emit(target, &module).unwrap_err().kind(), ErrorKind::Limit);
    }
}
