//! Depth and stencil tests that come before the shader.

use crate::diagnostic::Code;
use crate::ir::{Builtin, Global, ModeFlags, Storage};
use crate::passes::Context;

/// The tests stay early whatever comes too late for them, as they do where the guest forces them:
/// a shader's stores may rely on not running for hidden fragments.
pub(super) fn run(context: &mut Context<'_>, drops_by_alpha: bool) {
    let is_own = context.m.entry().modes.flags.contains(ModeFlags::EARLY_TESTS);
    if !is_own && !context.state.early_z() {
        return;
    }
    context.m.entries[0].modes.flags |= ModeFlags::EARLY_TESTS;
    if drops_by_alpha {
        let message = "depth and stencil are tested early, so a fragment that is dropped for its \
                       alpha has already written them";
        context.report(Code::TestedEarly, message);
    }
    let is_too_late = |it: &&Global| {
        it.storage == Storage::Output
            && matches!(it.varying.builtin, Some(Builtin::FragDepth | Builtin::StencilReference))
    };
    let output = context.used_globals().find(is_too_late).and_then(|it| it.varying.builtin);
    if let Some(output) = output.filter(|_| !is_own) {
        let name = output.row().name;
        let message = format!("the state tests depth and stencil early, so {name} has no effect");
        context.report(Code::TestedEarly, message);
    }
}
