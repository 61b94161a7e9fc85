//! Values that pass from block to block, as stores to variables.

use super::{BlockId, Exit, Flow, Graph};
use crate::error::{Result, ensure};
use crate::ir::{Flags, Module, Op, Span, Value};

/// The most variables of a block that only hands them on.
const RELAY_LIMIT: usize = 32;

/// A value that a variable takes when control goes from one block to another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Move {
    pub from: BlockId,
    pub to: BlockId,
    pub variable: Value,
    pub value: Value,
    /// The variable takes only this part of the value.
    pub part: Option<u32>,
    /// What the moves were last sorted by.
    rank: u128,
}

impl Move {
    /// The store gets a block of its own on the edge. Otherwise it comes before the branch, even if
    /// that goes elsewhere, which is right since the variable is read only on arrival, and keeps
    /// cases and loop conditions in shape.
    fn is_on_edge(&self, graph: &Graph) -> bool {
        let (from, to) = (graph.block(self.from), graph.block(self.to));
        match from.exit {
            Exit::Jump => false,
            _ if from.is_bypassed || to.is_bypassed => true,
            exit => matches!(exit, Exit::Branch(_)) && to.sequence > from.sequence,
        }
    }
}

/// Works each key out once.
pub(super) fn sort_moves(moves: &mut [Move], key: impl Fn(&Move) -> [u32; 4]) {
    for step in &mut *moves {
        step.rank = key(step).into_iter().fold(0, |rank, part| rank << 32 | u128::from(part));
    }
    moves.sort_unstable_by_key(|step| step.rank);
}

impl Flow {
    /// Gives a variable a value, or a part of one, on the way from one block to another. All moves on
    /// an edge act at once. `to` must load the variable first thing, and nothing else may store to it.
    pub fn add_move(
        &mut self,
        m: &Module,
        [from, to]: [BlockId; 2],
        variable: Value,
        value: Value,
        part: Option<u32>,
    ) {
        let (value, part) = match part {
            Some(part) if m[value].op == Op::Construct => (m.arg(value, part as usize), None),
            _ => (value, part),
        };
        self.moves.push(Move { from, to, variable, value, part, rank: 0 });
    }

    /// Where a block only hands a variable on to the next join, its predecessors store to that
    /// join's variable. The block is then empty, so a long `else if` chain does not nest.
    pub(super) fn skip_relays(&mut self, m: &mut Module) {
        self.count_uses(m);
        let graph = &self.graph;
        let sequence = |block| graph.block(block).sequence;
        // Outer joins first, so that a whole chain ends up with the last one's variable.
        sort_moves(&mut self.moves, |step| [!sequence(step.to), step.variable.0, 0, 0]);
        let mut relayed = 0;
        for index in 0..self.moves.len() {
            let step = self.moves[index];
            let relay = graph.block(step.from);
            let code = &m.code[relay.code.range()];
            let only_loads = |&value: &Value| {
                m[value].op == Op::Nop
                    || m[value].op == Op::Load && m[m.arg(value, 0)].op == Op::Local
            };
            if relay.exit != Exit::Jump
                || sequence(step.to) <= relay.sequence
                || graph.block(step.to).must_stay
                || self.use_counts[step.value] != 1
                || step.part.is_some()
                || code.len() > RELAY_LIMIT
                || !code.contains(&step.value)
                || !code.iter().all(only_loads)
            {
                continue;
            }
            let inner = m.arg(step.value, 0);
            let first = self.moves.partition_point(|other| sequence(other.to) > relay.sequence);
            let count = self.moves[first..].partition_point(|other| other.to == step.from);
            let is_inner = |other: &&Move| other.variable == inner;
            let is_direct = |other: &Move| {
                sequence(other.from) < relay.sequence
                    && !matches!(graph.block(other.from).exit, Exit::Switch(_))
            };
            let sources = || self.moves[first..first + count].iter().filter(is_inner);
            if m[inner].name.is_some() || sources().next().is_none() || !sources().all(is_direct) {
                continue;
            }
            for other in
                self.moves[first..first + count].iter_mut().filter(|other| other.variable == inner)
            {
                other.variable = step.variable;
            }
            // Marks the move, and its load, as gone.
            self.moves[index].value = step.variable;
            (m[step.value].op, m[step.value].arg_count) = (Op::Nop, 0);
            relayed += 1;
        }
        if relayed > 0 {
            self.moves.retain(|step| step.value != step.variable);
            for block in &mut self.graph.blocks {
                if m.code[block.code.range()].iter().all(|&value| m[value].op == Op::Nop) {
                    block.code = Span::default();
                }
            }
        }
    }

    /// A value belongs to one function, so counts from earlier ones do no harm.
    fn count_uses(&mut self, m: &Module) {
        self.use_counts.grow(m.insts.len());
        let operands =
            m.code[self.function_start..].iter().flat_map(|&value| m.args(value)).copied();
        let exits = self.graph.blocks.iter().filter_map(|block| match block.exit {
            Exit::Branch(value) | Exit::Switch(value) | Exit::Return(Some(value)) => Some(value),
            _ => None,
        });
        for value in operands.chain(exits).chain(self.moves.iter().map(|step| step.value)) {
            self.use_counts[value] += 1;
        }
    }

    pub(super) fn place_moves(&mut self, m: &mut Module) -> Result<()> {
        let graph = &mut self.graph;
        let edge =
            |graph: &Graph, step: &Move| (step.from, step.is_on_edge(graph).then_some(step.to));
        // Counters go last, where a `for` statement can take them.
        let is_counter = |variable| m.ty(variable).is_scalar() && m.ty(variable).is_integer();
        sort_moves(&mut self.moves, |step| {
            let to = edge(graph, step).1.map_or(0, |to| to.0 + 1);
            [step.from.0, to, is_counter(step.variable).into(), step.variable.0]
        });
        for step in &self.moves {
            m[step.variable].flags |= Flags::REPEATABLE;
        }
        let mut rest = &mut self.moves[..];
        while let Some(first) = rest.first() {
            let (from, to) = edge(graph, first);
            let count = rest.iter().take_while(|step| edge(graph, step) == (from, to)).count();
            let moves;
            (moves, rest) = rest.split_at_mut(count);
            let stores = store_at_once(m, graph, moves)?;
            match to {
                Some(to) => {
                    let detour = graph.add_detour(stores, to);
                    graph.retarget(from, to, detour);
                }
                None => graph.block_mut(from).stores = stores,
            }
        }
        Ok(())
    }
}

fn store_at_once(m: &mut Module, graph: &Graph, moves: &mut [Move]) -> Result<Span> {
    let (start, from) = (m.code.len(), graph.block(moves[0].from));
    m.position = from.position;
    for step in &mut *moves {
        let is_edge = graph.edges_of(step.from).iter().any(|edge| edge.target == step.to);
        ensure!(is_edge, "a value comes from a block that does not branch there");
        if let Some(part) = step.part {
            step.value = m.extract(step.value, part)?;
        }
    }
    for (index, step) in moves.iter().enumerate() {
        if from.exit != Exit::Jump && !step.is_on_edge(graph) {
            m[step.variable].flags -= Flags::REPEATABLE;
        }
        let store = m.store(step.variable, step.value)?;
        m[store].flags.set(Flags::SIMULTANEOUS, index > 0);
    }
    Ok(Span::new(start, m.code.len()))
}
