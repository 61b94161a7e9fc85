//! Finds the regions that would nest too deep, and gives them the flat form.
//!
//! Depth is counted as Mesa's software drivers do, which go wrong from about 80: each `else if` is
//! a level, and so is each early exit for all that follows it. Loops and `Block`s count for more,
//! since an exit takes a flag for each that it crosses.

use std::ops::Range;

use super::flat::Item;
use super::outline::{Kind, Step};
use super::{Exit, Graph, Structuriser};
use crate::error::Result;
use crate::ir::Module;

/// It leaves room for what passes add, and for calls.
const LIMIT: u32 = 56;
/// No function with so few nodes comes near Mesa's limit.
const FEW_NODES: usize = 16;
/// How deep the loops of a flat region nest, before those further in become part of them.
const FLAT_LOOPS: usize = 4;

/// How much structure the flat form keeps.
#[derive(Debug, Clone, Copy)]
pub(super) struct Attempt {
    /// The levels around a region.
    outside: u32,
    /// The height of a construct without exits that is never cut.
    whole: u32,
    /// The other branches in one piece.
    branches: u32,
}

/// The second is for what the first leaves too deep.
pub(super) const ATTEMPTS: [Attempt; 2] =
    [Attempt { outside: 6, whole: 15, branches: 5 }, Attempt { outside: 0, whole: 0, branches: 1 }];

#[derive(Debug, Clone, Copy, Default)]
struct Measure {
    depth: u32,
    /// For a construct that is left only at its end: how deep it goes below its surroundings.
    height: Option<u32>,
    /// For a construct: its place among the open ones, counted from 1.
    level: u32,
}

#[derive(Debug, Clone, Copy)]
struct Open {
    outside: u32,
    deepest: u32,
    /// Two bits for each level that is left from in here, for `break` and `continue`.
    exits: u128,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For each step.
    measures: Vec<Measure>,
    open: Vec<Open>,
}

/// The levels that the step opens.
fn cost(step: &Step) -> u32 {
    match step.kind {
        Kind::If { .. } => 1,
        Kind::Switch => 2,
        Kind::Loop => 3,
        Kind::Block if step.is_target => 6,
        _ => 0,
    }
}

fn exit_bit(level: u32, continues: bool) -> u128 {
    1 << (2 * level + u32::from(continues)).min(u128::BITS - 1)
}

impl Structuriser {
    /// Returns whether there were any.
    pub(super) fn flatten_deep_regions(
        &mut self,
        m: &mut Module,
        graph: &mut Graph,
        attempt: Attempt,
    ) -> Result<bool> {
        let limit = self.depth_limit.unwrap_or(LIMIT);
        if self.nodes.len() <= FEW_NODES || self.measure_depth(graph) <= limit {
            return Ok(false);
        }
        let (mut regions, mut start) = (Vec::new(), 0);
        let is_inside = |measure: &Measure| measure.depth > attempt.outside;
        for run in self.depths.measures.chunk_by(|a, b| is_inside(a) == is_inside(b)) {
            if run.iter().any(|measure| measure.depth > limit) {
                regions.push(self.list_items(m, graph, start..start + run.len(), attempt));
            }
            start += run.len();
        }
        for items in regions.iter().filter(|items| !items.is_empty()) {
            self.flatten(m, graph, items)?;
        }
        Ok(true)
    }

    /// Returns the greatest depth.
    fn measure_depth(&mut self, graph: &Graph) -> u32 {
        let Scratch { measures, open } = &mut self.depths;
        measures.clear();
        open.clear();
        let (mut depth, mut current) = (0, Open { outside: 0, deepest: 0, exits: 0 });
        for step in &self.steps {
            let opener = &self.steps[step.partner];
            match step.kind {
                Kind::End if cost(opener) > 0 => {
                    let (closed, level) = (current, open.len() as u32);
                    let exits = closed.exits & (exit_bit(level, false) - 1);
                    current = open.pop().unwrap_or(closed);
                    current.exits |= exits;
                    current.deepest = current.deepest.max(closed.deepest);
                    measures[step.partner].height =
                        (exits == 0).then_some(closed.deepest - closed.outside);
                    measures.push(measures[step.partner]);
                    // After a loop, switch or block, each exit that is under way has its own test.
                    let is_if = matches!(opener.kind, Kind::If { .. });
                    let guards = if is_if { u32::from(exits != 0) } else { exits.count_ones() };
                    depth = closed.outside + guards;
                    continue;
                }
                Kind::Else | Kind::Case | Kind::Continuing => depth = measures[step.partner].depth,
                Kind::Break | Kind::Continue => {
                    let level = measures[step.partner].level;
                    current.exits |= exit_bit(level, step.kind == Kind::Continue);
                }
                Kind::Return => current.exits |= 1,
                Kind::Leave => {
                    let exit = graph.block(self.nodes[step.node].block).exit;
                    current.exits |= u128::from(matches!(exit, Exit::Return(_)));
                }
                _ if cost(step) > 0 => {
                    open.push(current);
                    current = Open { outside: depth, deepest: depth, exits: 0 };
                    depth += cost(step);
                }
                _ => {}
            }
            current.deepest = current.deepest.max(depth);
            measures.push(Measure { depth, height: None, level: open.len() as u32 });
        }
        current.deepest
    }

    fn list_items(
        &self,
        m: &Module,
        graph: &Graph,
        steps: Range<usize>,
        attempt: Attempt,
    ) -> Vec<Item> {
        // How many of the region's steps before each one converge.
        let mut converging = vec![0];
        for step in &self.steps[steps.clone()] {
            let converges = step.kind == Kind::Code && self.converges(m, graph, step.node);
            converging.push(converging[converging.len() - 1] + u32::from(converges));
        }
        let (mut items, mut branches) = (Vec::new(), 0);
        // The steps of the latest construct that stays whole, and of the loop that takes in others.
        let (mut whole, mut merging) = (0..0, 0..0);
        let (mut loops, mut header, mut may_cut) = (Vec::new(), None, true);
        for index in steps.clone() {
            let step = &self.steps[index];
            let is_small = self.depths.measures[index].height.is_some_and(|it| it <= attempt.whole);
            match step.kind {
                Kind::Code => {
                    let starts = may_cut && branches >= attempt.branches;
                    items.push(match header.take() {
                        Some(node) => Item::Header(node),
                        None if starts => Item::Start(step.node),
                        None => Item::Node(step.node),
                    });
                    branches = if starts { 0 } else { branches };
                    may_cut = !whole.contains(&index);
                }
                _ if whole.contains(&index) => may_cut |= index + 1 == whole.end,
                _ if cost(step) > 0 && is_small => {
                    whole = index..step.partner + 1;
                    // A loop's first node comes after its opener, and other constructs' before.
                    may_cut &= step.kind == Kind::Loop;
                }
                Kind::If { .. } | Kind::Switch => branches += 1,
                Kind::Loop => {
                    (header, branches) = (Some(step.node), 0);
                    if merging.contains(&index) {
                        continue;
                    }
                    items.push(Item::Open);
                    loops.push(step.partner);
                    // Invocations do not wait for each other after a loop that is part of another.
                    let [first, last] =
                        [index, step.partner].map(|it| converging[it - steps.start]);
                    if loops.len() >= FLAT_LOOPS && first == last {
                        merging = index..step.partner;
                    }
                }
                Kind::End if loops.last() == Some(&index) => {
                    loops.pop();
                    items.push(Item::Close);
                    branches = 0;
                }
                _ => {}
            }
        }
        items
    }
}
