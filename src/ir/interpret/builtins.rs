//! The built-in inputs that follow from where an invocation runs.

use super::Wire;
use super::cell::{Cell, Data};
use super::machine::{Machine, Mask, span};
use crate::ir::{Builtin, DerivativeGroup, Type};

/// A mask as a `uvec4`, or as one 64-bit integer.
pub(super) fn mask_as(mask: Mask, ty: Type) -> Data {
    (0..ty.rows()).map(|row| Cell::exact((mask >> (32 * row)) as u64).low(ty.bits())).collect()
}

impl Machine<'_> {
    fn local_id(&self, lane: usize) -> [u32; 3] {
        let (position, [width, height, _]) =
            ((self.first + lane) as u32, self.program.workgroup_size);
        let layer = position / (width * height);
        if self.m.entries[0].modes.derivative_group == Some(DerivativeGroup::Quads) {
            let quad = position % (width * height) / 4;
            let (column, row) = (quad % (width / 2), quad / (width / 2));
            return [2 * column + position % 2, 2 * row + position / 2 % 2, layer];
        }
        [position % width, position / width % height, layer]
    }

    /// `ty` is the type that the module gives it.
    pub fn builtin(&self, lane: usize, builtin: Builtin, ty: Type) -> Option<Data> {
        let (size, sizes) =
            (self.program.setup.subgroup_size as usize, self.program.workgroup_size);
        let (position, local) = (self.first + lane, self.local_id(lane));
        let own = position % size;
        let one = |number: usize| vec![Cell::exact(number as u32)];
        let three = |numbers: [u32; 3]| numbers.map(Cell::exact)[..ty.rows() as usize].to_vec();
        let mask = |mask: Mask| mask_as(mask & span(0, size), ty);
        Some(match builtin {
            Builtin::WorkgroupCount => three(self.program.setup.workgroups),
            Builtin::WorkgroupSize => three(sizes),
            Builtin::WorkgroupId => three(self.workgroup),
            Builtin::LocalId => three(local),
            Builtin::GlobalId => {
                three([0, 1, 2].map(|axis| self.workgroup[axis] * sizes[axis] + local[axis]))
            }
            Builtin::LocalIndex => {
                one((local[0] + sizes[0] * (local[1] + sizes[1] * local[2])) as usize)
            }
            Builtin::SubgroupCount => one(self.program.invocation_count.div_ceil(size)),
            Builtin::SubgroupId => one(position / size),
            Builtin::SubgroupSize | Builtin::SubgroupSizeArb => one(size),
            Builtin::Lane | Builtin::LaneArb => one(own),
            Builtin::EqMask | Builtin::EqMaskArb => mask(1 << own),
            Builtin::GeMask | Builtin::GeMaskArb => mask(!span(0, own)),
            Builtin::GtMask | Builtin::GtMaskArb => mask(!span(0, own + 1)),
            Builtin::LeMask | Builtin::LeMaskArb => mask(span(0, own + 1)),
            Builtin::LtMask | Builtin::LtMaskArb => mask(span(0, own)),
            Builtin::InvocationId => one(position),
            Builtin::HelperInvocation => one(self.starts_as_helper(lane).into()),
            Builtin::InstanceIndex => {
                let given = |builtin| self.given(lane, Wire::builtin(builtin, 0));
                let base = given(Builtin::BaseInstance).unwrap_or_default();
                one((given(Builtin::InstanceId)?.bits + base.bits) as usize)
            }
            _ => return None,
        })
    }
}
