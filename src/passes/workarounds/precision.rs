//! Hosts on which `precise` fails or costs too much.

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Builtin, Flags, Module, Qualifiers, Storage};

pub(super) fn drop_precise(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if !m.flags_seen.contains(Flags::PRECISE)
        || !m.all_code().any(|value| m[value].flags.contains(Flags::PRECISE))
    {
        return Ok(());
    }
    let cause = if context.host.suffers(Quirk::RunsPreciseSlowly) {
        "the host runs `precise` slowly"
    } else if context.stage() == Stage::Fragment && compares_depth(m) {
        "the host rejects `precise` beside a shadow sample"
    } else {
        return Ok(());
    };
    for inst in &mut context.m.insts {
        inst.flags -= Flags::PRECISE;
    }
    // What `precise` is mostly there for: two shaders that must put a vertex in the same place.
    for global in &mut context.m.globals {
        if global.storage == Storage::Output && global.varying.builtin == Some(Builtin::Position) {
            global.varying.qualifiers |= Qualifiers::INVARIANT;
        }
    }
    let message = format!("{cause}, so the driver may fuse and reorder the shader's arithmetic");
    context.report(Code::PrecisionDropped, message);
    Ok(())
}

fn compares_depth(m: &Module) -> bool {
    m.all_code().any(|value| m[value].op.is_texture() && m.texture_args(value).reference.is_some())
}
