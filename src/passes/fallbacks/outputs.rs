//! Built-in outputs for which the host has nothing to take the value.

use super::Context;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Builtin, Edit, Global, Storage};

const OUTPUTS: [(Builtin, Extension, &str); 2] = [
    (Builtin::StencilReference, Extension::StencilExport, "stencil reference"),
    (Builtin::PrimitiveShadingRate, Extension::ShadingRate, "shading rate"),
];

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    for (builtin, extension, meaning) in OUTPUTS {
        if context.host.has(extension) {
            continue;
        }
        for index in 0..context.m.globals.len() {
            let global = context.m.globals[index];
            if global.varying.builtin != Some(builtin)
                || global.storage != Storage::Output
                || !context.is_used(&global)
            {
                continue;
            }
            let message = format!(
                "the host has no {}, so the pipeline's {meaning} applies and not the shader's {}",
                extension.name(),
                builtin.row().name
            );
            context.lose(Code::StoreDropped, message)?;
            retire(context, index)?;
        }
    }
    Ok(())
}

/// Its stores go, or go to a variable if the shader reads them back.
fn retire(context: &mut Context<'_>, index: usize) -> Result<()> {
    let m = &mut *context.m;
    let output = m.globals[index].value;
    m.globals[index].is_interface = false;
    let is_read = context.scratch.usage[output].reads > 0;
    context.rewrite(|m, value| {
        let is_lost = !is_read && m[value].op.is_store() && m.root(m.arg(value, 0)) == output;
        Ok(if is_lost { Edit::Drop } else { Edit::Keep })
    })?;
    let (name, ty) = (context.m.add_name("droppedOutput"), context.m.ty(output));
    let variable = context.m.add_global(name, ty, Global::default());
    context.move_places(|m, place| {
        (m.root(place) == output).then(|| m.reroot(place, 0, variable)).transpose()
    })?;
    context.prune()
}
