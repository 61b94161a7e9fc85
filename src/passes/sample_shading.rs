//! An input can make a fragment shader run for each sample just by being there. If no such input is
//! left in the text, a read of `gl_SampleID` takes its place.

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Global, Module, Op, Qualifiers, Storage, Type, Varying};

fn is_sample_builtin(varying: &Varying) -> bool {
    matches!(varying.builtin, Some(Builtin::SampleId | Builtin::SamplePosition))
}

/// Whether the entry point asks for it, before any input has been dropped.
pub(super) fn is_asked_for(m: &Module) -> bool {
    let asks = |it: &Varying| is_sample_builtin(it) || it.qualifiers.contains(Qualifiers::SAMPLE);
    let interface = m.operands[m.entry().interface.range()].iter();
    m.entry().stage == Stage::Fragment
        && interface.filter_map(|&value| m.as_global(value)).any(|global| {
            let members = &m.member_varyings[global.members.range()];
            global.storage == Storage::Input && (asks(&global.varying) || members.iter().any(asks))
        })
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    // GLSL cannot put `sample` on a built-in.
    let still_asks = |Global { storage, varying, .. }: &Global| {
        is_sample_builtin(varying)
            || *storage == Storage::Input
                && varying.builtin.is_none()
                && varying.qualifiers.contains(Qualifiers::SAMPLE)
    };
    if !context.scratch.runs_per_sample || context.used_globals().any(still_asks) {
        return Ok(());
    }
    let is_vulkan = context.host.is_vulkan();
    context.at_start(|m| {
        let sample = m.load_builtin(Builtin::SampleId)?;
        if is_vulkan {
            let name = m.add_name("runsPerSample");
            let global = Global { storage: Storage::Private, ..Global::default() };
            let kept = m.add_global(name, Type::INT, global);
            return m.store(kept, sample).map(drop);
        }
        // Mesa's OpenGL does not count a read that nothing depends on.
        let never = m.op_with(Op::Less, sample, 0)?;
        m.when(never, false, |m| m.op(Op::Discard, &[])).map(drop)
    })
}
