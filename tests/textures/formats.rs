//! Formats that the state gives: for images that have none, and for signed, normalised buffers.

use glslgen::builder::{Sampling, Source, Type};
use glslgen::{Dimension, ImageFormat, Stage, Target, TextureId, TextureType};

use crate::harness::{Format, Resource, Shape, Texture};
use crate::scene::Scene;
use crate::shaders::{PLANE, Row, Table};

const EXTENSION: &str = "GL_EXT_shader_image_load_formatted";

fn unformatted() -> (Scene, Table) {
    let declarations = "
        #extension GL_EXT_shader_image_load_formatted : require
        layout(binding = 0) readonly uniform image2D bytes;
        vec4 second(readonly image2D image) { return imageLoad(image, ivec2(1, 0)); }";
    let table =
        Table::glsl(Stage::Compute, declarations, &[("second(bytes)", &[1., 0., 0.2, 0.4])]);
    let texture = Texture::new(Shape::D2, Format::Rgba8, [2, 1, 1], &[[0u8; 4], [255, 0, 51, 102]]);
    (Scene::new().bind(0, Resource::StorageImage(texture)).within(1e-6), table)
}

#[test]
fn without_formatted_loads_the_state_gives_the_format() {
    let (scene, table) = unformatted();
    let scene = scene.without(EXTENSION);
    scene.assert_refused(&table.modules[0], &["\"bytes\"", EXTENSION, "format in the state"]);
    let ty = PLANE.format(ImageFormat::Rgba8);
    scene.with(|state| state.set_texture_type(TextureId::image(0, 0), ty)).check(&table);
}

#[test]
#[ignore = "needs formatted image loads"]
fn on_hardware_formatted_loads_give_the_same() {
    let (scene, table) = unformatted();
    assert!(scene.check(&table).iter().all(|shader| shader.glsl().contains(EXTENSION)));
}

#[test]
fn a_traced_image_without_a_format_is_named_by_its_handle() {
    let table = Table::built(Stage::Compute, |b, rows| {
        let image = b.image(Source::handle(b.constant_memory(1, 0x100, Type::UINT)), PLANE);
        rows.expect(b.fetch(image, rows.ints([1, 0]), Sampling::new()), &[2.5, 0., 0., 1.]);
    });
    let scene = Scene::new().without(EXTENSION);
    scene.assert_refused(&table.modules[0], &["offset 0x100 of constant buffer 1", EXTENSION]);
    let handle = table.modules[0].handles().next().unwrap().0;
    let texture = Texture::new(Shape::D2, Format::R32f, [2, 1, 1], &[0f32, 2.5]);
    let scene = scene.with(|state| state.set_texture_type(handle, PLANE.format(ImageFormat::R32f)));
    scene.bind(0x100, Resource::StorageImage(texture)).check(&table);
}

#[test]
fn signed_normalised_buffers_are_fetched_as_integers() {
    let declarations = "
        layout(binding = 0) uniform samplerBuffer bytes;
        layout(binding = 1) uniform samplerBuffer shorts;
        layout(binding = 2) uniform samplerBuffer floats;
        vec4 at(samplerBuffer it, int index) { return texelFetch(it, index); }";
    let rows: &[Row<'_>] = &[
        ("at(bytes, 1)", &[-1., -1., 1., 64. / 127.]),
        ("at(shorts, 0)", &[-1., 1., 0., 1.]),
        ("at(shorts, 1)", &[-1. / 32767., 0., 0., 1.]),
        ("at(floats, 0).x, textureSize(shorts)", &[-3., 2.]),
    ];
    let table = Table::glsl(Stage::Compute, declarations, rows);
    let scene = |formats: [Format; 2]| {
        let buffer = TextureType::new(Dimension::Buffer);
        let types = [ImageFormat::Rgba8Snorm, ImageFormat::Rg16Snorm].map(|it| buffer.format(it));
        let ids = [0, 1].map(|slot| TextureId::texture(0, slot));
        Scene::new()
            .with(|state| {
                ids.into_iter().zip(types).for_each(|it| state.set_texture_type(it.0, it.1))
            })
            .bind(0, Resource::uniform_texels(formats[0], &[0i8, 0, 0, 0, -128, -127, 127, 64]))
            .bind(1, Resource::uniform_texels(formats[1], &[i16::MIN, i16::MAX, -1, 0]))
            .bind(2, Resource::uniform_texels(Format::R32f, &[-3f32]))
            .within(1e-7)
    };
    scene([Format::Rgba8i, Format::Rg16i]).lacking("snorm_buffer_textures").check(&table);
    // No OpenGL has these formats for buffers.
    scene([Format::Rgba8Snorm, Format::Rg16Snorm]).on(Target::Vulkan).check(&table);
}
