//! Residency and the least level, on hosts without their extensions.

use glslgen::Stage;

use crate::harness::{Resource, Shape};
use crate::scene::Scene;
use crate::shaders::{Row, Table};
use crate::texels::{nearest, numbered};

const EXTENSIONS: [&str; 2] = ["GL_ARB_sparse_texture2", "GL_ARB_sparse_texture_clamp"];

fn table(stage: Stage, rows: &[Row<'_>]) -> Table {
    let declarations = "
        #extension GL_ARB_sparse_texture2 : require
        #extension GL_ARB_sparse_texture_clamp : require
        layout(binding = 0) uniform sampler2D plane;
        layout(binding = 1) uniform samplerCube cube;
        layout(binding = 2, rgba32f) readonly uniform image2D image;
        vec4 texel;
        vec4 ifResident(int code) { return sparseTexelsResidentARB(code) ? texel : vec4(-1); }";
    Table::glsl(stage, declarations, rows)
}

fn scene() -> Scene {
    Scene::new()
        .bind(0, nearest(numbered(Shape::D2, [16, 16, 1], 4)))
        .bind(1, nearest(numbered(Shape::Cube, [16, 16, 6], 4)))
        .bind(2, Resource::StorageImage(numbered(Shape::D2, [4, 4, 1], 1)))
}

fn lacking_both() -> Scene {
    scene().without(EXTENSIONS[0]).without(EXTENSIONS[1])
}

fn residency() -> Table {
    let rows: &[Row<'_>] = &[
        ("ifResident(sparseTextureARB(plane, (pixel + 5.5) / 16, texel))", &[5., 5., 0., 0.]),
        (
            "ifResident(sparseTextureLodOffsetARB(plane, vec2(0.3), 1.0, ivec2(1), texel))",
            &[3., 3., 0., 1.],
        ),
        ("ifResident(sparseTexelFetchARB(plane, ivec2(1, 2), 2, texel))", &[1., 2., 0., 2.]),
        ("ifResident(sparseTextureGatherARB(plane, vec2(0.25), texel))", &[3., 4., 4., 3.]),
        ("ifResident(sparseImageLoadARB(image, ivec2(3, 1), texel))", &[3., 1., 0., 0.]),
    ];
    table(Stage::Fragment, rows)
}

fn least_levels() -> Table {
    let rows: &[Row<'_>] = &[
        ("textureClampARB(plane, (pixel + 5.5) / 16, 2.0)", &[1., 1., 0., 2.]),
        ("textureClampARB(plane, (pixel + 2.5) / 4, 1.0)", &[2., 2., 0., 2.]),
        ("textureClampARB(plane, (pixel + 5.5) / 16, 1.0, 2.0).w", &[2.]),
        ("textureClampARB(plane, (pixel + 2.5) / 4, 1.0, -2.0).w", &[1.]),
        ("textureClampARB(plane, vec2(0.3), 3.0).w", &[3.]),
        ("textureOffsetClampARB(plane, vec2(0.3), ivec2(2, 0), 1.0)", &[4., 2., 0., 1.]),
        ("textureGradClampARB(plane, vec2(0.3), vec2(0.125, 0), vec2(0), 2.0).w", &[2.]),
        ("textureGradClampARB(plane, vec2(0.3), vec2(0.5, 0), vec2(0), 2.0).w", &[3.]),
        ("textureGradClampARB(cube, vec3(0, 0, 4), vec3(1, 0, 0), vec3(0), 2.0).w", &[2.]),
        ("textureGradClampARB(cube, vec3(0, 0, -1), vec3(1, 0, 0), vec3(0), 2.0).w", &[3.]),
    ];
    table(Stage::Fragment, rows)
}

fn both() -> Table {
    let call = "ifResident(sparseTextureClampARB(plane, (pixel + 5.5) / 16, 2.0, texel))";
    table(Stage::Fragment, &[(call, &[1., 1., 0., 2.])])
}

#[test]
fn every_texel_is_taken_to_be_resident() {
    lacking_both().reporting(&["residency-assumed"]).check(&residency());
}

#[test]
fn a_sample_below_its_least_level_is_taken_again() {
    lacking_both().reporting(&["lod-approximated"]).check(&least_levels());
    lacking_both().reporting(&["lod-approximated", "residency-assumed"]).check(&both());
}

#[test]
#[ignore = "needs sparse textures"]
fn on_hardware_the_extensions_give_the_same() {
    for table in [residency(), least_levels(), both()] {
        scene().check(&table);
    }
    scene().without(EXTENSIONS[1]).reporting(&["lod-approximated"]).check(&both());
    scene().without(EXTENSIONS[0]).reporting(&["residency-assumed"]).check(&both());
}
