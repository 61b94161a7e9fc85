//! Joins a test with the next by `&&` or `||`, where that only compares and shares a target with it.

use super::{BlockId, Exit, Graph, NodeId, Structuriser};
use crate::builder::flow::{Block, Edge};
use crate::error::Result;
use crate::ir::{Effect, Flags, Module, Op, Space, Span, Storage, Value};

/// The most instructions that run for the second test although the first has decided.
const EARLY_LIMIT: usize = 32;

/// A run of blocks that are joined, under its first node.
#[derive(Debug, Clone, Copy)]
pub(super) struct Test {
    /// The block that branches.
    last: BlockId,
    /// Its instructions, if they can all run early.
    size: Option<usize>,
    ways_in: usize,
    /// The test that has taken it in, else itself.
    owner: NodeId,
    /// One that leads here.
    before: NodeId,
}

impl Structuriser {
    /// Returns whether it has changed the graph.
    pub(super) fn join_tests(&mut self, m: &mut Module, graph: &mut Graph) -> Result<bool> {
        self.tests.clear();
        for id in 0..self.nodes.len() {
            let (last, from) = (self.nodes[id].block, self.predecessors_of(id));
            let (block, ways_in) = (graph.block(last), from.len());
            let code = &m.code[block.code.range()];
            let is_plain = matches!(block.exit, Exit::Branch(_))
                && block.stores.is_empty()
                && code.iter().all(|&value| can_run_early(m, value));
            let (size, before) = (is_plain.then_some(code.len()), from.first().map_or(0, |&it| it));
            self.tests.push(Test { last, size, ways_in, owner: id, before });
        }
        let block_count = graph.blocks.len();
        for mut node in 0..self.nodes.len() {
            // A test that has grown may now share a target with the one before it.
            while self.tests[node].owner == node && self.join_next(m, graph, node)? {
                while self.join_next(m, graph, node)? {}
                node = self.owner(self.tests[node].before);
            }
        }
        Ok(graph.blocks.len() > block_count)
    }

    fn owner(&mut self, mut node: NodeId) -> NodeId {
        while self.tests[node].owner != node {
            let parent = self.tests[node].owner;
            self.tests[node].owner = self.tests[parent].owner;
            node = parent;
        }
        node
    }

    fn join_next(&mut self, m: &mut Module, graph: &mut Graph, node: NodeId) -> Result<bool> {
        let first = self.tests[node];
        let Some((condition, targets)) = branch_of(graph, first.last) else { return Ok(false) };
        for (on_true, [next, shared]) in [(true, targets), (false, [targets[1], targets[0]])] {
            let next_node = self.node(next);
            let second = self.tests[next_node];
            let is_small = second.size.is_some_and(|size| size <= EARLY_LIMIT);
            if !is_small || second.ways_in != 1 || next_node <= node {
                continue;
            }
            let Some((other, targets)) = branch_of(graph, second.last) else { continue };
            let Some(side) = targets.iter().position(|&it| goes_alike(graph, it, shared)) else {
                continue;
            };
            let start = m.code.len();
            m.position = graph.block(second.last).position;
            // The second condition stays as it is, and so do its edges.
            let condition = if on_true == (side == 1) { condition } else { m.not(condition)? };
            let joined = m.op(if side == 1 { Op::And } else { Op::Or }, &[condition, other])?;
            let edges = graph.add_edges(targets.map(|target| Edge { target, label: 0 }));
            let last = graph.add(Block {
                code: Span::new(start, m.code.len()),
                exit: Exit::Branch(joined),
                edges,
                ..*graph.block(second.last)
            });
            graph.end_with_jump(first.last, next);
            graph.end_with_jump(second.last, last);
            let size = first.size.zip(second.size).map(|(first, second)| first + second + 1);
            self.tests[node] = Test { last, size, ..first };
            self.tests[next_node].owner = node;
            let shared = self.node(shared);
            self.tests[shared].ways_in -= 1;
            return Ok(true);
        }
        Ok(false)
    }
}

fn branch_of(graph: &Graph, block: BlockId) -> Option<(Value, [BlockId; 2])> {
    match (graph.block(block).exit, graph.edges_of(block)) {
        (Exit::Branch(condition), [yes, no]) => Some((condition, [yes.target, no.target])),
        _ => None,
    }
}

fn goes_alike(graph: &Graph, a: BlockId, b: BlockId) -> bool {
    a == b || graph.block(a).only_discards() && graph.block(b).only_discards()
}

/// It can neither fail nor be seen on a path where the source did not run it.
fn can_run_early(m: &Module, value: Value) -> bool {
    let inst = &m[value];
    let are_literals = |values: &[Value]| values.iter().all(|&value| m[value].is_literal());
    match inst.op {
        Op::Access => are_literals(m.path(value)),
        Op::Bytes | Op::Attribute => are_literals(m.args(value)),
        Op::Load => {
            let place = m.arg(value, 0);
            let is_private = match m[m.root(place)].op {
                Op::Local | Op::Param | Op::Attribute => true,
                Op::Bytes => m.bytes(place).space == Space::Constant,
                _ => m
                    .storage_of(place)
                    .is_some_and(|storage| storage.is_read_only() || storage == Storage::Private),
            };
            is_private && (m[place].op.is_variable() || can_run_early(m, place))
        }
        Op::Read => true,
        Op::Index => false,
        Op::Divide | Op::UnsignedModulo | Op::SignedRemainder | Op::SignedModulo => {
            !inst.ty.is_integer()
        }
        op => {
            op.row().effect == Effect::None
                && !op.is_place()
                && !op.is_texture()
                && !inst.flags.contains(Flags::PRECISE)
                && !inst.name.is_some()
        }
    }
}
