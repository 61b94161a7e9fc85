//! Declares the inputs that a passthrough shader's mask names.

use super::words::VaryingWords;
use crate::error::{Result, ensure, refuse};
use crate::ir::{
    Builtin, Global, Length, Module, Name, Qualifiers, Scalar, Storage, Type, Varying,
};
use crate::{OutputSource, Stage};

/// The most vertices of a geometry shader's primitive.
const VERTICES: u32 = 6;

impl Module {
    /// Marks the inputs that the mask touches as passed through, and declares those that are missing.
    pub fn declare_passed(&mut self) -> Result<()> {
        let Some(mask) = self.passthrough_mask else { return Ok(()) };
        ensure!(
            matches!(self.entries[..], [entry] if entry.stage == Stage::Geometry),
            "only a module with one entry point, a geometry shader, can pass components through"
        );
        ensure!(mask.iter().next().is_some(), "a passthrough shader must pass some component");
        let mut interface = self.operands[self.entry().interface.range()].to_vec();
        let mut inputs = Vec::new();
        for global in interface.iter().filter_map(|&value| self.as_global(value)) {
            if global.storage == Storage::Input {
                ensure!(
                    !self.traits(self.ty(global.value)).has_struct,
                    "beside a mask of passed components, no input can be a struct or a block"
                );
                inputs.extend(VaryingWords::of(self, global, Stage::Geometry));
            }
        }
        for (source, passed) in mask.iter() {
            let holders = Vec::from_iter((0..source.width()).map(|component| {
                inputs.iter().find(|input| input.find(source, component).is_some())
            }));
            let mut missing = 0;
            for (component, holder) in holders.iter().enumerate() {
                match holder.and_then(|input| self.as_global_mut(input.global.value)) {
                    _ if passed >> component & 1 == 0 => {}
                    Some(input) => input.varying.qualifiers |= Qualifiers::PASSTHROUGH,
                    None => missing |= 1u8 << component,
                }
            }
            if missing == 0 {
                continue;
            }
            let added = match source {
                OutputSource::Location(location) => gaps(location, &holders, missing)?,
                _ => vec![self.passed_builtin(source, missing, holders[0].is_some())?],
            };
            for (ty, mut varying) in added {
                varying.qualifiers |= Qualifiers::PASSTHROUGH;
                let ty = self.array_type(ty, Length::Fixed(VERTICES))?;
                let global = Global { storage: Storage::Input, varying, ..Global::default() };
                interface.push(self.add_global(Name::NONE, ty, global));
            }
        }
        self.entries[0].interface = self.add_list(&interface);
        Ok(())
    }

    fn passed_builtin(
        &mut self,
        source: OutputSource,
        missing: u8,
        is_declared: bool,
    ) -> Result<(Type, Varying)> {
        let builtin = source.to_builtin().unwrap_or(Builtin::Position);
        let (row, length) = (builtin.row(), missing.ilog2() + 1);
        ensure!(builtin.is_per_vertex(), "{} is no input that can be passed through", row.name);
        ensure!(!is_declared, "{} has no element {} to pass through", row.name, length - 1);
        let ty =
            if row.is_array { self.array_type(row.ty, Length::Fixed(length))? } else { row.ty };
        Ok((ty, Varying { builtin: Some(builtin), ..Varying::default() }))
    }
}

/// Inputs that fill the gaps of a location in which a component is missing. They are of the kind of
/// those beside them, or else floats.
fn gaps(
    location: u32,
    holders: &[Option<&VaryingWords>],
    missing: u8,
) -> Result<Vec<(Type, Varying)>> {
    let beside = holders.iter().flatten().next();
    let scalar = beside.and_then(|input| input.row.scalar()).unwrap_or(Scalar::F32);
    if scalar.bits() == 64 {
        refuse!(Invalid, "location {location} holds 64-bit numbers, so declare all that it passes");
    }
    let qualifiers = beside.map_or(Qualifiers::empty(), |input| input.global.varying.qualifiers);
    let (mut component, mut added) = (0, Vec::new());
    for run in holders.chunk_by(|a, b| a.is_none() && b.is_none()) {
        let count = run.len() as u32;
        if missing >> component & ((1 << count) - 1) != 0 {
            let location = Some(location);
            let varying = Varying { location, component, qualifiers, ..Varying::default() };
            added.push((Type::vector(scalar, count), varying));
        }
        component += count;
    }
    Ok(added)
}
