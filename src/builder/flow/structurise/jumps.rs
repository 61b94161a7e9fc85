//! Drops each jump that goes where falling through would, and spells the others.
//!
//! A destination is the index of the next step that does something, so that two places between
//! which nothing happens are equal.

use super::outline::Kind;
use super::{Exit, Graph, Placement, Structuriser};

impl Structuriser {
    pub(super) fn drop_needless_jumps(&mut self, graph: &Graph, returns_void: bool) {
        let function_end = self.steps.len();
        self.spelled_by.clear();
        self.spelled_by.resize(function_end + 1, None);
        // The open constructs, each with what `spelled_by` had for its destination before.
        let mut open = std::mem::take(&mut self.pairs);
        open.clear();
        // The open loops and switches.
        self.worklist.clear();
        let mut next = function_end;
        for index in (0..function_end).rev() {
            let step = self.steps[index];
            let block = graph.block(self.nodes[step.node].block);
            match step.kind {
                Kind::Code if block.code.is_empty() && block.stores.is_empty() => {}
                Kind::Leave if block.exit == Exit::Unreachable => {}
                Kind::Leave if block.exit == Exit::Return(None) => {
                    self.steps[index].kind =
                        if next == function_end { Kind::Nothing } else { Kind::Return };
                    next = function_end;
                }
                Kind::End => {
                    let opener = step.partner;
                    self.steps[opener].destination = next;
                    let before = self.spelled_by[next];
                    open.push((next, before.unwrap_or(usize::MAX)));
                    match self.steps[opener].kind {
                        Kind::Block => self.spelled_by[next] = before.or(Some(opener)),
                        Kind::Loop | Kind::Switch => {
                            self.spelled_by[next] = Some(opener);
                            self.worklist.push(opener);
                        }
                        _ => next = self.arm_end(index, function_end),
                    }
                    if self.steps[opener].kind == Kind::Loop {
                        next = opener;
                        self.set_continue(opener, opener);
                    }
                }
                Kind::Else => next = self.arm_end(index, function_end),
                Kind::CaseEnd => next = self.steps[step.partner].destination,
                Kind::Continuing => self.set_continue(step.partner, next),
                Kind::If { .. } | Kind::Block | Kind::Loop | Kind::Switch => {
                    if let Some((destination, before)) = open.pop() {
                        self.spelled_by[destination] = (before != usize::MAX).then_some(before);
                    }
                    if matches!(step.kind, Kind::Loop | Kind::Switch) {
                        self.worklist.pop();
                    }
                    if step.kind == Kind::Loop {
                        self.spelled_by[index] = None;
                    }
                    if step.kind != Kind::Block {
                        next = index;
                    }
                }
                Kind::Jump { back } => {
                    let destination = self.destination_of(index, back);
                    match destination == next {
                        true => self.steps[index].kind = Kind::Nothing,
                        false => self.spell_jump(
                            index,
                            destination,
                            returns_void && destination == function_end,
                        ),
                    }
                    next = destination;
                }
                _ => next = index,
            }
        }
        self.pairs = open;
    }

    /// A loop keeps the destination of its `continue` in `middle`.
    fn set_continue(&mut self, opener: usize, destination: usize) {
        self.steps[opener].middle = destination;
        self.spelled_by[destination] = Some(opener);
    }

    /// Where falling off the arm that ends at this step leads. An early `return` or `continue` of
    /// the source is worth keeping, so for such an arm it is a place that no jump names.
    fn arm_end(&self, index: usize, function_end: usize) -> usize {
        let destination = self.steps[self.steps[index].partner].destination;
        let innermost = self.worklist.last().map(|&opener| &self.steps[opener]);
        let continues =
            innermost.is_some_and(|step| step.kind == Kind::Loop && step.middle == destination);
        let is_plain_exit = continues || destination == function_end;
        if self.steps[index].keeps_exit && is_plain_exit { index } else { destination }
    }

    fn destination_of(&self, jump: usize, back: bool) -> usize {
        let target = &self.nodes[self.steps[jump].node];
        match target.in_loop {
            _ if back => self.steps[target.loop_label].middle,
            Some(header) if target.placement == Placement::Continuing => {
                self.steps[self.nodes[header].loop_label].middle
            }
            _ => self.steps[target.label].destination,
        }
    }

    fn spell_jump(&mut self, jump: usize, destination: usize, can_return: bool) {
        let construct = self.spelled_by[destination];
        if can_return && (construct.is_none() || construct != self.worklist.last().copied()) {
            self.steps[jump].kind = Kind::Return;
            return;
        }
        let construct = construct.unwrap_or_default();
        let opener = &mut self.steps[construct];
        let continues = opener.kind == Kind::Loop && opener.middle == destination;
        opener.is_target |= continues || opener.kind == Kind::Block;
        self.steps[jump].kind = if continues { Kind::Continue } else { Kind::Break };
        self.steps[jump].partner = construct;
    }
}
