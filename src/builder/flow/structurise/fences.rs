//! Brings fences to the top level. A node's phase is the most fences on any path to it; the phases
//! get the flat form one after another, with one fence between each and the next.

use super::flat::Item;
use super::outline::Kind;
use super::{Graph, Structuriser};
use crate::builder::flow::Role;
use crate::error::{Result, error};
use crate::ir::Module;

impl Structuriser {
    /// Returns whether it has changed the graph.
    pub(super) fn flatten_around_fences(
        &mut self,
        m: &mut Module,
        graph: &mut Graph,
    ) -> Result<bool> {
        let (mut phases, mut fences) = (vec![0; self.nodes.len()], Vec::new());
        // The phase that each node's successors have at least.
        let mut phases_after = phases.clone();
        for (id, node) in self.nodes.iter().enumerate() {
            let before = self.forward_predecessors(id).iter().map(|&from| phases_after[from]);
            phases[id] = before.max().unwrap_or(0);
            let block = graph.block_mut(node.block);
            phases_after[id] = phases[id] + usize::from(block.role == Role::Fence);
            if std::mem::take(&mut block.role) != Role::Fence {
                continue;
            }
            let code = std::mem::take(&mut block.code);
            if node.in_loop.is_some() || node.is_header {
                let error = error!(
                    Unsupported,
                    "GLSL allows this only at the top level of main, and it is in a loop whose number of passes is not a small constant"
                );
                return Err(m.blame(m.code[code.start as usize], error));
            }
            if phases[id] == fences.len() {
                fences.push(code);
            }
        }
        if fences.is_empty() {
            return Ok(false);
        }
        let in_text = self.steps.iter().filter(|step| step.kind == Kind::Code && step.node != 0);
        let mut nodes = Vec::from_iter(in_text.map(|step| step.node));
        nodes.sort_by_key(|&node| phases[node]);
        let (mut items, mut phase) = (Vec::new(), 0);
        for node in nodes {
            items.extend(fences[phase..phases[node]].iter().map(|&code| Item::Fence(code)));
            items.push(Item::Node(node));
            phase = phases[node];
        }
        self.flatten(m, graph, &items).map(|()| true)
    }
}
