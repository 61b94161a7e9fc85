//! The text has no more casts, helpers and arithmetic than the guest's code calls for.

use super::scaffold::*;
use crate::builder::{Atomic, Builtin, Sampling, Source, Type};
use crate::{Builder, Stage, Target};

fn text(stage: Stage, code: impl FnOnce(&Builder)) -> String {
    emit(Target::OpenGl, &build(stage, code)).unwrap().glsl().into()
}

#[track_caller]
fn assert_reads(text: &str, present: &[&str], absent: &[&str]) {
    present.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
    absent.iter().for_each(|part| assert!(!text.contains(part), "`{part}` in:\n{text}"));
}

#[test]
fn components_by_constant_address_become_vectors() {
    let text = text(Stage::Vertex, |b| {
        b.map_attribute(b.input(0, Type::VEC4), 0x80);
        b.map_attribute(b.builtin_output(Builtin::Position), 0x70);
        for at in [0, 4, 8, 12] {
            let (r0, r1) = (b.register(), b.register());
            b.set(r0, b.input_attribute(0x80 + at, None, Type::UINT));
            b.set(r1, constant(b, 2, 16 + at));
            b.set(r0, b.mul(b.as_float(r0), r1));
            b.set(b.output_attribute(0x70 + at, None, Type::UINT), r0);
        }
    });
    assert_reads(&text, &["gl_Position = "], &["BitsTo", "switch", ".x"]);
}

#[test]
fn scaled_offsets_become_indices() {
    let text = text(Stage::Compute, |b| {
        let row = b.constant_memory(0, b.add(b.shift_left(thread(b), 4), 32), Type::VEC4);
        let low = b.add_with_flags(constant(b, 1, 16), b.shift_left(thread(b), 2), false);
        let high = b.add_with_flags(constant(b, 1, 20), 0, low.carry).value;
        b.set(b.global_memory(low.value, high, Type::FLOAT), b.dot(row, row));
        b.atomic(Atomic::Add, b.storage_memory(3, b.mul(thread(b), 8), Type::UINT), 1);
    });
    assert_reads(&text, &["rows[gl_LocalInvocationIndex + 2u]"], &["Carr", "uintBitsToFloat"]);
}

#[test]
fn a_traced_handle_leaves_nothing_behind() {
    let text = text(Stage::Fragment, |b| {
        let texture =
            b.texture(Source::handle(b.bit_or(constant(b, 2, 8), constant(b, 2, 12))), PLANE);
        b.name_texture(texture, "albedo");
        let scale = b.convert(b.swizzle(b.texture_size(texture, 0), &[0, 1]), Type::VEC2);
        b.set(
            b.output(0, Type::VEC4),
            b.sample(texture, b.div(b.input(0, Type::VEC2), scale), Sampling::new()),
        );
    });
    assert_reads(&text, &["texture(albedo"], &["Constants", "|", "ivec3"]);
}

#[test]
fn run_time_addresses_share_a_function() {
    let text = text(Stage::Vertex, |b| {
        b.map_attribute(b.builtin_output(Builtin::Position), 0x70);
        b.map_attribute(b.output(0, Type::VEC2), 0x80);
        b.map_attribute(b.input(0, Type::VEC4), 0x80);
        b.declare_global_buffer(0, word_at(0, 0x110));
        for at in [0, 4] {
            let address = constant(b, 0, at);
            b.set(
                b.output_attribute(address, None, Type::FLOAT),
                b.input_attribute(address, None, Type::FLOAT),
            );
            b.set(b.global_memory(b.mul(address, 3), address, Type::UINT), 1);
        }
    });
    assert_eq!(text.matches("void storeOutput").count(), 1, "{text}");
    assert_reads(&text, &["result = in0[component];"], &["BitsTo"]);
}
