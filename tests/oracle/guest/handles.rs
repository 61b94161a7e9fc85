//! Handles that are traced to constant buffers, and the types that the state gives them.

use super::scaffold::*;
use crate::builder::{Parameter, Sampling, Source, Type, Value};
use crate::harness::{Format, Resource, Sampler, Shape, Texture};
use crate::oracle::kit::{Case, Want, register};
use crate::support::TARGETS;
use crate::{
    Builder, Dimension, ErrorKind, Host, ImageFormat, Module, PipelineState, Request, ResourceKind,
    Stage, TextureType,
};

register!(traced, arrays_by_invocation, separate_samplers, types_from_the_state, images);

/// Constant buffer 0. Buffer 1 has `SAMPLER` in each word.
const WORDS: [u32; 8] = [1, 2, 3, 4, 0x0050_0005, 6, 7, 8];
const SAMPLER: u32 = 0x0030_0000;

/// A way to compute a handle, the handle, and the offset of the first word of each source.
type Way = (&'static str, fn(&Builder) -> Value, u32, &'static [u32]);

fn element(b: &Builder, index: u32, stride: u32, first: u32) -> Value {
    constant(b, 0, b.add(b.mul(b.bit_and(unknown(b, index), 3), stride), first))
}

/// What comes out of a register that one of two branches has written.
fn either(b: &Builder, is_first: bool, arms: [&dyn Fn() -> Value; 2]) -> Value {
    let (r, other, join) = (b.register(), b.label(), b.label());
    b.jump_if(unknown_truth(b, !is_first), other);
    b.set(r, arms[0]());
    b.set(b.storage_memory(1, 0, Type::UINT), 1);
    b.jump(join);
    b.place(other);
    b.set(r, arms[1]());
    b.place(join);
    b.get(r)
}

const WAYS: [Way; 19] = [
    ("one word", |b| constant(b, 0, 4), 2, &[4]),
    ("a float's bits", |b| b.as_uint(b.constant_memory(0, 8, Type::FLOAT)), 3, &[8]),
    ("a component", |b| b.extract(b.constant_memory(0, 0, Type::UVEC4), 3), 4, &[12]),
    ("two words", |b| b.bit_or(constant(b, 0, 0), constant(b, 1, 4)), SAMPLER | 1, &[0]),
    (
        "masks and shifts",
        |b| b.bit_or(b.bit_and(constant(b, 0, 16), 0xf_ffff), b.shift_left(constant(b, 0, 8), 20)),
        SAMPLER | 5,
        &[16],
    ),
    ("a high field", |b| b.extract_field(constant(b, 0, 16), 20, 12), 5, &[16]),
    (
        "an inserted field",
        |b| b.insert_field(constant(b, 0, 16), constant(b, 0, 8), 20, 12),
        SAMPLER | 5,
        &[16],
    ),
    ("one word by two branches", |b| either(b, false, [&|| constant(b, 0, 4); 2]), 2, &[4]),
    (
        "the first of two",
        |b| either(b, true, [&|| constant(b, 0, 4), &|| constant(b, 0, 8)]),
        2,
        &[4, 8],
    ),
    (
        "the second",
        |b| either(b, false, [&|| constant(b, 0, 4), &|| constant(b, 0, 8)]),
        3,
        &[4, 8],
    ),
    (
        "a loop that swaps",
        |b| {
            let [r0, r1] = [20, 24].map(|offset| {
                let register = b.register();
                b.set(register, constant(b, 0, offset));
                register
            });
            repeat(b, 3, |_| {
                let earlier = b.get(r0);
                b.set(r0, r1);
                b.set(r1, earlier);
            });
            b.get(r0)
        },
        7,
        &[20, 24],
    ),
    (
        "a predicated write to a fresh register",
        |b| {
            let r = b.register();
            b.when(unknown_truth(b, true), || b.set(r, constant(b, 0, 28)));
            b.get(r)
        },
        8,
        &[28],
    ),
    (
        "a register that a function writes",
        |b| {
            let (r, function) = (b.register(), b.function("", &[], None));
            b.begin_function(function);
            b.set(r, constant(b, 0, 20));
            b.end_function();
            b.call(function, &[]);
            b.get(r)
        },
        6,
        &[20],
    ),
    (
        "an argument and a result",
        |b| {
            let function = b.function("", &[Parameter::input("", Type::UINT)], Some(Type::UINT));
            b.begin_function(function);
            b.ret_value(b.bit_and(b.parameter(0), 0xff));
            b.end_function();
            b.call(function, &[constant(b, 0, 16).into()])
        },
        5,
        &[16],
    ),
    ("an array", |b| element(b, 2, 4, 0), 3, &[0]),
    ("an array of pairs", |b| element(b, 3, 8, 4), 8, &[4]),
    ("an array by bytes", |b| constant(b, 0, b.bit_and(unknown(b, 12), 12)), 4, &[0]),
    (
        "an array by two branches",
        |b| either(b, false, [&|| element(b, 1, 4, 0), &|| element(b, 3, 4, 0)]),
        4,
        &[0],
    ),
    (
        "a sampler by two branches, and an array",
        |b| b.bit_or(either(b, true, [&|| constant(b, 1, 0); 2]), element(b, 2, 4, 0)),
        SAMPLER | 3,
        &[0],
    ),
];

fn fetch(b: &Builder, handle: Value) -> Value {
    b.fetch(b.texture(Source::handle(handle), PLANE), 0, Sampling::new())
}

/// The texture of each handle holds the handle.
fn with_textures(case: Case) -> Case {
    let case = case.uniform(0, &WORDS).uniform(1, &[SAMPLER; 4]);
    let handles = (1..=8).flat_map(|index| [index, index | SAMPLER]);
    handles.fold(case, |case, number| case.bind(handle(number), single(number)))
}

fn traced() -> Vec<Case> {
    let taking = |ways: &[Way]| {
        let case = reporting(|b, report| {
            b.declare_constant_buffer(0, "", Some(32));
            ways.iter().for_each(|way| report.red(fetch(b, way.1(b)), way.2));
        });
        let case = with_textures(case).storage(1, &[0]).named(ways[0].0);
        case.host(|host| host.without_extension("GL_EXT_nonuniform_qualifier"))
    };
    WAYS.chunks(5).map(taking).collect()
}

fn module_for(handle: fn(&Builder) -> Value) -> Module {
    build(Stage::Compute, |b| b.set(b.storage_memory(0, 0, Type::VEC4), fetch(b, handle(b))))
}

#[test]
fn the_module_and_the_reflection_give_each_source() {
    for (name, way, wanted, offsets) in WAYS {
        let module = module_for(way);
        let sources = Vec::from_iter(module.handles().map(|found| found.0));
        assert_eq!(Vec::from_iter(sources.iter().map(|it| it.word().offset)), offsets, "{name}");
        assert!(module.handles().all(|found| found.1 == ResourceKind::CombinedTexture));
        let read = |word: crate::ConstantWord| {
            [WORDS[word.offset as usize / 4 % 8], SAMPLER][word.slot as usize]
        };
        let resolves =
            |source: &crate::HandleSource| (0..4).any(|at| source.resolve(at, read) == wanted);
        assert!(sources.iter().any(resolves), "{name}");
        for target in TARGETS {
            let shader = emit(target, &module).unwrap();
            assert_eq!(codes(&shader), [""; 0], "{name}");
            let mut listed =
                Vec::from_iter(shader.reflection().resources().filter_map(|it| it.handle()));
            listed.sort();
            assert_eq!(listed, sources, "{name}");
        }
    }
    let (source, _) = module_for(WAYS[18].1).handles().next().unwrap();
    assert_eq!((source.stride(), source.second_word()), (Some(4), Some(word_at(1, 0))));
}

#[test]
fn other_handles_are_not_traced() {
    let ways: [fn(&Builder) -> Value; 10] = [
        |b| b.add(constant(b, 0, 0), 1),
        |b| b.add(constant(b, 0, 0), constant(b, 0, 4)),
        |b| b.bit_or(constant(b, 0, 0), thread(b)),
        |b| b.bit_or(b.bit_or(constant(b, 0, 0), constant(b, 0, 4)), constant(b, 0, 8)),
        |b| b.as_uint(b.shift_right(b.as_int(constant(b, 0, 0)), 4)),
        |b| b.get(b.storage_memory(1, 0, Type::UINT)),
        |b| b.get(b.constant_memory(thread(b), 0, Type::UINT)),
        |b| either(b, true, [&|| constant(b, 0, 0), &|| thread(b)]),
        |b| either(b, true, [&|| constant(b, 0, 0), &|| b.get(0u32)]),
        |b| {
            let r = b.register();
            b.set(r, constant(b, 0, 0));
            repeat(b, 3, |_| b.set(r, b.shift_right(b.as_uint(r), 8)));
            b.get(r)
        },
    ];
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(module_for(way).handles().count(), 0, "way {index}");
    }
}

fn state_for(module: &Module, change: impl Fn(&mut PipelineState, crate::HandleSource)) -> Request {
    let mut state = PipelineState::default();
    module.handles().for_each(|(source, _)| change(&mut state, source));
    Request::new().state(state)
}

fn by_thread(b: &Builder) {
    b.set_workgroup_size([4, 1, 1]);
    let texel = fetch(b, constant(b, 0, b.mul(b.sub(3u32, thread(b)), 4)));
    b.set(b.storage_memory(0, b.mul(thread(b), 4), Type::FLOAT), b.extract(texel, 0));
}

fn arrays_by_invocation() -> Vec<Case> {
    let request =
        state_for(&build(Stage::Compute, by_thread), |state, it| state.set_array_length(it, 4));
    let case = with_textures(case(Stage::Compute, by_thread)).request(request);
    with_and_without_non_uniform_indices(case.storage(0, &[0; 4]).expect(0, &[4f32, 3.0, 2.0, 1.0]))
}

#[test]
fn an_array_without_a_bound_needs_its_length() {
    let error = emit(TARGETS[0], &build(Stage::Compute, by_thread)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Request);
    assert!(error.to_string().contains("offset 0x0 of constant buffer 0"), "{error}");
}

/// Between two texels a linear sampler gives their mean, and a nearest one the second.
fn separate_samplers() -> Vec<Case> {
    let case = reporting(|b, report| {
        let with = |texture: Value, sampler: Value| {
            let (texture, sampler) = (Source::handle(texture), Source::handle(sampler));
            let paired = b.texture_with_sampler(texture, PLANE, sampler);
            b.sample(paired, 0.5, Sampling::new().lod(0.0))
        };
        report.red(with(constant(b, 0, 0), constant(b, 0, 8)), 20);
        report.red(with(constant(b, 0, 0), constant(b, 0, 12)), 15);
        let chosen = either(b, false, [&|| constant(b, 0, 0), &|| constant(b, 0, 4)]);
        report.red(with(chosen, constant(b, 0, 12)), 35);
        for (is_first, wanted) in [(true, 40), (false, 35)] {
            let chosen = either(b, is_first, [&|| constant(b, 0, 8), &|| constant(b, 0, 12)]);
            report.red(with(constant(b, 0, 4), chosen), wanted);
        }
        let chosen = [0, 8]
            .map(|at| either(b, at == 0, [&|| constant(b, 0, at), &|| constant(b, 0, at + 4)]));
        report.red(with(chosen[0], chosen[1]), 15);
    });
    let texture = |texels: [f32; 2]| {
        Resource::Texture(Texture::new(Shape::D2, Format::R32f, [2, 1, 1], &texels))
    };
    let case = case.bind(handle(1), texture([10.0, 20.0])).bind(handle(2), texture([30.0, 40.0]));
    let case = case.bind(handle(3), Resource::Sampler(Sampler::NEAREST));
    let case = case.bind(handle(4), Resource::Sampler(Sampler::LINEAR));
    vec![case.uniform(0, &WORDS).storage(1, &[0]).not_interpreted()]
}

fn takes_it_for_a_plane(b: &Builder) {
    let texture = b.texture(Source::handle(constant(b, 0, 0)), PLANE);
    let texel = b.fetch(texture, b.construct(Type::IVEC2, [2, 1]), Sampling::new());
    b.set(b.storage_memory(0, 0, Type::FLOAT), b.extract(texel, 0));
    b.set(b.storage_memory(0, 4, Type::IVEC3), b.texture_size(texture, 0));
    b.set(b.storage_memory(0, 16, Type::INT), b.texture_levels(texture));
}

fn types_from_the_state() -> Vec<Case> {
    let of = TextureType::new;
    let integers = Texture::new(Shape::D2, Format::R32i, [3, 2, 1], &[0, 0, 0, 0, 0, -7]);
    let samples = Texture::multisampled(3, 2, [5.0; 4]);
    let float = |number: f32| number.to_bits() as i32;
    let rows = [
        (PLANE, numbered(Shape::D2, [4, 2, 1], 2), [float(12.0), 4, 2, 1, 2]),
        (of(Dimension::D1), numbered(Shape::D1, [8, 1, 1], 3), [float(2.0), 8, 1, 1, 3]),
        (of(Dimension::D3), numbered(Shape::D3, [4, 2, 5], 1), [float(12.0), 4, 2, 5, 1]),
        (PLANE.arrayed(), numbered(Shape::D2Array, [4, 2, 3], 1), [float(12.0), 4, 2, 3, 1]),
        (PLANE.signed(), Resource::Combined(integers, Sampler::NEAREST), [-7, 3, 2, 1, 1]),
        (
            PLANE.multisampled(),
            Resource::Combined(samples, Sampler::NEAREST),
            [float(5.0), 3, 2, 1, 1],
        ),
        (
            of(Dimension::Buffer).unsigned(),
            Resource::uniform_texels(Format::R32ui, &[4, 5, 6]),
            [6, 3, 1, 1, 1],
        ),
    ];
    let module = build(Stage::Compute, takes_it_for_a_plane);
    let with_type = |(ty, texture, wanted): (TextureType, Resource, [i32; 5])| {
        let request = state_for(&module, |state, source| state.set_texture_type(source, ty));
        let case = Case::module(module.clone()).request(request).uniform(0, &WORDS);
        let case = case.bind(handle(1), texture).storage(0, &[0; 5]).expect(0, &wanted);
        case.interpreted_only_after_the_passes().named(format!("{ty:?}"))
    };
    let mut cases = Vec::from(rows.clone().map(with_type));
    let stateless = case(Stage::Compute, takes_it_for_a_plane).uniform(0, &WORDS);
    cases.push(
        stateless.bind(handle(1), rows[0].1.clone()).storage(0, &[0; 5]).expect(0, &rows[0].2),
    );
    cases
}

#[test]
fn a_type_that_the_code_cannot_use_is_an_error() {
    let module = build(Stage::Compute, |b| {
        b.at(0x30);
        takes_it_for_a_plane(b);
    });
    let request = state_for(&module, |state, it| {
        state.set_texture_type(it, TextureType::new(Dimension::Cube))
    });
    let error = emit_for(Host::portable(TARGETS[0]), &module, &request).unwrap_err();
    assert_eq!((error.kind(), error.position()), (ErrorKind::Request, Some(0x30)));
}

/// Copies a texel of an image that a branch chooses to the next, in each format.
fn images() -> Vec<Case> {
    let code = |b: &Builder| {
        let chosen = either(b, false, [&|| constant(b, 0, 0), &|| constant(b, 0, 4)]);
        let image = b.image(Source::handle(chosen), PLANE);
        b.make_coherent(image);
        let texel = b.fetch(image, 0, Sampling::new());
        b.store_texel(image, b.construct(Type::IVEC2, [1, 0]), texel, Sampling::new());
    };
    let in_format = |(given, format)| {
        let module = build(Stage::Compute, code);
        let request =
            state_for(&module, |state, it| state.set_texture_type(it, PLANE.format(given)));
        let case = case(Stage::Compute, code).request(request).uniform(0, &WORDS).storage(1, &[0]);
        let (first, second) = ([1f32, 2.0], [-3f32, 4.0]);
        let case = case
            .bind(handle(1), row_image(format, &first))
            .bind(handle(2), row_image(format, &second));
        case.expect_in(handle(1), Want::all(&first)).expect_in(handle(2), Want::all(&[-3f32; 2]))
    };
    let formats = [(ImageFormat::R32f, Format::R32f), (ImageFormat::R32i, Format::R32i)];
    formats.map(in_format).into()
}
