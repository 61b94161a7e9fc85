//! NVIDIA's OpenGL loses what a call returns in a global struct, if the call also gets its value. It
//! sees through copies, so any other struct among the arguments may be that value.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Storage, Value};

pub(super) fn return_in_locals(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if m.order.len() == 1 || !context.landmarks().any(|value| is_at_risk(m, value)) {
        return Ok(());
    }
    context.rewrite(|m, call| {
        if !is_at_risk(m, call) {
            return Ok(Edit::Keep);
        }
        m.call_again_with_copies(call, is_global_struct).map(Edit::Replace)
    })
}

fn is_at_risk(m: &Module, value: Value) -> bool {
    let args = || m.args(value).iter().copied();
    m[value].op == Op::Call
        && args().any(|arg| is_global_struct(m, arg))
        && args().filter(|&arg| m.traits(m.ty(arg)).has_struct).count() > 1
}

fn is_global_struct(m: &Module, arg: Value) -> bool {
    m[arg].op.is_place()
        && m.traits(m.ty(arg)).has_struct
        && m.storage_of(arg) == Some(Storage::Private)
}
