//! The state's types for textures and images at plain bindings.

use glslgen::builder::Sampling;
use glslgen::{Dimension, Stage, TextureId, TextureType};

use crate::harness::{Format, Resource, Sampler, Shape, Texture};
use crate::scene::Scene;
use crate::shaders::{PLANE, Row, Table};
use crate::texels::{nearest, numbered, plane};

#[test]
fn coordinates_are_dropped_or_filled_and_texels_keep_their_bits() {
    let declarations = "
        layout(binding = 0) uniform sampler2DArray thought;
        layout(binding = 1) uniform texture2D apart;
        layout(binding = 2) uniform sampler point;
        layout(binding = 3) uniform sampler2D words;
        layout(binding = 4) uniform sampler2D usual;
        layout(binding = 5, rgba32f) readonly uniform image2D image;
        vec4 first(sampler2D it) { return texelFetch(it, ivec2(0), 0); }
        vec4 at(texture2D it, sampler by) { return textureLod(sampler2D(it, by), vec2(0.6), 0.0); }";
    let rows: &[Row<'_>] = &[
        ("texelFetch(thought, ivec3(3, 1, 9), 0)", &[3., 1., 0., 0.]),
        ("textureSize(thought, 0)", &[4., 2., 1.]),
        ("at(apart, point)", &[2., 2., 0., 0.]),
        ("first(words).x, first(usual).x", &[1.5, 0.]),
        ("imageLoad(image, ivec2(1, 2))", &[1., 2., 0., 0.]),
    ];
    let words = Texture::new(Shape::D2, Format::R32ui, [1; 3], &[1.5f32.to_bits()]);
    let scene = Scene::new().with(|state| {
        state.set_texture_type(TextureId::texture(0, 0), PLANE);
        state.set_texture_type(TextureId::texture(0, 1), TextureType::new(Dimension::D3));
        state.set_texture_type(TextureId::texture(0, 3), PLANE.unsigned());
        state.set_texture_type(TextureId::image(0, 5), PLANE.arrayed());
        // Neither is the shader's.
        state.set_texture_type(TextureId::image(0, 4), PLANE.signed());
        state.set_texture_type(TextureId::texture(0, 4).in_stage(Stage::Vertex), PLANE.signed());
    });
    let shaders = scene
        .bind(0, plane(4, 2))
        .bind(1, Resource::Texture(numbered(Shape::D3, [4; 3], 1)))
        .bind(2, Resource::Sampler(Sampler::NEAREST))
        .bind(3, nearest(words))
        .bind(4, plane(1, 1))
        .bind(5, Resource::StorageImage(numbered(Shape::D2Array, [4, 4, 2], 1)))
        .check(&Table::glsl(Stage::Compute, declarations, rows));
    for shader in shaders {
        assert!(shader.glsl().contains("rgba32f"), "{}", shader.glsl());
        assert_eq!(shader.reflection().resources().filter(|it| it.name() == "words").count(), 1);
    }
}

#[test]
fn a_guests_slot_takes_a_type_and_its_sampler_does_not() {
    let table = Table::built(Stage::Compute, |b, rows| {
        let texture = b.texture_with_sampler(0, PLANE, 1);
        rows.expect(b.sample(texture, rows.floats([0.6, 0.3]), Sampling::new()), &[2., 1., 0., 0.]);
    });
    let scene =
        Scene::new().with(|it| it.set_texture_type(TextureId::texture(0, 0), PLANE.arrayed()));
    let scene = scene.bind(0, Resource::Texture(numbered(Shape::D2Array, [4, 4, 2], 1)));
    let mut other = scene.state.clone();
    other.set_texture_type(TextureId::texture(0, 1), PLANE);
    for shader in scene.bind(1, Resource::Sampler(Sampler::NEAREST)).check(&table) {
        assert!(shader.state_dependencies().matches(&other));
    }
}

#[test]
fn a_type_that_lacks_the_operation_is_an_error() {
    let rows: &[Row<'_>] = &[("textureGather(plane, vec2(0))", &[0.; 4])];
    let table = Table::glsl(Stage::Compute, "layout(binding = 0) uniform sampler2D plane;", rows);
    let volume = TextureType::new(Dimension::D3);
    let scene = Scene::new().with(|it| it.set_texture_type(TextureId::texture(0, 0), volume));
    scene.assert_refused(&table.modules[0], &["the type that the state gives", "gather"]);
}
