//! Every form of sampling, fetching and querying a combined texture.

use crate::harness::{Compare, Resource, Sampler, Shape};
use crate::pipeline::{Pipeline, Way};
use crate::texels::{Row, assert_rows, colors, depths, table};

const SHAPES: [(&str, &str, Shape); 7] = [
    ("line", "1D", Shape::D1),
    ("lines", "1DArray", Shape::D1Array),
    ("plane", "2D", Shape::D2),
    ("planes", "2DArray", Shape::D2Array),
    ("cube", "Cube", Shape::Cube),
    ("cubes", "CubeArray", Shape::CubeArray),
    ("volume", "3D", Shape::D3),
];

/// Binds a texture of each shape that the rows name.
fn with_textures(is_shadow: bool, rows: &[Row<'_>]) -> Pipeline {
    let is_used = |name| rows.iter().any(|row| row.0.contains(&format!("({name}")));
    let shapes = (0..).zip(SHAPES).filter(|(_, shape)| is_used(shape.0));
    let suffix = if is_shadow { "Shadow" } else { "" };
    let declarations = String::from_iter(shapes.clone().map(|(binding, (name, ty, _))| {
        format!("layout(binding = {binding}) uniform sampler{ty}{suffix} {name};\n")
    }));
    shapes.fold(table(&declarations, rows), |pipeline, (binding, (.., shape))| {
        let resource = match is_shadow {
            true => Resource::Combined(depths(shape), Sampler::NEAREST.compare(Compare::Equal)),
            false => Resource::Combined(colors(shape), Sampler::NEAREST),
        };
        pipeline.bind((0, binding), resource)
    })
}

#[track_caller]
fn assert_colors(rows: &[Row<'_>]) {
    assert_rows(with_textures(false, rows), rows);
}

#[track_caller]
fn assert_comparisons(rows: &[Row<'_>]) {
    assert_rows(with_textures(true, rows), rows);
}

#[test]
fn implicit_levels_with_bias_offset_and_projection() {
    assert_colors(&[
        ("texture(line, uv.x)", &[2., 0., 0., 0.]),
        ("texture(lines, vec2(uv.x, 2), 1.0)", &[1., 0., 2., 1.]),
        ("texture(plane, uv)", &[2., 4., 0., 0.]),
        ("texture(plane, uv * 2)", &[2., 3., 0., 1.]),
        ("texture(plane, uv, 2.0)", &[0., 1., 0., 2.]),
        ("texture(planes, vec3(uv, 1))", &[2., 4., 1., 0.]),
        ("texture(volume, vec3(uv, 0.8))", &[2., 4., 6., 0.]),
        ("texture(cube, down)", &[4., 3., 3., 0.]),
        ("texture(cubes, vec4(down, 1))", &[4., 3., 9., 0.]),
        ("textureOffset(plane, uv, ivec2(3, -1))", &[5., 3., 0., 0.]),
        ("textureOffset(planes, vec3(uv, 2), ivec2(1, -1), 1.0)", &[2., 1., 2., 1.]),
        ("textureProj(line, vec2(uv.x * 2, 2))", &[2., 0., 0., 0.]),
        ("textureProj(plane, vec3(uv * 4, 4))", &[2., 4., 0., 0.]),
        ("textureProj(plane, vec4(uv * 4, 9, 4), 1.0)", &[1., 2., 0., 1.]),
        ("textureProjOffset(volume, vec4(uv, 0.8, 1) * 2, ivec3(1, 2, -3))", &[3., 6., 3., 0.]),
    ]);
}

#[test]
fn explicit_levels_and_gradients() {
    assert_colors(&[
        ("textureLod(plane, uv, 1.0)", &[1., 2., 0., 1.]),
        ("textureLod(cubes, vec4(down, 1), 2.0)", &[1., 0., 9., 2.]),
        ("textureLodOffset(line, uv.x, 1.0, 2)", &[3., 0., 0., 1.]),
        ("textureProjLod(plane, vec3(uv * 2, 2), 1.0)", &[1., 2., 0., 1.]),
        ("textureProjLodOffset(plane, vec3(uv * 2, 2), 1.0, ivec2(1, -2))", &[2., 0., 0., 1.]),
        ("textureGrad(plane, uv, vec2(0.5, 0), vec2(0, 0.5))", &[0., 1., 0., 2.]),
        ("textureGrad(lines, vec2(uv.x, 1), 0.25, 0.0)", &[1., 0., 1., 1.]),
        ("textureGrad(cube, down, vec3(0), vec3(0))", &[4., 3., 3., 0.]),
        (
            "textureGradOffset(planes, vec3(uv, 1), vec2(0.25, 0), vec2(0), ivec2(1, 0))",
            &[2., 2., 1., 1.],
        ),
        ("textureProjGrad(plane, vec3(uv * 2, 2), vec2(0.25, 0), vec2(0))", &[1., 2., 0., 1.]),
        (
            "textureProjGradOffset(plane, vec3(uv * 2, 2), vec2(0), vec2(0), ivec2(-1))",
            &[1., 3., 0., 0.],
        ),
    ]);
}

#[test]
fn gathers() {
    assert_colors(&[
        ("textureGather(plane, corner)", &[2., 3., 3., 2.]),
        ("textureGather(plane, corner, 1)", &[5., 5., 4., 4.]),
        ("textureGather(planes, vec3(corner, 2), 2)", &[2.; 4]),
        ("textureGather(cubes, vec4(down, 1), 2)", &[9.; 4]),
        ("textureGatherOffset(plane, corner, ivec2(2, 0))", &[4., 5., 5., 4.]),
        ("textureGatherOffset(plane, corner, ivec2(0, zero - 3), 1)", &[2., 2., 1., 1.]),
        (
            "textureGatherOffsets(plane, corner,
                ivec2[](ivec2(0), ivec2(1, 0), ivec2(4, 0), ivec2(-2, 0)))",
            &[2., 3., 6., 0.],
        ),
    ]);
}

#[test]
fn fetches_and_queries() {
    assert_colors(&[
        ("texelFetch(line, 3, 1)", &[3., 0., 0., 1.]),
        ("texelFetch(planes, ivec3(1, 0, 2), zero + 2)", &[1., 0., 2., 2.]),
        ("texelFetchOffset(volume, ivec3(1, 2, 3), 0, ivec3(3, -1, 2))", &[4., 1., 5., 0.]),
        ("textureSize(line, 1), textureSize(lines, 2)", &[4., 2., 3.]),
        ("textureSize(volume, 1), textureQueryLevels(plane)", &[4., 4., 4., 4.]),
        ("textureSize(cubes, 0)", &[8., 8., 2.]),
        ("textureSize(cube, 3), textureSize(plane, zero)", &[1., 1., 8., 8.]),
        ("round(textureQueryLod(plane, uv * 4))", &[2., 2.]),
    ]);
}

#[test]
fn comparisons_at_implicit_levels() {
    assert_comparisons(&[
        ("texture(line, vec3(uv.x, 0, depthAt(2, 0, 0, 0)))", &[1.]),
        ("texture(lines, vec3(uv.x, 2, depthAt(2, 0, 2, 0)))", &[1.]),
        ("texture(plane, vec3(uv, depthAt(2, 4, 0, 0)))", &[1.]),
        ("texture(plane, vec3(uv, depthAt(3, 4, 0, 0)))", &[0.]),
        ("texture(plane, vec3(uv, depthAt(1, 2, 0, 1)), 1.0)", &[1.]),
        ("texture(planes, vec4(uv, 1, depthAt(2, 4, 1, 0)))", &[1.]),
        ("texture(cube, vec4(down, depthAt(4, 3, 3, 0)))", &[1.]),
        ("texture(cubes, vec4(down, 1), depthAt(4, 3, 9, 0))", &[1.]),
        ("textureOffset(plane, vec3(uv, depthAt(3, 6, 0, 0)), ivec2(1, 2))", &[1.]),
        ("textureOffset(planes, vec4(uv, 1, depthAt(3, 6, 1, 0)), ivec2(1, 2))", &[1.]),
        ("textureProj(plane, vec4(uv, depthAt(2, 4, 0, 0), 1) * 2)", &[1.]),
        ("textureProj(line, vec4(uv.x, 9, depthAt(2, 0, 0, 0), 1) * 2)", &[1.]),
    ]);
}

#[test]
fn comparisons_at_explicit_levels_and_in_gathers() {
    assert_comparisons(&[
        ("textureLod(plane, vec3(uv, depthAt(1, 2, 0, 1)), 1.0)", &[1.]),
        ("textureLodOffset(lines, vec3(uv.x, 1, depthAt(3, 0, 1, 1)), 1.0, 2)", &[1.]),
        ("textureProjLod(plane, vec4(uv, depthAt(1, 2, 0, 1), 1) * 2, 1.0)", &[1.]),
        ("textureGrad(planes, vec4(uv, 2, depthAt(1, 2, 2, 1)), vec2(0.25, 0), vec2(0))", &[1.]),
        ("textureGrad(cube, vec4(down, depthAt(4, 3, 3, 0)), vec3(0), vec3(0))", &[1.]),
        ("textureGather(plane, corner, depthAt(3, 5, 0, 0))", &[0., 1., 0., 0.]),
        ("textureGather(planes, vec3(corner, 1), depthAt(2, 4, 1, 0))", &[0., 0., 0., 1.]),
        ("textureGather(cubes, vec4(0.25, -1, 0.25, 1), depthAt(5, 2, 9, 0))", &[0., 0., 1., 0.]),
        ("textureGatherOffset(plane, corner, depthAt(3, 5, 0, 0), ivec2(1, 0))", &[1., 0., 0., 0.]),
        ("textureSize(planes, 1), textureQueryLevels(cube)", &[4., 4., 3., 4.]),
    ]);
}

#[test]
fn a_comparing_gather_with_four_offsets() {
    let rows: &[Row<'_>] = &[(
        "textureGatherOffsets(plane, corner, depthAt(6, 4, 0, 0),
            ivec2[](ivec2(0), ivec2(1, 0), ivec2(4, 0), ivec2(-2, 0)))",
        &[0., 0., 1., 0.],
    )];
    // lavapipe gives four zeros, for the untranslated module too.
    assert_rows(with_textures(true, rows).except(&[Way::Untranslated, Way::Vulkan]), rows);
}
