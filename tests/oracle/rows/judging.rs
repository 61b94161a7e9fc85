//! The interpreter and the kit must notice what is wrong.

use super::source::compute;
use crate::ir::interpret::{self, Accuracy, Class, Key, Outcome, Setup, Stop};
use crate::oracle::kit::{Case, Want};

const WORDS: Key = Key::new(Class::Storage, 0);

/// `words` starts as 0, 1, 2 and so on, and `floats` is the same buffer.
fn case(invocations: u32, body: &str) -> Case {
    let source = format!(
        "layout(local_size_x = {invocations}) in;
        layout(binding = 0) buffer Words {{ uint words[]; }};
        layout(binding = 0) buffer Floats {{ float floats[]; }};
        shared uint slots[8];
        void main() {{ uint id = gl_LocalInvocationIndex, one = words[1]; {body} }}"
    );
    compute(&["KHR_shader_subgroup_shuffle"], &source).storage(0, &[0, 1, 2, 3, 4, 5, 6, 7u32])
}

fn run(invocations: u32, body: &str) -> Result<Outcome, Stop> {
    let mut setup = Setup { subgroup_size: 4, steps: 10_000, ..Setup::default() };
    setup.memory.bind(WORDS, &crate::harness::bytes(&[0, 1, 2, 3, 4, 5, 6, 7u32]));
    interpret::run(case(invocations, body).sources().next().unwrap(), &setup)
}

#[test]
fn undefined_values_are_tracked_by_the_bit() {
    let rows = [
        ("one / (one - 1)", u32::MAX),
        ("one << (one + 31)", u32::MAX),
        ("one << (one + 30)", 0),
        ("uint(-float(one))", u32::MAX),
        ("bitfieldExtract(one, int(one), 32)", u32::MAX),
        ("words[one + 7]", u32::MAX),
        ("subgroupShuffle(one, one)", u32::MAX),
        ("slots[0] + one", u32::MAX),
        ("slots[0] >> 8 & 0xf0fu | 0x100u", 0xe0f),
        ("bitfieldInsert(slots[0], one, 8, 8)", 0xffff_00ff),
        ("mix(slots[0], one, one == 1)", 0),
    ];
    for (expression, undefined) in rows {
        let outcome = run(1, &format!("words[0] = {expression};")).unwrap();
        assert_eq!(outcome.memory.words(WORDS)[0].undefined, undefined.into(), "{expression}");
    }
}

#[test]
fn inexact_values_are_tracked() {
    let rows = [
        ("x + 0.1", Accuracy::Exact),
        ("sin(x) + 1", Accuracy::Inexact),
        ("floats[1] + x", Accuracy::Inexact),
        ("fma(x, 2, 3)", Accuracy::Exact),
        ("fma(x + 0.1, 1.1, -1.21)", Accuracy::Inexact),
        ("(x - 1) * (1.0 / 0.0)", Accuracy::SomeNan),
        ("float(isnan((x - 1) * (1.0 / 0.0)))", Accuracy::Exact),
    ];
    for (expression, accuracy) in rows {
        let outcome = run(1, &format!("float x = one; floats[0] = {expression};")).unwrap();
        assert_eq!(outcome.memory.words(WORDS)[0].accuracy, accuracy, "{expression}");
        assert!(!outcome.took_inexact_path);
    }
    assert!(run(1, "if (sin(float(one)) > 0) words[0] = 1;").unwrap().took_inexact_path);
}

#[test]
fn undefined_behaviour_stops_a_run() {
    let rows = [
        ("if (slots[0] == 1) words[0] = 1;", "what decides a branch is undefined"),
        ("words[one + 7] = 1;", "a store at byte 32"),
        ("slots[one + 7] = 1;", "a store out of range"),
        ("if (id < 4) barrier();", "some subgroups miss a barrier"),
        ("if (id != 1) barrier();", "some lanes miss a barrier"),
    ];
    for (body, message) in rows {
        let stop = run(8, body).unwrap_err();
        assert!(
            matches!(&stop, Stop::Undefined(what) if what.contains(message)),
            "{body}: {stop:?}"
        );
    }
    assert_eq!(run(1, "while (one == 1) words[0]++;").unwrap_err(), Stop::OutOfSteps);
}

#[test]
fn a_missing_barrier_shows() {
    let defined = |barrier: &str| {
        let outcome = run(8, &format!("slots[id] = id; {barrier} words[id] = slots[7 - id];"));
        outcome.unwrap().memory.words(WORDS).iter().filter(|word| word.is_defined()).count()
    };
    assert_eq!([defined("barrier();"), defined("")], [8, 4]);
}

#[test]
#[should_panic(expected = "word 0 is 0x1 (1e-45), not Bits(2)")]
fn a_wrong_word_fails_a_case() {
    case(1, "words[0] = one;").expect(0, &[2, 1, 2, 3, 4, 5, 6, 7]).check();
}

#[test]
#[should_panic(expected = "word 0 is undefined")]
fn a_case_cannot_expect_what_is_undefined() {
    case(1, "words[0] = slots[0];").expect_in(0, (0..8).map(Want::Bits)).check();
}

#[test]
#[should_panic(expected = "not the interpreter's 0x80")]
fn a_driver_is_compared_with_the_interpreter() {
    let case = case(1, "words[0] = gl_SubgroupSize;").subgroup_sizes(&[128]);
    case.on(crate::Target::OpenGl, crate::oracle::kit::Venue::Absent).check();
}
