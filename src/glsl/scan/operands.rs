//! The host's limits on constant operands. They are checked here, where every instruction is
//! visited anyway.

use super::Scanner;
use crate::error::{Result, refuse};
use crate::ir::{Op, TextureArgs, Value};

impl Scanner<'_> {
    pub(super) fn stream(&self, value: Value) -> Result<()> {
        let (stream, most) =
            (self.m.evaluate(self.m.arg(value, 0))?, self.host.limits.vertex_streams);
        if stream >= most.into() {
            refuse!(Limit, "stream {stream} is past the host's limit vertex_streams = {most}");
        }
        Ok(())
    }

    pub(super) fn offsets(&self, op: Op, args: &TextureArgs) -> Result<()> {
        let limits = &self.host.limits;
        let (kind, least, most) = match op {
            Op::Gather => ("gather", limits.min_gather_offset, limits.max_gather_offset),
            _ => ("texel", limits.min_texel_offset, limits.max_texel_offset),
        };
        let check = |part: Value| match self.m.literal_bits(part).map(|bits| bits as i32) {
            Some(offset) if offset < least => {
                refuse!(
                    Limit,
                    "the offset {offset} is past the host's limit min_{kind}_offset = {least}"
                )
            }
            Some(offset) if offset > most => {
                refuse!(
                    Limit,
                    "the offset {offset} is past the host's limit max_{kind}_offset = {most}"
                )
            }
            _ => Ok(()),
        };
        let parts = |whole: Value| {
            let is_made = self.m[whole].op == Op::Construct && self.m[whole].is_constant();
            self.m.args(whole).iter().copied().filter(move |_| is_made).chain([whole])
        };
        args.offset
            .into_iter()
            .chain(args.offsets)
            .flat_map(parts)
            .flat_map(parts)
            .try_for_each(check)
    }
}
