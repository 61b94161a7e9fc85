//! Gives a loop with several entries a new header that dispatches on a variable.

use super::{Exit, Graph, NodeId, Structuriser};
use crate::builder::flow::{Block, Edge};
use crate::ir::{Module, Op, Span, Type};

impl Structuriser {
    /// `header` is the loop that `find_loops` stopped at.
    pub(super) fn give_single_entry(&mut self, m: &mut Module, graph: &mut Graph, header: NodeId) {
        let mut entries = Vec::new();
        for node in header..self.nodes.len() {
            if self.predecessors_of(node)[0] < header && self.outermost(node) == header {
                entries.push(node);
            }
        }
        let name = m.add_name("resumeAt");
        let variable = m.add_local(name, Type::INT);
        let start = m.code.len();
        let selector = m.push(Op::Load, Type::INT, &[variable], 0);
        let first_edge = graph.edges.len();
        let targets = (0..)
            .zip(&entries)
            .map(|(label, &node)| Edge { target: self.nodes[node].block, label });
        graph.edges.extend(targets);
        if entries.len() == 2 {
            // A switch with one label has that edge first.
            graph.edges[first_edge..].reverse();
        }
        let dispatcher = graph.add(Block {
            code: Span::new(start, m.code.len()),
            exit: Exit::Switch(selector),
            edges: Span::new(first_edge, graph.edges.len()),
            ..Block::default()
        });
        for (label, &entry) in (0..).zip(&entries) {
            let target = self.nodes[entry].block;
            let label = m.int(label);
            // Two detours, so that the one from outside does not become part of the loop.
            let mut detours = [None, None];
            for index in self.nodes[entry].predecessors.range() {
                let from = self.predecessors[index];
                let is_inside = from >= header;
                // Inside the loop only the edges to its old header close a cycle around it.
                if is_inside && entry != header {
                    continue;
                }
                let detour = *detours[usize::from(is_inside)].get_or_insert_with(|| {
                    m.push(Op::Store, Type::VOID, &[variable, label], 0);
                    graph.add_detour(Span::new(m.code.len() - 1, m.code.len()), dispatcher)
                });
                graph.retarget(self.nodes[from].block, target, detour);
            }
        }
    }
}
