//! Which definition each read of a register sees, in one walk over the structured code.

mod coarse;

use std::ops::Range;

use super::writes::{Slot, Touches};
use crate::ir::{Effect, FunctionId, Module, Op, Scopes, Table, Value};

pub(super) type DefId = u32;
/// All slots share it.
pub(super) const UNWRITTEN: DefId = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Unwritten,
    /// A component of what an instruction writes.
    Write {
        write: Value,
        index: u32,
    },
    /// Any of its links.
    Join,
    /// The same for what a slot holds on the way into and out of every function.
    Passed,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Def {
    pub source: Source,
    pub slot: u32,
    /// In `links`, plus one.
    last_link: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Seen {
    pub def: DefId,
    /// It is a write whose value is visible at the read.
    pub is_direct: bool,
}

#[derive(Debug, Default)]
pub(super) struct Reaching {
    pub defs: Vec<Def>,
    pub slots: Vec<(Value, u32)>,
    /// A definition, and the link before it.
    links: Vec<(DefId, u32)>,
    /// For a `Read` its place in `seen`, and for a `Write` its first definition.
    firsts: Table<u32>,
    seen: Vec<Seen>,
}

impl Reaching {
    pub fn find(m: &Module) -> Self {
        // Each call and each way out of a construct costs as much as it has slots to hand on.
        let budget = ((1 << 18) + 64 * m.code.len()).min((1 << 22) + 4 * m.code.len());
        let touches = Touches::find(m, budget);
        let found = Self::exact(m, &touches, budget).unwrap_or_else(|| Self::coarse(m, &touches));
        Self { slots: touches.slots, ..found }
    }

    fn new(m: &Module) -> Self {
        let mut found = Self::default();
        found.firsts.reset(m.insts.len());
        found.add(Source::Unwritten, 0);
        found
    }

    /// `None` if it would take more than the budget.
    fn exact(m: &Module, touches: &Touches, budget: usize) -> Option<Self> {
        let work_left = budget.checked_sub(touches.work)?;
        let mut walk = Walk { m, touches, found: Self::new(m), state: State::default(), work_left };
        walk.state.slots.resize(touches.slots.len(), SlotState::default());
        walk.state.scopes.reset();
        let calls = m.all_code().filter(|&value| m.may_use(Op::Call) && m[value].op == Op::Call);
        let mut is_called = vec![false; m.functions.len()];
        calls.for_each(|call| is_called[m.callee(call).index()] = true);
        for &function in &m.order {
            walk.function(function, is_called[function.index()])?;
        }
        Some(walk.found)
    }

    #[inline]
    pub fn def(&self, def: DefId) -> &Def {
        &self.defs[def as usize]
    }

    pub fn links_of(&self, join: DefId) -> impl Iterator<Item = DefId> {
        let link = |number: u32| self.links.get((number as usize).wrapping_sub(1));
        std::iter::successors(link(self.def(join).last_link), move |before| link(before.1))
            .map(|link| link.0)
    }

    /// Starts with one entry for each component that it reads.
    #[inline]
    pub fn seen_by(&self, read: Value) -> &[Seen] {
        &self.seen[self.firsts[read] as usize..]
    }

    pub fn take_from_variable(&mut self, read: Value, lane: usize) {
        self.seen[self.firsts[read] as usize + lane].is_direct = false;
    }

    #[inline]
    pub fn made_by(&self, m: &Module, write: Value) -> Range<DefId> {
        self.firsts[write]..self.firsts[write] + m.lanes(write).count()
    }

    fn add(&mut self, source: Source, slot: Slot) -> DefId {
        self.defs.push(Def { source, slot: slot as u32, last_link: 0 });
        self.defs.len() as u32 - 1
    }

    fn link(&mut self, join: DefId, def: DefId) {
        let last = self.defs[join as usize].last_link;
        if def != join && (last == 0 || self.links[last as usize - 1].0 != def) {
            self.links.push((def, last));
            self.defs[join as usize].last_link = self.links.len() as u32;
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct SlotState {
    current: DefId,
    /// The arm for which the trail has what it was before.
    saved_in: u32,
    passed: Option<DefId>,
    /// Scratch of the arrival or the join that has this stamp.
    stamp: u32,
    joined: usize,
}

/// The paths that have come to one point.
#[derive(Debug, Default)]
struct Arrivals {
    count: u32,
    /// For each, the slots that differ from the start of the construct.
    changes: Vec<(Slot, DefId)>,
}

#[derive(Debug, Default)]
struct Construct {
    /// The trail's length, and the arm, at its start.
    trail: usize,
    outer_arm: u32,
    is_entered: bool,
    /// An `If` without an `Else` or a `Switch` without a default.
    can_be_skipped: bool,
    /// For a loop: the first of its joins, which are in the order of what it writes.
    first_join: DefId,
    at_end: Arrivals,
    /// At the continuing part, or the next case.
    at_next_arm: Arrivals,
}

#[derive(Debug, Default)]
struct State {
    slots: Vec<SlotState>,
    /// What slots were before the open arms changed them: the definition and `saved_in`.
    trail: Vec<(Slot, DefId, u32)>,
    /// Those past `depth` are kept for their memory.
    open: Vec<Construct>,
    depth: usize,
    arm: u32,
    stamp: u32,
    is_reached: bool,
    /// A slot, its definition so far, how many paths changed it, and whether that is a new join.
    joined: Vec<(Slot, DefId, u32, bool)>,
    scopes: Scopes,
}

struct Walk<'a> {
    m: &'a Module,
    touches: &'a Touches,
    found: Reaching,
    state: State,
    work_left: usize,
}

impl Walk<'_> {
    fn function(&mut self, function: FunctionId, is_called: bool) -> Option<()> {
        let m = self.m;
        self.state.scopes.begin_function(m);
        self.begin_arm(0);
        self.state.is_reached = true;
        for touch in self.touches.of_function(function).iter().filter(|_| is_called) {
            let passed = self.passed(touch.slot);
            self.set(touch.slot, passed);
        }
        for &value in m.body(function) {
            match m[value].op {
                Op::Read => self.read(value),
                Op::Write => self.write(value),
                Op::Call => self.call(m.callee(value)),
                Op::Return if is_called => self.pass_back(function),
                op if op.is_structure() => self.structure(value),
                Op::Break | Op::Continue => {
                    let depth = self.found.firsts[m.arg(value, 0)] as usize;
                    self.arrive(depth, m[value].op == Op::Break);
                }
                _ => {}
            }
            if self.work_left == 0 {
                return None;
            }
            self.state.is_reached &= m[value].op.row().effect != Effect::Leaves;
            self.state.scopes.pass(m, value);
        }
        if is_called {
            self.pass_back(function);
        }
        Some(())
    }

    #[inline]
    fn read(&mut self, read: Value) {
        self.found.firsts[read] = self.found.seen.len() as u32;
        for slot in self.touches.slots_of(self.m, read) {
            let def = self.state.slots[slot].current;
            let is_direct = match self.found.def(def).source {
                Source::Write { write, .. } => {
                    self.state.scopes.is_visible(self.m, self.m.arg(write, 1))
                }
                _ => false,
            };
            self.found.seen.push(Seen { def, is_direct });
        }
    }

    #[inline]
    fn write(&mut self, write: Value) {
        self.found.firsts[write] = self.found.defs.len() as u32;
        for (index, slot) in (0..).zip(self.touches.slots_of(self.m, write)) {
            let def = self.found.add(Source::Write { write, index }, slot);
            self.set(slot, def);
        }
    }

    fn passed(&mut self, slot: Slot) -> DefId {
        *self.state.slots[slot].passed.get_or_insert_with(|| self.found.add(Source::Passed, slot))
    }

    fn call(&mut self, callee: FunctionId) {
        for touch in self.touches.of_function(callee) {
            let passed = self.passed(touch.slot);
            self.found.link(passed, self.state.slots[touch.slot].current);
            if touch.writes {
                self.set(touch.slot, passed);
            }
        }
    }

    fn pass_back(&mut self, function: FunctionId) {
        self.work_left = self.work_left.saturating_sub(self.touches.of_function(function).len());
        for touch in self.touches.of_function(function).iter().filter(|touch| touch.writes) {
            let passed = self.passed(touch.slot);
            self.found.link(passed, self.state.slots[touch.slot].current);
        }
    }

    #[inline]
    fn set(&mut self, slot: Slot, def: DefId) {
        let (arm, state) = (self.state.arm, &mut self.state.slots[slot]);
        if state.saved_in != arm {
            self.state.trail.push((slot, state.current, state.saved_in));
        }
        (state.current, state.saved_in) = (def, arm);
    }

    fn next_stamp(&mut self) -> u32 {
        self.state.stamp += 1;
        self.state.stamp
    }

    /// Goes back to what held when the trail had this length.
    fn begin_arm(&mut self, trail: usize) {
        for (slot, current, saved_in) in self.state.trail.drain(trail..).rev() {
            let state = &mut self.state.slots[slot];
            (state.current, state.saved_in) = (current, saved_in);
        }
        self.state.arm = self.next_stamp();
    }

    fn structure(&mut self, value: Value) {
        let (m, op) = (self.m, self.m[value].op);
        if op.opens_construct() {
            return self.open(value);
        }
        let (construct, depth) = (m.arg(value, 0), self.state.depth - 1);
        let is_loop = m[construct].op == Op::Loop;
        self.arrive(depth, !is_loop && op != Op::Case);
        let open = &mut self.state.open[depth];
        let (trail, is_entered) = (open.trail, u32::from(open.is_entered));
        open.can_be_skipped &= op != Op::Else && (op != Op::Case || m[value].immediate == 0);
        match op {
            Op::End => open.at_end.count += is_entered & u32::from(open.can_be_skipped),
            Op::Continuing => {}
            _ => open.at_next_arm.count += is_entered,
        }
        if op != Op::End || is_loop {
            self.begin_arm(trail);
            self.join(depth, false);
        }
        if op != Op::End {
            return;
        }
        if is_loop && self.state.is_reached {
            for (join, slot) in
                (self.state.open[depth].first_join..).zip(self.touches.written_in(construct))
            {
                self.found.link(join, self.state.slots[slot].current);
            }
        }
        self.begin_arm(trail);
        (self.state.arm, self.state.depth) = (self.state.open[depth].outer_arm, depth);
        self.join(depth, true);
    }

    fn open(&mut self, construct: Value) {
        let (op, first_join) = (self.m[construct].op, self.found.defs.len() as u32);
        if op == Op::Loop {
            for slot in self.touches.written_in(construct) {
                let join = self.found.add(Source::Join, slot);
                self.found.link(join, self.state.slots[slot].current);
                self.set(slot, join);
            }
        }
        let state = &mut self.state;
        if state.open.len() == state.depth {
            state.open.push(Construct::default());
        }
        self.found.firsts[construct] = state.depth as u32;
        let open = &mut state.open[state.depth];
        (open.trail, open.outer_arm, open.is_entered) =
            (state.trail.len(), state.arm, state.is_reached);
        (open.can_be_skipped, open.first_join) = (matches!(op, Op::If | Op::Switch), first_join);
        state.depth += 1;
        state.is_reached &= op != Op::Switch;
        self.begin_arm(self.state.trail.len());
    }

    /// Takes the present path to the end of an open construct, or to its next arm.
    fn arrive(&mut self, depth: usize, at_end: bool) {
        if !self.state.is_reached {
            return;
        }
        let stamp = self.next_stamp();
        let State { slots, trail, open, .. } = &mut self.state;
        let open = &mut open[depth];
        let arrivals = if at_end { &mut open.at_end } else { &mut open.at_next_arm };
        arrivals.count += 1;
        self.work_left = self.work_left.saturating_sub(trail.len() - open.trail);
        for &(slot, ..) in &trail[open.trail..] {
            if std::mem::replace(&mut slots[slot].stamp, stamp) != stamp {
                arrivals.changes.push((slot, slots[slot].current));
            }
        }
    }

    /// From what held at the construct's start, goes on as all those paths together.
    fn join(&mut self, depth: usize, at_end: bool) {
        let stamp = self.next_stamp();
        let State { slots, open, joined, is_reached, .. } = &mut self.state;
        let open = &mut open[depth];
        let arrivals = if at_end { &mut open.at_end } else { &mut open.at_next_arm };
        let count = std::mem::take(&mut arrivals.count);
        *is_reached = count > 0;
        let mut include = |entry: &mut (Slot, DefId, u32, bool), def: DefId| {
            let (slot, so_far, paths, is_join) = entry;
            *paths += 1;
            if def != *so_far && !std::mem::replace(is_join, true) {
                let first = std::mem::replace(so_far, self.found.add(Source::Join, *slot));
                self.found.link(*so_far, first);
            }
            self.found.link(*so_far, def);
        };
        joined.clear();
        for (slot, def) in arrivals.changes.drain(..) {
            if std::mem::replace(&mut slots[slot].stamp, stamp) != stamp {
                slots[slot].joined = joined.len();
                joined.push((slot, def, 0, false));
            }
            include(&mut joined[slots[slot].joined], def);
        }
        for entry in joined.iter_mut().filter(|entry| entry.2 < count) {
            let before = slots[entry.0].current;
            include(entry, before);
        }
        for index in 0..self.state.joined.len() {
            let (slot, def, ..) = self.state.joined[index];
            self.set(slot, def);
        }
    }
}
