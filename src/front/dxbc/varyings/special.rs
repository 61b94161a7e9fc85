//! The registers that stand for one system value each, outside the signatures.

use crate::Stage;
use crate::builder::{self, Builtin, DepthChange, Value};
use crate::error::{Result, refuse};
use crate::front::dxbc::Reader;
use crate::front::dxbc::access::Kind;
use crate::front::dxbc::operand::{File, Lanes, Operand};

impl Reader<'_> {
    pub(super) fn read_special(&mut self, source: &Operand, lanes: Lanes) -> Result<Value> {
        let (b, stage) = (self.b, self.program.stage);
        let input = |builtin| b.get(b.builtin_input(builtin));
        let scalar = |value: Value| self.repeat(b.as_uint(value), Kind::Uint, lanes.count());
        let vector = |value: Value, count: u32, kind: Kind| {
            if lanes.iter().all(|&lane| lane < count) {
                return b.swizzle(value, &lanes);
            }
            let part = |&lane: &u32| match lane < count {
                true => b.extract(value, lane),
                false => b.undefined(kind.ty(1)),
            };
            b.construct(kind.ty(lanes.count()), lanes.iter().map(part))
        };
        Ok(match source.file {
            File::ThreadId => vector(input(Builtin::GlobalThreadId), 3, Kind::Uint),
            File::GroupId => vector(input(Builtin::WorkgroupId), 3, Kind::Uint),
            File::ThreadIdInGroup => vector(input(Builtin::ThreadId), 3, Kind::Uint),
            File::ThreadIndexInGroup => scalar(input(Builtin::ThreadIndex)),
            File::DomainPoint => vector(input(Builtin::TessellationCoordinate), 3, Kind::Float),
            File::CycleCounter => vector(b.clock(), 2, Kind::Uint),
            File::PrimitiveId => scalar(input(Builtin::PrimitiveId)),
            File::ControlPointId if stage == Stage::TessellationControl => {
                scalar(input(Builtin::InvocationId))
            }
            File::GeometryInstanceId if stage == Stage::Geometry => {
                scalar(input(Builtin::InvocationId))
            }
            File::ForkInstanceId | File::JoinInstanceId if let Some(id) = self.stage.instance => {
                scalar(b.get(id))
            }
            File::InputCoverage => {
                if self.varyings.is_per_sample {
                    b.caveat(
                        "vCoverage has only the sample that is being shaded, not all the pixel's",
                    );
                }
                scalar(b.get(b.element(b.builtin_input(Builtin::SampleMask), 0)))
            }
            File::InnerCoverage => scalar(b.select(input(Builtin::FullyCovered), 1u32, 0u32)),
            file => refuse!(Invalid, "a register of the kind {file:?} cannot be read here"),
        })
    }

    pub(super) fn write_special(
        &mut self,
        destination: &Operand,
        value: builder::Operand,
    ) -> Result<()> {
        let b = self.b;
        let (place, kind) = match destination.file {
            File::Depth | File::DepthGreaterEqual | File::DepthLessEqual => {
                (b.builtin_output(Builtin::Depth), Kind::Float)
            }
            File::OutputCoverage => {
                (b.element(b.builtin_output(Builtin::SampleMask), 0), Kind::Int)
            }
            File::StencilReference => (b.builtin_output(Builtin::StencilReference), Kind::Int),
            file => refuse!(Invalid, "a register of the kind {file:?} cannot be written"),
        };
        match destination.file {
            File::DepthGreaterEqual => b.set_depth_change(DepthChange::Greater),
            File::DepthLessEqual => b.set_depth_change(DepthChange::Less),
            _ => {}
        }
        b.set(place, b.extract(self.cast(value, kind), 0));
        Ok(())
    }
}
