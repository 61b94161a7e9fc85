//! Loads, stores and atomics on images.

use super::source::compute;
use crate::harness::{Format, Resource, Shape, Texture};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Want, register};

register!(loads_and_stores, atomics, contention, float_atomics, emulated_atomics);

fn image(slot: u32) -> Key {
    Key::new(Class::Image, slot)
}

fn loads_and_stores() -> Vec<Case> {
    let source = "
        layout(binding = 0) buffer Sizes { ivec4 sizes[]; };
        layout(binding = 1, rgba32f) uniform image2D colors;
        layout(binding = 2, r32i) uniform iimage3D volume;
        layout(binding = 3, r32ui) uniform uimageBuffer row;
        layout(binding = 4, r32ui) uniform uimageCubeArray cubes;
        void main() {
            int one = sizes[0].x;
            imageStore(colors, ivec2(0, one), imageLoad(colors, ivec2(0)).wzyx);
            imageStore(volume, ivec3(one, 0, 2), imageLoad(volume, ivec3(0, 0, one)) - 100);
            imageStore(row, 2 * one, imageLoad(row, one).wxyz);
            imageStore(cubes, ivec3(0, 0, 6 + one), imageLoad(cubes, ivec3(0, 0, 11)) * 2);
            sizes[0] = ivec4(imageSize(volume), imageSize(row));
            sizes[1] = ivec4(imageSize(cubes), imageSize(colors).y);
        }";
    let colors = [-0.0, f32::MAX, f32::INFINITY, 0.1];
    let texture = |shape, format, size: [u32; 3]| {
        let numbers = Vec::from_iter(0..size.iter().product());
        Resource::StorageImage(Texture::new::<u32>(shape, format, size, &numbers))
    };
    let case = compute(&[], source)
        .storage(0, &[1; 8])
        .bind(
            image(1),
            Resource::StorageImage(Texture::new(
                Shape::D2,
                Format::Rgba32f,
                [1, 2, 1],
                &[colors; 2],
            )),
        )
        .bind(image(2), texture(Shape::D3, Format::R32i, [2, 1, 3]))
        .bind(image(3), Resource::storage_texels(Format::R32ui, &[5u32, 6, 7, 8]))
        .bind(image(4), texture(Shape::CubeArray, Format::R32ui, [1, 1, 12]))
        .expect(0, &[2, 1, 3, 4, 1, 1, 2, 2])
        .expect_in(image(1), Want::all(&[colors, [0.1, f32::INFINITY, f32::MAX, -0.0]]))
        .expect_in(image(2), Want::all(&[0, 1, 2, 3, 4, -98]))
        .expect_in(image(3), Want::all(&[5, 6, 1, 8]))
        .expect_in(image(4), Want::all(&[0, 1, 2, 3, 4, 5, 6, 22, 8, 9, 10, 11]));
    vec![case]
}

/// A function's suffix, its operands, and the new texel from the old one and `x`.
type Atomic = (&'static str, &'static str, fn(i64, i64) -> i64);

const EDGES: [u32; 5] = [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];

/// A row of the image for each operation, and a column for each texel and operand.
fn atomics() -> Vec<Case> {
    let case = |(prefix, scalar, format, layout): (&str, &str, Format, &str)| {
        let number =
            |bits: u32| if format == Format::R32i { i64::from(bits as i32) } else { bits.into() };
        let operations: [Atomic; 8] = [
            ("Add", "x", |old, x| old + x),
            ("Min", "x", i64::min),
            ("Max", "x", i64::max),
            ("And", "x", |old, x| old & x),
            ("Or", "x", |old, x| old | x),
            ("Xor", "x", |old, x| old ^ x),
            ("Exchange", "x", |_, x| x),
            ("CompSwap", "x, 77", |old, x| if old == x { 77 } else { old }),
        ];
        let calls = operations.iter().enumerate().map(|(row, (name, operands, _))| {
            format!(
                "words[{row} * 25 + at] = imageAtomic{name}(texels, ivec2(at, {row}), {operands});"
            )
        });
        let source = format!(
            "layout(local_size_x = 25) in;
            layout(binding = 0) buffer Words {{ {scalar} words[]; }};
            layout(binding = 1, {layout}) uniform {prefix}image2D texels;
            void main() {{ uint at = gl_LocalInvocationIndex; {scalar} x = words[at]; {} }}",
            String::from_iter(calls)
        );
        let (olds, operands) =
            (EDGES.repeat(5 * 8), EDGES.map(|edge| [edge; 5]).concat().repeat(8));
        let new = |at: usize| {
            Want::Bits(operations[at / 25].2(number(olds[at]), number(operands[at])) as u32)
        };
        compute(&[], &source)
            .named(layout)
            .storage(0, &operands)
            .bind(
                image(1),
                Resource::StorageImage(Texture::new(Shape::D2, format, [25, 8, 1], &olds)),
            )
            .expect(0, &olds)
            .expect_in(image(1), (0..200).map(new))
    };
    [("i", "int", Format::R32i, "r32i"), ("u", "uint", Format::R32ui, "r32ui")].map(case).to_vec()
}

fn contention() -> Vec<Case> {
    let source = "
        layout(local_size_x = 64) in;
        layout(binding = 1, r32ui) coherent uniform uimageBuffer totals;
        void main() {
            uint id = gl_GlobalInvocationID.x;
            imageAtomicAdd(totals, 0, id);
            imageAtomicMax(totals, 1, id * 37 % 251);
        }";
    let case = compute(&[], source)
        .workgroups([4, 1, 1])
        .bind(image(1), Resource::storage_texels(Format::R32ui, &[0u32; 2]))
        .expect_in(image(1), Want::all(&[255 * 128, 250]));
    vec![case]
}

fn float_atomics() -> Vec<Case> {
    let case = |function: &str, new: f32| {
        let source = format!(
            "layout(binding = 0) buffer Results {{ float number; }};
            layout(binding = 1, r32f) uniform image1D texels;
            void main() {{ number = {function}(texels, 1, number); }}"
        );
        let texels = Texture::new(Shape::D1, Format::R32f, [2, 1, 1], &[1f32, -2.5]);
        compute(&["EXT_shader_atomic_float"], &source)
            .named(function)
            .storage(0, &[0.25f32])
            .bind(image(1), Resource::StorageImage(texels))
            .expect(0, &[-2.5f32])
            .expect_in(image(1), Want::all(&[1.0, new]))
    };
    vec![case("imageAtomicExchange", 0.25), case("imageAtomicAdd", -2.25)]
}

/// The helpers' retry loops, on texels that 128 invocations share.
fn emulated_atomics() -> Vec<Case> {
    let source = "glslgen 1
        uniform texels: image(2d, r32ui) binding(1) coherent
        entry compute main workgroup(32) {
            let id = gl_GlobalInvocationID.x
            atomic_min_other_sign(texel(texels, i32x2(0, 0)), id - 100)
            atomic_max_other_sign(texel(texels, i32x2(1, 0)), id - 100)
            atomic_increment_wrap(texel(texels, i32x2(2, 0)), 9)
            atomic_decrement_wrap(texel(texels, i32x2(3, 0)), 9)
            atomic_add_float_bits(texel(texels, i32x2(0, 1)), 0.5)
            atomic_max_float_bits(texel(texels, i32x2(1, 1)), convert(id):f32)
            atomic_add_halves(texel(texels, i32x2(2, 1)), 0xbc003c00)
            atomic_store_field(texel(texels, i32x2(3, 1)), id, bitcast(id % 4 * 8):i32, 2)
        }";
    let texels = Texture::new(Shape::D2, Format::R32ui, [4, 2, 1], &[0u32; 8]);
    let expected =
        [-100i32 as u32, 27, 8, 2, 64f32.to_bits(), 127f32.to_bits(), 0xd800_5800, 0x0302_0100];
    let case =
        Case::text(source).workgroups([4, 1, 1]).bind(image(1), Resource::StorageImage(texels));
    vec![case.expect_in(image(1), Want::all(&expected))]
}
