//! Sampling, gathering, fetching and queries.

use super::source::{centres, compute, fragment};
use crate::harness::{Compare, Format, Resource, Sampler, Shape, Texture};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Sink, Venue, Want, register};

register!(fetches, implicit_levels, explicit_levels, residency);

/// A texel says where it is: 1000 for each level, 100 for each layer, 10 for each row.
fn numbered(shape: Shape, size: [u32; 3], levels: u32) -> Texture {
    let texels = |level: u32| {
        let [width, height, depth] = size.map(|extent| (extent >> level).max(1));
        let layers = if shape == Shape::D3 { depth } else { size[2] };
        let number = |at: u32| {
            1000 * level + at / width / height * 100 + at / width % height * 10 + at % width
        };
        Vec::from_iter((0..width * height * layers).map(|at| number(at) as f32))
    };
    let base = Texture::new(shape, Format::R32f, size, &texels(0));
    (1..levels).fold(base, |texture, level| texture.mip(&texels(level)))
}

fn nearest(shape: Shape, size: [u32; 3], levels: u32) -> Resource {
    Resource::Combined(numbered(shape, size, levels), Sampler::NEAREST)
}

/// Evaluates each `vec4` expression, with uniforms at bindings from 1 on and `one` a run-time 1.
fn evaluate(
    extensions: &[&str],
    uniforms: Vec<(&str, Resource)>,
    rows: &[(&str, [i32; 4])],
) -> Case {
    let declarations = (1..)
        .zip(&uniforms)
        .map(|(slot, it): (u32, _)| format!("layout(binding = {slot}) uniform {};", it.0));
    let statements =
        rows.iter().enumerate().map(|(index, row)| format!("results[{index}] = vec4({});", row.0));
    let source = format!(
        "layout(binding = 0) buffer Results {{ vec4 results[]; }}; {}
        void main() {{ int one = int(results[0].x); {} }}",
        String::from_iter(declarations),
        String::from_iter(statements)
    );
    let expected = Vec::from_iter(rows.iter().map(|row| row.1.map(|number| number as f32)));
    let case =
        compute(extensions, &source).storage(0, &vec![[1f32; 4]; rows.len()]).expect(0, &expected);
    (1..)
        .zip(uniforms)
        .fold(case, |case, (slot, it)| case.bind(Key::new(Class::Texture, slot), it.1))
}

fn fetches() -> Vec<Case> {
    let samples = Texture::multisampled(3, 2, [5.0, 6.0, 7.0, 8.0]);
    let uniforms = vec![
        ("sampler2D plane", nearest(Shape::D2, [8, 4, 1], 3)),
        ("sampler1DArray lines", nearest(Shape::D1Array, [4, 1, 3], 2)),
        ("sampler2DArray planes", nearest(Shape::D2Array, [4, 2, 3], 2)),
        ("sampler3D volume", nearest(Shape::D3, [2, 4, 8], 2)),
        ("samplerCubeArray cubes", nearest(Shape::CubeArray, [2, 2, 12], 1)),
        ("isamplerBuffer row", Resource::uniform_texels(Format::R32i, &[7, -8, 9])),
        ("sampler2DMS samples", Resource::Combined(samples, Sampler::NEAREST)),
        ("texture2D alone", Resource::Texture(numbered(Shape::D2, [2, 2, 1], 1))),
    ];
    let rows = [
        ("texelFetch(plane, ivec2(7, 3) * one, 0)", [37, 0, 0, 1]),
        ("texelFetchOffset(plane, ivec2(one, one), one, ivec2(2, -1))", [1003, 0, 0, 1]),
        ("texelFetch(lines, ivec2(one, 2), one)", [1201, 0, 0, 1]),
        ("texelFetch(planes, ivec3(3, one, 2), 0)", [213, 0, 0, 1]),
        ("texelFetch(volume, ivec3(0, one, 3), one)", [1310, 0, 0, 1]),
        ("texelFetch(row, one)", [-8, 0, 0, 1]),
        ("texelFetch(samples, ivec2(2, one), 3)", [5, 6, 7, 8]),
        ("texelFetch(alone, ivec2(0, one), 0)", [10, 0, 0, 1]),
        ("textureSize(plane, one), textureSize(lines, one)", [4, 2, 2, 3]),
        ("textureSize(planes, one), textureSize(row)", [2, 1, 3, 3]),
        ("textureSize(volume, one), textureQueryLevels(plane)", [1, 2, 4, 3]),
        ("textureSize(cubes, 0), textureQueryLevels(volume)", [2, 2, 2, 2]),
        ("textureSize(samples), textureSamples(samples), 0", [3, 2, 4, 0]),
    ];
    vec![evaluate(&["EXT_samplerless_texture_functions"], uniforms, &rows)]
}

fn explicit_levels() -> Vec<Case> {
    let depths =
        Texture::new(Shape::D2, Format::Depth32f, [2, 2, 1], &[0.125f32, 0.375, 0.625, 0.875]);
    let uniforms = vec![
        ("sampler2D plane", nearest(Shape::D2, [8, 8, 1], 3)),
        ("samplerCube cube", nearest(Shape::Cube, [1, 1, 6], 1)),
        (
            "sampler2DShadow depths",
            Resource::Combined(depths, Sampler::NEAREST.compare(Compare::Less)),
        ),
        ("texture2D alone", Resource::Texture(numbered(Shape::D2, [2, 2, 1], 1))),
        ("sampler smoothly", Resource::Sampler(Sampler::LINEAR)),
        ("sampler2DArray planes", nearest(Shape::D2Array, [2, 2, 3], 1)),
    ];
    let rows = [
        ("textureLod(plane, vec2(0.9, 0.3), one)", [1013, 0, 0, 1]),
        ("textureLodOffset(plane, vec2(0.3, 0.3), 0, ivec2(-2, 3))", [50, 0, 0, 1]),
        ("textureGrad(plane, vec2(0.9, 0.3), vec2(0.5, 0), vec2(0, 0.5))", [2001, 0, 0, 1]),
        ("textureProjLod(plane, vec3(1.8, 0.6, 2), 0)", [27, 0, 0, 1]),
        ("textureLod(cube, vec3(0, -one, 0), 0)", [300, 0, 0, 1]),
        ("textureLod(planes, vec3(0.75, 0.25, 2), 0)", [201, 0, 0, 1]),
        (
            "textureLod(depths, vec3(0.25, 0.75, 0.5), 0), textureLod(depths, vec3(0.75, 0.25, 0.5), 0), 0, 0",
            [1, 0, 0, 0],
        ),
        ("2 * textureLod(sampler2D(alone, smoothly), vec2(0.5), 0)", [11, 0, 0, 2]),
        // A gather goes round from the texel with the least x and the greatest y.
        ("textureGather(plane, vec2(0.25, 0.5))", [41, 42, 32, 31]),
        ("textureGather(plane, vec2(0.25, 0.5), 3)", [1; 4]),
        ("textureGatherOffset(plane, vec2(0.25, 0.5), ivec2(one, -2))", [22, 23, 13, 12]),
        (
            "textureGatherOffsets(plane, vec2(0.25, 0.5), ivec2[](ivec2(0), ivec2(1, 0), ivec2(0, 2), ivec2(-1)))",
            [31, 32, 51, 20],
        ),
        ("textureGather(depths, vec2(0.5), 0.75)", [0, 1, 0, 0]),
    ];
    vec![evaluate(&[], uniforms, &rows).not_interpreted()]
}

/// A pixel covers two texels each way, so it takes level 1.
fn implicit_levels() -> Vec<Case> {
    let source = "
        layout(binding = 1) uniform sampler2D plane;
        void main() {
            vec2 at = place / 4;
            color = vec4(texture(plane, at).x, texture(plane, at, 1).x, textureQueryLod(plane, at * vec2(2, 1)));
        }";
    let pixels = centres().flat_map(|[x, y]| {
        let texel = |level: f32, scale: f32| {
            1000.0 * level + 10.0 * (y / scale).floor() + (x / scale).floor()
        };
        [texel(1.0, 1.0), texel(2.0, 2.0), 2.0, 2.0].map(|number| Want::Near(number, 0.125))
    });
    let case =
        fragment(&[], source).bind(Key::new(Class::Texture, 1), nearest(Shape::D2, [8, 8, 1], 4));
    vec![case.not_interpreted().expect_in(Sink::Pixels, pixels)]
}

/// A texture that is not sparse is resident all over.
fn residency() -> Vec<Case> {
    let uniforms = vec![("sampler2D plane; vec4 texel", nearest(Shape::D2, [4, 4, 1], 1))];
    let rows = [
        ("sparseTexelsResidentARB(sparseTexelFetchARB(plane, ivec2(3, one), 0, texel))", [1; 4]),
        ("texel", [13, 0, 0, 1]),
    ];
    let case = evaluate(&["ARB_sparse_texture2"], uniforms, &rows);
    vec![case.on_both(Venue::Nvidia("Mesa's software drivers have no sparse residency"))]
}
