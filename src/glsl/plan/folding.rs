//! Which values fold into their users.
//!
//! The walk goes backwards, so at each value it is known where its text would be evaluated, and
//! what happens between here and there. A load never crosses a write to what it reads; nothing but
//! a variable's name folds into a loop; what depends on its neighbours stays in its block and out of
//! the arms of `?:`, `&&` and `||`; and a precise result gets a variable.

use super::{Form, Planner};
use crate::ir::{
    Effect, Effects, Flags, FunctionId, Module, Op, Storage, Table, Type, Usage, Value,
};

/// The operations and operands in one expression, above which its largest part gets a name. This
/// also bounds the printer's recursion.
const SIZE_LIMIT: u32 = 30;
const SMALLEST_SPLIT: u32 = 6;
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
    size: u8,
    /// The position at which its stretch of straight-line code starts.
    stretch: u32,
    context: Context,
    needs_name: bool,
    /// The statement that declares it, if the function has control flow.
    pub declared_at: u32,
    /// For a loop: a `Continue` names it.
    pub is_continued: bool,
    /// For a store: its value is `Stored` by it.
    pub names_value: bool,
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
#[derive(PartialEq)]
enum Reach {
    Fixed,
    Function,
    /// Private or an output: calls can change it.
    Invocation,
    Shared,
    Memory,
}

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
fn is_selection(op: Op) -> bool {
    op.is_place() || matches!(op, Op::Extract | Op::Swizzle)
}

/// Only its first operand is sure to be evaluated.
#[inline]
fn has_arms(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    matches!(op, Op::And | Op::Or) || op == Op::Select && m.ty(m.arg(value, 0)).is_scalar()
}

/// A call counts as the strongest thing that it does.
fn effect_of(m: &Module, value: Value) -> Effect {
    match m[value].op {
        Op::Load if m.is_synchronised(m.arg(value, 0)) => Effect::Writes,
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
        for at in (body.start..body.end).rev() {
            let value = m.code[at as usize];
            let effect = effect_of(m, value);
            if effect == Effect::Structure {
                self.pass_structure(m, value, at);
            }
            let folds = self.slots[value].users > 0 && self.can_fold(m, value, effect, at, &ahead);
            if !folds {
                self.slots[value].form = Form::Stated;
            }
            if m[value].op == Op::Store {
                self.keep_in_variable(m, usage, value, at, &ahead);
            }
            self.note_operands(m, value, effect, at, folds);
            self.note_effects(m, value, effect, at, &mut ahead);
        }
    }

    /// Notes positions, and gives names to the parts of expressions that would be too long.
    fn measure(&mut self, m: &Module, usage: &Usage, start: u32, code: &[Value]) {
        let mut stretch = start;
        for (at, &value) in (start..).zip(code) {
            let inst = &m[value];
            if inst.op.row().effect == Effect::Structure {
                stretch = at;
            }
            let size_of = |slots: &Table<Slot>, arg: Value| {
                let slot = &slots[arg];
                let is_spelled_out =
                    !slot.needs_name && (usage[arg].count == 1 || is_selection(m[arg].op));
                if is_spelled_out { u32::from(slot.size).max(1) } else { 1 }
            };
            // A load or a selection reads as part of its operand.
            let own =
                u32::from(!matches!(inst.op, Op::Load | Op::Access | Op::Extract | Op::Swizzle));
            let mut size =
                own + m.args(value).iter().map(|&arg| size_of(&self.slots, arg)).sum::<u32>();
            // A statement is no part of anything.
            if inst.ty == Type::VOID && inst.arg_count <= 2 {
                size = 0;
            }
            while size > SIZE_LIMIT {
                let candidates = m.args(value).iter().flat_map(|arg| {
                    if m[*arg].op.is_place() { m.args(*arg) } else { std::slice::from_ref(arg) }
                });
                let largest = candidates
                    .copied()
                    .filter(|&arg| !m[arg].op.is_place())
                    .max_by_key(|&arg| size_of(&self.slots, arg));
                let Some(largest) =
                    largest.filter(|&arg| size_of(&self.slots, arg) >= SMALLEST_SPLIT)
                else {
                    break;
                };
                size = size.saturating_sub(size_of(&self.slots, largest) - 1);
                self.slots[largest].needs_name = true;
            }
            let slot = &mut self.slots[value];
            (slot.position, slot.stretch, slot.size) =
                (at, stretch, size.min(u8::MAX.into()) as u8);
            slot.needs_name = inst.name.is_some() && !inst.op.is_place();
        }
    }

    fn pass_structure(&mut self, m: &Module, value: Value, at: u32) {
        match m[value].op {
            Op::End if m[m.arg(value, 0)].op == Op::Loop => {
                self.open_loops.push((self.slots[m.arg(value, 0)].position, at))
            }
            Op::Loop => drop(self.open_loops.pop()),
            _ => {}
        }
        self.slots[value].users = 0;
    }

    fn next_write(&self, variable: Value, at: u32, ahead: &Ahead) -> u32 {
        // A global's entry may be left over from another function.
        Some(self.slots[variable].position)
            .filter(|position| (at + 1..ahead.end).contains(position))
            .unwrap_or(NEVER)
    }

    #[inline]
    fn can_fold(&self, m: &Module, value: Value, effect: Effect, at: u32, ahead: &Ahead) -> bool {
        let (inst, slot) = (&m[value], &self.slots[value]);
        if inst.op.is_place() {
            return true;
        }
        if slot.needs_name
            || inst.flags.contains(Flags::PRECISE) && slot.context.contains(Context::IMPRECISE)
        {
            return false;
        }
        let once = slot.copies == 1 && !slot.context.contains(Context::IN_LOOP);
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
            Effect::Reads if inst.op == Op::Load => self.can_fold_load(m, value, at, ahead, once),
            Effect::Reads => once && slot.last <= next_change,
            Effect::Converges => in_place() && slot.last <= next_change,
            _ => in_place() && slot.last <= ahead.effect && slot.last < ahead.read,
        }
    }

    fn can_fold_load(&self, m: &Module, load: Value, at: u32, ahead: &Ahead, once: bool) -> bool {
        let (place, slot) = (m.arg(load, 0), &self.slots[load]);
        let root = m.root(place);
        let reach = reach(m, root);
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
        slot.last <= next_change && (once || is_a_name())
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
    fn note_operands(&mut self, m: &Module, value: Value, effect: Effect, at: u32, folds: bool) {
        let (inst, slot) = (&m[value], self.slots[value]);
        // What has an effect folds only over a stretch in which nothing happens, so for its own
        // operands it may as well stand where it is.
        let moves = folds && !matches!(effect, Effect::Writes | Effect::Orders);
        let (last, copies, mut context) =
            if moves { (slot.last, slot.copies, slot.context) } else { (at, 1, Context::empty()) };
        context.set(Context::IMPRECISE, !inst.flags.contains(Flags::PRECISE));
        let has_arms = has_arms(m, value);
        if inst.op.is_texture() && m[m.arg(value, 0)].op == Op::Pair {
            context |= Context::AFTER_PAIR;
        }
        for &arg in m.args(value) {
            let operand = &mut self.slots[arg];
            // NVIDIA's OpenGL computes the index of an `out` argument again after the call.
            let is_needed_after = inst.op == Op::Call && m[arg].op == Op::Access;
            operand.last = operand.last.max(last + u32::from(is_needed_after));
            operand.users += 1;
            operand.copies = operand.copies.saturating_add(copies);
            operand.context |= context;
            if has_arms {
                context |= Context::IN_ARM;
            }
            if self.open_loops.is_empty() || m[arg].floats() {
                continue;
            }
            let entered =
                self.open_loops.iter().rev().take_while(|(start, _)| *start > operand.position);
            if let Some(&(_, end)) = entered.last() {
                operand.last = operand.last.max(end);
                operand.context |= Context::IN_LOOP;
            }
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
            Effect::Reads | Effect::Converges => {
                if m[value].op != Op::Load || reach(m, m.root(m.arg(value, 0))) != Reach::Fixed {
                    ahead.read = at;
                }
            }
            Effect::Structure => ahead.structure = at,
            Effect::Leaves => ahead.effect = at,
            Effect::Writes | Effect::Orders => {
                ahead.effect = at;
                if effect == Effect::Orders {
                    ahead.order = at;
                }
                for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
                    let root = m.root(m.arg(value, index));
                    match reach(m, root) {
                        Reach::Memory => (ahead.memory_write, ahead.global_write) = (at, at),
                        Reach::Function => self.slots[root].position = at,
                        _ => (self.slots[root].position, ahead.global_write) = (at, at),
                    }
                }
            }
        }
    }
}
