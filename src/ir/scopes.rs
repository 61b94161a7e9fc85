//! Which values are visible where, and the repair of uses that lie outside their value's arm.

use super::{Flags, Module, Name, Op, Table, Value};
use crate::error::Result;

const RECENT_COPIES: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Scopes {
    /// The arm that defines each value. Arm 0 is never open.
    arm_of: Table<u32>,
    is_open: Vec<bool>,
    /// The present arm, and those around it.
    current: u32,
    outer: Vec<u32>,
    /// The variable that carries a value out of its arm.
    carriers: Table<Option<Value>>,
    /// What stands in for values since the last store or change of arm.
    copies: Vec<(Value, Value)>,
    old_code: Vec<Value>,
}

impl Scopes {
    /// Forgets the last module.
    pub fn reset(&mut self) {
        self.arm_of.reset(0);
        self.carriers.reset(0);
        self.is_open.clear();
        self.is_open.push(false);
        self.current = 0;
        self.outer.clear();
    }

    pub fn begin_function(&mut self, m: &Module) {
        self.arm_of.grow(m.insts.len());
        while self.current != 0 {
            self.close_arm();
        }
        self.open_arm();
    }

    fn open_arm(&mut self) {
        self.outer.push(std::mem::replace(&mut self.current, self.is_open.len() as u32));
        self.is_open.push(true);
    }

    fn close_arm(&mut self) {
        self.is_open[self.current as usize] = false;
        self.current = self.outer.pop().unwrap_or(0);
    }

    /// Takes a value to be defined in the present arm.
    #[inline]
    pub fn place(&mut self, value: Value) {
        self.arm_of[value] = self.current;
    }

    /// Steps over the next instruction of the function.
    #[inline(always)]
    pub fn pass(&mut self, m: &Module, value: Value) {
        self.place(value);
        let op = m[value].op;
        if op.is_structure() {
            self.change_arm(op);
        }
    }

    fn change_arm(&mut self, op: Op) {
        if !op.opens_construct() {
            self.close_arm();
        }
        if op != Op::End {
            self.open_arm();
        }
    }

    #[inline]
    pub fn is_visible(&self, m: &Module, value: Value) -> bool {
        self.arm_of.get(value).is_some_and(|&arm| self.is_open[arm as usize]) || m[value].floats()
    }

    /// Makes every use in the code from `start` on see its value. Control flow that was a graph
    /// has such uses: a value there is visible wherever its block dominates.
    pub fn repair(&mut self, m: &mut Module, start: usize) -> Result<()> {
        self.begin_function(m);
        let mut any_outside = false;
        let mut at = start;
        while let Some(passed) = self.pass_sighted(m, &m.code[at..]) {
            let value = m.code[at + passed];
            m.arg_span(value).range().for_each(|slot| self.give_carrier(m, m.operands[slot]));
            self.pass(m, value);
            (any_outside, at) = (true, at + passed + 1);
        }
        if !any_outside {
            return Ok(());
        }
        self.copies.clear();
        self.old_code.clear();
        self.old_code.extend(m.code.drain(start..));
        self.begin_function(m);
        let mut first_held = 0;
        for at in 0..self.old_code.len() {
            let value = self.old_code[at];
            m.position = m[value].position;
            for slot in m.arg_span(value).range() {
                if !self.is_visible(m, m.operands[slot]) {
                    m.operands[slot] = self.reach(m, m.operands[slot])?;
                }
            }
            // Stores that act at once come after all that any of them loads.
            let is_joined = |&next: &Value| m[next].flags.contains(Flags::SIMULTANEOUS);
            if m[value].op != Op::Store || !self.old_code.get(at + 1).is_some_and(is_joined) {
                self.old_code[first_held..=at].iter().for_each(|&held| m.code.push(held));
                first_held = at + 1;
            }
            self.pass(m, value);
            if m[value].op == Op::Store || m[value].op.is_structure() {
                self.copies.clear();
            }
            if let Some(&Some(carrier)) = self.carriers.get(value) {
                m.store(carrier, value)?;
            }
        }
        Ok(())
    }

    /// Steps over the code that sees its operands, and says how much that is unless it is all.
    #[inline(never)]
    fn pass_sighted(&mut self, m: &Module, code: &[Value]) -> Option<usize> {
        code.iter().position(|&value| {
            let sees_all = m.args(value).iter().all(|&arg| self.is_visible(m, arg));
            sees_all.then(|| self.pass(m, value)).is_none()
        })
    }

    /// It can be emitted again in place of a use that does not see it.
    fn can_repeat(m: &Module, value: Value) -> bool {
        let subject = if m[value].op == Op::Load { m.arg(value, 0) } else { value };
        m[value].op.is_place() || m[subject].flags.contains(Flags::REPEATABLE)
    }

    fn give_carrier(&mut self, m: &mut Module, value: Value) {
        if self.is_visible(m, value) {
            return;
        }
        if Self::can_repeat(m, value) {
            for slot in m.arg_span(value).range() {
                self.give_carrier(m, m.operands[slot]);
            }
            return;
        }
        self.carriers.grow(m.insts.len());
        if self.carriers[value].is_none() {
            let name = std::mem::replace(&mut m[value].name, Name::NONE);
            self.carriers[value] = Some(m.add_local(name, m.ty(value)));
        }
    }

    fn reach(&mut self, m: &mut Module, value: Value) -> Result<Value> {
        if self.is_visible(m, value) {
            return Ok(value);
        }
        if let Some(&(_, copy)) =
            self.copies.iter().rev().take(RECENT_COPIES).find(|entry| entry.0 == value)
        {
            return Ok(copy);
        }
        let copy = match self.carriers.get(value) {
            Some(&Some(carrier)) => m.load(carrier)?,
            _ => {
                let args = m.arg_span(value).range().map(|slot| self.reach(m, m.operands[slot]));
                let (args, inst) = (args.collect::<Result<Vec<_>>>()?, m[value]);
                let copy = m.push(inst.op, inst.ty, &args, inst.immediate);
                m[copy].flags = inst.flags;
                copy
            }
        };
        self.copies.push((value, copy));
        Ok(copy)
    }
}
