//! Takes a finished function apart into blocks and structures it again.

use super::Nesting;
use crate::builder::flow::Exit;
use crate::error::Result;
use crate::ir::{Flags, FunctionId, Module, Op, Value};

impl Nesting {
    /// Once registers are values, more blocks are empty and more tests only compare, so the
    /// functions of a guest come out plainer the second time.
    pub fn simplify(&mut self, m: &mut Module) -> Result<()> {
        self.flow.resume_module();
        for index in 0..m.order.len() {
            let function = m.order[index];
            let mut ifs = m.body(function).iter().filter(|&&value| m[value].op == Op::If);
            if ifs.nth(1).is_some() {
                self.rebuild(m, function, &[])?;
            }
        }
        self.flow.end_module(m)
    }

    /// The `fences` end up at the top level: see `Flow::set_fence`.
    pub fn rebuild(&mut self, m: &mut Module, function: FunctionId, fences: &[Op]) -> Result<()> {
        self.begin_function(m)?;
        self.constructs.clear();
        // A flat region must not start at the entry.
        let first = self.flow.new_block();
        self.place_label(m, first)?;
        for at in m.function(function).body.range() {
            let value = m.code[at];
            m.position = m[value].position;
            // What the first front end knew about its variables may no longer hold.
            m[value].flags -= Flags::REPEATABLE | Flags::SIMULTANEOUS;
            match m[value].op {
                op if fences.contains(&op) => {
                    let [fence, after] = [(); 2].map(|()| self.flow.new_block());
                    self.place_label(m, fence)?;
                    self.flow.set_fence();
                    m.code.push(value);
                    self.place_label(m, after)?;
                }
                _ => self.replay(m, value)?,
            }
        }
        self.end_function(m, function)
    }

    fn replay(&mut self, m: &mut Module, value: Value) -> Result<()> {
        let (op, subject) = (m[value].op, m.args(value).first().copied());
        if op.opens_construct() {
            self.constructs.push(value);
        }
        let depth = || self.constructs.iter().rposition(|&open| Some(open) == subject);
        let first = subject.unwrap_or_default();
        match op {
            Op::Nop => {}
            Op::If => {
                self.flow.recall_order(m, value);
                self.begin_if(m, first, !m[value].flags.contains(Flags::NEGATED))?;
            }
            Op::Else => self.begin_else(m)?,
            Op::Loop => self.begin_loop(m)?,
            Op::Continuing => self.begin_continuing(m)?,
            Op::Block => self.begin_block(),
            Op::Switch => self.begin_switch(m, first)?,
            Op::Case => {
                let labels = m.args(value)[1..].iter().map(|&it| Some(m[it].immediate as u32));
                self.begin_case(m, labels.chain((m[value].immediate == 1).then_some(None)))?;
            }
            Op::End => {
                self.constructs.pop();
                self.end(m)?;
            }
            Op::Break => self.jump(m, self.break_target(depth())?)?,
            Op::Continue => self.jump(m, self.continue_target(depth())?)?,
            Op::Return => self.leave(m, Exit::Return(subject))?,
            Op::Discard => self.leave(m, Exit::Discard)?,
            _ => {
                if op == Op::Load {
                    m[first].flags -= Flags::REPEATABLE;
                }
                m.code.push(value);
            }
        }
        Ok(())
    }
}
