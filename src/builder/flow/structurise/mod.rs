//! Turns any graph of blocks into nested constructs, without duplicating code.
//!
//! The method follows Ramsey's "Beyond Relooper": a block with one predecessor goes where it is
//! branched to, and any other after a `Block` in its dominator, which its predecessors break from.
//! So paths always meet where the graph joins them, and a loop's merge block stays after the loop.
//!
//! 1. `order` numbers the blocks and finds the loops; `irreducible` gives each a single entry.
//! 2. `tree` decides where each block goes.
//! 3. `outline` writes that down as steps, with a jump at the end of every path.
//! 4. `jumps` drops the jumps that go where falling through goes, and with them most `Block`s.
//! 5. `emit` writes the code, flattening an `if` with an arm that does not come back.

mod emit;
mod irreducible;
mod jumps;
mod order;
mod outline;
mod tree;

use super::{BlockId, Exit, Graph};
use crate::error::{Result, refuse};
use crate::ir::{Module, Span, Type, Value};
use crate::limits;
use outline::{Step, Task};

/// A reachable block's place in reverse postorder.
type NodeId = usize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Placement {
    /// Where its only predecessor branches to it.
    #[default]
    Inline,
    /// After its dominator's branch, inside the dominator's loop if that is a header.
    Follows,
    /// After its dominator's loop.
    FollowsLoop,
    /// As a case that the one before falls into.
    FallenInto,
    /// As the continuing part of its loop.
    Continuing,
}

#[derive(Debug, Clone, Copy, Default)]
struct Node {
    block: BlockId,
    /// In `predecessors`, ascending and distinct.
    predecessors: Span,
    is_header: bool,
    /// The header of the innermost loop around it, not counting its own.
    in_loop: Option<NodeId>,
    /// The outermost header found so far, for skipping whole loops.
    outermost: NodeId,
    /// A dominator that it must follow, though it could go deeper.
    pinned_to: Option<NodeId>,
    dominator: NodeId,
    placement: Placement,
    /// Its followers are a list, in ascending order.
    first_follower: Option<NodeId>,
    next_follower: Option<NodeId>,
    continuing: Option<NodeId>,
    falls_into: Option<NodeId>,
    /// Instructions and blocks in all that it dominates.
    weight: usize,
    /// How deep `if`s nest in that.
    height: u32,
    /// It would have been an arm, but its sibling became a guard to save a level.
    follows_guard: bool,
    /// The step of the `Block` or `Continuing` that jumps to it aim at, and of its own `Loop`.
    label: usize,
    loop_label: usize,
}

#[derive(Debug, Default)]
pub(super) struct Structuriser {
    nodes: Vec<Node>,
    node_of: Vec<Option<NodeId>>,
    predecessors: Vec<NodeId>,
    pairs: Vec<(usize, usize)>,
    worklist: Vec<NodeId>,
    tasks: Vec<Task>,
    steps: Vec<Step>,
    /// For each destination, the open construct that can jump there.
    spelled_by: Vec<Option<usize>>,
    code: Vec<Value>,
    labels: Vec<Value>,
}

impl Structuriser {
    /// Replaces the code from `start` on with the structured function.
    pub fn run(
        &mut self,
        m: &mut Module,
        graph: &mut Graph,
        start: usize,
        result: Type,
    ) -> Result<()> {
        simplify_exits(graph);
        let mut work = 0;
        loop {
            self.number_blocks(graph);
            let Some(header) = self.find_loops() else { break };
            work += self.nodes.len();
            if work > limits::IRREDUCIBLE_WORK {
                refuse!(Limit, "too many loops with several entries");
            }
            self.give_single_entry(m, graph, header);
        }
        self.place_nodes(graph);
        self.outline(graph);
        self.drop_needless_jumps(graph, result == Type::VOID);
        self.code.clear();
        self.code.extend(m.code.drain(start..));
        self.emit(m, graph, start, result)
    }

    fn node(&self, block: BlockId) -> NodeId {
        self.node_of[block.0 as usize].unwrap_or_default()
    }

    fn predecessors_of(&self, node: NodeId) -> &[NodeId] {
        &self.predecessors[self.nodes[node].predecessors.range()]
    }
}

/// Leaves out of a switch the targets that are never taken, and makes a jump of an exit that has
/// one target.
fn simplify_exits(graph: &mut Graph) {
    for id in (0..graph.blocks.len() as u32).map(BlockId) {
        let mut edges = graph.block(id).edges;
        if let Exit::Switch(_) = graph.block(id).exit {
            let first = edges.start as usize;
            let default = graph.block(graph.edges[first].target);
            if default.exit == Exit::Unreachable && default.code.is_empty() && edges.len() > 1 {
                graph.edges[first].target = graph.edges[edges.end as usize - 1].target;
            }
            let mut kept = first + 1;
            for index in first + 1..edges.end as usize {
                if graph.edges[index].target != graph.edges[first].target {
                    graph.edges[kept] = graph.edges[index];
                    kept += 1;
                }
            }
            edges.end = kept as u32;
        }
        let targets = &graph.edges[edges.range()];
        if !targets.is_empty() && targets.iter().all(|edge| edge.target == targets[0].target) {
            edges.end = edges.start + 1;
            graph.block_mut(id).exit = Exit::Jump;
        } else if edges.len() == 2 && matches!(graph.block(id).exit, Exit::Switch(_)) {
            // With one label it is printed as an `if`, whose first edge is the one that matches.
            graph.edges[edges.range()].reverse();
        }
        graph.block_mut(id).edges = edges;
    }
}
