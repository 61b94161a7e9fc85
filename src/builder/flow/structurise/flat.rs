//! The flat form, for a region that cannot nest or would nest too deep. The region is cut into
//! pieces with one entry each, which stand in a row, each under a test of one variable:
//!
//! ```glsl
//! while (next <= 1) {
//!     if (next == 0) { ...; next = 1; }
//!     if (next == 1) { ...; next = again ? 0 : 2; }
//! }
//! ```
//!
//! An edge costs one store however far it goes, and all invocations that come to a piece by forward
//! edges run it together. The result is again a graph, which has only plain shapes.

use super::row::{Piece, Row, Stage, build_stages};
use super::{BlockId, Exit, Graph, NodeId, Structuriser};
use crate::builder::flow::Block;
use crate::error::Result;
use crate::ir::{Module, Span, Type, Value};

/// A region is a list of these. Its nodes come in an order in which only back edges go back, and
/// each of its loops is whole.
#[derive(Debug, Clone, Copy)]
pub(super) enum Item {
    /// Part of the piece before it, if it is reached from there alone.
    Node(NodeId),
    /// It starts a piece.
    Start(NodeId),
    /// The same, and back edges come to it through the variable and the loop around it.
    Header(NodeId),
    Open,
    Close,
    /// Code that every invocation runs, at the top level of the function.
    Fence(Span),
}

impl Structuriser {
    /// Regions that share no node can be flattened one after another, before the blocks are
    /// numbered again.
    pub(super) fn flatten(
        &mut self,
        m: &mut Module,
        graph: &mut Graph,
        items: &[Item],
    ) -> Result<()> {
        let name = m.add_name("next");
        let mut row = Row {
            variable: m.add_local(name, Type::INT),
            stages: Vec::new(),
            pieces: Vec::new(),
            exits: Vec::new(),
            first_block: graph.blocks.len() as u32,
            base: self.piece_count,
        };
        self.cut_into_pieces(&mut row, items);
        self.piece_count += row.pieces.len();
        let own = row.pieces.len();
        self.find_sources(graph, &mut row, items);
        graph.blocks.resize(graph.blocks.len() + row.stages.len() + 1, Block::default());
        for piece in &mut row.pieces[..own] {
            piece.block = graph.add(Block::default());
        }
        let result = (self.result != Type::VOID && row.exits.first() == Some(&None)).then(|| {
            let name = m.add_name("result");
            m.add_local(name, self.result)
        });
        for node in nodes_of(items) {
            self.redirect(m, graph, &row, node, result)?;
        }
        for (index, piece) in row.pieces[..own].iter().enumerate() {
            let head = self.nodes[piece.head].block;
            *graph.block_mut(piece.block) = *graph.block(head);
            let way_in = piece.source.is_none().then(|| row.detour(m, graph, 0, index));
            *graph.block_mut(head) = way_in.unwrap_or_default();
        }
        build_stages(m, graph, &row)?;
        self.build_exits(m, graph, &row, result)?;
        m.check_size()
    }

    fn piece_of(&self, row: &Row, node: NodeId) -> Option<usize> {
        self.nodes[node].piece?.checked_sub(row.base)
    }

    fn cut_into_pieces(&mut self, row: &mut Row, items: &[Item]) {
        let mut open = Vec::new();
        for &item in items {
            let stage = row.stages.len();
            match item {
                Item::Open => {
                    open.push((stage, row.pieces.len()));
                    row.stages.push(Stage::Close(stage));
                }
                Item::Close => {
                    let (opener, first) = open.pop().unwrap_or_default();
                    row.stages[opener] = Stage::Open(stage, [first, row.pieces.len() - 1]);
                    row.stages.push(Stage::Close(opener));
                }
                Item::Fence(code) => row.stages.push(Stage::Fence(code)),
                Item::Node(node) | Item::Start(node) | Item::Header(node) => {
                    let sources = self.forward_predecessors(node).iter();
                    let source = sources.map(|&from| self.piece_of(row, from)).min().flatten();
                    let goes_on = matches!((item, row.stages.last()),
                        (Item::Node(_), Some(&Stage::Piece(last))) if source == Some(last));
                    if !goes_on {
                        row.stages.push(Stage::Piece(row.pieces.len()));
                        row.pieces.push(Piece {
                            head: node,
                            block: BlockId(0),
                            stage,
                            is_header: matches!(item, Item::Header(_)),
                            is_in_loop: !open.is_empty(),
                            source,
                            is_tested: true,
                        });
                    }
                    self.nodes[node].piece = Some(row.base + row.pieces.len() - 1);
                }
            }
        }
    }

    /// Lists the exits, and finds the pieces that no edge goes past.
    fn find_sources(&self, graph: &Graph, row: &mut Row, items: &[Item]) {
        let mut first_to_leave = usize::MAX;
        for node in nodes_of(items) {
            let (block, count) = (self.nodes[node].block, row.exits.len());
            for target in graph.edges_of(block).iter().map(|edge| self.node(edge.target)) {
                if self.piece_of(row, target).is_none() {
                    row.exits.push(Some(target));
                }
            }
            row.exits.extend(matches!(graph.block(block).exit, Exit::Return(_)).then_some(None));
            if row.exits.len() > count {
                first_to_leave = first_to_leave.min(self.piece_of(row, node).unwrap_or(0));
            }
        }
        row.exits.sort_unstable();
        row.exits.dedup();
        let mut earliest = Some(first_to_leave);
        for (index, piece) in row.pieces.iter_mut().enumerate().rev() {
            piece.is_tested = piece.is_in_loop || earliest < Some(index);
            earliest = earliest.min(piece.source);
        }
        let exit =
            Piece { stage: row.stages.len(), is_tested: row.exits.len() > 1, ..row.pieces[0] };
        row.pieces.extend(std::iter::repeat_n(exit, row.exits.len()));
    }

    /// Makes the edges that leave a node's piece go to the next stage.
    fn redirect(
        &self,
        m: &mut Module,
        graph: &mut Graph,
        row: &Row,
        node: NodeId,
        result: Option<Value>,
    ) -> Result<()> {
        let (id, own) = (self.nodes[node].block, self.piece_of(row, node).unwrap_or(0));
        let (block, stage) = (*graph.block(id), row.pieces[own].stage + 1);
        m.position = block.position;
        let leaves_for = |target: BlockId| {
            let target = self.node(target);
            match self.piece_of(row, target) {
                None => Some(row.exit(Some(target))),
                Some(piece) if piece != own => Some(piece),
                _ => (row.pieces[own].head == target && row.pieces[own].is_header).then_some(own),
            }
        };
        let start = m.code.len();
        let has_left = match (block.exit, graph.edges_of(id)) {
            (Exit::Return(value), _) => {
                result.zip(value).map(|(result, value)| m.store(result, value)).transpose()?;
                row.choose(m, stage, row.exit(None));
                true
            }
            (Exit::Branch(condition), &[yes, no]) => {
                let pieces = leaves_for(yes.target).zip(leaves_for(no.target));
                if let Some((yes, no)) = pieces {
                    let (yes, no) = (m.int(yes as i32), m.int(no as i32));
                    let chosen = m.select(condition, yes, no)?;
                    m.store(row.variable, chosen)?;
                }
                pieces.is_some()
            }
            _ => false,
        };
        if has_left {
            let detour = graph.add_detour(Span::new(start, m.code.len()), row.block(stage));
            graph.end_with_jump(id, detour);
            return Ok(());
        }
        // A switch's edges to one target are neighbours, and share their detour.
        let mut latest = None;
        for index in block.edges.range() {
            let target = graph.edges[index].target;
            let new = match (latest, leaves_for(target)) {
                (Some((old, new)), _) if old == target => new,
                (_, Some(piece)) => {
                    let detour = row.detour(m, graph, stage, piece);
                    graph.add(detour)
                }
                _ if self.node(target) == row.pieces[own].head => row.pieces[own].block,
                _ => target,
            };
            (graph.edges[index].target, latest) = (new, Some((target, new)));
        }
        Ok(())
    }

    fn build_exits(
        &self,
        m: &mut Module,
        graph: &mut Graph,
        row: &Row,
        result: Option<Value>,
    ) -> Result<()> {
        let mut rest = None;
        for &exit in row.exits.iter().rev() {
            let target = match exit {
                Some(node) => self.nodes[node].block,
                None => {
                    let start = m.code.len();
                    let exit = Exit::Return(result.map(|result| m.load(result)).transpose()?);
                    let code = Span::new(start, m.code.len());
                    graph.add(Block { code, exit, position: m.position, ..Block::default() })
                }
            };
            rest = Some(match rest {
                None => target,
                Some(rest) => {
                    let test = row.test(m, graph, row.exit(exit), [target, rest]);
                    graph.add(test)
                }
            });
        }
        *graph.block_mut(row.block(row.stages.len())) = match rest {
            Some(first) => graph.detour(Span::default(), first),
            None => Block { exit: Exit::Unreachable, ..Block::default() },
        };
        Ok(())
    }
}

fn nodes_of(items: &[Item]) -> impl Iterator<Item = NodeId> {
    items.iter().filter_map(|item| match *item {
        Item::Node(node) | Item::Start(node) | Item::Header(node) => Some(node),
        _ => None,
    })
}
