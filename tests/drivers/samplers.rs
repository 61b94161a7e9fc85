//! Separate textures and samplers, which OpenGL needs combined.

use crate::harness::Stage::Fragment;
use crate::harness::{Compare, Format, Resource, Sampler, Shape, Texture};
use crate::pipeline::{Pipeline, Way};
use crate::support::Spirv;
use crate::texels::{Row, assert_rows, colors, depths, table};

const FILTERS: [Resource; 2] =
    [Resource::Sampler(Sampler::NEAREST), Resource::Sampler(Sampler::LINEAR)];
const EQUAL: fn() -> Resource = || Resource::Sampler(Sampler::NEAREST.compare(Compare::Equal));

/// At `AT` it gives `first` unfiltered and `first + 1` filtered.
fn ramp(first: f32) -> Texture {
    Texture::new(Shape::D2, Format::R32f, [2, 1, 1], &[first, first + 4.0])
}

fn ramps() -> [Resource; 2] {
    [10.0, 20.0].map(|first| Resource::Texture(ramp(first)))
}

const AT: &str = "const vec2 AT = vec2(0.375, 0.5);";

#[track_caller]
fn assert_with_two_of_each(functions: &str, rows: &[Row<'_>]) {
    let declarations = format!(
        "{AT}
        layout(binding = 0) uniform texture2D ten;
        layout(set = 1, binding = 1) uniform texture2D twenty;
        layout(binding = 2) uniform sampler sharp;
        layout(set = 2, binding = 0) uniform sampler soft;
        {functions}"
    );
    let ([ten, twenty], [sharp, soft]) = (ramps(), FILTERS);
    let pipeline = table(&declarations, rows).bind((0, 0), ten).bind((1, 1), twenty);
    assert_rows(pipeline.bind((0, 2), sharp).bind((2, 0), soft), rows);
}

#[test]
fn each_texture_with_each_sampler() {
    assert_with_two_of_each(
        "",
        &[
            ("texture(sampler2D(ten, sharp), AT).x", &[10.]),
            ("texture(sampler2D(ten, soft), AT).x", &[11.]),
            ("texture(sampler2D(twenty, soft), AT).x", &[21.]),
            ("texture(sampler2D(twenty, sharp), AT).x", &[20.]),
        ],
    );
}

#[test]
fn passed_through_functions() {
    assert_with_two_of_each(
        "float look(texture2D t, sampler s) { return texture(sampler2D(t, s), AT).x; }
        float softly(texture2D t) { return look(t, soft); }
        vec2 both(sampler s) { return vec2(look(ten, s), look(twenty, s)); }",
        &[
            ("softly(twenty), softly(ten)", &[21., 11.]),
            ("both(sharp), both(soft)", &[10., 20., 11., 21.]),
        ],
    );
}

#[test]
fn fetched_and_queried_without_a_sampler() {
    let declarations = "#extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D alone;
        layout(binding = 1) uniform texture2D paired;
        layout(binding = 2) uniform sampler sharp;
        layout(binding = 3) uniform utextureBuffer words;";
    let rows: &[Row<'_>] = &[
        ("texelFetch(alone, ivec2(3, 1), 1)", &[3., 1., 0., 1.]),
        ("textureSize(alone, 2), textureQueryLevels(paired)", &[2., 2., 4.]),
        ("texelFetch(paired, ivec2(5, 6), 0)", &[5., 6., 0., 0.]),
        ("texture(sampler2D(paired, sharp), uv)", &[2., 4., 0., 0.]),
        ("texelFetch(words, 1).x", &[8.]),
    ];
    let pipeline = table(declarations, rows)
        .bind((0, 0), Resource::Texture(colors(Shape::D2)))
        .bind((0, 1), Resource::Texture(colors(Shape::D2)))
        .bind((0, 2), Resource::Sampler(Sampler::NEAREST))
        .bind((0, 3), Resource::uniform_texels(Format::R32ui, &[7u32, 8]));
    assert_rows(pipeline, rows);
}

fn with_arrays(rows: &[Row<'_>]) -> Pipeline {
    let declarations = format!(
        "{AT}
        layout(binding = 0) uniform texture2D maps[2];
        layout(binding = 1) uniform sampler filters[2];
        float look(texture2D t, sampler s) {{ return texture(sampler2D(t, s), AT).x; }}
        float pick(texture2D all[2], int i) {{ return look(all[i], filters[1]); }}"
    );
    table(&declarations, rows).bind_array((0, 0), ramps()).bind_array((0, 1), FILTERS)
}

#[test]
fn arrays_with_constant_indices() {
    let rows: &[Row<'_>] = &[
        ("look(maps[0], filters[1]), look(maps[1], filters[0])", &[11., 20.]),
        ("texture(sampler2D(maps[1], filters[1]), AT).x, pick(maps, 0)", &[21., 11.]),
    ];
    assert_rows(with_arrays(rows), rows);
}

#[test]
fn arrays_with_indices_from_a_buffer() {
    let rows: &[Row<'_>] = &[
        ("look(maps[zero], filters[zero + 1]), look(maps[zero + 1], filters[zero])", &[11., 20.]),
        ("texture(sampler2D(maps[1], filters[zero + 1]), AT).x, pick(maps, zero)", &[21., 11.]),
    ];
    // lavapipe takes the sampler at the texture's index, in the untranslated module too.
    assert_rows(with_arrays(rows).except(&[Way::Untranslated, Way::Vulkan]), rows);
}

#[test]
fn one_depth_texture_compared_sampled_and_fetched() {
    let declarations = "#extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D depth;
        layout(binding = 1) uniform samplerShadow equal;
        layout(binding = 2) uniform sampler sharp;";
    let rows: &[Row<'_>] = &[
        ("texture(sampler2DShadow(depth, equal), vec3(uv, depthAt(2, 4, 0, 0)))", &[1.]),
        ("texture(sampler2D(depth, sharp), uv).x * 4096", &[34.]),
        ("texelFetch(depth, ivec2(1), 0).x * 4096, textureSize(depth, 0)", &[9., 8., 8.]),
    ];
    let pipeline = table(declarations, rows).bind((0, 0), Resource::Texture(depths(Shape::D2)));
    let pipeline = pipeline.bind((0, 1), EQUAL()).bind((0, 2), Resource::Sampler(Sampler::NEAREST));
    assert_rows(pipeline, rows);
}

/// Samples a combined texture of this type once, and shows `%result`, a float.
fn sampling(image: &str, coordinates: &[f32], instructions: &str) -> Spirv {
    let count = coordinates.len();
    let constants =
        coordinates.iter().enumerate().map(|(i, c)| format!("%c{i} = OpConstant %float {c}\n"));
    let (constants, parts) = (String::from_iter(constants), (0..count).map(|i| format!(" %c{i}")));
    let (parts, ty) = (String::from_iter(parts), format!("%vec{count}"));
    Spirv::assemble(&format!(
        r#"OpCapability Shader
        OpCapability SampledCubeArray
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %color
        OpExecutionMode %main OriginUpperLeft
        OpDecorate %color Location 0
        OpDecorate %map DescriptorSet 0
        OpDecorate %map Binding 0
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vec3 = OpTypeVector %float 3
        %vec4 = OpTypeVector %float 4
        %Image = OpTypeImage %float {image} 0 1 Unknown
        %Combined = OpTypeSampledImage %Image
        %Map = OpTypePointer UniformConstant %Combined
        %Color = OpTypePointer Output %vec4
        %zero = OpConstant %float 0
        {constants}
        %at = OpConstantComposite {ty} {parts}
        %map = OpVariable %Map UniformConstant
        %color = OpVariable %Color Output
        %main = OpFunction %void None %action
        %start = OpLabel
        %combined = OpLoad %Combined %map
        {instructions}
        %pixel = OpCompositeConstruct %vec4 %result %result %result %result
        OpStore %color %pixel
        OpReturn
        OpFunctionEnd"#
    ))
}

/// The texture's depth flag is 0, and the reference is `%c{index}`. SPIR-V lets a coordinate have
/// more components than it needs.
#[track_caller]
fn assert_compares_at_level_0(image: &str, shape: Shape, coordinates: &[f32], index: usize) {
    let compare =
        format!("%result = OpImageSampleDrefExplicitLod %float %combined %at %c{index} Lod %zero");
    let sampler = Sampler::NEAREST.compare(Compare::Equal);
    Pipeline::fragment(1, 1, sampling(image, coordinates, &compare))
        .bind((0, 0), Resource::Combined(depths(shape), sampler))
        .assert_pixels(&[[1.0; 4]]);
}

#[test]
fn a_colour_texture_is_compared() {
    assert_compares_at_level_0("2D 0 0", Shape::D2, &[0.3, 0.6, 34.0 / 4096.0], 2);
}

#[test]
fn an_array_is_compared_at_level_0() {
    assert_compares_at_level_0("2D 0 1", Shape::D2Array, &[0.3, 0.6, 2.0, 162.0 / 4096.0], 3);
}

#[test]
fn a_cube_is_compared_at_level_0() {
    assert_compares_at_level_0("Cube 0 0", Shape::Cube, &[0.125, -1.0, 0.125, 220.0 / 4096.0], 3);
}

#[test]
fn a_cube_array_is_compared_at_level_0() {
    // The first component is the reference too: face 3 of cube 1, texel (4, 3).
    assert_compares_at_level_0(
        "Cube 0 1",
        Shape::CubeArray,
        &[604.0 / 4096.0, -1.0, 0.125, 1.0],
        0,
    );
}

#[test]
fn a_depth_texture_is_sampled_without_comparing() {
    let sample = "%texel = OpImageSampleImplicitLod %vec4 %combined %at
        %result = OpCompositeExtract %float %texel 0";
    Pipeline::fragment(1, 1, sampling("2D 1 0", &[0.3, 0.6, 9.0], sample))
        .bind((0, 0), Resource::Combined(depths(Shape::D2), Sampler::NEAREST))
        .assert_pixels(&[[34.0 / 4096.0; 4]]);
}

#[test]
fn each_pixel_takes_its_own_texture_sampler_and_buffer() {
    let fragment = format!(
        "#extension GL_EXT_nonuniform_qualifier : require
        {AT}
        layout(binding = 0) uniform texture2D maps[2];
        layout(binding = 1) uniform sampler filters[2];
        layout(binding = 2) uniform sampler2D combined[2];
        layout(binding = 4) readonly buffer Data {{ float value; }} data[2];
        layout(location = 0) out vec4 color;
        void main() {{
            int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);
            color.x = textureLod(nonuniformEXT(sampler2D(maps[nonuniformEXT(x)],
                filters[nonuniformEXT(y)])), AT, 0).x;
            color.y = texture(combined[nonuniformEXT(y)], AT).x;
            color.zw = vec2(data[nonuniformEXT(x)].value, 1);
        }}"
    );
    let combined = [30.0, 40.0].map(|first| Resource::Combined(ramp(first), Sampler::NEAREST));
    Pipeline::fragment(2, 2, Spirv::glsl(Fragment, &fragment))
        .bind_array((0, 0), ramps())
        .bind_array((0, 1), FILTERS)
        .bind_array((0, 2), combined)
        .bind_array((0, 4), [5.0f32, 6.0].map(|value| Resource::storage(&[value])))
        // lavapipe has no non-uniform indexing.
        .except(&[Way::Untranslated, Way::Vulkan])
        .assert_pixels(&[
            [10., 30., 5., 1.],
            [20., 30., 6., 1.],
            [11., 40., 5., 1.],
            [21., 40., 6., 1.],
        ]);
}
