//! Clip and cull distances that are stored with a run-time index.

use crate::error::Result;
use crate::ir::{Builtin, Global, Storage};
use crate::passes::{Context, constant_indices};

pub(super) fn spell_out_indices(context: &mut Context<'_>) -> Result<()> {
    let is_distance = |global: &Global| {
        matches!(global.varying.builtin, Some(Builtin::ClipDistance | Builtin::CullDistance))
            && global.storage == Storage::Output
    };
    let has_several_places =
        |global: &Global| is_distance(global) && context.scratch.usage[global.value].count > 1;
    if !context.m.globals.iter().any(has_several_places) {
        return Ok(());
    }
    constant_indices::run(context, &|_, global, _| is_distance(global))
}
