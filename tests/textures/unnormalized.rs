//! Coordinates that count texels.

use glslgen::builder::{Sampling, Source, Type};
use glslgen::{Dimension, Stage, Target, TextureId, TextureType};

use crate::harness::{self, Job, Resource, Sampler, Shape};
use crate::scene::{Scene, fullscreen};
use crate::shaders::{PLANE, Row, Table, glsl};
use crate::texels::{depth_at, depths, enlarged, nearest, numbered, plane};

fn in_texels(keys: &[u32]) -> Scene {
    let set =
        |scene: Scene, &key| scene.with(|it| it.set_unnormalized(TextureId::texture(0, key), true));
    keys.iter().fold(Scene::new(), set)
}

#[test]
fn every_form_of_sampling() {
    let declarations = "
        layout(binding = 0) uniform sampler2D plane;
        layout(binding = 1) uniform sampler1DArray lines;
        layout(binding = 2) uniform sampler3D volume;
        layout(binding = 3) uniform samplerCube cube;
        layout(binding = 4) uniform sampler2DArrayShadow depths;";
    let compared = format!("texture(depths, vec4(pixel + 3.5, 1, {:e}))", depth_at([3, 3, 1, 0]));
    let rows: &[Row<'_>] = &[
        ("texture(plane, pixel + vec2(13.5, 5.5))", &[13., 5., 0., 0.]),
        ("texture(plane, pixel * 2 + vec2(13, 5), 1.0)", &[3., 1., 0., 2.]),
        ("textureOffset(plane, pixel + 2.5, ivec2(3, -1))", &[5., 1., 0., 0.]),
        ("textureProj(plane, vec3(pixel + vec2(13.5, 5.5), 1) * 4)", &[13., 5., 0., 0.]),
        ("textureLodOffset(plane, vec2(9, 3), 1.0, ivec2(1))", &[5., 2., 0., 1.]),
        ("textureGrad(plane, vec2(13, 5), vec2(4, 0), vec2(0, 4))", &[3., 1., 0., 2.]),
        ("textureProjGrad(plane, vec3(26, 10, 2), vec2(0), vec2(0, 2))", &[6., 2., 0., 1.]),
        ("textureGather(plane, vec2(11, 3))", &[10., 11., 11., 10.]),
        ("textureGatherOffset(plane, vec2(11, 3), ivec2(zero + 2), 1)", &[5., 5., 4., 4.]),
        ("texelFetch(plane, ivec2(3), 0).xy, textureSize(plane, 0)", &[3., 3., 16., 8.]),
        ("textureGrad(lines, vec2(5, 2), 2.0, 0.0)", &[2., 0., 2., 1.]),
        ("textureLod(volume, vec3(1.5, 2.5, 7.5), 0.0)", &[1., 2., 7., 0.]),
        ("textureLod(cube, vec3(0.125, -1, 0.125), 0.0)", &[4., 3., 3., 0.]),
        (&compared, &[1.]),
    ];
    in_texels(&[0, 1, 2, 3, 4])
        .bind(0, nearest(numbered(Shape::D2, [16, 8, 1], 3)))
        .bind(1, nearest(numbered(Shape::D1Array, [8, 1, 3], 2)))
        .bind(2, nearest(numbered(Shape::D3, [2, 4, 8], 1)))
        .bind(3, nearest(numbered(Shape::Cube, [8, 8, 6], 1)))
        .bind(4, depths(Shape::D2Array, [16, 8, 2], Sampler::NEAREST))
        .check(&Table::glsl(Stage::Fragment, declarations, rows));
}

#[test]
fn a_level_query() {
    let source = "
        layout(binding = 0) uniform sampler2D plane;
        layout(location = 0) out vec4 color;
        void main() { color = round(textureQueryLod(plane, gl_FragCoord.xy * 4)).xyxy; }";
    let scene = in_texels(&[0]).bind(0, nearest(numbered(Shape::D2, [16, 8, 1], 3)));
    scene.run(
        &Job::fullscreen(2, 2),
        &[fullscreen(), &glsl(harness::Stage::Fragment, source)],
        |ran| {
            assert_eq!(ran.run.pixels(), [[2.0; 4]; 4]);
        },
    );
}

#[test]
fn one_function_serves_textures_of_both_kinds() {
    let declarations = "
        layout(binding = 0) uniform texture2D counted;
        layout(binding = 1) uniform texture2D usual;
        layout(binding = 2) uniform sampler point;
        vec2 inner(texture2D it, vec2 at) { return textureLod(sampler2D(it, point), at, 0.0).xy; }
        vec2 outer(texture2D it) { return inner(it, vec2(0.6, 0.3)) + inner(it, vec2(2.5)); }";
    let rows: &[Row<'_>] = &[("outer(counted), outer(usual)", &[2., 2., 11., 9.])];
    let texture = Resource::Texture(numbered(Shape::D2, [8, 8, 1], 1));
    let scene = in_texels(&[0]).bind(0, texture.clone()).bind(1, texture);
    let scene = scene.bind(2, Resource::Sampler(Sampler::NEAREST));
    scene.check(&Table::glsl(Stage::Compute, declarations, rows));
}

#[test]
fn under_render_scale_the_texels_are_the_guests() {
    let table = Table::built(Stage::Compute, |b, rows| {
        let texture = b.texture(Source::handle(b.constant_memory(1, 0x100, Type::UINT)), PLANE);
        let (how, at) = (Sampling::new(), rows.floats([5.5, 2.5]));
        rows.expect(b.sample(texture, at, how), &[5., 2., 0., 0.]);
        rows.expect(b.sample(texture, at, how.offset(rows.ints([2, -1]))), &[7., 1., 0., 0.]);
        let offset = rows.unknown_ints([-3, 1]);
        rows.expect(b.sample(texture, at, how.offset(offset)), &[2., 3., 0., 0.]);
        rows.expect(b.gather(texture, rows.floats([3., 2.]), 0, how), &[2., 3., 3., 2.]);
    });
    let handle = table.modules[0].handles().next().unwrap().0;
    let scene = Scene::new().with(|state| state.set_unnormalized(handle, true));
    let scene = scene.reporting(&["offset-approximated"]);
    let at = |scale| scene.clone().bind(0x100, nearest(enlarged(Shape::D2, [8, 4, 1], 1, scale)));
    at(1).check(&table);
    at(3).scaled(0x100, &[3.0]).check(&table);
}

/// The harness has no rectangles for OpenGL; Vulkan has none at all, and takes a plane.
#[test]
fn a_rectangle_counts_the_guests_texels_whatever_the_state_says() {
    let table = Table::built(Stage::Fragment, |b, rows| {
        let (texture, how) = (b.texture(0, TextureType::new(Dimension::Rect)), Sampling::new());
        let at = b.add(rows.pixel(), rows.floats([5.5, 2.5]));
        rows.expect(b.sample(texture, at, how), &[5., 2., 0., 0.]);
        let moved = how.lod(0.0).offset(rows.ints([2, -1]));
        rows.expect(b.sample(texture, at, moved), &[7., 1., 0., 0.]);
        rows.expect(b.gather(texture, rows.floats([3., 2.]), 0, how), &[2., 3., 3., 2.]);
        rows.expect(b.fetch(texture, rows.ints([6, 3]), how), &[6., 3., 0., 0.]);
        rows.expect(b.convert(b.texture_size(texture, 0), Type::VEC3), &[8., 4., 1.]);
    });
    let scene = in_texels(&[0]).on(Target::Vulkan);
    scene.clone().bind(0, plane(8, 4)).check(&table);
    scene.bind(0, nearest(enlarged(Shape::D2, [8, 4, 1], 1, 3))).scaled(0, &[3.0]).check(&table);
}
