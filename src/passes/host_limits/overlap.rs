//! Two varyings cannot have the same component of a location, nor a colour two types.

use std::ops::Range;

use crate::Stage;
use crate::error::{Result, error};
use crate::ir::{Global, Scalar, Storage};
use crate::passes::Context;

const EVERY_OTHER: u128 = u128::MAX / 3;

#[derive(Default)]
pub(super) struct Components {
    /// For inputs, outputs and second sources, and each component: a bit for each location that has it.
    taken: [[u128; 4]; 3],
    /// For each type, a bit for each colour that has it.
    colors: [u128; Scalar::ALL.len()],
}

impl Components {
    pub fn claim(
        &mut self,
        context: &Context<'_>,
        it: &Global,
        locations: Range<u32>,
    ) -> Result<()> {
        let (m, is_input) = (&*context.m, it.storage == Storage::Input);
        let may_alias = is_input && context.stage() == Stage::Vertex && !context.host.is_vulkan();
        // The members of a block may have locations of their own.
        if may_alias || !it.members.is_empty() {
            return Ok(());
        }
        let below = |end: u32| 1u128.checked_shl(end).map_or(u128::MAX, |bit| bit - 1);
        let own = below(locations.end) & !below(locations.start);
        let inner = m.innermost(m.ty(it.value));
        let words = if inner.is_numeric() { inner.rows() * inner.bits().div_ceil(32) } else { 1 };
        if let Some(scalar) =
            inner.scalar().filter(|_| !is_input && context.stage() == Stage::Fragment)
        {
            let others =
                self.colors.iter().fold(0, |all, it| all | it) & !self.colors[scalar as usize];
            if others & own != 0 {
                let (name, location) = (m.describe_global(it), (others & own).trailing_zeros());
                let error = error!(
                    Invalid,
                    "{name} shares colour {location} with an output of another type"
                );
                return Err(m.blame(it.value, error));
            }
            self.colors[scalar as usize] |= own;
        }
        let side =
            &mut self.taken[if is_input { 0 } else { 1 + usize::from(it.varying.index > 0) }];
        for (word, taken) in (0..words).zip(side.iter_mut().skip(it.varying.component as usize)) {
            // A `dvec3` has only half of its second location.
            let is_halved = words == 6 && word >= 2;
            let own = if is_halved { own & EVERY_OTHER << (locations.start & 1) } else { own };
            if *taken & own != 0 {
                let (name, location) = (m.describe_global(it), (*taken & own).trailing_zeros());
                let noun = if is_input { "input" } else { "output" };
                let error =
                    error!(Invalid, "{name} overlaps another {noun} at location {location}");
                return Err(m.blame(it.value, error));
            }
            *taken |= own;
        }
        Ok(())
    }
}
