//! Every atomic on each space and on texels.

use super::scaffold::*;
use crate::builder::{Atomic, Sampling, Source, Type, Value, Variable};
use crate::harness::Format;
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, Venue, Want, register};
use crate::{Builder, ImageFormat, PipelineState, Request, Stage};

register!(on_memory, on_texels, on_retyped_texels, on_64_bits, under_contention);

/// The operation (none for a compare and swap with 7), its type, and the word before, the operand
/// and the word after.
type Row = (Option<Atomic>, Type, [u32; 3]);

const fn floats([a, b, c]: [f32; 3]) -> [u32; 3] {
    [a.to_bits(), b.to_bits(), c.to_bits()]
}

const MINUS_TWO: u32 = -2i32 as u32;

const ON_INTEGERS: [Row; 12] = [
    (Some(Atomic::Add), Type::UINT, [u32::MAX, 3, 2]),
    (Some(Atomic::Add), Type::INT, [1, MINUS_TWO, u32::MAX]),
    (Some(Atomic::Min), Type::UINT, [MINUS_TWO, 3, 3]),
    (Some(Atomic::Min), Type::INT, [3, MINUS_TWO, MINUS_TWO]),
    (Some(Atomic::Max), Type::UINT, [3, MINUS_TWO, MINUS_TWO]),
    (Some(Atomic::Max), Type::INT, [MINUS_TWO, 3, 3]),
    (Some(Atomic::And), Type::UINT, [12, 10, 8]),
    (Some(Atomic::Or), Type::INT, [12, 10, 14]),
    (Some(Atomic::Xor), Type::UINT, [12, 10, 6]),
    (Some(Atomic::Exchange), Type::INT, [1, MINUS_TWO, MINUS_TWO]),
    (None, Type::UINT, [7, 9, 9]),
    (None, Type::INT, [8, 9, 8]),
];

/// The halves are (1, -2) and (2, -4).
const EMULATED: [Row; 11] = [
    (Some(Atomic::Add), Type::FLOAT, floats([1.5, 2.25, 3.75])),
    (Some(Atomic::Min), Type::FLOAT, floats([-1.0, -2.0, -2.0])),
    (Some(Atomic::Max), Type::FLOAT, floats([-2.0, -1.0, -1.0])),
    (Some(Atomic::Exchange), Type::FLOAT, floats([1.0, -0.0, -0.0])),
    (Some(Atomic::IncrementWrap), Type::UINT, [4, 5, 5]),
    (Some(Atomic::IncrementWrap), Type::UINT, [5, 5, 0]),
    (Some(Atomic::DecrementWrap), Type::UINT, [0, 5, 5]),
    (Some(Atomic::DecrementWrap), Type::UINT, [5, 5, 4]),
    (Some(Atomic::AddHalves), Type::UINT, [0xc000_3c00, 0xc400_4000, 0xc600_4200]),
    (Some(Atomic::MinHalves), Type::UINT, [0xc000_3c00, 0xc400_4000, 0xc400_3c00]),
    (Some(Atomic::MaxHalves), Type::UINT, [0xc000_3c00, 0xc400_4000, 0xc000_4000]),
];

fn all_rows() -> Vec<Row> {
    [&ON_INTEGERS[..], &EMULATED].concat()
}

fn column(rows: &[Row], index: usize) -> Vec<u32> {
    rows.iter().map(|row| row.2[index]).collect()
}

fn perform(b: &Builder, (atomic, ty, words): Row, place: Variable) -> Value {
    let operand = b.bitcast(unknown(b, words[1]), ty);
    match atomic {
        Some(atomic) => b.atomic(atomic, place, operand),
        None => b.atomic_compare_swap(place, b.constant(ty, 7), operand),
    }
}

fn on_memory() -> Vec<Case> {
    type Locate = fn(&Builder, u32, Type) -> Variable;
    let spaces: [(&str, Locate); 5] = [
        ("storage", |b, at, ty| b.storage_memory(1, at, ty)),
        ("a run-time slot", |b, at, ty| b.storage_memory(unknown(b, 1), at, ty)),
        ("shared", |b, at, ty| b.shared_memory(unknown(b, at), ty)),
        ("traced", |b, at, ty| {
            b.global_memory(b.add(constant(b, 0, 0), at), constant(b, 0, 4), ty)
        }),
        ("searched", |b, at, ty| b.global_memory(unknown(b, 0x100 + at), unknown(b, 2), ty)),
    ];
    let in_space = |(name, locate): (&str, Locate)| {
        let case = reporting(|b, report| {
            b.declare_storage_buffer(1, "", false);
            b.declare_global_buffer(2, word_at(0, 0));
            b.set_shared_size(128);
            for (at, row) in (0..).step_by(4).zip(all_rows()) {
                b.set(locate(b, at, Type::UINT), row.2[0]);
                report.expect(perform(b, row, locate(b, at, row.1)), row.1, &[row.2[0]]);
                report.word(locate(b, at, Type::UINT), row.2[2]);
            }
        });
        case.named(name).uniform(0, &[0x100, 2, 128, 0]).storage(1, &[0; 32]).storage(2, &[0; 32])
    };
    spaces.map(in_space).into()
}

fn on_each_texel(
    b: &Builder,
    report: &mut Report<'_>,
    image: crate::builder::Texture,
    rows: &[Row],
) {
    for (x, &row) in (0..).zip(rows) {
        let texel = b.texel(image, b.construct(Type::IVEC2, [x, 0]), Sampling::new());
        report.expect(perform(b, row, texel), row.1, &[row.2[0]]);
    }
}

fn with_image(case: Case, key: Key, format: Format, rows: &[Row]) -> Case {
    let case = case.bind(key, row_image(format, &column(rows, 0)));
    case.expect_in(key, Want::all(&column(rows, 2))).named(format!("{format:?}"))
}

fn on_texels() -> Vec<Case> {
    let images = [
        (PLANE.unsigned(), Format::R32ui, all_rows()),
        (PLANE.format(ImageFormat::R32i), Format::R32i, ON_INTEGERS.to_vec()),
        (PLANE, Format::R32f, vec![EMULATED[3]]),
    ];
    let on_image = |(ty, format, rows): (_, _, Vec<Row>)| {
        let case = reporting(|b, report| on_each_texel(b, report, b.image(0, ty), &rows));
        with_image(case, Key::new(Class::Image, 0), format, &rows)
    };
    images.map(on_image).into()
}

/// The state gives the image the other sign than the code took it for.
fn on_retyped_texels() -> Vec<Case> {
    let changes = [
        (PLANE.unsigned(), ImageFormat::R32i, Format::R32i),
        (PLANE.signed(), ImageFormat::R32ui, Format::R32ui),
    ];
    let retyped = |(taken, given, format)| {
        let image = |b: &Builder| b.image(Source::handle(constant(b, 0, 0)), taken);
        let module = build(Stage::Compute, |b| {
            b.store_texel(image(b), 0, 0, Sampling::new());
        });
        let mut state = PipelineState::default();
        state.set_texture_type(module.handles().next().unwrap().0, PLANE.format(given));
        let case = reporting(|b, report| on_each_texel(b, report, image(b), &ON_INTEGERS));
        let case = case.uniform(0, &[6, 0, 0, 0]).request(Request::new().state(state));
        with_image(case, handle(6), format, &ON_INTEGERS)
    };
    changes.map(retyped).into()
}

fn on_64_bits() -> Vec<Case> {
    let (big, negative) = (0x1_0000_0003_u64, -0x1_0000_0000_i64 as u64);
    let rows = [
        (Atomic::Add, Type::UINT64, [0xffff_ffff, 4, big]),
        (Atomic::Min, Type::UINT64, [negative, big, big]),
        (Atomic::Max, Type::UINT64, [big, negative, negative]),
        (Atomic::Min, Type::INT64, [big, negative, negative]),
        (Atomic::Max, Type::INT64, [negative, big, big]),
        (Atomic::And, Type::UINT64, [big, negative, 1 << 32]),
        (Atomic::Or, Type::INT64, [big, negative, negative | 3]),
        (Atomic::Xor, Type::UINT64, [big, 1 << 32, 3]),
        (Atomic::Exchange, Type::INT64, [big, negative, negative]),
    ];
    let in_memory = |is_shared: bool| {
        let case = reporting(|b, report| {
            b.set_shared_size(128);
            for (at, (atomic, ty, [before, operand, after])) in (0..).step_by(8).zip(rows) {
                let place = |at, ty| match is_shared {
                    true => b.shared_memory(unknown(b, at), ty),
                    false => b.storage_memory(1, unknown(b, at), ty),
                };
                b.set(place(at, Type::UINT64), before);
                report.expect(b.atomic(atomic, place(at, ty), operand), ty, &[before]);
                report.word(place(at, Type::UINT), after as u32);
                report.word(place(at + 4, Type::UINT), (after >> 32) as u32);
            }
        });
        case.storage(1, &[0; 32]).named(if is_shared { "shared" } else { "storage" })
    };
    let on_nvidia = Venue::Nvidia("Mesa's software drivers have no 64-bit atomics");
    vec![in_memory(false).on_both(on_nvidia), in_memory(true).on_both(on_nvidia)]
}

fn under_contention() -> Vec<Case> {
    let case = case(Stage::Compute, |b| {
        b.set_workgroup_size([32, 1, 1]);
        b.declare_global_buffer(0, word_at(0, 0));
        let searched = |at: u32, ty| b.global_memory(unknown(b, 0x200 + at), unknown(b, 0), ty);
        let signed = b.sub(b.as_int(thread(b)), 20);
        b.atomic(Atomic::Add, searched(0, Type::FLOAT), 0.5);
        b.atomic(Atomic::Min, searched(4, Type::INT), signed);
        b.atomic(Atomic::IncrementWrap, searched(8, Type::UINT), 9);
        let texel = b.texel(b.image(0, PLANE.unsigned()), 0, Sampling::new());
        b.atomic(Atomic::Add, texel, b.constant(Type::FLOAT, 0.25));
    });
    let image = Key::new(Class::Image, 0);
    let case = case.workgroups([4, 1, 1]).uniform(0, &[0x200, 0, 12, 0]).storage(0, &[0; 3]);
    let case =
        case.bind(image, row_image(Format::R32ui, &[0])).expect_in(image, Want::all(&[32f32]));
    vec![case.expect(0, &[64f32.to_bits(), -20i32 as u32, 128 % 10])]
}

/// No layout of OpenGL's has the block's offsets, so it is declared as words.
#[test]
fn on_the_bits_of_a_word_in_a_flattened_block() {
    let source = "glslgen 1
        storage_buffer data: { total: u32, rest: u32x2 } layout(scalar) binding(0)
        entry compute main workgroup(1) {
            atomic_add_float_bits(data.total, 0.5)
            atomic_store_field(data.rest[1], 0xab, 8, 8)
        }";
    let case = Case::text(source).storage(0, &[1f32.to_bits(), 2, 3]);
    case.expect(0, &[1.5f32.to_bits(), 2, 0xab03]).on(crate::Target::Vulkan, Venue::Absent).check();
}
