//! Storage images and texel buffers.

use crate::harness::Stage::Fragment;
use crate::harness::{Format, Resource, Shape, Texture};
use crate::pipeline::Pipeline;
use crate::support::Spirv;
use crate::texels::{Row, assert_rows, colors, table};

#[test]
fn loads_and_sizes() {
    let declarations = "
        layout(binding = 0, rgba32f) readonly uniform image1DArray lines;
        layout(binding = 1, rgba32f) readonly uniform image3D volume;
        layout(binding = 2, rgba32f) readonly uniform imageCubeArray cubes;
        layout(set = 1, binding = 0) uniform isamplerBuffer numbers;
        layout(set = 1, binding = 1, r32ui) readonly uniform uimageBuffer words;";
    let rows: &[Row<'_>] = &[
        ("imageLoad(lines, ivec2(5, 2))", &[5., 0., 2., 0.]),
        ("imageLoad(volume, ivec3(1, 2, 3))", &[1., 2., 3., 0.]),
        ("imageLoad(cubes, ivec3(1, 2, 10))", &[1., 2., 10., 0.]),
        ("imageSize(cubes), imageSize(lines).y", &[8., 8., 2., 3.]),
        ("texelFetch(numbers, 2).x, textureSize(numbers)", &[-7., 3.]),
        ("imageLoad(words, 1).x, imageSize(words)", &[2147483648., 2.]),
    ];
    let pipeline = table(declarations, rows)
        .bind((0, 0), Resource::StorageImage(colors(Shape::D1Array)))
        .bind((0, 1), Resource::StorageImage(colors(Shape::D3)))
        .bind((0, 2), Resource::StorageImage(colors(Shape::CubeArray)))
        .bind((1, 0), Resource::uniform_texels(Format::R32i, &[1, 2, -7]))
        .bind((1, 1), Resource::storage_texels(Format::R32ui, &[1u32, 1 << 31]));
    assert_rows(pipeline, rows);
}

#[test]
fn stores_and_atomics() {
    let fragment = "
        layout(binding = 0) writeonly uniform image2D unformatted;
        layout(binding = 1, r32i) coherent uniform iimage2D numbers;
        layout(binding = 2, r32ui) uniform uimageBuffer words;
        layout(location = 0) out vec4 color;
        void main() {
            imageStore(unformatted, ivec2(1, 0), vec4(1, 2, 3, 4));
            int before = imageLoad(numbers, ivec2(0)).x;
            color.x = imageAtomicAdd(numbers, ivec2(0), 5);
            color.y = imageLoad(numbers, ivec2(0)).x - before;
            imageAtomicMin(numbers, ivec2(1, 0), -3);
            imageAtomicMax(numbers, ivec2(0, 1), -3);
            color.z = imageAtomicCompSwap(numbers, ivec2(1), 10, 77);
            color.w = imageAtomicExchange(words, 0, 9);
            imageAtomicMax(words, 1, 0x80000000u);
            imageAtomicAnd(words, 2, 6);
            imageAtomicOr(words, 3, 6);
            imageAtomicXor(words, 4, 6);
            imageAtomicCompSwap(words, 5, 1, 2);
        }";
    let canvas = Texture::new(Shape::D2, Format::Rgba32f, [2, 1, 1], &[0.0f32; 8]);
    let numbers = Texture::new(Shape::D2, Format::R32i, [2, 2, 1], &[10; 4]);
    Pipeline::fragment(1, 1, Spirv::glsl(Fragment, fragment))
        .bind((0, 0), Resource::StorageImage(canvas))
        .bind((0, 1), Resource::StorageImage(numbers))
        .bind((0, 2), Resource::storage_texels(Format::R32ui, &[12u32; 6]))
        .check(|drawn| {
            assert_eq!(drawn.output.pixels(), [[10.0, 5.0, 10.0, 12.0]]);
            assert_eq!(drawn.read::<[f32; 4]>((0, 0)), [[0.0; 4], [1.0, 2.0, 3.0, 4.0]]);
            assert_eq!(drawn.read::<i32>((0, 1)), [15, -3, 10, 77]);
            assert_eq!(drawn.read::<u32>((0, 2)), [9, 1 << 31, 4, 14, 10, 12]);
        });
}
