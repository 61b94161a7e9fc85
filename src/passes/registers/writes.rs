//! Numbers the components of registers, and lists those that each loop and function touches.

use crate::ir::{FunctionId, Module, Op, Span, Table, Value};

/// A component of a register.
pub(super) type Slot = usize;

#[derive(Debug, Clone, Copy)]
pub(super) struct Touch {
    pub slot: Slot,
    pub writes: bool,
}

#[derive(Debug, Default)]
pub(super) struct Touches {
    /// By slot: the register and the lane.
    pub slots: Vec<(Value, u32)>,
    /// For a register, its first slot plus one; for a loop, the index of its list.
    numbers: Table<u32>,
    of_loops: Vec<Span>,
    of_functions: Vec<Span>,
    lists: Vec<Touch>,
    /// By slot: where it was last put into `lists`, plus one.
    listed_at: Vec<usize>,
    /// The entries that calls and loops have taken. Past the budget the lists are not complete.
    pub work: usize,
}

impl Touches {
    pub fn find(m: &Module, budget: usize) -> Self {
        let mut found = Self::default();
        found.numbers.reset(m.insts.len());
        found.of_functions.resize(m.functions.len(), Span::default());
        let (mut pending, mut loop_starts) = (Vec::new(), Vec::new());
        for &function in &m.order {
            for &value in m.body(function) {
                match m[value].op {
                    op @ (Op::Read | Op::Write) => {
                        let first = found.number(m, m.arg(value, 0));
                        let touch =
                            |lane| Touch { slot: first + lane as usize, writes: op == Op::Write };
                        // A read matters only to a caller.
                        if op == Op::Write || m.order.len() > 1 {
                            pending.extend(m.lanes(value).iter().map(touch));
                        }
                    }
                    _ if found.work > budget => {}
                    Op::Call => {
                        let touches = found.of_function(m.callee(value));
                        pending.extend(touches);
                        found.work += touches.len();
                    }
                    Op::Loop => loop_starts.push(pending.len()),
                    Op::End if m[m.arg(value, 0)].op == Op::Loop => {
                        let list = found.list(&mut pending, loop_starts.pop().unwrap_or(0));
                        found.numbers[m.arg(value, 0)] = found.of_loops.len() as u32;
                        found.of_loops.push(list);
                        found.work += list.len();
                    }
                    _ => {}
                }
            }
            found.of_functions[function.index()] = found.list(&mut pending, 0);
            pending.clear();
        }
        found
    }

    #[inline]
    fn number(&mut self, m: &Module, register: Value) -> Slot {
        if self.numbers[register] == 0 {
            self.numbers[register] = self.slots.len() as u32 + 1;
            self.slots.extend((0..m.ty(register).rows()).map(|lane| (register, lane)));
            self.listed_at.resize(self.slots.len(), 0);
        }
        self.numbers[register] as usize - 1
    }

    /// Leaves one entry for each slot from `from` on, and keeps a copy of those.
    fn list(&mut self, pending: &mut Vec<Touch>, from: usize) -> Span {
        let start = self.lists.len();
        for touch in pending.drain(from..) {
            match self.listed_at[touch.slot] {
                at if at > start => self.lists[at - 1].writes |= touch.writes,
                _ => {
                    self.lists.push(touch);
                    self.listed_at[touch.slot] = self.lists.len();
                }
            }
        }
        pending.extend(&self.lists[start..]);
        Span::new(start, self.lists.len())
    }

    /// The slots that a `Read` or a `Write` names.
    #[inline]
    pub fn slots_of(&self, m: &Module, access: Value) -> impl Iterator<Item = Slot> + use<> {
        let first = self.numbers[m.arg(access, 0)] as usize - 1;
        m.lanes(access).iter().map(move |lane| first + lane as usize)
    }

    pub fn written_in(&self, construct: Value) -> impl Iterator<Item = Slot> {
        let list = self.of_loops[self.numbers[construct] as usize];
        self.lists[list.range()].iter().filter(|touch| touch.writes).map(|touch| touch.slot)
    }

    /// With all that it calls.
    pub fn of_function(&self, function: FunctionId) -> &[Touch] {
        &self.lists[self.of_functions[function.index()].range()]
    }
}
