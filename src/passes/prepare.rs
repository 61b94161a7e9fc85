//! The passes for a guest's code that depend on no host and no state. They run once, when a module
//! is built or read, so that it can say what its handles and addresses are.

use super::{Scratch, prune, registers, tracing};
use crate::builder::nesting::Nesting;
use crate::error::Result;
use crate::ir::validate::check_module;
use crate::ir::{Dialect, Module, Op};

pub(crate) fn prepare(m: &mut Module, nesting: &mut Nesting, scratch: &mut Scratch) -> Result<()> {
    let has_guest_places = m.may_use_any(&[Op::Register, Op::Bytes, Op::Handle]);
    if m.dialect != Dialect::Guest && !has_guest_places {
        return Ok(());
    }
    let Scratch { rewriter, usage, call_order, spare, .. } = scratch;
    check(m, "building");
    // A slot that only dead code names can still be reached at run time.
    tracing::declare_buffers(m)?;
    registers::run(m, rewriter)?;
    call_order.update(m)?;
    check(m, "registers");
    tracing::run(m, rewriter)?;
    check(m, "tracing");
    while prune::run(m, usage) {
        call_order.update(m)?;
    }
    nesting.simplify(m)?;
    m.compact(spare);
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
