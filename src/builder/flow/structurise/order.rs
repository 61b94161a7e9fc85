//! Reverse postorder, predecessors and loops.

use super::{BlockId, Graph, Node, NodeId, Structuriser};
use crate::ir::Span;

impl Structuriser {
    pub(super) fn number_blocks(&mut self, graph: &Graph) {
        self.nodes.clear();
        self.node_of.clear();
        self.node_of.resize(graph.blocks.len(), None);
        // A block, and how many of its edges are left. Taking the last first keeps source order.
        let stack = &mut self.pairs;
        stack.clear();
        stack.push((0, graph.blocks[0].edges.len()));
        self.node_of[0] = Some(0);
        while let Some((block, left)) = stack.pop() {
            let block_id = BlockId(block as u32);
            if left == 0 {
                self.nodes.push(Node { block: block_id, ..Node::default() });
                continue;
            }
            stack.push((block, left - 1));
            let target = graph.edges_of(block_id)[left - 1].target;
            if self.node_of[target.0 as usize].replace(0).is_none() {
                stack.push((target.0 as usize, graph.block(target).edges.len()));
            }
        }
        self.nodes.reverse();
        for (id, node) in self.nodes.iter_mut().enumerate() {
            node.outermost = id;
            self.node_of[node.block.0 as usize] = Some(id);
        }
        self.list_predecessors(graph);
    }

    fn list_predecessors(&mut self, graph: &Graph) {
        for id in 0..self.nodes.len() {
            for edge in graph.edges_of(self.nodes[id].block) {
                let target = self.node(edge.target);
                self.nodes[target].predecessors.end += 1;
            }
        }
        let mut total = 0;
        for node in &mut self.nodes {
            let room = node.predecessors.len();
            node.predecessors = Span::new(total, total);
            total += room;
        }
        self.predecessors.clear();
        self.predecessors.resize(total, 0);
        for id in 0..self.nodes.len() {
            for edge in graph.edges_of(self.nodes[id].block) {
                let target = self.node(edge.target);
                if self.predecessors_of(target).last() != Some(&id) {
                    let list = &mut self.nodes[target].predecessors;
                    self.predecessors[list.end as usize] = id;
                    list.end += 1;
                }
            }
        }
    }

    pub(super) fn outermost(&mut self, mut node: NodeId) -> NodeId {
        while self.nodes[node].outermost != node {
            let parent = self.nodes[node].outermost;
            self.nodes[node].outermost = self.nodes[parent].outermost;
            node = parent;
        }
        node
    }

    /// Finds loops from the innermost out. Stops at the header of one that has a second entry.
    pub(super) fn find_loops(&mut self) -> Option<NodeId> {
        for header in (0..self.nodes.len()).rev() {
            let predecessors = &self.predecessors[self.nodes[header].predecessors.range()];
            self.worklist.clear();
            self.worklist.extend(predecessors.iter().filter(|&&from| from >= header));
            self.nodes[header].is_header = !self.worklist.is_empty();
            let mut has_side_entry = false;
            while let Some(node) = self.worklist.pop() {
                if node < header {
                    has_side_entry = true;
                    continue;
                }
                let node = self.outermost(node);
                if node != header {
                    self.nodes[node].outermost = header;
                    self.nodes[node].in_loop = Some(header);
                    self.worklist.extend(&self.predecessors[self.nodes[node].predecessors.range()]);
                }
            }
            if has_side_entry {
                return Some(header);
            }
        }
        None
    }

    /// The node is part of the cycle through this header.
    pub(super) fn is_in_loop(&self, node: NodeId, header: NodeId) -> bool {
        let mut around = std::iter::successors(Some(node), |&node| self.nodes[node].in_loop);
        around.find(|&outer| outer <= header) == Some(header)
    }
}
