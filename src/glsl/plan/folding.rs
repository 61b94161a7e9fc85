//! Which values fold into their users.
//!
//! The walk goes backwards, so at each value it is known where its text would be evaluated, and
//! what happens between here and there. A load never crosses a write to what it reads; nothing but
//! a variable's name folds into a loop; what depends on its neighbours stays in its block and out of
//! the arms of `?:`, `&&` and `||`; and a precise result gets a variable.

use super::slots::{Context, Slot, has_arms};
use super::{Form, Planner};
use crate::ir::{Effect, Effects, FunctionId, Module, Op, Storage, Usage, Value};

const NEVER: u32 = u32::MAX;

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
