//! Random graphs of register code give what walking them gives, with lanes that part ways.
//! `GLSLGEN_TEST_SEEDS` and `GLSLGEN_TEST_FIRST_SEED` choose others than the usual few.

mod build;
mod program;

use std::ops::Range;
use std::panic::catch_unwind;

use crate::oracle::kit::{Case, Venue};
use crate::oracle::random::{Random, seeds};
use crate::{Module, Target};
use program::{Program, SLOTS, TABLE};

const LANES: usize = 16;

fn case(programs: &[Program], module: Module) -> Case {
    let table = Random::new(programs[0].seed).words(TABLE);
    let walks =
        |program: &Program| Vec::from_iter((0..LANES).map(|lane| program.walk(lane, &table)));
    let expected = Vec::from_iter(programs.iter().flat_map(walks)).concat();
    Case::module(module)
        .named(format!("seeds from {}", programs[0].seed))
        .storage(0, &vec![0u32; expected.len()])
        .storage(1, &table)
        .expect(0, &expected)
}

/// A batch has at least so many blocks.
fn for_each_batch(seeds: Range<u64>, size: usize, check: fn(&[Program], Module)) {
    let (mut batch, mut failed) = (Vec::<Program>::new(), Vec::new());
    for seed in seeds.clone() {
        batch.push(Program::new(seed));
        let blocks: usize = batch.iter().map(|program| program.blocks.len()).sum();
        if blocks >= size || seed + 1 == seeds.end {
            if catch_unwind(|| check(&batch, build::build(&batch).finish().unwrap())).is_err() {
                failed.push((batch[0].seed..=seed, blocks));
            }
            batch.clear();
        }
    }
    assert!(failed.is_empty(), "these seeds fail, with so many blocks: {failed:?}");
}

/// In larger batches a driver takes longer for each block.
#[test]
fn on_drivers() {
    for_each_batch(seeds(24), 24, |batch, module| case(batch, module).not_interpreted().check());
}

/// It has a sum in a loop with a `continue`, which Mesa does not hold in one register.
#[test]
fn a_batch_that_once_failed_on_drivers() {
    for_each_batch(1880..1882, 24, |batch, module| case(batch, module).not_interpreted().check());
}

/// It loads in the inner of two loops, and goes wrong on Mesa if their passes can be counted.
#[test]
fn a_load_in_nested_loops_is_kept_on_drivers() {
    for_each_batch(870..871, 24, |batch, module| case(batch, module).not_interpreted().check());
}

/// With registers, without them, and after the passes.
#[test]
fn in_the_interpreter() {
    for_each_batch(seeds(80), 6, |batch, module| {
        assert_eq!(super::emit(&module).unwrap().diagnostics(), []);
        let raw = build::build(batch).finish_as_built().unwrap();
        let case = case(batch, module).raw(raw).on_both(Venue::Interpreter);
        case.on(Target::Vulkan, Venue::Absent).check();
    });
}

/// Else the other tests would not show what they are for.
#[test]
fn lanes_take_different_paths() {
    let parts = |&seed: &u64| {
        let (program, table) = (Program::new(seed), Random::new(seed).words(TABLE));
        let trace = |lane| program.walk(lane, &table)[SLOTS - 1];
        (1..8).any(|lane| trace(lane) != trace(0))
    };
    assert!((0..200).filter(parts).count() > 140);
}
