//! Atomics and counters. Lanes take their turns from the lowest up.

use super::cell::{Cell, Data};
use super::machine::{Machine, World};
use super::{Result, no_arm, packing, values};
use crate::ir::{Op, Scalar, Value};

/// What the place holds afterwards.
fn update(op: Op, scalar: Scalar, old: Cell, operands: &[Cell]) -> Cell {
    let (operand, one) = (operands.first().copied().unwrap_or_default(), Cell::exact(1u32));
    let with = |op, scalar, operand| values::component(op, scalar, scalar, &[old, operand]);
    let halves = |op| {
        packing::by_halves(&[old, operand], |it| {
            values::component(op, Scalar::F16, Scalar::F16, it)
        })
    };
    let other_sign = scalar.with_sign(!scalar.is_signed());
    let chosen = |result: Cell| result.computed_from(&[old, operand]);
    match op {
        Op::AtomicLoad | Op::CounterLoad => old,
        Op::AtomicAdd | Op::CounterAdd => with(Op::Add, scalar, operand),
        Op::AtomicMin if scalar.is_float() => with(Op::NumberMin, scalar, operand),
        Op::AtomicMax if scalar.is_float() => with(Op::NumberMax, scalar, operand),
        Op::AtomicMin | Op::CounterMin => with(Op::Min, scalar, operand),
        Op::AtomicMax | Op::CounterMax => with(Op::Max, scalar, operand),
        Op::AtomicAnd | Op::CounterAnd => with(Op::BitAnd, scalar, operand),
        Op::AtomicOr | Op::CounterOr => with(Op::BitOr, scalar, operand),
        Op::AtomicXor | Op::CounterXor => with(Op::BitXor, scalar, operand),
        Op::AtomicExchange | Op::CounterExchange => operand,
        Op::AtomicCompareSwap | Op::CounterCompareSwap => {
            chosen(if old.bits == operand.bits { operands[1] } else { old })
        }
        Op::AtomicMinOtherSign => with(Op::Min, other_sign, operand),
        Op::AtomicMaxOtherSign => with(Op::Max, other_sign, operand),
        Op::AtomicAddFloatBits => with(Op::Add, Scalar::F32, operand),
        Op::AtomicMinFloatBits => with(Op::NumberMin, Scalar::F32, operand),
        Op::AtomicMaxFloatBits => with(Op::NumberMax, Scalar::F32, operand),
        Op::AtomicIncrementWrap => chosen(if old.bits >= operand.bits {
            Cell::default()
        } else {
            with(Op::Add, scalar, one)
        }),
        Op::AtomicDecrementWrap => {
            let wraps = old.bits == 0 || old.bits > operand.bits;
            chosen(if wraps { operand } else { with(Op::Subtract, scalar, one) })
        }
        Op::AtomicAddHalves => halves(Op::Add),
        Op::AtomicMinHalves => halves(Op::NumberMin),
        Op::AtomicMaxHalves => halves(Op::NumberMax),
        Op::AtomicStoreField => {
            values::component(Op::FieldInsert, scalar, scalar, &[&[old], operands].concat())
        }
        Op::CounterIncrement => with(Op::Add, scalar, one),
        Op::CounterDecrement => with(Op::Subtract, scalar, one),
        _ => no_arm(op),
    }
}

impl Machine<'_> {
    pub fn atomic(&mut self, world: &mut World, lane: usize, value: Value) -> Result<Data> {
        let (op, args) = (self.m[value].op, self.m.args(value));
        if self.helpers >> lane & 1 != 0 {
            return Ok(vec![Cell::UNDEFINED]);
        }
        let place = self.place(lane, args[0])?;
        let operands = Vec::from_iter(args[1..].iter().map(|&arg| self.data(lane, arg)[0]));
        let old = self.load(world, lane, &place)?[0];
        let new = update(op, place.ty.scalar().unwrap(), old, &operands);
        self.store(world, lane, &place, &[new])?;
        Ok(vec![if op == Op::CounterDecrement { new } else { old }])
    }
}
