//! What is known of each value, which is mostly where its users would evaluate its text.

use super::{Form, Planner};
use crate::ir::{Effect, Flags, Inst, Module, Op, Value};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slot {
    pub form: Form,
    /// Where it is in the code; for a variable, where it is written next.
    pub position: u32,
    /// The last position at which its text would be evaluated.
    pub last: u32,
    /// The users seen so far, and how often its text would be printed for them.
    pub users: u32,
    pub copies: u8,
    /// How much larger than a name its text is in a user's.
    pub excess: u8,
    /// The position at which its stretch of straight-line code starts.
    pub stretch: u32,
    pub context: Context,
    pub needs_name: bool,
    /// The statement that declares it, if the function has control flow.
    pub declared_at: u32,
    /// For a loop: a `Continue` names it.
    pub is_continued: bool,
    /// For a store: its value is `Stored` by it.
    pub names_value: bool,
}

impl Slot {
    #[inline]
    pub fn must_be_stated(&self, inst: &Inst) -> bool {
        let is_precise = inst.flags.contains(Flags::PRECISE);
        self.users == 0
            || self.needs_name
            || is_precise && self.context.contains(Context::IMPRECISE)
    }

    #[inline]
    pub fn is_printed_once(&self) -> bool {
        self.copies == 1 && !self.context.contains(Context::IN_LOOP)
    }
}

bitflags::bitflags! {
    /// Where the text would stand.
    #[derive(Debug, Clone, Copy, Default, PartialEq)]
    pub(super) struct Context: u8 {
        const IN_LOOP = 1;
        const IN_ARM = 2;
        /// In an operation that is not precise itself.
        const IMPRECISE = 4;
        /// After a texture and sampler were paired: glslang would put a branch between that and its use.
        const AFTER_PAIR = 8;
    }
}

/// Where an instruction's text would be evaluated last, how often it is printed, and in what.
#[derive(Clone, Copy)]
struct User {
    last: u32,
    copies: u8,
    context: Context,
}

/// Only its first operand is sure to be evaluated.
#[inline]
pub(super) fn has_arms(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    matches!(op, Op::And | Op::Or) || op == Op::Select && m.ty(m.arg(value, 0)).is_scalar()
}

impl Planner {
    /// Fixes a value's form, and tells its operands where they would be evaluated.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        m: &Module,
        value: Value,
        effect: Effect,
        at: u32,
        folds: bool,
    ) {
        let (inst, slot) = (&m[value], &mut self.slots[value]);
        if !folds {
            slot.form = Form::Stated;
        }
        // What has an effect folds only over a stretch in which nothing happens, so for its own
        // operands it may as well stand where it is.
        let has_writes = matches!(effect, Effect::Writes | Effect::Orders);
        let moves = folds && !has_writes;
        let (last, copies, mut context) =
            if moves { (slot.last, slot.copies, slot.context) } else { (at, 1, Context::empty()) };
        context.set(Context::IMPRECISE, !inst.flags.contains(Flags::PRECISE));
        let (args, user) = (m.args_of(inst), User { last, copies, context });
        match *args {
            _ if matches!(inst.op, Op::And | Op::Or | Op::Select | Op::Call) => {
                self.tell_unlike(m, value, has_writes, user)
            }
            _ if inst.op.is_texture() => self.tell_unlike(m, value, has_writes, user),
            [only] => self.tell(m, only, user),
            [left, right] => {
                self.tell(m, left, user);
                self.tell(m, right, user);
            }
            _ => self.tell_unlike(m, value, has_writes, user),
        }
    }

    /// For any instruction, also one whose operands are not all evaluated alike.
    #[inline(never)]
    fn tell_unlike(&mut self, m: &Module, value: Value, has_writes: bool, mut user: User) {
        let (op, has_arms) = (m[value].op, has_arms(m, value));
        if op.is_texture() && m[m.arg(value, 0)].op == Op::Pair {
            user.context |= Context::AFTER_PAIR;
        }
        for &arg in m.args(value) {
            // Mesa's OpenGL computes the index of an `out` argument again after the call.
            let is_needed_after = has_writes && op == Op::Call && m[arg].op == Op::Access;
            self.tell(m, arg, User { last: user.last + u32::from(is_needed_after), ..user });
            if has_arms {
                user.context |= Context::IN_ARM;
            }
        }
    }

    #[inline(always)]
    fn tell(&mut self, m: &Module, arg: Value, user: User) {
        let operand = &mut self.slots[arg];
        operand.last = operand.last.max(user.last);
        operand.users += 1;
        operand.copies = operand.copies.saturating_add(user.copies);
        operand.context |= user.context;
        if self.loop_start > operand.position && !m[arg].floats() {
            self.carry_into_loops(arg);
        }
    }

    /// A value from before a loop is needed until that ends.
    #[inline(never)]
    fn carry_into_loops(&mut self, value: Value) {
        let slot = &mut self.slots[value];
        let entered = self.open_loops.iter().rev().take_while(|(start, _)| *start > slot.position);
        if let Some(&(_, end)) = entered.last() {
            slot.last = slot.last.max(end);
            slot.context |= Context::IN_LOOP;
        }
    }
}
