//! Handles that cannot be traced, and the tables that they index.

use super::scaffold::*;
use crate::builder::{Atomic, Sampling, Source, Type};
use crate::harness::{Format, Resource, Shape};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, check_all, register};
use crate::{Builder, ErrorKind, Host, ImageFormat, Request, Stage, Target};

register!(textures, images);

/// The table is a buffer in the first free storage slot on OpenGL, and an array on Vulkan.
fn on_each_target(case: Case, elements: Vec<Resource>) -> Vec<Case> {
    let vulkan =
        (0..).zip(elements.clone()).fold(case.clone(), |case, it| case.bind(handle(it.0), it.1));
    let opengl = case.bind(Key::new(Class::Storage, 1), Resource::Handles(elements));
    let opengl = opengl.on(Target::OpenGl, Venue::Nvidia("llvmpipe has no bindless textures"));
    let vulkan = vulkan.on(Target::Vulkan, Venue::Nvidia("lavapipe has no descriptor indexing"));
    vec![opengl.on(Target::Vulkan, Venue::Absent), vulkan.on(Target::OpenGl, Venue::Absent)]
}

/// Each invocation replaces its handle with what that names.
fn looking_up(read: impl Fn(&Builder, Source) -> crate::builder::Value) -> Case {
    let case = case(Stage::Compute, |b| {
        b.set_workgroup_size([4, 1, 1]);
        let own = |ty| b.storage_memory(0, b.mul(thread(b), 4), ty);
        b.set(own(Type::FLOAT), read(b, Source::handle(own(Type::UINT))));
    });
    case.storage(0, &[2, 0, 2, 1])
}

fn textures() -> Vec<Case> {
    let fetched =
        looking_up(|b, source| b.extract(b.fetch(b.texture(source, PLANE), 0, Sampling::new()), 0));
    let sampled = looking_up(|b, source| {
        let (texture, offset) =
            (b.texture(source, PLANE), b.construct(Type::UVEC2, [unknown(b, 0)]));
        b.extract(b.sample(texture, 0.5, Sampling::new().lod(0.0).offset(offset)), 0)
    });
    let cases =
        [fetched, sampled.not_interpreted()].map(|case| case.expect(0, &[12f32, 10.0, 12.0, 11.0]));
    cases
        .into_iter()
        .flat_map(|case| on_each_target(case, [10, 11, 12].map(single).into()))
        .collect()
}

fn images() -> Vec<Case> {
    let case = looking_up(|b, source| {
        let image = b.image(source, PLANE.format(ImageFormat::R32f));
        let place = b.construct(Type::IVEC2, [b.as_int(b.add(thread(b), 1)), b.get(0)]);
        b.store_texel(image, place, b.fetch(image, 0, Sampling::new()), Sampling::new());
        b.device_memory_barrier();
        b.extract(b.fetch(image, place, Sampling::new()), 0)
    });
    let elements =
        [10f32, 11.0, 12.0].map(|first| row_image(Format::R32f, &[first, 0.0, 0.0, 0.0, 0.0]));
    on_each_target(case.expect(0, &[12f32, 10.0, 12.0, 11.0]), elements.into())
}

/// The axes that a handle's texture lacks are asked for apart, also where no state can add them.
#[test]
fn the_size_of_an_untraced_texture_has_three_axes() {
    let case = looking_up(|b, source| {
        let size = b.texture_size(b.texture(source, PLANE), 0);
        b.convert(b.add(b.extract(size, 0), b.mul(b.extract(size, 2), 10)), Type::FLOAT)
    });
    let elements = [2, 3, 4].map(|width| numbered(Shape::D2, [width, 5, 1], 1));
    check_all(&on_each_target(case.expect(0, &[14f32, 12.0, 14.0, 13.0]), elements.into()));
}

fn untraced(b: &Builder) {
    b.at(0x20);
    let texture = b.texture(Source::handle(thread(b)), PLANE);
    b.set(b.storage_memory(0, 0, Type::VEC4), b.fetch(texture, 0, Sampling::new()));
}

#[test]
fn a_table_is_reported_and_needs_its_extension() {
    let module = build(Stage::Compute, untraced);
    let needs = [
        (Target::OpenGl, "GL_ARB_bindless_texture"),
        (Target::Vulkan, "GL_EXT_nonuniform_qualifier"),
    ];
    for (target, extension) in needs {
        let shader = emit(target, &module).unwrap();
        assert_eq!(codes(&shader), ["handle-untraced"]);
        assert!(shader.reflection().extensions().any(|name| name == extension));
        assert_eq!(shader.reflection().resources().filter(|it| it.is_handle_table()).count(), 1);

        let host = Host::portable(target).without_extension(extension);
        let error = emit_for(host, &module, &Request::new()).unwrap_err();
        assert_eq!((error.kind(), error.position()), (ErrorKind::Unsupported, Some(0x20)));
        assert!(error.to_string().contains(extension), "{error}");
    }
}

#[test]
fn what_bindless_handles_cannot_do_is_an_error_on_opengl_alone() {
    let uses: [fn(&Builder, Source); 2] = [
        |b, source| {
            _ = b.atomic(
                Atomic::Add,
                b.texel(b.image(source, PLANE.unsigned()), 0, Sampling::new()),
                1,
            )
        },
        |b, source| {
            let texel =
                b.sample(b.texture_with_sampler(source, PLANE, 0), 0.5, Sampling::new().lod(0.0));
            b.set(b.storage_memory(0, 0, Type::VEC4), texel);
        },
    ];
    for using in uses {
        let module = build(Stage::Compute, |b| {
            b.at(8);
            using(b, Source::handle(thread(b)));
        });
        assert_eq!(emit(Target::OpenGl, &module).unwrap_err().position(), Some(8));
        crate::support::compile(&emit(Target::Vulkan, &module).unwrap());
    }
}
