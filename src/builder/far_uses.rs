//! Values that are used outside the block that computes them. Only the finished graph tells whether
//! they are sure to have been computed.

use super::flow::{BlockId, Flow};
use crate::error::{Result, error};

#[derive(Debug, Default)]
pub(super) struct FarUses {
    /// The block of the value, that of the use, and the position of the use.
    uses: Vec<([BlockId; 2], u32)>,
    /// A line with the method's name for each of the first `named`.
    calls: String,
    named: usize,
}

impl FarUses {
    pub fn clear(&mut self) {
        self.uses.clear();
        self.calls.clear();
        self.named = 0;
    }

    pub fn add(&mut self, blocks: [BlockId; 2], position: u32) {
        self.uses.push((blocks, position));
    }

    /// Says which method has made those that were added since the last time.
    #[inline]
    pub fn name_latest(&mut self, call: &str) {
        while self.named < self.uses.len() {
            self.calls.extend([call, "\n"]);
            self.named += 1;
        }
    }

    pub fn check(&self, flow: &Flow) -> Result<()> {
        let Some(index) = flow.first_not_dominated(self.uses.iter().map(|far| far.0)) else {
            return Ok(());
        };
        let error = error!(
            Invalid,
            "a value is used where it may not have been computed: keep it in a register or a variable"
        );
        Err(error.in_call(self.calls.lines().nth(index).unwrap_or_default(), self.uses[index].1))
    }
}
