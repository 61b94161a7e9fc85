//! Takes out of a graph what would only stand in the way of plain statements.

use super::{Block, BlockId, Exit, Graph, Merge};
use crate::ir::{Module, Span};

impl Graph {
    /// A jump to the first block would leave no place before its loop.
    pub(super) fn separate_entry(&mut self) {
        let entry = BlockId(0);
        if self.edges.iter().all(|edge| edge.target != entry) {
            return;
        }
        let moved = self.add(*self.block(entry));
        let to_entry = self.edges.iter_mut().filter(|edge| edge.target == entry);
        to_entry.for_each(|edge| edge.target = moved);
        *self.block_mut(entry) = self.detour(Span::default(), moved);
    }

    /// Leaves out of a switch the targets that are never taken, and sorts the rest by target. An
    /// exit with one target becomes a jump, and a switch with one label a comparison.
    pub(super) fn simplify_exits(&mut self) {
        for id in self.ids() {
            let Block { mut exit, mut edges, .. } = *self.block(id);
            if let Exit::Switch(selector) = exit {
                edges.end = self.sort_cases(edges);
                if edges.len() == 2 {
                    self.edges[edges.range()].reverse();
                    exit = Exit::Matches(selector);
                }
            }
            let targets = &self.edges[edges.range()];
            if !targets.is_empty() && targets.iter().all(|edge| edge.target == targets[0].target) {
                (exit, edges.end) = (Exit::Jump, edges.start + 1);
            }
            let block = self.block_mut(id);
            (block.exit, block.edges) = (exit, edges);
        }
    }

    /// Returns where the edges end now.
    fn sort_cases(&mut self, edges: Span) -> u32 {
        let first = edges.start as usize;
        let default = self.block(self.edges[first].target);
        if default.exit == Exit::Unreachable && default.code.is_empty() && edges.len() > 1 {
            self.edges[first].target = self.edges[edges.end as usize - 1].target;
        }
        let mut kept = first + 1;
        for index in first + 1..edges.end as usize {
            if self.edges[index].target != self.edges[first].target {
                self.edges[kept] = self.edges[index];
                kept += 1;
            }
        }
        self.edges[first + 1..kept].sort_unstable_by_key(|edge| (edge.target, edge.label));
        kept as u32
    }

    /// Makes a jump of each branch on a constant.
    pub(super) fn decide_branches(&mut self, m: &Module) {
        for block in &mut self.blocks {
            let (Exit::Branch(selector) | Exit::Switch(selector)) = block.exit else { continue };
            let Some(bits) = m.literal_bits(selector) else { continue };
            let edges = &self.edges[block.edges.range()];
            let taken = block.edges.start as usize + block.exit.edge_taken(edges, bits);
            (block.exit, block.edges) = (Exit::Jump, Span::new(taken, taken + 1));
        }
    }

    /// Leads each edge past the empty blocks on its way. One that a jump leads back to stays, since
    /// its loop would else become one with the next.
    pub(super) fn thread_jumps(&mut self) {
        for id in self.ids() {
            let Block { sequence, edges, is_detour, .. } = *self.block(id);
            for index in edges.range() {
                let target = self.block_mut(self.edges[index].target);
                target.is_reentered |= target.sequence <= sequence && !is_detour;
            }
        }
        for id in self.ids() {
            for index in self.block(id).edges.range() {
                let target = self.skip_empty_blocks(self.edges[index].target);
                let block = *self.block(target);
                // A `discard` is shorter than any way to a shared one.
                self.edges[index].target =
                    if block.only_discards() { self.add(block) } else { target };
            }
            self.block_mut(id).merge = match self.block(id).merge {
                Merge::Loop(merge) => Merge::Loop(self.skip_empty_blocks(merge)),
                Merge::Selection(merge) => Merge::Selection(self.skip_empty_blocks(merge)),
                Merge::Unknown => Merge::Unknown,
            };
        }
    }

    /// The edge out of a block that does nothing else. Such edges make no cycle, since each cycle
    /// has a block that is reentered.
    fn way_through(&self, id: BlockId) -> Option<usize> {
        let block = self.block(id);
        let only_jumps = block.exit == Exit::Jump && block.is_empty() && !block.is_detour;
        (only_jumps && !block.is_reentered).then_some(block.edges.start as usize)
    }

    fn skip_empty_blocks(&mut self, mut first: BlockId) -> BlockId {
        let mut last = first;
        while let Some(edge) = self.way_through(last) {
            last = self.edges[edge].target;
        }
        while let Some(edge) = self.way_through(first) {
            first = std::mem::replace(&mut self.edges[edge].target, last);
        }
        last
    }
}
