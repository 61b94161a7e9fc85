//! Which values fold into their users.
//!
//! The walk goes backwards, so at each value it is known where its text would be evaluated, and
//! what happens between here and there. A load never crosses a write to what it reads; nothing but
//! a variable's name folds into a loop; what depends on its neighbours stays in its block and out of
//! the arms of `?:`, `&&` and `||`; and a precise result gets a variable.

use super::{Form, Planner};
use crate::ir::{Effect, Effects, Flags, FunctionId, Inst, Module, Op, Storage, Usage, Value};

const NEVER: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slot {
    pub form: Form,
    /// Where it is in the code; for a variable, where it is written next.
    pub position: u32,
    /// The last position at which its text would be evaluated.
    pub last: u32,
    /// The users seen so far, and how often its text would be printed for them.
    users: u32,
    copies: u8,
    /// How much larger than a name its text is in a user's.
    pub excess: u8,
    /// The position at which its stretch of straight-line code starts.
    pub stretch: u32,
    context: Context,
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
    fn must_be_stated(&self, inst: &Inst) -> bool {
        let is_precise = inst.flags.contains(Flags::PRECISE);
        self.users == 0
            || self.needs_name
            || is_precise && self.context.contains(Context::IMPRECISE)
    }

    #[inline]
    fn is_printed_once(&self) -> bool {
        self.copies == 1 && !self.context.contains(Context::IN_LOOP)
    }
}

bitflags::bitflags! {
    /// Where the text would stand.
    #[derive(Debug, Clone, Copy, Default, PartialEq)]
    struct Context: u8 {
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

/// The positions of the next instructions that a value may not be moved past.
struct Ahead {
    end: u32,
    /// An opener, an arm or an end.
    structure: u32,
    /// A barrier, a demotion, an emitted vertex, or a call that may do anything.
    order: u32,
    /// A write to a buffer or an image, which may be another view of any other.
    memory_write: u32,
    global_write: u32,
    effect: u32,
    /// A read of anything that can change.
    read: u32,
}

/// What kind of place a root is, for what may change it.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Fixed,
    Function,
    /// Private or an output: calls can change it.
    Invocation,
    Shared,
    Memory,
}

#[inline(always)]
fn reach(m: &Module, root: Value) -> Reach {
    match m.as_global(root).map(|global| global.storage) {
        None if matches!(m[root].op, Op::Deref | Op::Bindless) => Reach::Memory,
        None => Reach::Function,
        Some(Storage::Private | Storage::Output) => Reach::Invocation,
        Some(Storage::Shared) => Reach::Shared,
        Some(Storage::StorageBuffer | Storage::Counter) => Reach::Memory,
        Some(Storage::Uniform) if m.is_opaque(m.ty(root)) => Reach::Memory,
        Some(_) => Reach::Fixed,
    }
}

/// Printing it twice costs nothing but its operand.
pub(super) fn is_selection(op: Op) -> bool {
    op.is_place() || matches!(op, Op::Extract | Op::Swizzle)
}

/// Only its first operand is sure to be evaluated.
#[inline]
fn has_arms(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    matches!(op, Op::And | Op::Or) || op == Op::Select && m.ty(m.arg(value, 0)).is_scalar()
}

/// A call counts as the strongest thing that it does. A load that comes here is a synchronised one.
fn effect_of(m: &Module, value: Value) -> Effect {
    match m[value].op {
        Op::Load => Effect::Writes,
        Op::Call => {
            let effects = m.function(m.callee(value)).effects;
            match (0..m.args(value).len()).any(|index| m.writes_arg(value, index)) {
                _ if effects.contains(Effects::WRITES) => Effect::Orders,
                true => Effect::Writes,
                false if effects.contains(Effects::CONVERGES) => Effect::Converges,
                false if effects.contains(Effects::READS) => Effect::Reads,
                false => Effect::None,
            }
        }
        // A sparse read writes its texel.
        op if op.is_texture() && m.writes_arg(value, m.args(value).len() - 1) => Effect::Writes,
        op => op.row().effect,
    }
}

impl Planner {
    #[inline(never)]
    pub(super) fn fold(&mut self, m: &Module, usage: &Usage, function: FunctionId) {
        let body = m.function(function).body;
        self.measure(m, usage, body.start, m.body(function));

        let mut ahead = Ahead {
            end: body.end,
            structure: NEVER,
            order: NEVER,
            memory_write: NEVER,
            global_write: NEVER,
            effect: NEVER,
            read: NEVER,
        };
        self.open_loops.clear();
        self.loop_start = 0;
        for (at, &value) in (body.start..body.end).zip(m.body(function)).rev() {
            let op = m[value].op;
            // The two usual kinds get code of their own.
            if op.row().effect == Effect::None {
                let folds = self.can_fold(m, value, Effect::None, &ahead);
                self.settle(m, value, Effect::None, at, folds);
            } else if op == Op::Load
                && let root = m.root(m.arg(value, 0))
                && !m.is_synchronised(root)
            {
                let reach = reach(m, root);
                let folds = self.can_fold_load(m, value, (root, reach), at, &ahead);
                self.settle(m, value, Effect::Reads, at, folds);
                if reach != Reach::Fixed {
                    ahead.read = at;
                }
            } else {
                self.pass_effect(m, usage, value, at, &mut ahead);
            }
        }
    }

    #[inline(never)]
    fn pass_effect(&mut self, m: &Module, usage: &Usage, value: Value, at: u32, ahead: &mut Ahead) {
        let effect = effect_of(m, value);
        if effect == Effect::Structure {
            self.pass_structure(m, value, at);
        }
        let folds = self.can_fold(m, value, effect, ahead);
        if m[value].op == Op::Store {
            self.keep_in_variable(m, usage, value, at, ahead);
        }
        self.settle(m, value, effect, at, folds);
        self.note_effects(m, value, effect, at, ahead);
    }

    fn pass_structure(&mut self, m: &Module, value: Value, at: u32) {
        match m[value].op {
            Op::End if m[m.arg(value, 0)].op == Op::Loop => {
                self.open_loops.push((self.slots[m.arg(value, 0)].position, at))
            }
            Op::Loop => drop(self.open_loops.pop()),
            _ => {}
        }
        self.loop_start = self.open_loops.last().map_or(0, |open| open.0);
        self.slots[value].users = 0;
    }

    fn next_write(&self, variable: Value, at: u32, ahead: &Ahead) -> u32 {
        // A global's entry may be left over from another function.
        Some(self.slots[variable].position)
            .filter(|position| (at + 1..ahead.end).contains(position))
            .unwrap_or(NEVER)
    }

    #[inline(always)]
    fn can_fold(&self, m: &Module, value: Value, effect: Effect, ahead: &Ahead) -> bool {
        let (inst, slot) = (&m[value], &self.slots[value]);
        if inst.op.is_place() {
            return slot.users > 0;
        }
        if slot.must_be_stated(inst) {
            return false;
        }
        let once = slot.is_printed_once();
        let in_place =
            || once && slot.last <= ahead.structure && !slot.context.contains(Context::IN_ARM);
        let next_change = ahead.order.min(if inst.op == Op::Call {
            ahead.global_write
        } else {
            ahead.memory_write
        });
        match effect {
            Effect::None if slot.context.contains(Context::AFTER_PAIR) && has_arms(m, value) => {
                false
            }
            Effect::None => once || is_selection(inst.op),
            Effect::Reads => once && slot.last <= next_change,
            Effect::Converges => in_place() && slot.last <= next_change,
            _ => in_place() && slot.last <= ahead.effect && slot.last < ahead.read,
        }
    }

    #[inline]
    fn can_fold_load(
        &self,
        m: &Module,
        load: Value,
        (root, reach): (Value, Reach),
        at: u32,
        ahead: &Ahead,
    ) -> bool {
        let (place, slot) = (m.arg(load, 0), &self.slots[load]);
        let next_change = match reach {
            Reach::Fixed => NEVER,
            Reach::Function => self.next_write(root, at, ahead),
            Reach::Invocation | Reach::Shared => self.next_write(root, at, ahead).min(ahead.order),
            Reach::Memory => ahead.memory_write.min(ahead.order),
        };
        let is_a_name = || {
            let is_in_buffer = m.storage_of(place).is_some_and(Storage::is_block);
            let is_far = matches!(reach, Reach::Shared | Reach::Memory)
                || is_in_buffer && slot.context.contains(Context::IN_LOOP);
            !is_far && m.path(place).iter().all(|&index| m[index].is_constant())
        };
        !slot.must_be_stated(&m[load])
            && slot.last <= next_change
            && (slot.is_printed_once() || is_a_name())
    }

    /// Lets a value that is stored to a variable before all its other uses go by that name.
    fn keep_in_variable(
        &mut self,
        m: &Module,
        usage: &Usage,
        store: Value,
        at: u32,
        ahead: &Ahead,
    ) {
        let (variable, value) = (m.arg(store, 0), m.arg(store, 1));
        let (inst, slot) = (&m[value], self.slots[value]);
        if matches!(m[variable].op, Op::Local | Op::Param)
            && slot.users > 0
            && slot.users + 1 == usage[value].count
            && !inst.floats()
            && !is_selection(inst.op)
            && slot.stretch == self.slots[store].stretch
            && slot.last <= self.next_write(variable, at, ahead)
        {
            self.slots[store].names_value = true;
            self.slots[variable].last = self.slots[variable].last.max(slot.last);
            self.slots[value] = Slot {
                form: Form::Stored(variable),
                last: 0,
                copies: 0,
                context: Context::empty(),
                ..slot
            };
        }
    }

    /// Fixes a value's form, and tells its operands where they would be evaluated.
    #[inline(always)]
    fn settle(&mut self, m: &Module, value: Value, effect: Effect, at: u32, folds: bool) {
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

    #[inline]
    fn note_effects(
        &mut self,
        m: &Module,
        value: Value,
        effect: Effect,
        at: u32,
        ahead: &mut Ahead,
    ) {
        match effect {
            Effect::None => {}
            Effect::Reads | Effect::Converges => ahead.read = at,
            Effect::Structure => ahead.structure = at,
            Effect::Leaves => ahead.effect = at,
            Effect::Writes if m[value].op == Op::Store => {
                self.note_write(m, m.arg(value, 0), at, ahead)
            }
            Effect::Writes | Effect::Orders => {
                ahead.effect = at;
                if effect == Effect::Orders {
                    ahead.order = at;
                }
                for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
                    self.note_write(m, m.arg(value, index), at, ahead);
                }
            }
        }
    }

    #[inline]
    fn note_write(&mut self, m: &Module, place: Value, at: u32, ahead: &mut Ahead) {
        let root = m.root(place);
        ahead.effect = at;
        match reach(m, root) {
            Reach::Memory => (ahead.memory_write, ahead.global_write) = (at, at),
            Reach::Function => self.slots[root].position = at,
            _ => (self.slots[root].position, ahead.global_write) = (at, at),
        }
    }
}
