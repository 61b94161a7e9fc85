//! Textures whose texels say where they are, and tables of expressions over them.

use crate::harness::{Format, Plain, Resource, Shape, Stage, Texture};
use crate::pipeline::{Pipeline, Source};
use crate::support::Spirv;

const RESULTS: Source = (0, 7);

/// Eight texels wide, with four levels. An array has three layers, or two cubes.
fn mipmapped<T: Plain>(shape: Shape, format: Format, texel: fn([f32; 4]) -> T) -> Texture {
    let size = |level: u32| match (shape, 8 >> level) {
        (Shape::D1, side) => [side, 1, 1],
        (Shape::D1Array, side) => [side, 1, 3],
        (Shape::D2, side) => [side, side, 1],
        (Shape::D2Array, side) => [side, side, 3],
        (Shape::D3, side) => [side; 3],
        (Shape::Cube, side) => [side, side, 6],
        (Shape::CubeArray, side) => [side, side, 12],
    };
    let texels = |level: u32| {
        let [width, height, depth] = size(level);
        let place = |i: u32| [i % width, i / width % height, i / width / height, level];
        Vec::from_iter((0..width * height * depth).map(|i| texel(place(i).map(|n| n as f32))))
    };
    let base = Texture::new(shape, format, size(0), &texels(0));
    (1..4).fold(base, |texture, level| texture.mip(&texels(level)))
}

/// Each texel holds its x, y, z or layer, and level.
pub fn colors(shape: Shape) -> Texture {
    mipmapped(shape, Format::Rgba32f, |place| place)
}

/// Each texel holds the shader's `depthAt(x, y, layer, level)`, so a comparison for equality gives
/// 1 only with the right texel and the right reference.
pub fn depths(shape: Shape) -> Texture {
    mipmapped(shape, Format::Depth32f, |[x, y, z, level]| {
        (x + 8.0 * y + 64.0 * z + 1024.0 * level) / 4096.0
    })
}

/// An expression, and its value; the shader pads it to four components.
pub type Row<'a> = (&'a str, &'a [f32]);

/// Evaluates the rows in a fragment shader. `uv` is the centre of texel (2, 4) and moves one texel
/// for each pixel; `corner` lies between texels (2, 4) and (3, 5); `down` points at texel (4, 3) of
/// a cube's face 3; `zero` is not known in advance.
pub fn table(declarations: &str, rows: &[Row<'_>]) -> Pipeline {
    let store = |(i, (expression, value)): (usize, &Row<'_>)| {
        format!("values[{i}] = vec4({expression}{});\n", ", 0".repeat(4 - value.len()))
    };
    let (count, stores) = (rows.len(), String::from_iter(rows.iter().enumerate().map(store)));
    let source = format!(
        "{declarations}
        layout(binding = {}) buffer Results {{ vec4 results[{count}]; int zero; }};
        #define depthAt(x, y, z, level) ((x + 8 * y + 64 * z + 1024 * level) / 4096.0)
        void main() {{
            vec2 uv = (gl_FragCoord.xy + vec2(2, 4)) / 8, corner = vec2(3, 5) / 8;
            vec3 down = vec3(0.125, -1, 0.125);
            vec4 values[{count}];
            {stores}
            if (gl_FragCoord.xy == vec2(0.5)) {{ results = values; }}
        }}",
        RESULTS.1
    );
    Pipeline::fragment(2, 2, Spirv::glsl(Stage::Fragment, &source))
        .bind(RESULTS, Resource::storage(&vec![[0.0f32; 4]; count + 1]))
}

#[track_caller]
pub fn assert_rows(pipeline: Pipeline, rows: &[Row<'_>]) {
    pipeline.check(|drawn| {
        let wrong = rows.iter().zip(drawn.read::<[f32; 4]>(RESULTS)).filter_map(|(row, found)| {
            let ((expression, expected), found) = (row, &found[..row.1.len()]);
            (found != *expected).then(|| format!("\n{expression} is {found:?}, not {expected:?}"))
        });
        let wrong = String::from_iter(wrong);
        assert!(wrong.is_empty(), "{wrong}");
    });
}
