//! Sampling, typed loads and stores, and queries.

mod queries;
mod samples;
mod texels;
mod views;

use super::Reader;
use super::access::Kind;
use super::opcodes::Opcode as O;
use super::operand::Operand;
use super::program::Instruction;
use crate::builder::{Sampling, Value};
use crate::error::Result;

/// An instruction's operands, with the status of a `_s` form taken out.
#[derive(Clone, Copy)]
struct Parts<'a> {
    destination: &'a Operand,
    /// Unless it is `null`.
    status: Option<&'a Operand>,
    sources: &'a [Operand],
}

/// The plain form of an instruction that has a status.
fn without_status(opcode: O) -> Option<O> {
    Some(match opcode {
        O::Gather4S => O::Gather4,
        O::Gather4CS => O::Gather4C,
        O::Gather4PoS => O::Gather4Po,
        O::Gather4PoCS => O::Gather4PoC,
        O::LdS => O::Ld,
        O::LdMsS => O::LdMs,
        O::LdUavTypedS => O::LdUavTyped,
        O::SampleLS => O::SampleL,
        O::SampleCLzS => O::SampleCLz,
        O::SampleClS => O::Sample,
        O::SampleBClS => O::SampleB,
        O::SampleDClS => O::SampleD,
        O::SampleCClS => O::SampleC,
        _ => return None,
    })
}

/// The mask of the first components.
fn first(count: u32) -> u32 {
    (1 << count) - 1
}

impl Reader<'_> {
    pub(super) fn texture(&mut self, it: &Instruction<'_>) -> Result<()> {
        let plain = without_status(it.opcode);
        let parts = Parts {
            destination: &it.operands[0],
            status: plain.map(|_| &it.operands[1]).filter(|status| status.mask != 0),
            sources: &it.operands[1 + usize::from(plain.is_some())..],
        };
        match plain.unwrap_or(it.opcode) {
            O::StoreUavTyped => self.store_typed(it),
            opcode @ (O::Ld | O::LdMs | O::LdUavTyped) => self.load_typed(it, opcode, parts),
            opcode @ (O::Gather4 | O::Gather4C | O::Gather4Po | O::Gather4PoC) => {
                self.gather_texels(it, opcode, parts)
            }
            _ if parts.destination.mask == 0 && parts.status.is_none() => Ok(()),
            O::Lod => self.level_of_detail(it),
            O::Resinfo => self.resource_info(it),
            O::SampleInfo => self.sample_info(it),
            O::SamplePos => self.sample_position(it),
            O::CheckAccessFullyMapped => {
                let status = self.read(&parts.sources[0], 1, Kind::Uint)?;
                self.write(parts.destination, self.b.not_equal(status, 0u32))
            }
            opcode => self.sample(it, opcode, parts),
        }
    }

    /// Performs an access and writes its status, which is all ones for what is resident.
    fn with_status(
        &mut self,
        parts: Parts<'_>,
        how: Sampling,
        access: impl FnOnce(Sampling) -> Value,
    ) -> Result<Value> {
        let Some(status) = parts.status else { return Ok(access(how)) };
        let is_resident = self.b.predicate();
        let texel = access(how.residency(is_resident));
        self.write(status, self.b.get(is_resident)).map(|()| texel)
    }

    /// Writes the components of a result that the resource's swizzle selects.
    fn write_swizzled(
        &mut self,
        it: &Instruction<'_>,
        resource: &Operand,
        result: Value,
        kind: Kind,
    ) -> Result<()> {
        let destination = &it.operands[0];
        if destination.mask == 0 {
            return Ok(());
        }
        let value = self.b.swizzle(result, &resource.lanes(destination.mask));
        match kind {
            Kind::Float => self.write_floats(it, destination, value),
            _ => self.write(destination, value),
        }
    }
}
