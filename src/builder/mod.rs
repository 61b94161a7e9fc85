//! Making a module from blocks and jumps. Front ends emit instructions through the module's own
//! checked methods, and leave control flow to this.

mod structurise;

use crate::error::{Result, ensure};
use crate::ir::validate::CallOrder;
use crate::ir::{Flags, FunctionId, Module, Op, Scopes, Span, Type, Value};
use structurise::Structuriser;

/// A basic block of the function being built. The first one made is the entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) struct BlockId(pub u32);

/// How a block ends. Those that go on take their targets from the block's edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Exit {
    #[default]
    Missing,
    Jump,
    /// To the first edge if true, else to the second.
    Branch(Value),
    /// To the edge with the selector's label, else to the first.
    Switch(Value),
    Return(Option<Value>),
    Discard,
    Unreachable,
}

/// Where the source says that the paths from a block meet again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Merge {
    #[default]
    Unknown,
    Selection(BlockId),
    Loop(BlockId),
}

#[derive(Debug, Clone, Copy, Default)]
struct Edge {
    target: BlockId,
    label: u32,
}

#[derive(Debug, Clone, Copy, Default)]
struct Block {
    code: Span,
    /// Stores for its successors' variables, which follow the code.
    stores: Span,
    exit: Exit,
    edges: Span,
    merge: Merge,
    /// The source position of the exit.
    position: u32,
    /// Its place in the source, counted from 1.
    sequence: u32,
}

/// A function as a graph. Code is in spans of the module's.
#[derive(Debug, Default)]
struct Graph {
    blocks: Vec<Block>,
    edges: Vec<Edge>,
}

impl Graph {
    fn add(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId(self.blocks.len() as u32 - 1)
    }

    fn block(&self, id: BlockId) -> &Block {
        &self.blocks[id.0 as usize]
    }

    fn block_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.0 as usize]
    }

    fn edges_of(&self, id: BlockId) -> &[Edge] {
        &self.edges[self.block(id).edges.range()]
    }

    /// Adds a block that only makes some stores and jumps on.
    fn add_detour(&mut self, stores: Span, target: BlockId) -> BlockId {
        self.edges.push(Edge { target, label: 0 });
        let edges = Span::new(self.edges.len() - 1, self.edges.len());
        let sequence = self.block(target).sequence;
        self.add(Block { stores, exit: Exit::Jump, edges, sequence, ..Block::default() })
    }

    fn retarget(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        let edges = self.block(from).edges.range();
        for edge in self.edges[edges].iter_mut().filter(|edge| edge.target == old) {
            edge.target = new;
        }
    }
}

/// A value that a variable takes when control goes from one block to another.
#[derive(Debug, Clone, Copy)]
struct Move {
    from: BlockId,
    to: BlockId,
    variable: Value,
    value: Value,
}

#[derive(Debug, Default)]
pub(crate) struct Builder {
    graph: Graph,
    moves: Vec<Move>,
    current: Option<BlockId>,
    started: u32,
    function_start: usize,
    structuriser: Structuriser,
    scopes: Scopes,
    call_order: CallOrder,
}

impl Builder {
    pub fn begin_module(&mut self, m: &mut Module) {
        m.reset();
        self.scopes.reset();
        self.current = None;
    }

    pub fn end_module(&mut self, m: &mut Module) -> Result<()> {
        m.position = 0;
        m.check_size()?;
        self.call_order.update(m)
    }

    pub fn begin_function(&mut self, m: &Module) {
        self.graph.blocks.clear();
        self.graph.edges.clear();
        self.moves.clear();
        self.started = 0;
        self.function_start = m.code.len();
    }

    pub fn new_block(&mut self) -> BlockId {
        self.graph.add(Block::default())
    }

    pub fn current_block(&self) -> Option<BlockId> {
        self.current
    }

    /// What is emitted from here to the next exit belongs to this block.
    pub fn begin_block(&mut self, m: &Module, id: BlockId) -> Result<()> {
        ensure!(self.current.is_none(), "the block before has no branch or return");
        let edge_count = self.graph.edges.len();
        let block = self.graph.block_mut(id);
        ensure!(block.sequence == 0, "a block is defined twice");
        self.started += 1;
        block.sequence = self.started;
        block.code.start = m.code.len() as u32;
        block.edges = Span::new(edge_count, edge_count);
        self.current = Some(id);
        Ok(())
    }

    pub fn set_merge(&mut self, merge: Merge) {
        if let Some(id) = self.current {
            self.graph.block_mut(id).merge = merge;
        }
    }

    /// Adds a successor for the coming exit. The label matters to a switch only.
    pub fn add_edge(&mut self, target: BlockId, label: u32) {
        self.graph.edges.push(Edge { target, label });
    }

    pub fn end_block(&mut self, m: &Module, exit: Exit) -> Result<()> {
        if let Exit::Branch(operand) | Exit::Switch(operand) = exit {
            let op = if matches!(exit, Exit::Branch(_)) { Op::If } else { Op::Switch };
            m.result_type(op, Type::VOID, &[operand], 0)?;
        }
        ensure!(self.current.is_some(), "a branch or return outside a block");
        let edge_count = self.graph.edges.len() as u32;
        let block = self.graph.block_mut(self.current.take().unwrap_or_default());
        block.code.end = m.code.len() as u32;
        block.edges.end = edge_count;
        block.exit = exit;
        block.position = m.position;
        if let Exit::Switch(_) = exit {
            let edges = block.edges.range();
            let cases = &mut self.graph.edges[edges][1..];
            cases.sort_unstable_by_key(|edge| edge.label);
            let distinct = cases.windows(2).all(|pair| pair[0].label != pair[1].label);
            ensure!(distinct, "a label is given twice");
        }
        Ok(())
    }

    /// Gives a variable a value on the way from one block to another. All moves on an edge act at
    /// once. `to` must load the variable first thing, and nothing else may store to it.
    pub fn add_move(&mut self, from: BlockId, to: BlockId, variable: Value, value: Value) {
        self.moves.push(Move { from, to, variable, value });
    }

    pub fn end_function(&mut self, m: &mut Module, function: FunctionId) -> Result<()> {
        ensure!(self.current.is_none(), "the last block has no branch or return");
        ensure!(self.started > 0, "a function without a body");
        let defined = self.started as usize == self.graph.blocks.len();
        ensure!(defined, "a branch to a block that the function does not have");
        let start = self.function_start;
        match self.graph.blocks[..] {
            [Block { exit: Exit::Return(result), .. }] => {
                if result.is_some() {
                    m.push(Op::Return, Type::VOID, result.as_slice(), 0);
                }
            }
            _ => {
                self.place_moves(m)?;
                self.structuriser.run(m, &mut self.graph, start, m.function(function).result)?;
                self.scopes.repair(m, start)?;
            }
        }
        m.functions[function.index()].body = Span::new(start, m.code.len());
        Ok(())
    }

    /// Turns moves into stores. A store may come early, before a branch that goes elsewhere, since
    /// the variable is read only on arrival. That keeps cases and loop conditions in shape.
    fn place_moves(&mut self, m: &mut Module) -> Result<()> {
        let graph = &mut self.graph;
        // Counters go last, where a `for` statement can take them.
        let is_counter =
            |m: &Module, variable| m.ty(variable).is_scalar() && m.ty(variable).is_integer();
        let is_late = |graph: &Graph, step: &Move| {
            let (from, to) = (graph.block(step.from), graph.block(step.to));
            matches!(from.exit, Exit::Branch(_)) && to.sequence > from.sequence
        };
        self.moves.sort_unstable_by_key(|step| {
            (step.from, is_late(graph, step), step.to, is_counter(m, step.variable), step.variable)
        });
        for step in &self.moves {
            m[step.variable].flags |= Flags::EDGE;
        }
        for moves in self.moves.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            let Move { from, to, .. } = moves[0];
            let is_edge = graph.edges_of(from).iter().any(|edge| edge.target == to);
            ensure!(is_edge, "a value comes from a block that does not branch there");
            let (late, start) = (is_late(graph, &moves[0]), m.code.len());
            m.position = graph.block(from).position;
            for step in moves {
                if !late && graph.block(from).exit != Exit::Jump {
                    m[step.variable].flags -= Flags::EDGE;
                }
                let store = m.store(step.variable, step.value)?;
                m[store].flags |= Flags::EDGE;
            }
            let stores = Span::new(start, m.code.len());
            if late {
                let detour = graph.add_detour(stores, to);
                graph.retarget(from, to, detour);
            } else {
                let all = &mut graph.block_mut(from).stores;
                *all = if all.is_empty() { stores } else { Span { end: stores.end, ..*all } };
            }
        }
        Ok(())
    }
}
