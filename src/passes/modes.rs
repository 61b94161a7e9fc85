//! Gives the entry point the modes and sizes that the state has.

use std::fmt::Debug;

use super::Context;
use crate::error::{Result, refuse};
use crate::ir::{Dialect, ModeFlags, Op, Primitive, Space, Value};
use crate::{Stage, Winding};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (state, mut modes) = (&context.state, context.m.entry().modes);
    match context.stage() {
        Stage::Geometry => {
            let [own, given] =
                [modes.input, *state.topology()].map(|it| it.map(Primitive::qualifier));
            may_replace(context, "topology", own, given)?;
            modes.input = state.topology().or(modes.input);
            if !context.m.is_passthrough() {
                modes.vertices = state.max_vertices().or(modes.vertices);
            }
        }
        Stage::TessellationControl => {
            let given = state.tessellation().output_vertices;
            may_replace(context, "tessellation.output_vertices", modes.vertices, given)?;
            modes.vertices = given.or(modes.vertices);
        }
        Stage::TessellationEvaluation => {
            let given = state.tessellation();
            modes.input = given.domain.or(modes.input);
            modes.spacing = given.spacing.or(modes.spacing);
            let is_mirrored =
                modes.flags.contains(ModeFlags::ORIGIN_UPPER_LEFT) && !context.host.is_vulkan();
            if is_mirrored {
                modes.flags -= ModeFlags::ORIGIN_UPPER_LEFT;
            }
            let inverts = given.invert_winding != is_mirrored;
            modes.winding = match given.winding.or(modes.winding) {
                Some(Winding::Clockwise) if inverts => Some(Winding::CounterClockwise),
                _ if inverts => Some(Winding::Clockwise),
                winding => winding,
            };
            given.point_mode.inspect(|&is_on| modes.flags.set(ModeFlags::POINT_MODE, is_on));
        }
        Stage::Compute => {
            if let Some(given) = *state.workgroup_size() {
                let count = |size: Value| context.m.evaluate(size).unwrap_or(0) as u32;
                let own = modes.workgroup_size.map(|sizes| sizes.map(count));
                may_replace(context, "workgroup_size", own, Some(given))?;
                if own != Some(given) {
                    modes.workgroup_size = Some(given.map(|count| context.m.uint(count)));
                }
            }
        }
        Stage::Vertex | Stage::Fragment => {}
    }
    let has_direct3d_domain = context.stage() == Stage::TessellationEvaluation
        && context.m.entry().modes.flags.contains(ModeFlags::ORIGIN_UPPER_LEFT);
    if has_direct3d_domain && modes.spacing.is_none() {
        context.report(
            crate::diagnostic::Code::TessellationModesMoved,
            "the control shader has this stage's spacing and winding, so the text has GLSL's \
             defaults; link the two, or give the modes in the state",
        );
    }
    context.m.entries[0].modes = modes;
    size_memory(context);
    Ok(())
}

/// A compiler has folded these into the code and its arrays, so only a guest's can change.
fn may_replace<T: PartialEq + Debug>(
    context: &Context<'_>,
    key: &str,
    own: Option<T>,
    given: Option<T>,
) -> Result<()> {
    match own.zip(given) {
        Some((own, given)) if own != given && context.m.dialect != Dialect::Guest => refuse!(
            Request,
            "the state's {key} is {given:?}, but the {} shader was compiled for {own:?}",
            context.stage()
        ),
        _ => Ok(()),
    }
}

fn size_memory(context: &mut Context<'_>) {
    let m = &mut *context.m;
    if !m.may_use(Op::Bytes) {
        return;
    }
    let mut is_used = [false; Space::ALL.len()];
    for place in m.all_code().filter(|&value| m[value].op == Op::Bytes) {
        is_used[m.bytes(place).space as usize] = true;
    }
    for space in [Space::Shared, Space::Local].into_iter().filter(|&it| is_used[it as usize]) {
        let given = match space {
            Space::Shared => context.state.shared_memory_bytes(),
            _ => context.state.local_memory_bytes(),
        };
        let index = m.buffer(space, 0);
        m.buffers[index].size = given.or(m.buffers[index].size);
    }
}
