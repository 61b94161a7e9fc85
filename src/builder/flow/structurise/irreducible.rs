//! Gives the flat form to loops with several entries.
//!
//! Such loops directly inside one another become one, since which is the inner depends only on the
//! order of the search. A loop with one entry stays a loop of its own.

use super::flat::Item;
use super::{Graph, NodeId, Structuriser};
use crate::error::Result;
use crate::ir::Module;

impl Structuriser {
    pub(super) fn flatten_irreducible_loops(
        &mut self,
        m: &mut Module,
        graph: &mut Graph,
    ) -> Result<()> {
        let count = self.nodes.len();
        // For each header: the nodes of its loop, and whether any loop in it has several entries.
        let (mut sizes, mut is_tangled) = (vec![1; count], vec![false; count]);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            is_tangled[id] |= node.side_entry.is_some();
            if let Some(header) = node.in_loop {
                sizes[header] += sizes[id];
                is_tangled[header] |= is_tangled[id];
            }
        }
        // The loops that are open, each with the position at which it ends.
        let (mut items, mut open) = (Vec::new(), Vec::new());
        for (position, id) in self.order_with_whole_loops(&sizes).into_iter().enumerate() {
            let has_side_entry = |node: NodeId| self.nodes[node].side_entry.is_some();
            if open.is_empty() && !has_side_entry(id) {
                continue;
            }
            let is_merged =
                has_side_entry(id) && self.nodes[id].in_loop.is_some_and(has_side_entry);
            if is_tangled[id] && !is_merged {
                open.push(position + sizes[id]);
                items.push(Item::Open);
            }
            items.push(if is_tangled[id] { Item::Header(id) } else { Item::Node(id) });
            while open.pop_if(|end| *end == position + 1).is_some() {
                items.push(Item::Close);
            }
            if open.is_empty() {
                self.flatten(m, graph, &items)?;
                items.clear();
            }
        }
        Ok(())
    }

    /// Reverse postorder, but with nothing else between the nodes of a loop.
    fn order_with_whole_loops(&self, sizes: &[usize]) -> Vec<NodeId> {
        let count = self.nodes.len();
        // The next free position in each loop, and last the one outside all.
        let (mut order, mut free) = (vec![0; count], vec![0; count + 1]);
        for (id, node) in self.nodes.iter().enumerate() {
            let around = node.in_loop.unwrap_or(count);
            order[free[around]] = id;
            free[id] = free[around] + 1;
            free[around] += sizes[id];
        }
        order
    }
}
