//! When NVIDIA's OpenGL unrolls `do { … } while (i < 4 && c)`, it tests `c` before each pass, the
//! first included. It leaves the loop alone if the condition is in a variable.

use crate::ir::{Flags, Module, Op, Value};

pub(super) fn name_conjunctions(m: &mut Module) {
    if !m.may_use(Op::Loop) || !m.may_use_any(&[Op::And, Op::Or]) {
        return;
    }
    for index in 0..m.order.len() {
        for at in m.function(m.order[index]).body.range() {
            let value = m.code[at];
            if m[value].op == Op::End && m[m.arg(value, 0)].op == Op::Loop {
                name_last_test(m, at);
            }
        }
    }
}

fn name_last_test(m: &mut Module, end: usize) {
    let [.., test, exit, _] = m.code[..end] else { return };
    if m[test].op != Op::If || m[exit].op != Op::Break {
        return;
    }
    let (condition, goes_on) = (m.arg(test, 0), m[test].flags.contains(Flags::NEGATED));
    if is_conjunction(m, condition, goes_on) {
        m[condition].name = m.add_name(if goes_on { "goesOn" } else { "done" });
    }
}

/// The text of the condition, or else of its opposite, joins two by `&&`.
fn is_conjunction(m: &Module, mut condition: Value, mut as_it_is: bool) -> bool {
    let is_spelled_out = |value: Value| !m[value].name.is_some() && !m[value].floats();
    while m[condition].op == Op::Not && is_spelled_out(condition) {
        (condition, as_it_is) = (m.arg(condition, 0), !as_it_is);
    }
    is_spelled_out(condition) && m[condition].op == if as_it_is { Op::And } else { Op::Or }
}
