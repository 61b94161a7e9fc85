//! glslang declares the capability for 8- or 16-bit arithmetic where it sees an operator or a variable
//! of that type, but not for a built-in function or the copy of an array alone. The SPIR-V of
//! `h = max(h, g)` is then not valid.

use super::Context;
use crate::ir::{Op, Scalar, Spelling};

/// One result of each type gets a variable.
pub(super) fn name_results(context: &mut Context<'_>) {
    let m = &mut *context.m;
    if m.scalars_seen & Scalar::NARROW == 0 {
        return;
    }
    let (mut declared, mut needy) = (!Scalar::NARROW, Vec::new());
    for value in m.all_code() {
        let (op, ty) = (m[value].op, m.ty(value));
        let missing = m.traits(ty).kinds & !declared;
        match op.row().spelling {
            _ if missing == 0 => {}
            Spelling::Infix(..) | Spelling::Prefix(_) => declared |= missing,
            Spelling::Call(_) => needy.push((value, missing)),
            _ if op == Op::Load && !ty.is_numeric() => needy.push((value, missing)),
            _ => {}
        }
    }
    for (value, kinds) in needy {
        if kinds & !declared != 0 && !m[value].name.is_some() {
            m[value].name = m.add_name("narrow");
        }
        declared |= kinds;
    }
}
