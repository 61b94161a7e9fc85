//! The stages of a flat region, and the blocks that lead from one to the next.

use super::{BlockId, Exit, Graph, NodeId};
use crate::builder::flow::{Block, Edge, Merge, Role};
use crate::error::Result;
use crate::ir::{Module, Op, Span, Type, Value};

/// A part of the row.
#[derive(Debug, Clone, Copy)]
pub(super) enum Stage {
    Piece(usize),
    /// With the stage that closes it, and its first and last piece.
    Open(usize, [usize; 2]),
    Close(usize),
    Fence(Span),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Piece {
    pub head: NodeId,
    /// The head's code moves here, and edges from outside the region find a store in its place.
    pub block: BlockId,
    pub stage: usize,
    pub is_header: bool,
    pub is_in_loop: bool,
    /// The earliest piece that leads here; `None` is outside the region.
    pub source: Option<usize>,
    /// Some invocations go past it.
    pub is_tested: bool,
}

/// Where an edge leaves the region for; `None` is a return.
pub(super) type Target = Option<NodeId>;

pub(super) struct Row {
    pub variable: Value,
    pub stages: Vec<Stage>,
    /// After the region's own, one that stands for each of `exits`.
    pub pieces: Vec<Piece>,
    pub exits: Vec<Target>,
    /// The block for the first stage. The others' follow, and then the one after the row.
    pub first_block: u32,
    /// How many pieces earlier regions have.
    pub base: usize,
}

impl Row {
    pub fn block(&self, stage: usize) -> BlockId {
        BlockId(self.first_block + stage as u32)
    }

    pub fn exit(&self, target: Target) -> usize {
        self.pieces.len() - self.exits.len() + self.exits.partition_point(|&it| it < target)
    }

    /// Makes whoever goes to the stage end up in the piece.
    pub fn choose(&self, m: &mut Module, stage: usize, piece: usize) {
        if self.pieces[piece].stage != stage || self.pieces[piece].is_tested {
            let number = m.int(piece as i32);
            m.push(Op::Store, Type::VOID, &[self.variable, number], 0);
        }
    }

    pub fn detour(&self, m: &mut Module, graph: &mut Graph, stage: usize, piece: usize) -> Block {
        let start = m.code.len();
        self.choose(m, stage, piece);
        graph.detour(Span::new(start, m.code.len()), self.block(stage))
    }

    /// A block that goes to the first target if the variable names the piece.
    pub fn test(&self, m: &mut Module, graph: &mut Graph, piece: usize, to: [BlockId; 2]) -> Block {
        let next = m.push(Op::Load, Type::INT, &[self.variable], 0);
        let edges = graph.add_edges(to.map(|target| Edge { target, label: piece as u32 }));
        let code = Span::new(m.code.len() - 1, m.code.len());
        Block { code, exit: Exit::Matches(next), edges, position: m.position, ..Block::default() }
    }
}

pub(super) fn build_stages(m: &mut Module, graph: &mut Graph, row: &Row) -> Result<()> {
    let mut loops = 0;
    for (index, &stage) in row.stages.iter().enumerate() {
        let following = row.block(index + 1);
        *graph.block_mut(row.block(index)) = match stage {
            Stage::Piece(number) => {
                let piece = row.pieces[number];
                m.position = graph.block(piece.block).position;
                match piece.is_tested {
                    true => row.test(m, graph, number, [piece.block, following]),
                    false => graph.detour(Span::default(), piece.block),
                }
            }
            Stage::Open(close, [first, last]) => {
                let (start, after) = (m.code.len(), row.block(close + 1));
                let next = m.load(row.variable)?;
                let mut is_inside = m.op_with(Op::LessEqual, next, last as u64)?;
                // Only in another loop can the variable name an earlier piece.
                if loops > 0 {
                    let is_past_start = m.op_with(Op::GreaterEqual, next, first as u64)?;
                    is_inside = m.op(Op::And, &[is_past_start, is_inside])?;
                }
                loops += 1;
                Block {
                    code: Span::new(start, m.code.len()),
                    exit: Exit::Branch(is_inside),
                    edges: graph
                        .add_edges([following, after].map(|target| Edge { target, label: 0 })),
                    merge: Merge::Loop(after),
                    position: m.position,
                    ..Block::default()
                }
            }
            Stage::Close(open) => {
                loops -= 1;
                graph.detour(Span::default(), row.block(open))
            }
            Stage::Fence(code) => Block { role: Role::TopLevel, ..graph.detour(code, following) },
        };
    }
    Ok(())
}
