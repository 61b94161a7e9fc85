//! glslang declares the capability for 8- or 16-bit arithmetic where it sees an operator or a variable
//! of that type, but not for a built-in function alone. The SPIR-V of `h = max(h, g)` is then not valid.

use super::Context;
use crate::ir::{Scalar, Spelling};

/// One result of each type gets a variable.
pub(super) fn name_results(context: &mut Context<'_>) {
    let m = &mut *context.m;
    if m.scalars_seen & Scalar::NARROW == 0 {
        return;
    }
    let (mut declared, mut calls) = (!Scalar::NARROW, Vec::new());
    for value in m.all_code() {
        let Some(kind) = m.ty(value).scalar().map(Scalar::bit) else { continue };
        match m[value].op.row().spelling {
            Spelling::Infix(..) | Spelling::Prefix(_) => declared |= kind,
            Spelling::Call(_) if declared & kind == 0 => calls.push((value, kind)),
            _ => {}
        }
    }
    for (call, kind) in calls {
        if declared & kind == 0 && !m[call].name.is_some() {
            m[call].name = m.add_name("narrow");
        }
        declared |= kind;
    }
}
