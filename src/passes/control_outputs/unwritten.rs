//! Finds the variables that can be read before they are written, and so give 0.

use rustc_hash::FxHashMap;

use crate::ir::{Effect, Module, Op, Passing, Value};

/// A bit for each variable.
type Set = u128;

/// An open construct, with what is written at its start and at every way out so far.
struct Open {
    construct: Value,
    before: Set,
    after: Set,
    can_be_skipped: bool,
}

/// What a function is sure to write, and what it may read without having written it.
#[derive(Clone, Copy, Default)]
struct Summary {
    writes: Set,
    needs: Set,
}

/// Those of `variables` that are so, and any that are too many to follow.
pub(super) fn find(m: &Module, variables: &[Value]) -> Vec<Value> {
    let bits = FxHashMap::from_iter(variables.iter().zip((0..Set::BITS).map(|bit| 1 << bit)));
    let bit = |variable: &Value| -> Set { bits.get(variable).copied().unwrap_or(0) };
    let (mut summaries, mut unwritten) = (vec![Summary::default(); m.functions.len()], 0);
    for &function in &m.order {
        let given = m.params(function).iter().filter(|&&it| m[it].passing() == Passing::In);
        let mut written = given.map(bit).fold(0, |set, bit| set | bit);
        let (mut own, mut open) = (Summary { writes: Set::MAX, needs: 0 }, Vec::new());
        for &value in m.body(function) {
            let args = m.args(value);
            match m[value].op {
                Op::Load => own.needs |= bit(&args[0]) & !written,
                Op::Store => written |= bit(&args[0]),
                Op::Call => {
                    let Summary { mut writes, mut needs } = summaries[m.callee(value).index()];
                    let moved = |set: Set, param, arg| match set & bit(param) {
                        0 => set,
                        _ => set & !bit(param) | bit(arg),
                    };
                    for (param, arg) in m.params(m.callee(value)).iter().zip(args) {
                        (writes, needs) = (moved(writes, param, arg), moved(needs, param, arg));
                    }
                    own.needs |= needs & !written;
                    written |= writes;
                }
                Op::Return => own.writes &= std::mem::replace(&mut written, Set::MAX),
                _ => written = pass(m, value, written, &mut open),
            }
        }
        own.writes &= written;
        let locals = variables.iter().filter(|&&it| m[it].op == Op::Local).map(bit);
        let locals = locals.fold(0, |set, bit| set | bit);
        unwritten |= own.needs & if function == m.entry().function { Set::MAX } else { locals };
        summaries[function.index()] = Summary { writes: own.writes & !locals, ..own };
    }
    let is_doubtful = |variable: &&Value| bit(variable) == 0 || bit(variable) & unwritten != 0;
    variables.iter().filter(is_doubtful).copied().collect()
}

/// What is sure to be written after a part of a construct, or a way out of one.
fn pass(m: &Module, value: Value, written: Set, open: &mut Vec<Open>) -> Set {
    let op = m[value].op;
    if op.opens_construct() {
        let can_be_skipped = matches!(op, Op::If | Op::Switch);
        open.push(Open { construct: value, before: written, after: Set::MAX, can_be_skipped });
        return written;
    }
    if !matches!(op.row().effect, Effect::Structure | Effect::Leaves) {
        return written;
    }
    let is_named = |open: &&mut Open| m.args(value).first() == Some(&open.construct);
    let Some(own) = open.iter_mut().rfind(is_named) else { return Set::MAX };
    if matches!(op, Op::Break | Op::Else) || op == Op::End && m[own.construct].op != Op::Loop {
        own.after &= written;
    }
    own.can_be_skipped &= op != Op::Else && (op != Op::Case || m[value].immediate == 0);
    match op {
        Op::End => {
            let after = if own.can_be_skipped { own.before } else { own.after };
            open.pop();
            after
        }
        Op::Break | Op::Continue => Set::MAX,
        _ => own.before,
    }
}
