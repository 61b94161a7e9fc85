//! A guest's inputs and outputs get the checks that a builder makes, since no compiler has seen them.

use super::Reader;
use crate::Stage;
use crate::error::{Result, ensure, refuse};
use crate::ir::{Dialect, Entry, Global, Qualifiers, Storage};
use crate::limits::LOCATIONS;

/// Each one is compared with all the others.
const MOST_VARYINGS: usize = 512;

impl Reader<'_> {
    pub(super) fn check_varyings(&mut self) -> Result<()> {
        let varyings = self.m.globals.iter().filter(|global| global.storage.is_varying());
        let is_guest = self.m.dialect == Dialect::Guest;
        let checked = varyings.filter(|global| is_guest || global.address.is_some());
        let checked: Vec<_> = checked.copied().collect();
        if checked.len().max(self.m.entries.len()) > MOST_VARYINGS && !checked.is_empty() {
            refuse!(Limit, "a guest's module has over {MOST_VARYINGS} varyings or entry points");
        }
        let mut stages = Vec::from_iter(self.m.entries.iter().map(|entry| entry.stage));
        stages.sort_by_key(|&stage| stage as u8);
        stages.dedup();
        for stage in stages {
            self.check_in_turn(&checked, |reader, global| {
                reader.m.check_attribute_address(global.value, stage)
            })?;
        }
        for Entry { stage, interface, .. } in
            self.m.entries.clone().into_iter().filter(|_| is_guest)
        {
            let is_listed =
                |global: &Global| self.m.operands[interface.range()].contains(&global.value);
            let is_generic =
                |global: &Global| global.varying.builtin.is_none() && global.members.is_empty();
            let listed = checked.iter().copied().filter(|it| is_listed(it) && is_generic(it));
            self.check_in_turn(&Vec::from_iter(listed), |reader, global| {
                if let Some(location) = global.varying.location.filter(|&it| it >= LOCATIONS) {
                    refuse!(Limit, "location {location} is not among the first {LOCATIONS}");
                }
                reader.check_shape(global, stage)?;
                reader.m.check_generic_varying(global.value, stage)
            })?;
        }
        Ok(())
    }

    fn check_shape(&self, global: &Global, stage: Stage) -> Result<()> {
        let (varying, ty) = (global.varying, self.m.ty(global.value));
        let has_vertices = varying.has_vertices(global.storage, stage)
            || varying.qualifiers.contains(Qualifiers::PER_VERTEX);
        let passes = varying.qualifiers.contains(Qualifiers::PASSTHROUGH);
        ensure!(
            !passes || stage == Stage::Geometry && global.storage == Storage::Input,
            "only a geometry shader's input can be `passthrough`"
        );
        // A block that a pass has split has lost the qualifiers of its members.
        if !self.m.is_struct(self.m.innermost(ty)) {
            ensure!(varying.location.is_some(), "this needs a `location` or a `builtin`");
            ensure!(
                !has_vertices || self.m.as_array(ty).is_some(),
                "in a {stage} shader this must be an array, with an element for each vertex"
            );
        }
        Ok(())
    }

    /// Each check sees only these globals, and of them only those that have passed it.
    fn check_in_turn(
        &mut self,
        globals: &[Global],
        check: impl Fn(&Self, &Global) -> Result<()>,
    ) -> Result<()> {
        let all = std::mem::take(&mut self.m.globals);
        for (index, global) in (0..).zip(globals) {
            let real_index = std::mem::replace(&mut self.m[global.value].immediate, index);
            self.m.globals.push(*global);
            self.m.position = self.m[global.value].position;
            check(self, global)?;
            self.m[global.value].immediate = real_index;
        }
        self.m.globals = all;
        Ok(())
    }
}
