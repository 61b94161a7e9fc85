//! Whether control can run off the end of a function.

use crate::ir::{Effect, FunctionId, Module, Op, Type};

struct Open {
    is_entered: bool,
    /// Some path leads to what follows the construct.
    is_left: bool,
    /// It has an `else` or a default, or is a loop or block, so it cannot be skipped whole.
    is_total: bool,
}

/// The function has a result, and a path to its end that gives none.
pub(super) fn may_miss_return(m: &Module, function: FunctionId) -> bool {
    if m.function(function).result == Type::VOID {
        return false;
    }
    let (mut open, mut runs) = (rustc_hash::FxHashMap::default(), true);
    for &value in m.body(function) {
        let op = m[value].op;
        if op.opens_construct() {
            let is_total = matches!(op, Op::Loop | Op::Block);
            open.insert(value, Open { is_entered: runs, is_left: false, is_total });
            runs &= op != Op::Switch;
        } else if let Some(construct) = m.args(value).first().and_then(|it| open.get_mut(it)) {
            let is_loop = m[m.arg(value, 0)].op == Op::Loop;
            construct.is_left |=
                runs && (matches!(op, Op::Break | Op::Else) || op == Op::End && !is_loop);
            construct.is_total |= op == Op::Else || op == Op::Case && m[value].immediate == 1;
            runs = match op {
                Op::End => construct.is_left || construct.is_entered && !construct.is_total,
                _ => op.starts_arm() && construct.is_entered,
            };
        } else if op.row().effect == Effect::Leaves {
            runs = false;
        }
    }
    runs
}
