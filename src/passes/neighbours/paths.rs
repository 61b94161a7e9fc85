//! Follows structured code forwards, to know what is written on every path.

use std::ops::BitAnd;

use crate::ir::{Effect, Module, Op, Value};

/// An open construct, with what is written at its start and at every way out so far.
#[derive(Debug)]
struct Open<Set> {
    construct: Value,
    before: Set,
    after: Set,
    can_be_skipped: bool,
}

#[derive(Debug, Default)]
pub(in crate::passes) struct Paths<Set> {
    open: Vec<Open<Set>>,
}

impl<Set: Copy + BitAnd<Output = Set>> Paths<Set> {
    /// What is sure to be written after a part of a construct, or a way out of one. `all` stands
    /// for code that is not reached.
    pub fn pass(&mut self, m: &Module, value: Value, written: Set, all: Set) -> Set {
        let op = m[value].op;
        if op.opens_construct() {
            let can_be_skipped = matches!(op, Op::If | Op::Switch);
            self.open.push(Open { construct: value, before: written, after: all, can_be_skipped });
            return written;
        }
        if !matches!(op.row().effect, Effect::Structure | Effect::Leaves) {
            return written;
        }
        let is_named = |open: &&mut Open<Set>| m.args(value).first() == Some(&open.construct);
        let Some(own) = self.open.iter_mut().rfind(is_named) else { return all };
        if matches!(op, Op::Break | Op::Else) || op == Op::End && m[own.construct].op != Op::Loop {
            own.after = own.after & written;
        }
        own.can_be_skipped &= op != Op::Else && (op != Op::Case || m[value].immediate == 0);
        match op {
            Op::End => {
                let after = if own.can_be_skipped { own.before & own.after } else { own.after };
                self.open.pop();
                after
            }
            Op::Break | Op::Continue => all,
            _ => own.before,
        }
    }
}
