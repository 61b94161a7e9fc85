//! The passes for a guest's code that depend on no host and no state. They run once, when a module
//! is built or read, so that it can say what its handles and addresses are.

use super::{prune, registers, tracing};
use crate::builder::nesting::Nesting;
use crate::error::Result;
use crate::ir::validate::{CallOrder, check_module};
use crate::ir::{Dialect, Module, Op, Rewriter, Usage};

pub(crate) fn prepare(m: &mut Module) -> Result<()> {
    let has_guest_places = m.may_use_any(&[Op::Register, Op::Bytes, Op::Handle]);
    if m.dialect != Dialect::Guest && !has_guest_places {
        return Ok(());
    }
    let (rewriter, usage) = (&mut Rewriter::default(), &mut Usage::default());
    check(m, "building");
    // A slot that only dead code names can still be reached at run time.
    tracing::declare_buffers(m)?;
    registers::run(m, rewriter)?;
    CallOrder::default().update(m)?;
    check(m, "registers");
    tracing::run(m, rewriter)?;
    check(m, "tracing");
    while prune::run(m, usage) {
        CallOrder::default().update(m)?;
    }
    Nesting::default().simplify(m)?;
    m.compact();
    check(m, "structuring again");
    Ok(())
}

pub(super) fn check(m: &Module, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(error) = check_module(m)
    {
        debug_assert!(false, "the module is not valid after {pass}: {error}");
    }
}
