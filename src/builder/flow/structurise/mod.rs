//! Turns any graph of blocks into nested constructs, without duplicating code.
//!
//! The method follows Ramsey's "Beyond Relooper": a block with one predecessor goes where it is
//! branched to, and any other after a `Block` in its dominator, which its predecessors break from.
//! So paths always meet where the graph joins them, and a loop's merge block stays after the loop.
//!
//! 1. `order` numbers the blocks and finds the loops; `conditions` joins tests by `&&` and `||`.
//! 2. `dominators` and `tree` decide where each block goes, and `merges` what follows each loop.
//! 3. `outline` writes that down as steps, with a jump at the end of every path.
//! 4. `jumps` drops the jumps that go where falling through goes, and with them most `Block`s.
//! 5. `emit` writes the code, flattening an `if` with an arm that does not come back.
//!
//! Three kinds of region get the form of `flat`, after which the steps start over: loops with
//! several entries (`irreducible`), what would nest too deep (`depth`), and the code around
//! barriers that must stand at the top level (`fences`). Each happens twice at most.

mod conditions;
mod depth;
mod dominators;
mod emit;
mod fences;
mod flat;
mod irreducible;
mod jumps;
mod merges;
mod order;
mod outline;
mod row;
mod tree;

use super::{BlockId, Exit, Graph};
use crate::error::Result;
use crate::ir::{Module, Span, Type, Value};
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
    /// For a header: the first node that leads into its loop elsewhere.
    side_entry: Option<NodeId>,
    /// In `pairs`: the latest edge found into it or its loop.
    last_way_in: Option<usize>,
    /// In a flat region.
    piece: Option<usize>,
    /// A dominator that it must follow, though it could go deeper.
    pinned_to: Option<NodeId>,
    dominator: NodeId,
    /// Its depth in the tree of dominators, and one further up, for long climbs.
    level: u32,
    shortcut: NodeId,
    placement: Placement,
    /// Its followers are a list, in ascending order.
    first_follower: Option<NodeId>,
    next_follower: Option<NodeId>,
    continuing: Option<NodeId>,
    falls_into: Option<NodeId>,
    /// Instructions and blocks in all that it dominates.
    weight: usize,
    /// There is a branch in that.
    has_branch: bool,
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
    tests: Vec<conditions::Test>,
    depths: depth::Scratch,
    pub depth_limit: Option<u32>,
    piece_count: usize,
    result: Type,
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
        self.result = result;
        graph.separate_entry();
        if graph.is_loose {
            graph.decide_branches(m);
            graph.simplify_exits();
            graph.thread_jumps();
        }
        self.number_blocks(graph);
        if graph.is_loose && self.join_tests(m, graph)? {
            self.number_blocks(graph);
        }
        if self.find_loops(graph) {
            self.flatten_irreducible_loops(m, graph)?;
            self.number_blocks(graph);
            self.find_loops(graph);
        }
        self.make_steps(m, graph);
        if graph.has_fences && self.flatten_around_fences(m, graph)? {
            self.start_over(m, graph);
        }
        for attempt in depth::ATTEMPTS {
            if !self.flatten_deep_regions(m, graph, attempt)? {
                break;
            }
            self.start_over(m, graph);
        }
        self.code.clear();
        self.code.extend(m.code.drain(start..));
        self.emit(m, graph, start, result)
    }

    fn make_steps(&mut self, m: &Module, graph: &Graph) {
        self.place_nodes(m, graph);
        self.outline(graph);
        self.drop_needless_jumps(graph, self.result == Type::VOID);
    }

    fn start_over(&mut self, m: &Module, graph: &mut Graph) {
        self.number_blocks(graph);
        self.find_loops(graph);
        self.make_steps(m, graph);
    }

    fn node(&self, block: BlockId) -> NodeId {
        self.node_of[block.0 as usize].unwrap_or_default()
    }

    fn predecessors_of(&self, node: NodeId) -> &[NodeId] {
        &self.predecessors[self.nodes[node].predecessors.range()]
    }

    fn forward_predecessors(&self, node: NodeId) -> &[NodeId] {
        let all = self.predecessors_of(node);
        &all[..all.partition_point(|&from| from < node)]
    }
}
