//! Operations, modes and built-ins on hosts that lack them.

pub(super) mod divergence;
mod outputs;

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, error};
use crate::extension::Extension;
use crate::host::Feature;
use crate::ir::{Builtin, Edit, ModeFlags, Op, Storage};

pub(super) fn early(context: &mut Context<'_>) -> Result<()> {
    if context.stage() == Stage::Fragment {
        interlock(context)?;
        post_depth_coverage(context);
    }
    clock(context)?;
    outputs::run(context)
}

pub(super) fn late(context: &mut Context<'_>) -> Result<()> {
    derivative_control(context)
}

/// `placement` turns a section into Intel's ordering once it has found where that begins.
fn interlock(context: &mut Context<'_>) -> Result<()> {
    if context.host.has(Extension::Interlock) {
        return Ok(());
    }
    let m = &*context.m;
    let is_fence = |op| matches!(op, Op::BeginInterlock | Op::EndInterlock);
    let has_fences = m.may_use_between(Op::BeginInterlock, Op::EndInterlock);
    let first = has_fences.then(|| m.all_code().find(|&value| is_fence(m[value].op)));
    let Some(first) = first.flatten() else {
        context.m.entries[0].modes.interlock = None;
        return Ok(());
    };
    if context.host.has(Extension::IntelOrdering) {
        return Ok(());
    }
    let other = if context.host.is_vulkan() { "" } else { " or GL_INTEL_fragment_shader_ordering" };
    let message = format!(
        "the host has no GL_ARB_fragment_shader_interlock{other}, so the fragments of one pixel \
         may run their critical sections at once and in any order"
    );
    context.lose(Code::InterlockDropped, message).map_err(|error| context.m.blame(first, error))?;
    context.m.entries[0].modes.interlock = None;
    context.rewrite(|m, value| Ok(if is_fence(m[value].op) { Edit::Drop } else { Edit::Keep }))
}

/// The mode makes the tests early, and else changes only what the sample mask reads.
fn post_depth_coverage(context: &mut Context<'_>) {
    let flags = &mut context.m.entries[0].modes.flags;
    if !flags.contains(ModeFlags::POST_DEPTH_COVERAGE)
        || context.host.has(Extension::PostDepthCoverage)
    {
        return;
    }
    *flags = (*flags - ModeFlags::POST_DEPTH_COVERAGE) | ModeFlags::EARLY_TESTS;
    let reads_mask = context.used_globals().any(|global| {
        global.storage == Storage::Input
            && matches!(global.varying.builtin, Some(Builtin::SampleMask | Builtin::SampleMaskIn))
    });
    if reads_mask {
        context.report(
            Code::CoverageApproximated,
            "the host has no GL_ARB_post_depth_coverage, so with several samples the sample mask \
             also has those that failed the depth and stencil tests",
        );
    }
}

/// The subgroup's clock has no unit, so the device's serves for it. The reverse does not hold.
fn clock(context: &mut Context<'_>) -> Result<()> {
    let host = context.host;
    if !context.m.may_use(Op::Clock)
        || host.has(Extension::Clock)
        || !host.has(Extension::RealtimeClock)
    {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if m[value].op == Op::Clock {
            m.set_op(value, Op::RealtimeClock);
        }
        Ok(Edit::Keep)
    })
}

/// A plain derivative is fine or coarse, and either is a right result for a coarse one.
fn derivative_control(context: &mut Context<'_>) -> Result<()> {
    if context.host.offers(Feature::DerivativeControl) {
        return Ok(());
    }
    if context.uses_any(&[Op::DxFine, Op::DyFine, Op::WidthFine]) {
        context.report(
            Code::DerivativeCoarsened,
            "the host has no derivative control, so a fine derivative may come from the other row \
             or column of the quad",
        );
    }
    context.rewrite(|m, value| {
        match m[value].op {
            Op::DxFine | Op::DxCoarse => m.set_op(value, Op::Dx),
            Op::DyFine | Op::DyCoarse => m.set_op(value, Op::Dy),
            Op::WidthFine | Op::WidthCoarse => m.set_op(value, Op::Width),
            Op::QuadLane | Op::QuadShuffle => {
                return Err(error!(
                    Unsupported,
                    "a read of another lane of the quad needs subgroup operations or derivative \
                     control; the host has neither"
                ));
            }
            _ => {}
        }
        Ok(Edit::Keep)
    })
}
