//! The retry loops, with every invocation of several workgroups aiming at one word.

use std::collections::BTreeMap;

use super::atomics::{Home, rows_between, seen_as, updated};
use super::domain::hash;
use super::kernel::{Kernel, Lanes, Slot, input_words};
use super::number::Number;
use crate::error::Result;
use crate::ir::Scalar::{F16, F32, U32};
use crate::ir::{Op, Type, Value};
use crate::oracle::kit::{Case, Observed, register};

register!(retry_loops, small_stores);

const WORKGROUP: usize = 128;
/// As a float and as halves it is a small whole number, so that every sum is exact.
const FIRST: u32 = 0x4000_0000;

fn invocations(home: Home) -> usize {
    if home == Home::Shared { WORKGROUP } else { 8 * WORKGROUP }
}

/// The least and the greatest keep changing as the invocations go on.
fn operand(op: Op, invocation: usize) -> Number {
    let noise = (hash(invocation as u64) % 9) as f64;
    let rising = (invocation / 4) as f64 + noise;
    let value = match op {
        Op::AtomicMinOtherSign | Op::AtomicMinFloatBits | Op::AtomicMinHalves => 8.0 - rising,
        Op::AtomicAddFloatBits | Op::AtomicAddHalves => 1.0 + noise % 2.0,
        _ => rising,
    };
    let half = |value| Number::float(F16, value).u();
    match op {
        Op::AtomicIncrementWrap | Op::AtomicDecrementWrap => Number::new(U32, 96),
        Op::AtomicMinOtherSign => Number::new(U32, value as i128),
        Op::AtomicMaxOtherSign => {
            Number::new(U32, i128::from(FIRST) * (noise as i128 % 2 * 2 + 1) + value as i128)
        }
        Op::AtomicAddHalves => Number::new(U32, half(-value) | half(1.0) << 16),
        Op::AtomicMinHalves | Op::AtomicMaxHalves => {
            Number::new(U32, half(value) | half(value - noise) << 16)
        }
        _ => Number::float(F32, value),
    }
}

/// Whether all the steps, each an old and a new word, make one path from `first` to `last`.
fn is_one_history(first: u64, steps: &[(u64, u64)], last: u64) -> bool {
    let mut onward = BTreeMap::<u64, Vec<u64>>::new();
    steps.iter().for_each(|&(old, new)| onward.entry(old).or_default().push(new));
    let mut left = Vec::from_iter(steps.iter().map(|step| step.0).chain([last]));
    let mut reached = Vec::from_iter(steps.iter().map(|step| step.1).chain([first]));
    left.sort_unstable();
    reached.sort_unstable();
    let mut pending = vec![first];
    while let Some(word) = pending.pop() {
        pending.extend(onward.remove(&word).unwrap_or_default());
    }
    left == reached && onward.is_empty()
}

#[test]
fn a_lost_update_is_no_history() {
    assert!(is_one_history(0, &[(1, 2), (0, 1), (2, 2)], 2));
    assert!(!is_one_history(0, &[(0, 1), (0, 1)], 1));
    assert!(!is_one_history(0, &[(0, 1), (5, 5)], 1));
}

/// Words that start as `FIRST`. Shared ones are among the results at the end.
struct Arena {
    kernel: Kernel,
    home: Home,
    cells: Vec<Value>,
}

impl Arena {
    fn new(home: Home, count: usize) -> Result<Self> {
        let mut kernel = Kernel::new(WORKGROUP, &home.declaration(U32));
        let (m, mut cells) = (&mut kernel.m, Vec::new());
        if home == Home::Shared {
            let (cell, first) = (home.cell(m, kernel.id)?, m.uint(FIRST));
            m.store(cell, first)?;
            m.op(Op::Barrier, &[])?;
        }
        for index in 0..count {
            let index = m.uint(index as u32);
            cells.push(home.cell(m, index)?);
        }
        Ok(Self { kernel, home, cells })
    }

    /// `verify` also gets the last value of each word.
    fn finish(
        mut self,
        input: &[u32],
        verify: impl Fn(&Observed, &[u32]) + 'static,
    ) -> Result<Case> {
        let (count, resource) = (invocations(self.home), self.home.resource(U32, FIRST));
        let mut slots = Vec::new();
        if self.home == Home::Shared {
            self.kernel.m.op(Op::Barrier, &[])?;
            for &cell in &self.cells {
                let last = self.kernel.m.load(cell)?;
                slots.extend(self.kernel.keep(last)?);
            }
        }
        let (m, size) = self.kernel.finish(count)?;
        let key = resource.as_ref().map(|it| it.0);
        let case =
            Case::module(crate::Module::built(m)).named(format!("contention in {:?}", self.home));
        let case = case.workgroups([(count / WORKGROUP) as u32, 1, 1]).racy();
        let case =
            resource.into_iter().fold(case, |case, (key, resource)| case.bind(key, resource));
        Ok(case.storage(0, input).storage(1, &vec![0u32; size]).verify(move |observed| {
            let kept = |slot: &Slot| slot.read(observed.cells(1), 0, count).unwrap().bits as u32;
            verify(
                observed,
                &key.map_or_else(|| slots.iter().map(kept).collect(), |key| observed.read(key)),
            );
        }))
    }
}

fn retry_loops() -> Vec<Case> {
    Home::ALL.map(|home| retry_loops_in(home).unwrap()).to_vec()
}

fn retry_loops_in(home: Home) -> Result<Case> {
    let ops = Vec::from_iter(rows_between(Op::AtomicMinOtherSign, Op::AtomicMaxHalves));
    let (mut arena, count) = (Arena::new(home, ops.len())?, invocations(home));
    let (mut input, mut slots) = (Vec::new(), Vec::new());
    for (&op, &cell) in ops.iter().zip(&arena.cells) {
        let kernel = &mut arena.kernel;
        let index = kernel.m.op_with(Op::Add, kernel.id, input.len() as u64 / 4)?;
        input.extend(input_words(&Vec::<Lanes>::from_iter(
            (0..count).map(|id| [operand(op, id); 4]),
        )));
        let operands = kernel.operand(seen_as(op, U32), index, 0)?;
        let operand = kernel.m.leading(operands, 1)?;
        let old = kernel.m.op(op, &[cell, operand])?;
        slots.extend(kernel.keep(old)?);
    }
    arena.finish(&input, move |observed, last| {
        for ((&op, slot), &last) in ops.iter().zip(&slots).zip(last) {
            let step = |id| {
                let old = slot.read(observed.cells(1), id, count).unwrap();
                (old.bits, updated(op, old, operand(op, id)).bits)
            };
            let steps = Vec::from_iter((0..count).map(step));
            assert!(
                is_one_history(FIRST.into(), &steps, last.into()),
                "{op:?} ends at {last:#x}: {steps:x?}"
            );
        }
    })
}

fn small_stores() -> Vec<Case> {
    Home::ALL.map(|home| small_stores_in(home).unwrap()).to_vec()
}

/// All store the top byte of one word again and again, while they count in the rest of it and watch
/// that byte. They also store one bit each of other words.
fn small_stores_in(home: Home) -> Result<Case> {
    const PASSES: usize = 8;
    let (mut arena, count) = (Arena::new(home, 1 + invocations(home) / 32)?, invocations(home));
    let (id, word, m) = (arena.kernel.id, arena.cells[0], &mut arena.kernel.m);
    // Every byte that is stored has the bit that `FIRST` has, so it is missing only in between.
    let byte = m.op_with(Op::BitOr, id, (FIRST >> 24).into())?;
    let (always, ones, one) = (m.add_local(Default::default(), Type::UINT), m.uint(!0), m.uint(1));
    let [top, eight, single, passes] = [24, 8, 1, PASSES as i32].map(|it| m.int(it));
    m.store(always, ones)?;
    m.repeat(passes, &mut |m, _| {
        m.op(Op::AtomicStoreField, &[word, byte, top, eight])?;
        let seen = [m.op(Op::AtomicAdd, &[word, one])?, m.load(always)?];
        let both = m.op(Op::BitAnd, &seen)?;
        m.store(always, both).map(drop)
    })?;
    let index = m.op_with(Op::UnsignedModulo, id, count as u64 / 32)?;
    let index = m.op_with(Op::Add, index, 1)?;
    let bit = m.op_with(Op::Divide, id, count as u64 / 32)?;
    let args = [home.cell(m, index)?, one, m.with_sign(bit, true)?, single];
    m.op(Op::AtomicStoreField, &args)?;
    let always = m.load(always)?;
    let always = arena.kernel.keep(always)?[0];
    arena.finish(&[0; 4], move |observed, last| {
        assert_eq!(last[0] as usize & 0xff_ffff, count * PASSES, "the count beside the byte");
        assert_eq!(last[1..=count / 32], vec![!0; count / 32], "the words of single bits");
        let is_torn =
            |id| always.read(observed.cells(1), id, count).unwrap().bits as u32 & FIRST == 0;
        assert_eq!((0..count).find(|&id| is_torn(id)), None, "an invocation saw a torn byte");
    })
}
