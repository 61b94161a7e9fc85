//! Writes the steps out as instructions.

use super::outline::Kind;
use super::{Exit, Graph, Structuriser};
use crate::builder::flow::{IN_ORDER, REVERSED};
use crate::error::Result;
use crate::ir::{Module, Op, Span, Type, Value};

/// In place of a range's start on the work stack: close the `If` at the other index.
const CLOSE: usize = usize::MAX;

impl Structuriser {
    /// `self.code` holds the blocks' instructions, which stood in the module from `start` on.
    pub(super) fn emit(
        &mut self,
        m: &mut Module,
        graph: &Graph,
        start: usize,
        result: Type,
    ) -> Result<()> {
        self.weigh_steps(graph);
        self.pairs.clear();
        self.pairs.push((0, self.steps.len()));
        while let Some((mut index, end)) = self.pairs.pop() {
            if index == CLOSE {
                m.mark(Op::End, self.steps[end].value);
            }
            while index < end {
                if let Some(guard) = self.guard_arm(index) {
                    self.emit_guard(m, graph, index, guard, end)?;
                    break;
                }
                self.emit_step(m, graph, index, start)?;
                index += 1;
            }
        }
        let is_open = |node: &super::Node| graph.block(node.block).exit == Exit::Unreachable;
        if m.lacks_return(start..m.code.len(), result) || self.nodes.iter().any(is_open) {
            m.return_zero(result)?;
        }
        Ok(())
    }

    /// Fills in `weight` and `after_exit`.
    fn weigh_steps(&mut self, graph: &Graph) {
        let (mut weight, mut after_exit) = (0, false);
        for index in 0..self.steps.len() {
            (self.steps[index].weight, self.steps[index].after_exit) = (weight, after_exit);
            let step = self.steps[index];
            let block = graph.block(self.nodes[step.node].block);
            let own_weight = match step.kind {
                Kind::Code => block.code.len() + block.stores.len(),
                Kind::Nothing | Kind::Block | Kind::End => 0,
                _ => 1,
            };
            weight += own_weight;
            let opener = &self.steps[step.partner];
            after_exit = match (step.kind, opener.kind) {
                (Kind::Leave, _) => block.exit != Exit::Unreachable,
                (Kind::Break | Kind::Continue | Kind::Return, _) => true,
                (Kind::End, Kind::Block) => after_exit && !opener.is_target,
                (Kind::End, Kind::If { .. }) => {
                    after_exit && opener.middle != index && self.steps[opener.middle].after_exit
                }
                (Kind::End, _) => false,
                _ => after_exit && own_weight == 0,
            };
        }
    }

    /// For an `If` with an arm that never comes back: whether that is the second.
    fn guard_arm(&self, index: usize) -> Option<bool> {
        let step = &self.steps[index];
        if !matches!(step.kind, Kind::If { .. }) || step.middle == step.partner {
            return None;
        }
        let (middle, end) = (&self.steps[step.middle], &self.steps[step.partner]);
        match (middle.after_exit, end.after_exit) {
            (true, true) => Some(2 * (end.weight - middle.weight) < middle.weight - step.weight),
            (false, false) => None,
            (_, second) => Some(second),
        }
    }

    /// Emits `if (guard) { arm }`, and leaves the other arm and the rest of the range for later.
    fn emit_guard(
        &mut self,
        m: &mut Module,
        graph: &Graph,
        index: usize,
        second: bool,
        end: usize,
    ) -> Result<()> {
        let step = self.steps[index];
        self.open_if(m, graph, index, second != (step.kind == Kind::If { negated: true }))?;
        let arms = [(index + 1, step.middle), (step.middle + 1, step.partner)];
        let (guard, other) = (arms[usize::from(second)], arms[usize::from(!second)]);
        self.pairs.extend([(step.partner + 1, end), other, (CLOSE, index), guard]);
        Ok(())
    }

    fn open_if(
        &mut self,
        m: &mut Module,
        graph: &Graph,
        index: usize,
        negated: bool,
    ) -> Result<()> {
        let id = self.nodes[self.steps[index].node].block;
        m.position = graph.block(id).position;
        let condition = match graph.block(id).exit {
            Exit::Matches(selector) => {
                m.op_with(Op::Equal, selector, graph.edges_of(id)[0].label.into())?
            }
            Exit::Branch(condition) => condition,
            _ => m.boolean(true),
        };
        let construct = m.open_if(condition, negated)?;
        if graph.is_loose {
            m[construct].immediate = if graph.is_reversed(id) { REVERSED } else { IN_ORDER };
        }
        self.steps[index].value = construct;
        Ok(())
    }

    fn emit_step(
        &mut self,
        m: &mut Module,
        graph: &Graph,
        index: usize,
        start: usize,
    ) -> Result<()> {
        let step = self.steps[index];
        let block = graph.block(self.nodes[step.node].block);
        let opener = self.steps[step.partner];
        let in_code = |span: Span| span.start as usize - start..span.end as usize - start;
        let mut push = |op, args: &[Value]| m.push(op, Type::VOID, args, 0);
        self.steps[index].value = match (step.kind, block.exit) {
            (Kind::Code, _) => {
                for span in [block.code, block.stores].into_iter().filter(|span| !span.is_empty()) {
                    m.code.extend_from_slice(&self.code[in_code(span)]);
                }
                m.position = block.position;
                return Ok(());
            }
            (Kind::If { negated }, _) => return self.open_if(m, graph, index, negated),
            (Kind::Case, _) => {
                self.emit_case(m, graph, index);
                return Ok(());
            }
            (Kind::Leave, Exit::Return(result)) => push(Op::Return, result.as_slice()),
            (Kind::Leave, Exit::Discard) => push(Op::Discard, &[]),
            (Kind::Return, _) => push(Op::Return, &[]),
            (Kind::Loop, _) => push(Op::Loop, &[]),
            (Kind::Block, _) if step.is_target => push(Op::Block, &[]),
            (Kind::Switch, Exit::Switch(selector)) => push(Op::Switch, &[selector]),
            (Kind::Else, _) => push(Op::Else, &[opener.value]),
            (Kind::Continuing, _) if opener.is_target => push(Op::Continuing, &[opener.value]),
            (Kind::End, _) if opener.kind != Kind::Block || opener.is_target => {
                push(Op::End, &[opener.value])
            }
            (Kind::CaseEnd, _) if !step.after_exit => push(Op::Break, &[opener.value]),
            (Kind::Break, _) => push(Op::Break, &[opener.value]),
            (Kind::Continue, _) => push(Op::Continue, &[opener.value]),
            _ => return Ok(()),
        };
        Ok(())
    }

    fn emit_case(&mut self, m: &mut Module, graph: &Graph, index: usize) {
        let switch = self.steps[self.steps[index].partner];
        let target = self.nodes[self.steps[index].node].block;
        let edges = graph.edges_of(self.nodes[switch.node].block);
        let ty = m.ty(m.arg(switch.value, 0));
        self.labels.clear();
        self.labels.push(switch.value);
        let first = 1 + edges[1..].partition_point(|edge| edge.target < target);
        for edge in edges[first..].iter().take_while(|edge| edge.target == target) {
            self.labels.push(m.literal(ty, edge.label.into()));
        }
        m.push(Op::Case, Type::VOID, &self.labels, (edges[0].target == target).into());
    }
}
