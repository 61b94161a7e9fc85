//! Every texture method and operand of the builder, on textures in slots.

use super::scaffold::*;
use crate::builder::{Builtin, Sampling, Source, Type, Value};
use crate::harness::{Compare, Format, Job, Resource, Sampler, Shape, Texture};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, Want, register};
use crate::{Builder, Dimension, ImageFormat, Stage, TextureType};

register!(fetches, explicit_levels, gathers, implicit_levels, arrays, sparse);

fn slot(number: u32) -> Key {
    Key::new(Class::Texture, number)
}

fn ints<const N: usize>(b: &Builder, numbers: [i32; N]) -> Value {
    b.construct(Type::INT.vector(N as u32), numbers)
}

fn unknown_ints<const N: usize>(b: &Builder, numbers: [i32; N]) -> Value {
    b.construct(Type::INT.vector(N as u32), numbers.map(|it| b.as_int(unknown(b, it as u32))))
}

fn floats<const N: usize>(b: &Builder, numbers: [f32; N]) -> Value {
    b.construct(Type::FLOAT.vector(N as u32), numbers)
}

/// Slots 0 to 2: a plane of 32 by 8 with three levels, layers of 4 by 4, and four depths.
fn with_textures(case: Case) -> Case {
    let depths =
        Texture::new(Shape::D2, Format::Depth32f, [2, 2, 1], &[0.125f32, 0.375, 0.625, 0.875]);
    case.bind(slot(0), numbered(Shape::D2, [32, 8, 1], 3))
        .bind(slot(1), numbered(Shape::D2Array, [4, 4, 3], 1))
        .bind(slot(2), Resource::Combined(depths, Sampler::NEAREST.compare(Compare::Less)))
}

fn fetches() -> Vec<Case> {
    let case = reporting(|b, report| {
        let (plane, layers, how) =
            (b.texture(0, PLANE), b.texture(1, PLANE.arrayed()), Sampling::new());
        let row = b.texture(3, TextureType::new(Dimension::Buffer).signed());
        let samples = b.texture(4, PLANE.multisampled());
        let image = b.image(0, PLANE.format(ImageFormat::R32f));
        b.name_texture(plane, "plane");
        report.red(b.fetch(plane, ints(b, [7, 3]), how), 37);
        report.red(b.fetch(plane, 1, how.lod(unknown(b, 1)).offset(ints(b, [2, -1]))), 1003);
        report.red(b.fetch(plane, 1, how.offset(unknown_ints(b, [-1, 4]))), 50);
        report.red(b.fetch(plane, 0, how.offset(ints(b, [20, 0]))), 20);
        report.red(b.fetch(layers, ints(b, [1, 1, 2]), how.offset(unknown_ints(b, [2, 1]))), 223);
        report.expect(b.fetch(row, 0, how.offset(1)), Type::IVEC4, &[-8, 0, 0, 1]);
        report.red(b.fetch(samples, 0, how.sample(3).offset(1)), 5);
        report.expect(b.texture_size(plane, unknown(b, 2)), Type::IVEC3, &[8, 2, 1]);
        report.expect(b.texture_size(layers, 0), Type::IVEC3, &[4, 4, 3]);
        report.expect(b.texture_size(row, 5), Type::IVEC3, &[3, 1, 1]);
        report.expect(b.texture_size(image, 0), Type::IVEC3, &[2, 1, 1]);
        report.word(b.texture_levels(plane), 3);
        report.word(b.texture_samples(samples), 4);
        b.store_texel(image, 0, b.fetch(image, ints(b, [1, 0]), how), how);
    });
    let image = Key::new(Class::Image, 0);
    let case = with_textures(case)
        .bind(slot(3), Resource::uniform_texels(Format::R32i, &[7, -8, 9]))
        .bind(slot(4), Resource::Combined(Texture::multisampled(3, 2, [5.0; 4]), Sampler::NEAREST))
        .bind(image, row_image(Format::R32f, &[1f32, 2.0]));
    vec![case.expect_in(image, Want::all(&[2f32; 2]))]
}

fn explicit_levels() -> Vec<Case> {
    let case = reporting(|b, report| {
        let (plane, layers) = (b.texture(0, PLANE), b.texture(1, PLANE.arrayed()));
        let (level, at) = (|lod: f32| Sampling::new().lod(lod), floats(b, [0.1, 0.3]));
        report.red(b.sample(plane, at, level(0.0)), 23);
        report.red(b.sample(plane, at, level(1.0).offset(ints(b, [2, -1]))), 1003);
        report.red(b.sample(plane, at, level(1.0).offset(unknown_ints(b, [2, -1]))), 1003);
        report.red(b.sample(plane, at, level(9.0).offset(unknown_ints(b, [3, 1]))), 2013);
        report.red(b.sample(plane, at, level(0.0).offset(ints(b, [12, 0]))), 35);
        let steep = Sampling::new().gradients(floats(b, [0.125, 0.0]), floats(b, [0.0, 0.5]));
        report.red(b.sample(plane, at, steep), 2000);
        report.red(b.sample(plane, at, steep.offset(unknown_ints(b, [3, 1]))), 2013);
        let layer = floats(b, [0.1, 0.1, 2.0]);
        report.red(b.sample(layers, layer, level(0.0).offset(unknown_ints(b, [3, 1]))), 213);
        let (depths, compared) = (b.texture(2, PLANE), level(0.0).compare(0.5));
        report.float(b.sample(depths, 0.25, compared), 0.0);
        report.float(b.sample(depths, 0.25, compared.offset(unknown_ints(b, [0, 1]))), 1.0);
        let cube = b.texture(3, TextureType::new(Dimension::Cube));
        report.red(b.sample(cube, floats(b, [0.0, -1.0, 0.0]), level(0.0)), 300);
        report.red(b.sample(plane, at, Sampling::new()), 23);
    });
    vec![with_textures(case).bind(slot(3), numbered(Shape::Cube, [1, 1, 6], 1)).not_interpreted()]
}

/// A gather goes round from the texel with the least x and the greatest y.
fn gathers() -> Vec<Case> {
    let case = reporting(|b, report| {
        let (plane, at, how) = (b.texture(0, PLANE), floats(b, [0.0625, 0.5]), Sampling::new());
        let mut expect =
            |texels, wanted: [u8; 4]| report.expect(texels, Type::VEC4, &wanted.map(f32::from));
        expect(b.gather(plane, at, 0, how), [41, 42, 32, 31]);
        expect(b.gather(plane, at, 3, how), [1; 4]);
        expect(b.gather(plane, at, 0, how.offset(unknown_ints(b, [1, -2]))), [22, 23, 13, 12]);
        let offsets = [[0, 0], [1, 0], [0, 2], [-1, -1]];
        for spell in [ints, unknown_ints] {
            expect(
                b.gather(plane, at, 0, how.offsets(offsets.map(|it| spell(b, it)))),
                [31, 32, 51, 20],
            );
        }
        expect(b.gather(b.texture(2, PLANE), 0.5, 0, how.compare(0.75)), [0, 1, 0, 0]);
    });
    vec![with_textures(case).not_interpreted()]
}

/// The pixel covers two texels each way, so it takes level 1.
fn in_a_pixel(code: impl Fn(&Builder, &mut Report<'_>, Value)) -> Case {
    let case = reporting_in(Stage::Fragment, |b, report| {
        let pixel = b.swizzle(b.builtin_input(Builtin::FragmentCoordinate), &[0, 1]);
        code(b, report, b.mul(pixel, floats(b, [2.0 / 32.0, 2.0 / 8.0])));
        b.set(b.output(0, Type::VEC4), 0.0);
    });
    with_textures(case)
        .with_stage(plain_vertex_shader())
        .job(Job::fullscreen(1, 1))
        .not_interpreted()
}

fn implicit_levels() -> Vec<Case> {
    vec![in_a_pixel(|b, report, at| {
        let (plane, how) = (b.texture(0, PLANE), Sampling::new());
        report.red(b.sample(plane, at, how), 1000);
        report.red(b.sample(plane, at, how.bias(1.0)), 2000);
        report.red(b.sample(plane, at, how.offset(unknown_ints(b, [3, 1]))), 1013);
        report.red(b.sample(plane, at, how.bias(1.0).offset(unknown_ints(b, [3, 1]))), 2013);
        report.expect_words(b.texture_lod(plane, at), Type::VEC2, vec![Want::Near(1.0, 0.125); 2]);
    })]
}

/// Each invocation takes another element, and another sampler.
fn arrays() -> Vec<Case> {
    let case = case(Stage::Compute, |b| {
        b.set_workgroup_size([2, 1, 1]);
        let element = |slot| Source::element(slot, 2, thread(b));
        let paired = b.texture_with_sampler(4, PLANE, element(6));
        let texels = [
            b.fetch(b.texture(element(0), PLANE), 0, Sampling::new()),
            b.sample(paired, floats(b, [0.5, 0.25]), Sampling::new().lod(0.0)),
        ];
        let reds = b.construct(Type::VEC2, texels.map(|texel| b.extract(texel, 0)));
        b.set(b.storage_memory(0, b.mul(thread(b), 8), Type::VEC2), reds);
    });
    let second = |number| Key { element: 1, ..slot(number) };
    let case = case.bind(slot(0), single(7)).bind(second(0), single(8));
    let texture = Texture::new(Shape::D2, Format::R32f, [2, 1, 1], &[10f32, 20.0]);
    let case = case.bind(slot(4), Resource::Texture(texture));
    let case = case.bind(slot(6), Resource::Sampler(Sampler::NEAREST));
    let case = case.bind(second(6), Resource::Sampler(Sampler::LINEAR));
    let case = case.storage(0, &[0; 4]).expect(0, &[7f32, 20.0, 8.0, 15.0]);
    with_and_without_non_uniform_indices(case.not_interpreted())
}

/// A texture that is not sparse is resident all over.
fn sparse() -> Vec<Case> {
    let case = in_a_pixel(|b, report, at| {
        let (plane, resident) = (b.texture(0, PLANE), b.register());
        let how = Sampling::new().residency(resident);
        report.red(b.sample(plane, at, Sampling::new().min_lod(2.0)), 2000);
        report.red(b.fetch(plane, 3, how), 33);
        report.word(resident, u32::MAX);
        b.set(resident, 0);
        let offsets = [[0, 0], [1, 0], [0, 2], [-1, -1]].map(|it| unknown_ints(b, it));
        let texels = b.gather(plane, floats(b, [0.0625, 0.5]), 0, how.offsets(offsets));
        report.expect(texels, Type::VEC4, &[31f32, 32.0, 51.0, 20.0]);
        report.word(resident, u32::MAX);
    });
    vec![case.on_both(Venue::Nvidia("Mesa's software drivers have no sparse textures"))]
}
