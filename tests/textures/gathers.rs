//! Gathers and samples with offsets that the host cannot take.

use glslgen::builder::Sampling;
use glslgen::{Stage, Target, Translator};

use crate::harness::{Resource, Sampler, Shape};
use crate::scene::Scene;
use crate::shaders::{PLANE, RESULTS, Row, Table};
use crate::texels::{depth_at, depths, nearest, numbered, plane};

const FEATURES: [&str; 2] = ["four_offset_gather", "variable_gather_offset"];

#[test]
fn the_fallbacks_give_what_the_native_forms_do() {
    let declarations = "
        layout(binding = 0) uniform sampler2D plane;
        layout(binding = 1) uniform sampler2DArray planes;
        const ivec2 four[] = ivec2[](ivec2(0), ivec2(1, 2), ivec2(4, -1), ivec2(-4, 0));";
    let rows: &[Row<'_>] = &[
        ("textureGatherOffsets(planes, vec3(0.5, 0.5, 1), four, 1)", &[3., 5., 2., 3.]),
        ("textureGatherOffsets(plane, vec2(3) / vec2(7, 5), four)", &[2., 3., 6., 5.]),
        (
            "textureGatherOffset(plane, vec2(2.6) / vec2(7, 5), ivec2(zero + 2, 0))",
            &[4., 5., 5., 4.],
        ),
        (
            "textureGatherOffset(plane, vec2(2.4) / vec2(7, 5), ivec2(zero - 2, 0))",
            &[6., 0., 0., 6.],
        ),
        ("textureGatherOffset(planes, vec3(0.5, 0.5, 2), ivec2(0, zero + 7), 1)", &[7.; 4]),
        ("textureGatherOffset(planes, vec3(0.5, 0.5, 2), ivec2(zero + 1), 2)", &[2.; 4]),
    ];
    let table = Table::glsl(Stage::Compute, declarations, rows);
    let repeating =
        Resource::Combined(numbered(Shape::D2, [7, 5, 1], 2), Sampler::NEAREST.repeating());
    let scene =
        Scene::new().bind(0, repeating).bind(1, nearest(numbered(Shape::D2Array, [8, 8, 3], 2)));
    for shader in scene.clone().lacking(FEATURES[0]).check(&table) {
        assert!(!shader.glsl().contains("textureGatherOffsets"));
    }
    // With four offsets, lavapipe gathers from its first texture whichever is named.
    scene.clone().on(Target::OpenGl).check(&table);
    let table = Table::glsl(Stage::Compute, declarations, &rows[1..]);
    scene.clone().on(Target::Vulkan).check(&table);
    for shader in scene.lacking(FEATURES[1]).check(&table) {
        assert!(!shader.glsl().contains("textureGatherOffset("));
    }
}

/// A texel's centre is on the boundary between two footprints, and belongs to the later one.
#[test]
fn an_added_offset_is_not_rounded_across_a_boundary() {
    let table = Table::built(Stage::Compute, |b, rows| {
        for (x, offset) in (0..6).flat_map(|x| [1, 2, 3, 5].map(|offset| (x, offset))) {
            let at = rows.floats([(x as f32 + 0.5) / 13.0, 0.5]);
            let how = Sampling::new().offset(rows.unknown_ints([offset, 0]));
            let texels = b.gather(b.texture(0, PLANE), at, 0, how);
            rows.expect(b.extract(texels, 0), &[(x + offset) as f32]);
        }
    });
    Scene::new().bind(0, plane(13, 2)).lacking(FEATURES[1]).check(&table);
}

#[test]
fn four_offsets_that_vary_with_a_comparison() {
    let table = Table::built(Stage::Compute, |b, rows| {
        let offsets = [[0, 0], [1, 0], [4, 2], [-2, 0]].map(|it| rows.unknown_ints(it));
        let how = Sampling::new().offsets(offsets).compare(depth_at([7, 5, 0, 0]));
        rows.expect(
            b.gather(b.texture(0, PLANE), rows.floats([0.25, 0.5]), 0, how),
            &[0., 0., 1., 0.],
        );
    });
    let scene = Scene::new().bind(0, depths(Shape::D2, [16, 8, 1], Sampler::NEAREST));
    scene.check(&table);
    scene.lacking(FEATURES[0]).lacking(FEATURES[1]).check(&table);
}

#[test]
fn the_workaround_moves_a_gather_by_half_a_step_of_the_subtexel_grid() {
    let declarations = "layout(binding = 0) uniform sampler2D plane;";
    let rows: &[Row<'_>] = &[
        ("textureGather(plane, vec2(2.5 - 1.0 / 1024) / vec2(8, 4))", &[2., 3., 3., 2.]),
        ("textureGather(plane, vec2(2.5 - 1.0 / 1024) / vec2(8, 4), 1)", &[3., 3., 2., 2.]),
        ("textureGatherOffset(plane, vec2(2.5 - 1.0 / 1024) / 8, ivec2(2, 0))", &[4., 5., 5., 4.]),
        ("textureGather(plane, vec2(2.5 - 1.0 / 128) / vec2(8, 4))", &[1., 2., 2., 1.]),
    ];
    let quirk = "gathers_other_texel_at_boundaries";
    let scene =
        Scene::new().bind(0, plane(8, 4)).hosts(|host| host.with_quirk(quirk, true).unwrap());
    scene.check(&Table::glsl(Stage::Compute, declarations, rows));
}

#[test]
fn a_samples_offset_may_vary_outside_a_guests_code_too() {
    let text = format!(
        "glslgen 1
        dialect vulkan
        uniform plane: combined(2d) binding(0)
        storage_buffer results: f32x4[2] binding({RESULTS})
        entry compute main workgroup(1, 1, 1) {{
            let offset = convert(results[1].xy):i32x2 + i32x2(2, -1)
            results[0] = sample_explicit(plane, f32x2(0.3), lod = 1.0, offset = offset)
        }}"
    );
    let module =
        Translator::new(glslgen::Options::new(Target::Vulkan)).read(text.as_bytes()).unwrap();
    let table = Table { modules: vec![module], rows: vec![(text, vec![3., 0., 0., 1.])] };
    let scene = Scene::new().bind(0, nearest(numbered(Shape::D2, [8, 8, 1], 2)));
    scene.reporting(&["offset-approximated"]).check(&table);
}
