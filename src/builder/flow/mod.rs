//! Making a module from blocks and jumps. Front ends emit instructions through the module's own
//! checked methods, and leave control flow to this.

mod bypass;
mod dominance;
mod moves;
mod simplify;
mod structurise;

use crate::error::{Result, ensure};
use crate::ir::validate::CallOrder;
use crate::ir::{Dialect, FunctionId, Module, Op, Scopes, Span, Table, Type, Value};
use crate::limits::Allowance;
use structurise::Structuriser;

/// The immediate of an `If` from a loose graph: whether the source has the code for a true or for
/// a false condition first. The statements may not show it, as when an arm only breaks.
pub(crate) const IN_ORDER: u64 = 1;
pub(crate) const REVERSED: u64 = 2;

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
    /// To the first edge if the selector is its label, else to the second. Not for front ends.
    Matches(Value),
    Return(Option<Value>),
    Discard,
    Unreachable,
}

impl Exit {
    /// The edge that a branch or a switch takes for a selector with these bits.
    fn edge_taken(self, edges: &[Edge], bits: u64) -> usize {
        match self {
            Self::Branch(_) => usize::from(bits == 0),
            _ => edges.iter().rposition(|edge| u64::from(edge.label) == bits).unwrap_or(0),
        }
    }
}

/// Where the source says that the paths from a block meet again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Merge {
    #[default]
    Unknown,
    Selection(BlockId),
    Loop(BlockId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Role {
    #[default]
    Plain,
    /// See `Flow::set_fence`.
    Fence,
    /// It stands in no construct.
    TopLevel,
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
    is_detour: bool,
    role: Role,
    /// For a branch of code that was structured before: `Graph::is_reversed` in the first source.
    was_reversed: Option<bool>,
    /// A jump leads back to it.
    is_reentered: bool,
    /// What `bypass` finds out.
    predecessors: u32,
    latest_predecessor: Option<BlockId>,
    has_moves: bool,
    absorbed_by: Option<BlockId>,
    must_stay: bool,
    is_bypassed: bool,
}

impl Block {
    fn only_discards(&self) -> bool {
        self.is_empty() && self.exit == Exit::Discard
    }

    fn only_returns(&self) -> bool {
        self.is_empty() && self.exit == Exit::Return(None)
    }

    fn is_empty(&self) -> bool {
        self.code.is_empty() && self.stores.is_empty()
    }
}

/// A function as a graph. Code is in spans of the module's.
#[derive(Debug, Default)]
struct Graph {
    blocks: Vec<Block>,
    edges: Vec<Edge>,
    /// Its shape is that of jumps, not of statements that someone wrote, and need not be kept.
    is_loose: bool,
    has_fences: bool,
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

    /// The second of a block's two targets comes first in the source, and should do so in the text.
    fn is_reversed(&self, id: BlockId) -> bool {
        let sequence = |edge: &Edge| self.block(edge.target).sequence;
        let is_so = matches!(self.edges_of(id), [yes, no] if sequence(no) < sequence(yes));
        self.is_loose && self.block(id).was_reversed.unwrap_or(is_so)
    }

    /// The blocks that there are now.
    fn ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }

    fn add_edges<const N: usize>(&mut self, edges: [Edge; N]) -> Span {
        self.edges.extend(edges);
        Span::new(self.edges.len() - N, self.edges.len())
    }

    /// A block that only makes some stores and jumps on.
    fn detour(&mut self, stores: Span, target: BlockId) -> Block {
        let edges = self.add_edges([Edge { target, label: 0 }]);
        let sequence = self.block(target).sequence;
        Block { stores, exit: Exit::Jump, edges, sequence, is_detour: true, ..Block::default() }
    }

    fn add_detour(&mut self, stores: Span, target: BlockId) -> BlockId {
        let detour = self.detour(stores, target);
        self.add(detour)
    }

    fn end_with_jump(&mut self, from: BlockId, target: BlockId) {
        let edges = self.add_edges([Edge { target, label: 0 }]);
        let block = self.block_mut(from);
        (block.exit, block.edges) = (Exit::Jump, edges);
    }

    fn retarget(&mut self, from: BlockId, old: BlockId, new: BlockId) {
        let edges = self.block(from).edges.range();
        for edge in self.edges[edges].iter_mut().filter(|edge| edge.target == old) {
            edge.target = new;
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    graph: Graph,
    moves: Vec<moves::Move>,
    use_counts: Table<u32>,
    shortcuts: Vec<bypass::Shortcut>,
    current: Option<BlockId>,
    started: u32,
    function_start: usize,
    structuriser: Structuriser,
    scopes: Scopes,
    call_order: CallOrder,
}

impl Flow {
    pub fn begin_module(&mut self, m: &mut Module, allowance: Allowance) {
        m.reset();
        m.allowance = allowance;
        self.resume_module();
    }

    /// Gets ready for more functions of a module that was finished, here or elsewhere.
    pub fn resume_module(&mut self) {
        self.scopes.reset();
        self.use_counts.reset(0);
        self.current = None;
    }

    /// Asks for flatter code than usual, in the levels that `structurise::depth` counts.
    pub fn limit_depth(&mut self, levels: u32) {
        self.structuriser.depth_limit = Some(levels);
    }

    pub fn end_module(&mut self, m: &mut Module) -> Result<()> {
        m.position = 0;
        m.declared_members +=
            m.pointees.iter().map(|it| m.traits(it.ty).parts as usize).sum::<usize>();
        m.check_size()?;
        self.call_order.update(m)
    }

    pub fn begin_function(&mut self, m: &Module) {
        self.graph.blocks.clear();
        self.graph.edges.clear();
        self.graph.has_fences = false;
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

    /// The present block will branch as an `If` does that was structured here before.
    pub fn recall_order(&mut self, m: &Module, construct: Value) {
        if let Some(id) = self.current {
            let bits = m[construct].immediate;
            self.graph.block_mut(id).was_reversed = (bits != 0).then_some(bits == REVERSED);
        }
    }

    /// The present block's code has to run at the top level, before any return. Each invocation
    /// waits there, also one whose path has no such block: for the first of its path at the first.
    pub fn set_fence(&mut self) {
        if let Some(id) = self.current {
            self.graph.block_mut(id).role = Role::Fence;
            self.graph.has_fences = true;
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
                if !self.moves.is_empty() {
                    self.find_shortcuts(m);
                    self.place_moves(m)?;
                    self.take_shortcuts();
                }
                self.graph.is_loose = m.dialect == Dialect::Guest
                    || self.graph.has_fences
                    || self.graph.blocks.iter().all(|block| block.merge == Merge::Unknown);
                self.structuriser.run(m, &mut self.graph, start, m.function(function).result)?;
                self.scopes.repair(m, start)?;
            }
        }
        m.functions[function.index()].body = Span::new(start, m.code.len());
        Ok(())
    }
}
