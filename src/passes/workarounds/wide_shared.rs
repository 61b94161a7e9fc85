//! NVIDIA's OpenGL misplaces the third and fourth components of 64-bit vectors in shared memory.

use super::Context;
use super::wide_arrays::WIDE;
use crate::error::Result;
use crate::ir::{Global, Module, Scalar, Storage, Type};
use crate::passes::flatten;

pub(super) fn as_words(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if m.scalars_seen & WIDE == 0 {
        return Ok(());
    }
    // Words would need other atomics, and atomics for what is narrower, and those are chosen by now.
    let is_plain = |global: &Global| {
        m.traits(m.ty(global.value)).kinds & Scalar::NARROW == 0
            && context.scratch.usage[global.value].atomics == 0
    };
    let variables = Vec::from_iter((0..m.globals.len()).filter(|&index| {
        let global = &m.globals[index];
        global.storage == Storage::Shared
            && context.is_used(global)
            && has_long_vectors(m, m.ty(global.value))
            && is_plain(global)
    }));
    if variables.is_empty() { Ok(()) } else { flatten::run(context, &variables, &[]) }
}

/// The depth of types bounds the recursion.
fn has_long_vectors(m: &Module, ty: Type) -> bool {
    let inner = m.innermost(ty);
    match m.is_struct(inner) {
        true => m.members_of(inner).iter().any(|member| has_long_vectors(m, member.ty)),
        false => inner.is_numeric() && inner.bits() == 64 && inner.rows() > 2,
    }
}
