//! The place of each block in the nesting.

use super::{Exit, Graph, Node, NodeId, Placement, Structuriser};
use crate::ir::Module;

/// The most instructions that go into the last clause of a `for` statement.
const CONTINUING_LIMIT: usize = 20;

impl Structuriser {
    pub(super) fn place_nodes(&mut self, m: &Module, graph: &Graph) {
        self.find_dominators();
        if self.pin_merges(m, graph) {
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

    pub(super) fn is_switch(&self, graph: &Graph, node: NodeId) -> bool {
        matches!(graph.block(self.nodes[node].block).exit, Exit::Switch(_))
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
            && (block.exit == Exit::Jump || self.only_tests_for_the_end(graph, id, header))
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

    /// The node goes back to the header or on to what follows that loop, as `do`'s condition does.
    fn only_tests_for_the_end(&self, graph: &Graph, node: NodeId, header: NodeId) -> bool {
        let mut targets = graph.edges_of(self.nodes[node].block).iter();
        targets.len() == 2
            && targets.any(|edge| self.nodes[self.node(edge.target)].pinned_to == Some(header))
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

    /// What a branch would place in an arm.
    pub(super) fn arm(&self, from: NodeId, target: NodeId) -> Option<&Node> {
        Some(&self.nodes[target]).filter(|it| target > from && it.placement == Placement::Inline)
    }

    fn measure(&mut self, graph: &Graph) {
        for id in (1..self.nodes.len()).rev() {
            let node = &mut self.nodes[id];
            let block = graph.block(node.block);
            node.weight += 1 + block.code.len() + block.stores.len();
            node.has_branch |= block.edges.len() > 1;
            let Node { weight, has_branch, dominator, .. } = *node;
            self.nodes[dominator].weight += weight;
            self.nodes[dominator].has_branch |= has_branch;
        }
    }
}
