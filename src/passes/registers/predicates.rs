//! Each predicated instruction arrives as an `if` of its own. Neighbours on one predicate become
//! one `if`, or its two arms. Arms may run in either order, so what the other invocations can see
//! or change stays ahead of them in an `if` of its own.

use crate::error::Result;
use crate::ir::{Edit, Effect, Flags, Module, Op, Rewriter, Space, Storage, Table, Type, Value};

pub(super) fn run(m: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let mut walk = Walk::default();
    walk.notes.reset(m.insts.len());
    for pair in m.order.iter().flat_map(|&function| m.body(function).windows(2)) {
        if m[pair[0]].op == Op::Else && m[pair[1]].op != Op::End {
            walk.notes[m.arg(pair[0], 0)].has_else = true;
            walk.notes[pair[0]].has_else = true;
        }
    }
    let mut current = None;
    rewriter.run_in_functions(m, |m, function, value| {
        if current.replace(function) != Some(function) {
            walk.function_start = m.code.len();
        }
        walk.visit(m, value)
    })
}

/// Its order among the instructions of other invocations can matter.
#[inline]
fn meets_others(m: &Module, value: Value) -> bool {
    match m[value].op {
        Op::Read | Op::Write => false,
        Op::Load | Op::Store | Op::StoreLanes => {
            let place = m.arg(value, 0);
            match m[m.root(place)].op {
                Op::Bytes => !matches!(m.bytes(place).space, Space::Constant | Space::Local),
                Op::Deref => true,
                _ => matches!(m.storage_of(place), Some(Storage::Shared | Storage::StorageBuffer)),
            }
        }
        op => op == Op::ImageLoad || matches!(op.row().effect, Effect::Writes | Effect::Orders),
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Note {
    /// For an `If` and its `Else`: there is code in the second arm.
    has_else: bool,
    /// For an `If` or a register: when it was opened, or written last.
    time: u32,
    /// For a `Not` of a read: it has been left out, so that nothing stands between two `if`s.
    is_postponed: bool,
}

#[derive(Default)]
struct Walk {
    notes: Table<Note>,
    function_start: usize,
    time: u32,
    last_call: u32,
    last_shared: u32,
    any_postponed: bool,
}

impl Walk {
    #[inline]
    fn visit(&mut self, m: &mut Module, value: Value) -> Result<Edit> {
        self.time += 1;
        if meets_others(m, value) {
            self.last_shared = self.time;
        }
        match m[value].op {
            Op::If => return Ok(self.open_if(m, value)),
            Op::Else if !self.notes[value].has_else => return Ok(Edit::Drop),
            Op::Read if m.ty(value) == Type::BOOL => {
                self.notes[value].time = self.time;
                return Ok(self.earlier_read(m, value).map_or(Edit::Keep, Edit::Replace));
            }
            Op::Not if m.ty(value) == Type::BOOL && m[m.arg(value, 0)].op == Op::Read => {
                (self.notes[value].is_postponed, self.any_postponed) = (true, true);
                return Ok(Edit::Drop);
            }
            Op::Write => self.notes[m.arg(value, 0)].time = self.time,
            Op::Call => self.last_call = self.time,
            _ => {}
        }
        for slot in m.arg_span(value).range().filter(|_| self.any_postponed) {
            let arg = m.operands[slot];
            if self.notes[arg].is_postponed {
                m.operands[slot] = m.op(Op::Not, &[m.arg(arg, 0)])?;
            }
        }
        Ok(Edit::Keep)
    }

    /// The `If` that has just ended.
    fn last_if(&self, m: &Module) -> Option<Value> {
        let end = m.code[self.function_start..].last().filter(|&&last| m[last].op == Op::End)?;
        Some(m.arg(*end, 0)).filter(|&construct| m[construct].op == Op::If)
    }

    /// That `If`'s condition, if this read is sure to give the same.
    fn earlier_read(&self, m: &Module, read: Value) -> Option<Value> {
        let (construct, register) = (self.last_if(m)?, m.arg(read, 0));
        let earlier = m.arg(construct, 0);
        let is_same = m[earlier].op == Op::Read
            && m.arg(earlier, 0) == register
            && m[earlier].immediate == m[read].immediate;
        // An older read could be from before the start of a loop that writes the register later.
        let time = self.notes[earlier].time;
        let is_fresh = time >= self.notes[construct].time;
        (is_same && is_fresh && self.notes[register].time.max(self.last_call) < time)
            .then_some(earlier)
    }

    fn open_if(&mut self, m: &mut Module, construct: Value) -> Edit {
        let mut condition = m.arg(construct, 0);
        let is_postponed = self.notes[condition].is_postponed;
        if is_postponed {
            condition = m.arg(condition, 0);
            m.set_arg(construct, 0, condition);
            m[construct].flags.toggle(Flags::NEGATED);
        }
        self.notes[construct].time = self.time - 1 - u32::from(is_postponed);
        let Some(first) = self.last_if(m).filter(|&first| m.arg(first, 0) == condition) else {
            return Edit::Keep;
        };
        let is_opposite = (m[first].flags ^ m[construct].flags).contains(Flags::NEGATED);
        let leaves = m[m.code[m.code.len() - 2]].op.row().effect == Effect::Leaves;
        let first_has_else = self.notes[first].has_else;
        if leaves || self.notes[construct].has_else || first_has_else && !is_opposite {
            return Edit::Keep;
        }
        if is_opposite && self.last_shared > self.notes[first].time {
            return Edit::Keep;
        }
        m.code.pop();
        if is_opposite && !first_has_else {
            m.mark(Op::Else, first);
            self.notes[first].has_else = true;
        }
        Edit::Replace(first)
    }
}
