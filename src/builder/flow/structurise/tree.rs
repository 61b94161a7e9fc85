//! Dominators, and from them the place of each block in the nesting.

use super::{Exit, Graph, NodeId, Placement, Structuriser};
use crate::builder::flow::Merge;

/// The most instructions that go into the last clause of a `for` statement.
const CONTINUING_LIMIT: usize = 20;
/// From this depth of `if`s on, the smaller arm becomes a guard. Mesa goes wrong from about 80.
pub(super) const HEIGHT_LIMIT: u32 = 24;

impl Structuriser {
    pub(super) fn place_nodes(&mut self, graph: &Graph) {
        self.find_dominators();
        if self.pin_merges(graph) {
            self.find_dominators();
        }
        for node in 1..self.nodes.len() {
            self.nodes[node].placement = self.placement(graph, node);
        }
        for node in (1..self.nodes.len()).rev() {
            if matches!(self.nodes[node].placement, Placement::Follows | Placement::FollowsLoop) {
                let dominator = self.nodes[node].dominator;
                self.nodes[node].next_follower = self.nodes[dominator].first_follower.replace(node);
            }
        }
        self.measure(graph);
    }

    fn forward_predecessors(&self, node: NodeId) -> &[NodeId] {
        let all = self.predecessors_of(node);
        &all[..all.partition_point(|&from| from < node)]
    }

    /// One pass serves, since the graph is reducible. A pin counts as an edge.
    fn find_dominators(&mut self) {
        for node in 1..self.nodes.len() {
            let sources = self.forward_predecessors(node).iter().rev().copied();
            let dominator = sources.chain(self.nodes[node].pinned_to).reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (a.min(b), self.nodes[a.max(b)].dominator);
                }
                a
            });
            self.nodes[node].dominator = dominator.unwrap_or_default();
        }
    }

    /// The child of `ancestor` in the dominator tree that is, or dominates, `node`.
    pub(super) fn child_towards(&self, ancestor: NodeId, mut node: NodeId) -> Option<NodeId> {
        while node > ancestor {
            if self.nodes[node].dominator == ancestor {
                return Some(node);
            }
            node = self.nodes[node].dominator;
        }
        None
    }

    pub(super) fn is_switch(&self, graph: &Graph, node: NodeId) -> bool {
        let block = graph.block(self.nodes[node].block);
        matches!(block.exit, Exit::Switch(_)) && block.edges.len() > 2
    }

    /// Keeps the merge block of each loop and switch out of it. Where the source names none for a
    /// loop, its last exit is taken. Returns whether that changes a dominator.
    fn pin_merges(&mut self, graph: &Graph) -> bool {
        self.worklist.clear();
        self.worklist.resize(self.nodes.len(), 0);
        let last_exit_of = &mut self.worklist;
        for (id, node) in self.nodes.iter().enumerate().skip(1) {
            let dominator = &self.nodes[node.dominator];
            let mut left =
                if dominator.is_header { Some(node.dominator) } else { dominator.in_loop };
            while let Some(header) = left.filter(|&header| Some(header) > node.in_loop) {
                last_exit_of[header] = id;
                left = self.nodes[header].in_loop;
            }
        }
        let mut changed = false;
        for node in 0..self.nodes.len() {
            let is_header = self.nodes[node].is_header;
            let merge = match graph.block(self.nodes[node].block).merge {
                Merge::Loop(merge) if is_header => self.node_of[merge.0 as usize],
                _ if is_header => Some(self.worklist[node]),
                Merge::Selection(merge) if self.is_switch(graph, node) => {
                    self.node_of[merge.0 as usize]
                }
                _ => None,
            };
            if let Some(merge) = merge
                && self.nodes[merge].pinned_to.is_none()
                && self.child_towards(node, merge).is_some()
                && self.nodes[merge].in_loop.is_none_or(|header| header < node)
            {
                self.nodes[merge].pinned_to = Some(node);
                changed |= self.nodes[merge].dominator != node;
            }
        }
        changed
    }

    fn placement(&mut self, graph: &Graph, id: NodeId) -> Placement {
        let node = self.nodes[id];
        let leaves_loop =
            self.nodes[node.dominator].is_header && !self.is_in_loop(id, node.dominator);
        let follows = if leaves_loop { Placement::FollowsLoop } else { Placement::Follows };
        if node.pinned_to.is_some() {
            return follows;
        }
        if self.forward_predecessors(id) == [node.dominator] {
            return Placement::Inline;
        }
        let block = graph.block(node.block);
        if let Some(header) = node.in_loop
            && !node.is_header
            && block.exit == Exit::Jump
            && block.code.len() + block.stores.len() <= CONTINUING_LIMIT
            && self.predecessors_of(header)[self.forward_predecessors(header).len()..] == [id]
        {
            self.nodes[header].continuing = Some(id);
            return Placement::Continuing;
        }
        if !leaves_loop && let Some(case) = self.case_that_falls_into(graph, id) {
            self.nodes[case].falls_into = Some(id);
            return Placement::FallenInto;
        }
        follows
    }

    /// For a target of a switch that is otherwise reached from one other case only, that case.
    fn case_that_falls_into(&self, graph: &Graph, node: NodeId) -> Option<NodeId> {
        let switch = self.nodes[node].dominator;
        let (&first, others) = self.forward_predecessors(node).split_first()?;
        if first != switch || !self.is_switch(graph, switch) {
            return None;
        }
        let case = self.child_towards(switch, *others.first()?)?;
        let is_case =
            matches!(self.nodes[case].placement, Placement::Inline | Placement::FallenInto);
        let is_sole = others.iter().all(|&from| self.child_towards(switch, from) == Some(case));
        (is_case && is_sole && self.nodes[case].falls_into.is_none()).then_some(case)
    }

    /// The weight and height of what a branch would place in an arm.
    pub(super) fn arm(&self, from: NodeId, target: NodeId) -> (usize, u32) {
        let node = &self.nodes[target];
        let is_inline = target > from && node.placement == Placement::Inline;
        if is_inline { (node.weight, node.height) } else { (0, 0) }
    }

    fn measure(&mut self, graph: &Graph) {
        for id in (0..self.nodes.len()).rev() {
            let block = graph.block(self.nodes[id].block);
            if let [a, b] = graph.edges_of(self.nodes[id].block) {
                let arms = [a, b]
                    .map(|edge| (self.arm(id, self.node(edge.target)), graph.block(edge.target)));
                let [((small_weight, small), small_block), ((_, large), _)] =
                    if arms[0].0 <= arms[1].0 { arms } else { [arms[1], arms[0]] };
                // An arm that just returns is flattened in any case.
                let stays_flat =
                    large >= HEIGHT_LIMIT || small_block.edges.is_empty() && small_weight > 0;
                let height = (small + 1).max(large + u32::from(!stays_flat));
                self.nodes[id].height = self.nodes[id].height.max(height);
            }
            self.nodes[id].weight += 1 + block.code.len() + block.stores.len();
            let node = self.nodes[id];
            if id > 0 {
                let dominator = &mut self.nodes[node.dominator];
                dominator.weight += node.weight;
                dominator.height = dominator.height.max(node.height);
            }
        }
    }
}
