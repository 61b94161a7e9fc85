//! Global addresses: those that are traced to a constant buffer, and those that are searched for.

use super::scaffold::*;
use crate::builder::{Operand, Parameter, Sampling, Type, Value};
use crate::harness::{Format, Resource};
use crate::ir::interpret::{Class, Key};
use crate::oracle::kit::{Case, register};
use crate::support::TARGETS;
use crate::{Builder, Dimension, ErrorKind, Stage, TextureType};

register!(traced, searched, other_alignments);

/// Two pieces of 64 bytes. The first has a carry at its byte 16.
const PIECES: [u64; 2] = [0x3_ffff_fff0, 0x5_0000_0124];

/// The pieces' addresses and sizes at 0 and 16, a 64-bit 8 at 32, and the distance between them.
fn constants() -> Vec<u64> {
    vec![PIECES[0], 64, PIECES[1], 64, 8, PIECES[1] - PIECES[0]]
}

type Address = [Value; 2];

fn pair(b: &Builder, offset: u32) -> Address {
    [constant(b, 0, offset), constant(b, 0, offset + 4)]
}

fn halves(b: &Builder, address: Value) -> Address {
    let words = b.bitcast(address, Type::UVEC2);
    [0, 1].map(|index| b.extract(words, index))
}

fn sum(b: &Builder, [low, high]: Address, term: [impl Into<Operand>; 2]) -> Address {
    let [first, second] = term;
    let low = b.add_with_flags(low, first, false);
    [low.value, b.add_with_flags(high, second, low.carry).value]
}

fn load(b: &Builder, [low, high]: Address) -> Value {
    b.get(b.global_memory(low, high, Type::UINT))
}

/// Word n of piece p is 100 p + n, but that the first ends with a pointer to word 5 of the second.
fn bound(case: Case, alignment: u64) -> Case {
    let case = case.uniform(0, &constants());
    let case = case.host(move |host| host.with_storage_buffer_alignment(alignment as u32));
    (0..2).fold(case, |case, piece| {
        let mut words = vec![0xbad; (PIECES[piece] % alignment / 4) as usize];
        words.extend((0..14).map(|index| 100 * piece as u32 + index));
        words.extend([PIECES[1] as u32 + 20, 5]);
        case.storage(1 + piece as u32, &words)
    })
}

fn declare(b: &Builder) {
    b.declare_global_buffer(1, word_at(0, 0));
    b.declare_global_buffer(2, word_at(0, 16));
}

/// A way to a word, and the word.
type Way = (&'static str, fn(&Builder) -> Value, u32);

const TRACED: [Way; 11] = [
    ("the base itself", |b| load(b, pair(b, 0)), 0),
    ("a carry chain", |b| load(b, sum(b, pair(b, 0), [unknown(b, 24), b.get(0u32)])), 6),
    ("a uniform offset", |b| load(b, sum(b, pair(b, 0), [constant(b, 0, 32), b.get(0u32)])), 2),
    ("a step back", |b| load(b, sum(b, sum(b, pair(b, 0), [40, 0]), [-36, -1])), 1),
    (
        "a loaded index",
        |b| {
            load(
                b,
                sum(b, pair(b, 0), [b.mul(load(b, sum(b, pair(b, 0), [12, 0])), 12), b.get(0u32)]),
            )
        },
        9,
    ),
    (
        "a carry from a comparison",
        |b| {
            let [start, high] = pair(b, 0);
            let low = b.add(unknown(b, 20), start);
            load(b, [low, b.add(high, b.select(b.less(low, start), 1u32, 0u32))])
        },
        5,
    ),
    (
        "a 64-bit sum",
        |b| {
            let offset = b.convert(unknown(b, 28), Type::UINT64);
            load(b, halves(b, b.add(b.constant_memory(0, 0, Type::UINT64), offset)))
        },
        7,
    ),
    (
        "a vector register",
        |b| {
            let r = b.vector_register(4);
            b.set(r, b.constant_memory(0, 0, Type::UVEC4));
            let base = [0, 1].map(|index| b.get(r.component(index)));
            load(b, sum(b, base, [16, 0]))
        },
        4,
    ),
    (
        "a loop",
        |b| {
            let (pointer, total) = ([b.register(), b.register()], b.register());
            let set = |to: Address| (0..2).for_each(|index| b.set(pointer[index], to[index]));
            set(pair(b, 0));
            repeat(b, 6, |_| {
                let here = pointer.map(|register| b.get(register));
                b.set(total, b.add(total, load(b, here)));
                set(sum(b, here, [8, 0]));
            });
            b.get(total)
        },
        30,
    ),
    (
        "a branch",
        |b| {
            let pointer = [b.register(), b.register()];
            let set = |to: Address| (0..2).for_each(|index| b.set(pointer[index], to[index]));
            set(pair(b, 0));
            b.when(unknown_truth(b, true), || set(sum(b, pair(b, 0), [32, 0])));
            load(b, pointer.map(|register| b.get(register)))
        },
        8,
    ),
    (
        "a call",
        |b| {
            let words = [Parameter::input("low", Type::UINT), Parameter::input("high", Type::UINT)];
            let function = b.function("next", &words, Some(Type::UINT));
            b.begin_function(function);
            b.ret_value(load(b, sum(b, [0, 1].map(|index| b.get(b.parameter(index))), [44, 0])));
            b.end_function();
            b.call(function, &pair(b, 0).map(Operand::from))
        },
        11,
    ),
];

fn pointer(b: &Builder) -> Address {
    [56, 60].map(|offset| load(b, sum(b, pair(b, 0), [offset, 0])))
}

fn choice(b: &Builder, is_first: bool) -> Value {
    let (is_first, [first, second]) = (unknown_truth(b, is_first), [pair(b, 0), pair(b, 16)]);
    load(b, sum(b, [0, 1].map(|word| b.select(is_first, first[word], second[word])), [20, 0]))
}

fn at(b: &Builder, address: u64) -> Address {
    [address as u32, (address >> 32) as u32].map(|word| unknown(b, word))
}

const SEARCHED: [Way; 11] = [
    ("the first of two bases", |b| choice(b, true), 5),
    ("the second", |b| choice(b, false), 105),
    ("a loaded pointer", |b| load(b, pointer(b)), 105),
    ("a loaded pointer and a uniform offset", |b| load(b, sum(b, pointer(b), pair(b, 32))), 107),
    (
        "a pointer from a texture and a uniform offset",
        |b| {
            let table = b.texture(0, TextureType::new(Dimension::Buffer).unsigned());
            let fetched = [0, 1].map(|index| b.extract(b.fetch(table, index, Sampling::new()), 0));
            load(b, sum(b, fetched, pair(b, 32)))
        },
        102,
    ),
    (
        "one of two loaded pointers and a uniform offset",
        |b| {
            let [low, high] = sum(b, pair(b, 0), [48, 0]);
            let both = b.get(b.global_memory(low, high, Type::UINT64.vector(2)));
            load(b, halves(b, b.add(b.extract(both, 1), b.constant_memory(0, 32, Type::UINT64))))
        },
        107,
    ),
    ("the last word", |b| load(b, at(b, PIECES[0] + 60)), 5),
    ("just past a piece", |b| load(b, at(b, PIECES[0] + 64)), 0),
    ("just before one", |b| load(b, at(b, PIECES[1] - 4)), 0),
    ("another page", |b| load(b, at(b, PIECES[1] + 4 + (1 << 32))), 0),
    (
        "a store that misses",
        |b| {
            let [low, high] = at(b, PIECES[1] + 4 - (1 << 32));
            b.set(b.global_memory(low, high, Type::UINT), 1);
            load(b, at(b, PIECES[1] + 4))
        },
        101,
    ),
];

fn taking(ways: &[Way], alignment: u64) -> Case {
    let case = reporting(|b, report| {
        declare(b);
        ways.iter().for_each(|way| report.word(way.1(b), way.2));
    });
    let table = Resource::uniform_texels(Format::R32ui, &[PIECES[1] as u32, 5]);
    bound(case, alignment).bind(Key::new(Class::Texture, 0), table)
}

fn traced() -> Vec<Case> {
    vec![taking(&TRACED, 256)]
}

fn searched() -> Vec<Case> {
    vec![taking(&SEARCHED, 256)]
}

fn other_alignments() -> Vec<Case> {
    [4, 16].map(|alignment| taking(&[TRACED[1], SEARCHED[2]], alignment)).into()
}

fn module_for(way: &Way) -> crate::Module {
    build(Stage::Compute, |b| b.set(b.storage_memory(0, 0, Type::UINT), way.1(b)))
}

#[test]
fn a_traced_address_declares_its_buffer() {
    for way in &TRACED {
        let module = module_for(way);
        assert_eq!(Vec::from_iter(module.global_buffers()), [(1, word_at(0, 0))], "{}", way.0);
        for target in TARGETS {
            let shader = emit(target, &module).unwrap();
            assert_eq!(codes(&shader), [""; 0], "{}", way.0);
            let located = shader.reflection().resources().filter_map(|it| it.located_by());
            assert_eq!(Vec::from_iter(located), [word_at(0, 0)]);
        }
    }
}

#[test]
fn a_search_is_reported_and_takes_no_offset_for_a_base() {
    for way in &SEARCHED[..6] {
        let module = build(Stage::Compute, |b| {
            declare(b);
            b.set(b.storage_memory(0, 0, Type::UINT), way.1(b));
        });
        assert_eq!(module.global_buffers().count(), 2, "{}", way.0);
        assert_eq!(codes(&emit(TARGETS[0], &module).unwrap()), ["address-searched"], "{}", way.0);
    }
    assert_eq!(module_for(&SEARCHED[0]).global_buffers().count(), 2);
}

#[test]
fn only_a_high_word_of_zero_makes_a_short_address() {
    for (high, count) in [(0, 1), (7, 0)] {
        let module = build(Stage::Compute, |b| {
            b.set(b.global_memory(b.add(constant(b, 0, 8), thread(b)), high, Type::UINT), 1);
        });
        assert_eq!(module.global_buffers().count(), count);
    }
}

#[test]
fn an_address_with_nowhere_to_search_is_an_error() {
    let module = build(Stage::Compute, |b| {
        b.at(0x48);
        b.set(b.global_memory(thread(b), thread(b), Type::UINT), 1);
    });
    for target in TARGETS {
        let error = emit(target, &module).unwrap_err();
        assert_eq!((error.kind(), error.position()), (ErrorKind::Unsupported, Some(0x48)));
        assert!(error.to_string().contains("no global buffers"), "{error}");
    }
}
