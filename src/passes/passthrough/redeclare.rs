//! Natively, a passed input is also the output that the next stage meets, so it has to be declared
//! as that stage's input is. The stage before then follows this one.

use super::emulate::same_bits;
use super::native::pass;
use crate::error::{Result, refuse};
use crate::ir::global::passthrough::is_passed;
use crate::ir::global::words::{VaryingWords, WordLoader};
use crate::ir::{Global, Module, Varying};
use crate::passes::Context;
use crate::passes::neighbours;
use crate::{Interface, OutputSource, Stage, VaryingSlot};

pub(super) fn run(context: &mut Context<'_>, next: &Interface) -> Result<()> {
    let m = &*context.m;
    let generic = m.globals.iter().filter(|it| it.varying.location.is_some());
    let generic = generic.filter(|it| it.storage.is_varying());
    let declared = generic.filter(|it| it.is_interface || context.is_used(it));
    let declared =
        Vec::from_iter(declared.filter_map(|it| VaryingWords::of(m, it, Stage::Geometry)));
    let (mut replaced, mut added) = (Vec::<VaryingWords>::new(), Vec::new());
    for slot in next.inputs() {
        let m = &mut *context.m;
        let met = Vec::from_iter(declared.iter().filter(|own| meets(own, slot)));
        let (ty, varying) = neighbours::declaration(m, slot)?;
        let is_same = |own: &&VaryingWords| {
            let Varying { location, component, .. } = own.global.varying;
            (own.ty, location, component) == (ty, varying.location, varying.component)
        };
        if met.iter().any(is_same) || !met.iter().any(|own| is_passed(&own.global.varying)) {
            continue;
        }
        if met.iter().any(|own| !is_passed(&own.global.varying) || own.row.bits() == 64) {
            refuse!(
                Unsupported,
                "the geometry shader passes location {} through in another shape than the {} shader reads",
                slot.locations().start,
                next.stage()
            );
        }
        added.push(pass(m, ty, varying)?);
        for &own in met {
            if replaced.iter().all(|it| it.global.value != own.global.value) {
                replaced.push(own);
            }
        }
    }
    for old in replaced {
        context.m.as_global_mut(old.global.value).into_iter().for_each(Global::make_private);
        if context.is_used(&old.global) {
            pass_the_rest(context.m, &old, &mut added)?;
            context.at_start(|m| gather(m, &old, &added))?;
        }
    }
    Ok(())
}

fn meets(own: &VaryingWords, slot: &VaryingSlot) -> bool {
    let components = slot.component()
        ..slot.component() + slot.component_count() * slot.scalar_bits().div_ceil(32);
    slot.locations().any(|location| {
        components.clone().any(|at| own.find(OutputSource::Location(location), at % 4).is_some())
    })
}

fn holder(
    inputs: &[VaryingWords],
    (source, at): (OutputSource, u32),
) -> Option<(&VaryingWords, u32)> {
    inputs.iter().find_map(|input| Some((input, input.find(source, at)?)))
}

/// Declares the components that the code may read and the next stage does not.
fn pass_the_rest(m: &mut Module, old: &VaryingWords, added: &mut Vec<VaryingWords>) -> Result<()> {
    let components = old.indices().filter_map(|index| old.component(index));
    let lacking = Vec::from_iter(components.filter(|&it| holder(added, it).is_none()));
    for run in lacking.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1) {
        if let (OutputSource::Location(location), component) = run[0] {
            let varying = Varying { location: Some(location), component, ..Varying::default() };
            added.push(pass(m, old.row.with_rows(run.len() as u32), varying)?);
        }
    }
    Ok(())
}

/// Fills the variable that the code goes on reading.
fn gather(m: &mut Module, old: &VaryingWords, added: &[VaryingWords]) -> Result<()> {
    for vertex in 0..m.entry().modes.vertices.unwrap_or(1) {
        let target = m.part(old.global.value, vertex)?;
        old.store(m, target, |m, index| {
            let Some((input, at)) = old.component(index).and_then(|it| holder(added, it)) else {
                return Ok(old.default(m, index));
            };
            let base = m.part(input.global.value, vertex)?;
            WordLoader::default().number(m, input, base, at).and_then(|it| same_bits(m, it, old))
        })?;
    }
    Ok(())
}
