//! Finds `for`, `while`, `do` and `else if` in the list of statements.

use super::{Form, Kind, LoopHeader, Planner, Statement};
use crate::ir::{Module, Op, Value};

impl Planner {
    fn op_at(&self, m: &Module, index: usize) -> Option<Op> {
        self.statements.get(index).map(|statement| m[statement.value].op)
    }

    pub(super) fn choose_forms(&mut self, m: &Module) {
        // The openers, each followed by the first statement of its present arm.
        self.stack.clear();
        for index in 0..self.statements.len() {
            let statement = self.statements[index];
            let op = m[statement.value].op;
            match (statement.kind, self.stack.last().copied()) {
                (Kind::Plain, _) if op.opens_construct() => self.stack.extend([index, index]),
                (Kind::Plain, Some(_)) if op.starts_arm() => {
                    self.stack.pop();
                    self.stack.push(index);
                }
                (Kind::Plain, Some(arm)) if op == Op::End => {
                    self.stack.pop();
                    let opener = self.stack.pop().unwrap_or(arm);
                    self.statements[opener].end = index;
                    self.close(m, opener, arm, index);
                }
                (Kind::Plain, _) if op == Op::Continue => {
                    self.slots[m.arg(statement.value, 0)].is_continued = true
                }
                (Kind::Plain, _) => {
                    self.statements[index].is_hidden = self.is_self_assignment(m, statement.value)
                }
                (_, arm) => {
                    let declared = if statement.kind == Kind::Initialize {
                        m.arg(statement.value, 0)
                    } else {
                        statement.value
                    };
                    self.slots[declared].declared_at = index as u32;
                    if let Some(case) = arm.filter(|&arm| self.op_at(m, arm) == Some(Op::Case)) {
                        self.statements[case].kind = Kind::BracedCase;
                    }
                }
            }
        }
    }

    fn is_self_assignment(&self, m: &Module, store: Value) -> bool {
        m[store].op == Op::Store && {
            let stored = m.arg(store, 1);
            m[stored].op == Op::Load
                && self.form(stored) == Form::Folded
                && m.arg(stored, 0) == m.arg(store, 0)
                && m[m.arg(store, 0)].op == Op::Local
        }
    }

    /// `arm` is the statement that starts the construct's last arm.
    fn close(&mut self, m: &Module, opener: usize, arm: usize, end: usize) {
        match self.op_at(m, arm) {
            Some(Op::Else)
                if self.op_at(m, arm + 1) == Some(Op::If)
                    && self.statements[arm + 1].end == end - 1 =>
            {
                self.statements[arm].kind = Kind::ElseIf;
                self.statements[arm + 1].is_hidden = true;
                self.statements[end - 1].is_hidden = true;
            }
            Some(Op::Loop | Op::Continuing) => {
                let header = self.loop_header(m, opener, arm, end);
                let tests = [header.test_before, header.test_after]
                    .into_iter()
                    .flatten()
                    .flat_map(|test| test..test + 3);
                for index in tests
                    .chain(header.init)
                    .chain(header.steps.clone())
                    .chain((arm != opener).then_some(arm))
                {
                    self.statements[index].is_hidden = true;
                }
                self.statements[opener].kind = Kind::Loop(self.loops.len());
                self.statements[end].kind = Kind::Loop(self.loops.len());
                self.loops.push(header);
            }
            _ => {}
        }
    }

    fn loop_header(&self, m: &Module, opener: usize, arm: usize, end: usize) -> LoopHeader {
        let construct = self.statements[opener].value;
        let only_breaks = |&test: &usize| {
            self.op_at(m, test) == Some(Op::If)
                && self.statements[test].end == test + 2
                && self.op_at(m, test + 1) == Some(Op::Break)
                && m.arg(self.statements[test + 1].value, 0) == construct
        };
        // A `continue` would run what is taken from the end of the body, which it must skip.
        let can_lift = |&index: &usize| {
            !self.slots[construct].is_continued
                && self.all_leaves(m, self.statements[index].value, &mut |leaf| {
                    self.slots[leaf].declared_at as usize <= opener
                })
        };
        let mut header = LoopHeader {
            test_before: Some(opener + 1).filter(only_breaks),
            ..LoopHeader::default()
        };
        let last_test = end.checked_sub(3).filter(|&test| test > arm).filter(only_breaks);
        if arm != opener && last_test.is_some() {
            return LoopHeader {
                test_after: last_test,
                steps: arm + 1..end - 3,
                ..LoopHeader::default()
            };
        } else if arm != opener {
            header.steps = arm + 1..end;
        } else if let Some(test) = header.test_before {
            let is_tested = |counter| {
                !self.all_leaves(m, self.statements[test].value, &mut |leaf| leaf != counter)
            };
            // A few assignments may follow the step.
            let mut assignments =
                (test + 3..end).rev().take(6).map_while(|at| Some((at, self.assigned(m, at)?)));
            if let Some((step, counter)) = assignments.find(|it| is_tested(it.1))
                && can_lift(&step)
                && (step + 1..end).all(|later| self.can_pass(m, step, counter, later))
            {
                header.steps = step..step + 1;
            }
        } else {
            header.test_after = last_test.filter(can_lift);
        }
        let counter = header.steps.clone().last().and_then(|last| self.assigned(m, last));
        header.init = counter.and_then(|counter| self.find_init(m, counter, opener, end));
        header
    }

    /// Neither the step of a counter nor a later assignment reads what the other writes.
    fn can_pass(&self, m: &Module, step: usize, counter: Value, later: usize) -> bool {
        let [step, later] = [step, later].map(|index| self.statements[index].value);
        self.all_leaves(m, step, &mut |leaf| leaf == counter || m[leaf].is_constant())
            && self.all_leaves(m, later, &mut |leaf| leaf != counter)
            && m[counter].op == Op::Local
    }

    /// The store that starts a loop's counter. A constant one may pass a few other declarations.
    fn find_init(&self, m: &Module, counter: Value, opener: usize, end: usize) -> Option<usize> {
        let mut has_passed = false;
        for index in (0..opener)
            .rev()
            .filter(|&index| !matches!(self.statements[index].kind, Kind::Declare { .. }))
            .take(8)
        {
            let Statement { value, kind, is_hidden, .. } = self.statements[index];
            if self.assigned(m, index) == Some(counter) {
                let can_move = !has_passed || m[m.arg(value, 1)].is_constant();
                let ends_with_loop =
                    self.slots[counter].last <= self.slots[self.statements[end].value].position;
                return (can_move && !is_hidden && (kind != Kind::Initialize || ends_with_loop))
                    .then_some(index);
            }
            if !matches!(kind, Kind::Initialize | Kind::Define)
                || is_hidden
                || !self.all_leaves(m, value, &mut |leaf| leaf != counter)
            {
                break;
            }
            has_passed = true;
        }
        None
    }

    /// The variable that a statement stores whole.
    pub(super) fn assigned(&self, m: &Module, index: usize) -> Option<Value> {
        let store = Some(self.statements[index].value).filter(|&value| m[value].op == Op::Store)?;
        Some(m.arg(store, 0)).filter(|&variable| matches!(m[variable].op, Op::Local | Op::Param))
    }

    /// Asks about each name in the text of an instruction's operands.
    fn all_leaves(&self, m: &Module, value: Value, holds: &mut impl FnMut(Value) -> bool) -> bool {
        m.args(value).iter().all(|&arg| match self.form(arg) {
            _ if m[arg].floats() => holds(arg),
            Form::Stored(variable) if !self.is_first_store(value) => holds(variable),
            Form::Stated => holds(arg),
            _ => self.all_leaves(m, arg, holds),
        })
    }
}
