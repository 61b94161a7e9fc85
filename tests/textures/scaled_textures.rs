//! Fetches, size queries and offsets under render scale.

use glslgen::Stage;

use crate::harness::{self, Job, Resource, Sampler, Shape, Texture, Topology};
use crate::scene::{Scene, fullscreen};
use crate::shaders::{Row, Table, glsl};
use crate::texels::{enlarged, nearest, numbered, plane};

const PLANES: &str = "
    layout(binding = 0) uniform sampler2D plane;
    layout(binding = 1) uniform sampler2DArray planes;";

fn planes_at(scale: u32) -> Scene {
    Scene::new()
        .bind(0, nearest(enlarged(Shape::D2, [8, 4, 1], 3, scale)))
        .bind(1, nearest(enlarged(Shape::D2Array, [8, 8, 3], 3, scale)))
}

/// The unscaled run shows that the rows are what the guest sees.
#[track_caller]
fn assert_same_at_any_scale(table: &Table, codes: &[&'static str]) {
    planes_at(1).check(table);
    for scale in [1, 3] {
        let scales = [scale as f32];
        planes_at(scale).scaled(0, &scales).scaled(1, &scales).reporting(codes).check(table);
    }
}

#[test]
fn fetches_and_sizes_are_the_guests_in_each_kind_of_stage() {
    let rows: &[Row<'_>] = &[
        ("texelFetch(plane, ivec2(7, 3), 0)", &[7., 3., 0., 0.]),
        ("texelFetch(plane, ivec2(3, 1), zero + 1)", &[3., 1., 0., 1.]),
        ("texelFetchOffset(plane, ivec2(2, 3), 0, ivec2(4, -2))", &[6., 1., 0., 0.]),
        ("texelFetchOffset(planes, ivec3(0, 1, 2), 2, ivec2(1, 0))", &[1., 1., 2., 2.]),
        ("textureSize(plane, 0), textureSize(plane, zero + 2)", &[8., 4., 2., 1.]),
        ("textureSize(planes, 1), textureQueryLevels(planes)", &[4., 4., 3., 3.]),
        ("textureLod(plane, vec2(0.7, 0.4), 0.0)", &[5., 1., 0., 0.]),
    ];
    for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
        assert_same_at_any_scale(&Table::glsl(stage, PLANES, rows), &[]);
    }
}

#[test]
fn a_side_of_a_level_is_never_less_than_one() {
    let rows: &[Row<'_>] = &[
        ("textureSize(plane, 2), textureSize(plane, zero + 3)", &[2., 1., 1., 1.]),
        ("textureSize(planes, 2)", &[1., 2., 3.]),
        ("textureSize(planes, zero + 3)", &[1., 1., 3.]),
    ];
    let table = Table::glsl(Stage::Compute, PLANES, rows);
    // The guest's textures are 8 by 2, and 2 by 8.
    for scale in [1, 2, 3] {
        let scene = Scene::new()
            .bind(0, nearest(numbered(Shape::D2, [8 * scale, 2 * scale, 1], 4)))
            .bind(1, nearest(numbered(Shape::D2Array, [2 * scale, 8 * scale, 3], 4)));
        scene.scaled(0, &[scale as f32]).scaled(1, &[scale as f32]).check(&table);
    }
}

#[test]
fn offsets_count_the_guests_texels() {
    let exact: &[Row<'_>] = &[
        ("textureLodOffset(plane, vec2(2.5 / 8, 0.4), 0.0, ivec2(3, -1))", &[5., 0., 0., 0.]),
        ("textureGatherOffset(planes, vec3(0.25, 0.5, 1), ivec2(3, 0))", &[4., 5., 5., 4.]),
        ("textureGatherOffset(plane, vec2(0.5), ivec2(0, zero - 1), 1)", &[1., 1., 0., 0.]),
        (
            "textureGatherOffsets(plane, vec2(0.25, 0.5),
                ivec2[](ivec2(0), ivec2(1, 0), ivec2(4, 0), ivec2(-1, 0)))",
            &[1., 2., 5., 0.],
        ),
    ];
    assert_same_at_any_scale(&Table::glsl(Stage::Compute, PLANES, exact), &[]);
    let by_level: &[Row<'_>] = &[
        ("textureLodOffset(plane, vec2(0.375, 0.25), 1.0, ivec2(2, 1))", &[3., 1., 0., 1.]),
        ("textureOffset(planes, vec3(0.3 + pixel / 64, 2), ivec2(2, -1))", &[4., 1., 2., 0.]),
        ("textureProjLodOffset(plane, vec3(1.25, 1.5, 4), 0.0, ivec2(3, 2))", &[5., 3., 0., 0.]),
    ];
    let table = Table::glsl(Stage::Fragment, PLANES, by_level);
    assert_same_at_any_scale(&table, &["offset-approximated"]);
}

#[test]
fn fractional_scales_round_down() {
    let declarations = "layout(binding = 0) uniform sampler2D plane;";
    // The guest's texture is 6 by 10.
    for (scale, size, texel) in [
        (1.5, [9, 15, 1], [7., 4.]),
        (-1.5, [9, 15, 1], [7., 4.]),
        (0.5, [3, 5, 1], [2., 1.]),
        (1.1, [7, 11, 1], [5., 3.]),
        (7.0, [42, 70, 1], [35., 21.]),
    ] {
        let rows: &[Row<'_>] = &[
            ("texelFetch(plane, ivec2(5, 3), 0).xy", &texel),
            ("textureSize(plane, 0), textureSize(plane, 1)", &[6., 10., 3., 5.]),
        ];
        let scene = Scene::new().bind(0, nearest(numbered(Shape::D2, size, 2)));
        scene.scaled(0, &[scale]).check(&Table::glsl(Stage::Compute, declarations, rows));
    }
}

#[test]
fn samples_keep_their_numbers_and_other_dimensions_their_sizes() {
    let declarations = "
        layout(binding = 0) uniform sampler2DMS samples;
        layout(binding = 1) uniform sampler1DArray lines;
        layout(binding = 2) uniform sampler3D volume;
        layout(binding = 3) uniform samplerCube cube;";
    let rows: &[Row<'_>] = &[
        ("textureSize(samples), textureSamples(samples)", &[12., 8., 4.]),
        ("texelFetch(samples, ivec2(11, 7), 3)", &[5.; 4]),
        ("texelFetch(lines, ivec2(3, 2), 0)", &[3., 0., 2., 0.]),
        ("texelFetch(volume, ivec3(3, 2, 1), 0)", &[3., 2., 1., 0.]),
        ("textureSize(cube, 0)", &[4., 4.]),
    ];
    let scene = Scene::new()
        .bind(0, nearest(Texture::multisampled(6, 4, [5.0; 4])))
        .bind(1, nearest(numbered(Shape::D1Array, [4, 1, 3], 1)))
        .bind(2, nearest(numbered(Shape::D3, [4; 3], 1)))
        .bind(3, nearest(numbered(Shape::Cube, [4, 4, 6], 1)));
    let scene = (0..4).fold(scene, |scene, key| scene.scaled(key, &[0.5]));
    scene.check(&Table::glsl(Stage::Compute, declarations, rows));
}

#[test]
fn each_call_takes_the_scale_of_its_argument() {
    let declarations = "
        #extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform sampler2D twice;
        layout(binding = 1) uniform sampler2D thrice;
        layout(binding = 2) uniform texture2D apart[4];
        layout(binding = 3) uniform sampler point;
        vec2 last(sampler2D it) { return texelFetch(it, textureSize(it, 0) - 1, 0).xy; }
        vec4 both(sampler2D a, sampler2D b) {
            if (textureSize(a, 0) != textureSize(b, 0)) { return vec4(0); }
            return vec4(last(a), last(b));
        }
        vec2 paired(texture2D it, sampler by) { return texelFetch(sampler2D(it, by), ivec2(1), 0).xy; }";
    let rows: &[Row<'_>] = &[
        ("both(twice, thrice)", &[6., 2., 9., 3.]),
        ("both(thrice, twice)", &[9., 3., 6., 2.]),
        ("paired(apart[1], point), paired(apart[zero + 3], point)", &[2., 2., 4., 4.]),
        ("textureSize(apart[zero + 2], 0)", &[2., 2.]),
    ];
    let apart = [2, 4, 6, 8].map(|side| Resource::Texture(numbered(Shape::D2, [side, side, 1], 1)));
    let scene = Scene::new().bind(0, plane(8, 4)).bind(1, plane(12, 6)).bind_array(2, apart);
    let scene = scene.bind(3, Resource::Sampler(Sampler::NEAREST));
    let scene = scene.scaled(0, &[2.0]).scaled(1, &[3.0]).scaled(2, &[1.0, 2.0, 3.0, 4.0]);
    scene.check(&Table::glsl(Stage::Compute, declarations, rows));
}

#[test]
fn a_negative_scale_gives_each_pixel_its_own_texel() {
    let source = "
        layout(binding = 0) uniform sampler2D plane;
        layout(location = 0) out vec4 color;
        void main() { color = texelFetch(plane, ivec2(2, 1), 0); }";
    let module = glsl(harness::Stage::Fragment, source);
    for (scale, period) in [(3.0, 1), (-3.0, 3)] {
        let texel = |i: u32| [6 + i % 6 % period, 3 + i / 6 % period, 0, 0].map(|n| n as f32);
        let scene = Scene::new().bind(0, plane(12, 12)).scaled(0, &[scale]);
        scene.run(&Job::fullscreen(6, 6), &[fullscreen(), &module], |ran| {
            assert_eq!(ran.run.pixels(), Vec::from_iter((0..36).map(texel)));
        });
    }
}

#[test]
fn each_stage_has_its_own_slots() {
    use harness::Stage::*;
    let stages = [
        (Vertex, "", "layout(location = 0) in vec4 corner; layout(location = 0) out float next;
            void main() { gl_Position = corner; next = OWN; }"),
        (TessControl, "layout(vertices = 3) out;", "layout(location = 0) in float sum[];
            layout(location = 0) out float next[];
            void main() {
                gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
                next[gl_InvocationID] = sum[0] * 10 + OWN;
                for (int i = 0; i < 3; i++) { gl_TessLevelOuter[i] = 1; }
                gl_TessLevelInner[0] = 1;
            }"),
        (TessEvaluation, "layout(triangles) in;", "layout(location = 0) in float sum[];
            layout(location = 0) out float next;
            void main() {
                gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
                next = sum[0] * 10 + OWN;
            }"),
        (Geometry, "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
            "layout(location = 0) in float sum[]; layout(location = 0) flat out float next;
            void main() {
                for (int i = 0; i < 3; i++) {
                    gl_Position = gl_in[i].gl_Position; next = sum[0] * 10 + OWN; EmitVertex();
                }
            }"),
        (Fragment, "", "layout(location = 0) flat in float sum; layout(location = 0) out vec4 color;
            void main() { color = vec4(sum * 10 + OWN); }"),
    ];
    let mut scene = Scene::new();
    let mut modules = Vec::new();
    for (key, (stage, modes, code)) in (0..).zip(stages) {
        let code = code.replace("OWN", "texelFetch(own, ivec2(1), 0).x");
        let own = format!("layout(binding = {key}) uniform sampler2D own;");
        modules.push(glsl(stage, &format!("{modes} {own} {code}")));
        scene = scene.bind(key, plane(8, 8)).scaled(key, &[key as f32 + 2.0]);
    }
    let corners = [[-1f32, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
    let job = Job::draw(Topology::Patches(3), 0..3).attribute(0, &corners);
    scene.run(&job, &Vec::from_iter(&modules), |ran| assert_eq!(ran.run.pixels(), [[23456.0; 4]]));
}
