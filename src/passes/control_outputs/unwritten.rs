//! Finds the variables that can be read before they are written, and so give 0.

use rustc_hash::FxHashMap;

use crate::ir::{Module, Op, Passing, Value};
use crate::passes::neighbours::Paths;

/// A bit for each variable.
type Set = u128;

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
        let (mut own, mut paths) = (Summary { writes: Set::MAX, needs: 0 }, Paths::default());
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
                _ => written = paths.pass(m, value, written, Set::MAX),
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
