//! Transform feedback of built-ins. Where `gl_PerVertex` cannot state it, a generic output gets the
//! same stores and is captured instead.

use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Edit, Global, ModeFlags, Qualifiers, Storage, Varying};
use crate::passes::{Context, global_index};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &mut *context.m;
    let captures = m.entry().modes.flags.contains(ModeFlags::CAPTURES);
    for global in &mut m.globals {
        if !captures || global.storage != Storage::Output {
            global.varying = without_capture(global.varying);
        }
    }
    if !captures {
        return Ok(());
    }
    let outputs: Vec<Global> = m
        .globals
        .iter()
        .filter(|global| global.is_interface && global.storage == Storage::Output)
        .copied()
        .collect();
    let builtins = || {
        outputs.iter().filter(|output| {
            output.varying.builtin.is_some() && output.varying.capture_offset.is_some()
        })
    };
    let buffer = builtins().next().map(|output| output.varying.capture_buffer);
    let fits_block = builtins().all(|output| {
        output.varying.builtin.is_some_and(|builtin| builtin.is_per_vertex())
            && Some(output.varying.capture_buffer) == buffer
    });
    if buffer.is_none() || fits_block && !context.host.suffers(Quirk::IgnoresCaptureOfBuiltins) {
        return Ok(());
    }
    let end_of = |output: &Global| {
        Some(output.varying.location?.saturating_add(m.location_count(m.ty(output.value))))
    };
    let mut location = outputs.iter().filter_map(end_of).max().unwrap_or(0);
    let mut copies = vec![None; m.globals.len()];
    for &output in builtins() {
        let (ty, source) =
            (m.ty(output.value), output.varying.builtin.map_or("", |builtin| builtin.row().name));
        let name = m.add_name(&source.replace("gl_", "captured"));
        let qualifiers = if ty.is_integer() { Qualifiers::FLAT } else { Qualifiers::empty() };
        let varying =
            Varying { builtin: None, location: Some(location), qualifiers, ..output.varying };
        location = location.saturating_add(m.location_count(ty));
        let index = m[output.value].immediate as usize;
        m.globals[index].varying = without_capture(output.varying);
        copies[index] = Some(m.add_global(name, ty, Global { varying, ..output }));
    }
    context.rewrite(|m, value| {
        if m[value].op.is_store()
            && let [place, stored] = *m.args(value)
            && let Some(&Some(copy)) = global_index(m, place).and_then(|index| copies.get(index))
        {
            let place = m.reroot(place, 0, copy)?;
            m.emit(m[value].op, m.ty(value), &[place, stored], m[value].immediate)?;
        }
        Ok(Edit::Keep)
    })
}

fn without_capture(varying: Varying) -> Varying {
    Varying { capture_buffer: None, capture_offset: None, capture_stride: None, ..varying }
}
