//! NVIDIA's OpenGL folds a sign change into the packing of two words, and then packs other words.
//! It turns Booleans into numbers by negating, and sees through variables and calls.

use super::Context;
use super::wide_arrays::WIDE;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Value};

/// A maximum with 0 changes no word, and the driver does not see through it.
pub(super) fn shield(context: &mut Context<'_>) -> Result<()> {
    if context.m.scalars_seen & WIDE == 0 {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if matches!(m[value].op, Op::PackDouble | Op::PackUint64)
            && may_be_negated(m, m.arg(value, 0))
        {
            let words = m.op_with(Op::Max, m.arg(value, 0), 0)?;
            m.set_arg(value, 0, words);
        }
        Ok(Edit::Keep)
    })
}

fn may_be_negated(m: &Module, words: Value) -> bool {
    let is_plain = |value: Value| {
        let whole = match m[value].op {
            Op::Extract | Op::Swizzle => m.arg(value, 0),
            _ => value,
        };
        m[whole].is_constant()
            || m[whole].op == Op::Load && !m.is_variable_of_invocation(m.root(m.arg(whole, 0)))
    };
    match m[words].op {
        Op::Construct => !m.args(words).iter().copied().all(is_plain),
        _ => !is_plain(words),
    }
}
