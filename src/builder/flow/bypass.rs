//! Bypasses a block that only branches on what each of its predecessors has just set to a constant.
//! Inlined iterators and merged returns leave many, and a reader would have to follow their flags.

use super::moves::Move;
use super::{Block, BlockId, Exit, Flow, Graph, Merge};
use crate::ir::{Flags, Module, Op, Value};

/// The most instructions in such a block. They are repeated where they are used.
const CODE_LIMIT: usize = 24;

/// A way into a block that is bypassed, and the edge by which it leaves.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shortcut {
    block: BlockId,
    from: BlockId,
    edge: usize,
}

impl Flow {
    /// Comes before the moves are placed, since it changes where they go.
    pub(super) fn find_shortcuts(&mut self, m: &mut Module) {
        self.shortcuts.clear();
        count_predecessors(&mut self.graph);
        absorb_lone_branches(&mut self.graph, &mut self.moves);
        self.skip_relays(m);
        let graph = &mut self.graph;
        super::moves::sort_moves(&mut self.moves, |step| {
            [step.to.0, step.variable.0, step.from.0, 0]
        });
        for moves in self.moves.chunk_by(|a, b| a.to == b.to) {
            let (id, first) = (moves[0].to, self.shortcuts.len());
            let block = *graph.block(id);
            let (Exit::Branch(selector) | Exit::Switch(selector)) = block.exit else { continue };
            let code = &m.code[block.code.range()];
            let is_own = |variable: Value| moves.iter().any(|step| step.variable == variable);
            let only_moves = |&value: &Value| match m[value].op {
                Op::Load => is_own(m.arg(value, 0)),
                // Repeating it must not lead back through other blocks.
                op => {
                    let is_near = |arg: &Value| {
                        m[*arg].is_constant() || m[*arg].op == Op::Load && code.contains(arg)
                    };
                    matches!(op, Op::Construct | Op::Extract | Op::Bitcast)
                        && m.args(value).iter().all(is_near)
                }
            };
            if block.must_stay || code.len() > CODE_LIMIT || !code.iter().all(only_moves) {
                continue;
            }
            let load = if m[selector].op == Op::Bitcast { m.arg(selector, 0) } else { selector };
            if !code.contains(&load) || m[load].op != Op::Load {
                continue;
            }
            let edges = &graph.edges[block.edges.range()];
            for step in moves.iter().filter(|step| step.variable == m.arg(load, 0)) {
                let bits = match m[step.value].op {
                    Op::Zero => 0,
                    Op::Literal => m[step.value].immediate,
                    _ => break,
                };
                let edge = block.exit.edge_taken(edges, bits);
                self.shortcuts.push(Shortcut { block: id, from: step.from, edge });
            }
            let found = &self.shortcuts[first..];
            let are_distinct = found.windows(2).all(|pair| pair[0].from != pair[1].from);
            if found.len() != block.predecessors as usize || !are_distinct {
                self.shortcuts.truncate(first);
                continue;
            }
            graph.block_mut(id).is_bypassed = true;
            for at in block.code.range() {
                let value = m.code[at];
                m[value].flags |= Flags::REPEATABLE;
            }
        }
    }

    /// Each way in now leads to the block either straight or through the detour with its stores.
    pub(super) fn take_shortcuts(&mut self) {
        let graph = &mut self.graph;
        // A block that is bypassed may lead to another. By then its own edges must be final.
        self.shortcuts.sort_unstable_by_key(|shortcut| {
            std::cmp::Reverse(graph.block(shortcut.block).sequence)
        });
        for &Shortcut { block, from, edge } in &self.shortcuts {
            let target = graph.edges_of(block)[edge].target;
            graph.retarget(from, block, target);
            for index in graph.block(from).edges.range() {
                let next = graph.edges[index].target;
                if graph.block(next).is_detour {
                    graph.retarget(next, block, target);
                }
            }
        }
    }
}

fn count_predecessors(graph: &mut Graph) {
    for id in (0..graph.blocks.len() as u32).map(BlockId) {
        let (sequence, edges) = (graph.block(id).sequence, graph.block(id).edges);
        // Invocations must meet again after a loop, so its merge block stays.
        if let Merge::Loop(merge) = graph.block(id).merge {
            graph.block_mut(merge).must_stay = true;
        }
        for index in edges.range() {
            let target = &mut graph.blocks[graph.edges[index].target.0 as usize];
            target.must_stay |= target.sequence <= sequence;
            target.predecessors += u32::from(target.latest_predecessor.replace(id) != Some(id));
        }
    }
}

/// A loop's last block is often just the branch on what the block before has gathered. That one
/// takes it over.
fn absorb_lone_branches(graph: &mut Graph, moves: &mut [Move]) {
    for step in &*moves {
        graph.block_mut(step.to).has_moves = true;
    }
    for id in (0..graph.blocks.len() as u32).map(BlockId) {
        let block = *graph.block(id);
        if !block.has_moves || block.exit != Exit::Jump || block.merge != Merge::Unknown {
            continue;
        }
        let next = graph.block_mut(graph.edges_of(id)[0].target);
        if next.predecessors == 1
            && next.code.is_empty()
            && !next.must_stay
            && matches!(next.exit, Exit::Branch(_))
        {
            let taken = Block {
                exit: next.exit,
                edges: next.edges,
                merge: next.merge,
                position: next.position,
                ..block
            };
            *next = Block {
                exit: Exit::Unreachable,
                absorbed_by: Some(id),
                sequence: next.sequence,
                ..Block::default()
            };
            *graph.block_mut(id) = taken;
        }
    }
    for step in moves {
        step.from = graph.block(step.from).absorbed_by.unwrap_or(step.from);
    }
}
