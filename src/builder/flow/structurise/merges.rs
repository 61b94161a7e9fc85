//! Keeps the merge block of each loop and switch out of it, and finds one for a loop that has none.

use super::{Exit, Graph, NodeId, Structuriser};
use crate::builder::flow::{Merge, Role};
use crate::ir::{Effect, Module, Op};

/// An exit from more loops than this is in a region that becomes flat.
const MOST_LOOPS_LEFT: usize = 32;

/// How well an exit serves as what follows its loop, worst first. The others stay in the loop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// `return` leads there from anywhere.
    FunctionEnd,
    Other,
    /// As in `do`.
    FromLatch,
    /// As in `while`.
    FromHeader,
    /// It would else take a flag to get there.
    Join,
}

impl Structuriser {
    /// Returns whether that changes a dominator.
    pub(super) fn pin_merges(&mut self, m: &Module, graph: &Graph) -> bool {
        let is_bare = |node: &super::Node| {
            node.is_header && !matches!(graph.block(node.block).merge, Merge::Loop(_))
        };
        let mut changed = self.nodes.iter().any(is_bare) && self.pin_exits(m, graph);
        if graph.is_loose {
            self.pin_defaults(graph);
        }
        let mut top_level = 0;
        for node in 0..self.nodes.len() {
            let block = graph.block(self.nodes[node].block);
            if block.role == Role::TopLevel {
                self.nodes[node].pinned_to = Some(std::mem::replace(&mut top_level, node));
                changed = true;
            }
            let merge = match block.merge {
                Merge::Loop(merge) if self.nodes[node].is_header => merge,
                Merge::Selection(merge) if self.is_switch(graph, node) => merge,
                _ => continue,
            };
            changed |= self.node_of[merge.0 as usize].is_some_and(|merge| self.pin(merge, node));
        }
        changed
    }

    fn pin(&mut self, merge: NodeId, construct: NodeId) -> bool {
        let can_pin = self.nodes[merge].pinned_to.is_none_or(|inner| inner > construct)
            && self.child_towards(construct, merge).is_some()
            && self.nodes[merge].in_loop.is_none_or(|header| header < construct);
        if can_pin {
            self.nodes[merge].pinned_to = Some(construct);
        }
        can_pin && self.nodes[merge].dominator != construct
    }

    /// Where no join comes after a switch's default, that is what follows the switch.
    fn pin_defaults(&mut self, graph: &Graph) {
        // For each node, whether a later join has it as its dominator.
        self.worklist.clear();
        self.worklist.resize(self.nodes.len(), 0);
        for id in (1..self.nodes.len()).rev() {
            let (node, switch) = (self.nodes[id].block, self.nodes[id].dominator);
            if self.is_switch(graph, switch)
                && self.forward_predecessors(id).len() > 1
                && !graph.block(node).only_returns()
                && std::mem::replace(&mut self.worklist[switch], 1) == 0
                && graph.edges_of(self.nodes[switch].block)[0].target == node
            {
                self.pin(id, switch);
            }
        }
    }

    /// Chooses among the exits of each loop that has no merge block.
    fn pin_exits(&mut self, m: &Module, graph: &Graph) -> bool {
        let mut exits = Vec::new();
        for id in 1..self.nodes.len() {
            if let Some(header) = self.outermost_loop_left(id)
                && !matches!(graph.block(self.nodes[header].block).merge, Merge::Loop(_))
            {
                exits.push((header, self.rank(graph, header, id), id));
            }
        }
        exits.sort_unstable();
        let (mut converges, mut changed) = (None, false);
        for exits in exits.chunk_by(|a, b| a.0 == b.0) {
            let Some((&(header, _, best), others)) = exits.split_last() else { continue };
            changed |= self.pin(best, header);
            let sequence = |this: &Self, node: NodeId| graph.block(this.nodes[node].block).sequence;
            let latches = self.predecessors_of(header).iter().filter(|&&from| from >= header);
            let end = latches.map(|&latch| sequence(self, latch)).max().unwrap_or(0);
            // What the source has after the loop is run together by all who get there.
            for &(_, _, exit) in others {
                let converges = converges.get_or_insert_with(|| self.find_converging(m, graph));
                if converges[exit] && sequence(self, exit) > end {
                    changed |= self.pin(exit, header);
                }
            }
        }
        changed
    }

    /// The outermost of the loops that a node's dominator is in and the node is not.
    fn outermost_loop_left(&self, id: NodeId) -> Option<NodeId> {
        let (node, dominator) = (&self.nodes[id], &self.nodes[self.nodes[id].dominator]);
        let innermost = if dominator.is_header { Some(node.dominator) } else { dominator.in_loop };
        std::iter::successors(innermost, |&header| self.nodes[header].in_loop)
            .take_while(|&header| Some(header) > node.in_loop)
            .take(MOST_LOOPS_LEFT)
            .last()
    }

    fn rank(&self, graph: &Graph, header: NodeId, exit: NodeId) -> Rank {
        let block = graph.block(self.nodes[exit].block);
        // Tests that were joined, and labels, leave a run of blocks at the header.
        let is_first_branch = |source: NodeId| {
            let mut before = (header..source).take(16);
            source - header <= 16
                && before.all(|node| graph.block(self.nodes[node].block).exit == Exit::Jump)
        };
        let goes_back =
            |source: NodeId| self.predecessors_of(header).binary_search(&source).is_ok();
        match *self.forward_predecessors(exit) {
            _ if block.only_returns() => Rank::FunctionEnd,
            [source] if goes_back(source) => Rank::FromLatch,
            [source] if is_first_branch(source) && block.exit != Exit::Discard => Rank::FromHeader,
            [_] => Rank::Other,
            _ => Rank::Join,
        }
    }

    /// For each node, whether it or one that it dominates depends on who runs it together.
    fn find_converging(&self, m: &Module, graph: &Graph) -> Vec<bool> {
        let mut found = vec![false; self.nodes.len()];
        for node in (1..self.nodes.len()).rev() {
            found[node] |= self.converges(m, graph, node);
            found[self.nodes[node].dominator] |= found[node];
        }
        found
    }

    /// A callee may not be built yet, so every call counts.
    pub(super) fn converges(&self, m: &Module, graph: &Graph, node: NodeId) -> bool {
        m.code[graph.block(self.nodes[node].block).code.range()].iter().any(|&value| {
            let op = m[value].op;
            op.row().effect == Effect::Converges
                || matches!(op, Op::Barrier | Op::SubgroupBarrier | Op::Call)
        })
    }
}
