//! Reverse postorder, predecessors and loops.

use super::{BlockId, Graph, Node, NodeId, Structuriser};
use crate::ir::Span;

impl Structuriser {
    pub(super) fn number_blocks(&mut self, graph: &mut Graph) {
        graph.simplify_exits();
        self.piece_count = 0;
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
            let target = match graph.edges_of(block_id) {
                edges @ [_, _] if graph.is_reversed(block_id) => edges[2 - left].target,
                edges => edges[left - 1].target,
            };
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

    fn outermost(&mut self, mut node: NodeId) -> NodeId {
        while self.nodes[node].outermost != node {
            let parent = self.nodes[node].outermost;
            self.nodes[node].outermost = self.nodes[parent].outermost;
            node = parent;
        }
        node
    }

    /// Finds loops from the innermost out. Returns whether one has a second entry.
    ///
    /// An edge is noted only when the walk has come back to its source, at the outermost loop then
    /// known around its target, so none is looked at again for each loop that it enters.
    pub(super) fn find_loops(&mut self, graph: &Graph) -> bool {
        if (0..self.nodes.len()).all(|node| self.predecessors_of(node).last() < Some(&node)) {
            return false;
        }
        let mut is_irreducible = false;
        // A source, and the edge noted before it at the same node.
        self.pairs.clear();
        for header in (0..self.nodes.len()).rev() {
            for edge in graph.edges_of(self.nodes[header].block) {
                let target = self.node(edge.target);
                if target > header {
                    let outermost = self.outermost(target);
                    let before = self.nodes[outermost].last_way_in.replace(self.pairs.len());
                    self.pairs.push((header, before.unwrap_or(usize::MAX)));
                }
            }
            let predecessors = &self.predecessors[self.nodes[header].predecessors.range()];
            self.worklist.clear();
            self.worklist.extend(predecessors.iter().rev().take_while(|&&from| from >= header));
            self.nodes[header].is_header = !self.worklist.is_empty();
            let mut first_source = header;
            while let Some(node) = self.worklist.pop() {
                let node = self.outermost(node);
                if node == header {
                    continue;
                }
                let side_entry = self.nodes[node].side_entry.unwrap_or(header);
                first_source = first_source.min(side_entry).min(self.predecessors_of(node)[0]);
                self.nodes[node].outermost = header;
                self.nodes[node].in_loop = Some(header);
                let mut way_in = self.nodes[node].last_way_in.unwrap_or(usize::MAX);
                while let Some(&(source, before)) = self.pairs.get(way_in) {
                    self.worklist.push(source);
                    way_in = before;
                }
            }
            self.nodes[header].side_entry = (first_source < header).then_some(first_source);
            is_irreducible |= first_source < header;
        }
        is_irreducible
    }

    /// The node is part of the cycle through this header.
    pub(super) fn is_in_loop(&self, node: NodeId, header: NodeId) -> bool {
        let mut around = std::iter::successors(Some(node), |&node| self.nodes[node].in_loop);
        around.find(|&outer| outer <= header) == Some(header)
    }
}
