//! Lists a function's statements, and declares each variable as late and as deep as it can be.
//!
//! A variable that may be read before it is written can carry a value from one pass of a loop to
//! the next, so it is declared outside all loops, and starts as zero.

use super::{Form, Kind, Planner, Statement};
use crate::error::Result;
use crate::ir::{Effect, FunctionId, Module, Op, Passing, Table, Type, Usage, Value};
use crate::limits::Bound;

/// Larger variables are left as undefined as the source has them.
pub(in crate::glsl) const LARGEST_ZEROED: u32 = 16;

#[derive(Debug, Clone, Copy)]
struct Arm {
    parent: usize,
    /// The statement that opens its construct.
    opener: usize,
    /// The arm of the outermost loop that it is in, itself included.
    outermost_loop: Option<usize>,
    is_open: bool,
    /// Nothing can be declared in it.
    is_continuing: bool,
    /// The lengths of `trail` and `first_arm` at its start.
    trail: usize,
    first_arm: usize,
    /// For an `Else`: the arm before it does not reach the end.
    first_arm_leaves: bool,
}

#[derive(Debug, Clone, Copy)]
struct Variable {
    value: Value,
    /// The arm in which it is declared, and before which statement.
    arm: usize,
    anchor: usize,
    all_parts: u32,
    /// A bit for each part that is sure to have been written.
    written: u32,
    may_be_unwritten: bool,
    /// The first instruction that touches it.
    first_user: Value,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    arms: Vec<Arm>,
    current: usize,
    variables: Vec<Variable>,
    /// An index into `variables`, counted from 1.
    number_of: Table<u32>,
    /// A variable and what `written` was, for going back at the end of an arm.
    trail: Vec<(usize, u32)>,
    /// What the first arm of each open `If` had written.
    first_arm: Vec<(usize, u32)>,
    listed: Vec<Statement>,
}

impl Scratch {
    pub fn reset(&mut self, m: &Module) {
        self.number_of.reset(m.insts.len());
    }

    fn open_arm(&mut self, parent: usize, opener: usize, construct: Op) {
        let inherited = self.arms.get(parent).and_then(|arm| arm.outermost_loop);
        self.current = self.arms.len();
        self.arms.push(Arm {
            parent,
            opener,
            outermost_loop: inherited
                .or(matches!(construct, Op::Loop | Op::Continuing).then_some(self.current)),
            is_open: true,
            is_continuing: construct == Op::Continuing,
            trail: self.trail.len(),
            first_arm: self.first_arm.len(),
            first_arm_leaves: false,
        });
    }

    fn note_written(&mut self, variable: usize, parts: u32) {
        let written = &mut self.variables[variable].written;
        if parts & !*written != 0 {
            self.trail.push((variable, *written));
            *written |= parts;
        }
    }

    fn undo(&mut self, length: usize) {
        for (variable, written) in self.trail.drain(length..).rev() {
            self.variables[variable].written = written;
        }
    }

    /// Handles what ends an arm. `leaves` says that control does not get here from before.
    fn close_arm(&mut self, op: Op, leaves: bool) {
        let arm = self.arms[self.current];
        self.arms[self.current].is_open = false;
        self.current = arm.parent;
        if op == Op::Else {
            let written = self.trail[arm.trail..]
                .iter()
                .map(|&(variable, _)| (variable, self.variables[variable].written));
            self.first_arm.extend(written);
        }
        if op != Op::End {
            self.undo(arm.trail);
            self.open_arm(arm.parent, arm.opener, op);
            self.arms[self.current].first_arm = arm.first_arm;
            self.arms[self.current].first_arm_leaves = op == Op::Else && leaves;
            return;
        }
        if !arm.first_arm_leaves {
            for (variable, written) in
                self.first_arm[arm.first_arm..].iter_mut().filter(|_| !leaves)
            {
                *written &= self.variables[*variable].written;
            }
            self.undo(arm.trail);
            for index in arm.first_arm..self.first_arm.len() {
                self.note_written(self.first_arm[index].0, self.first_arm[index].1);
            }
        }
        self.first_arm.truncate(arm.first_arm);
    }

    /// Widens the variable's scope to take in the next statement. Returns its index.
    #[inline(always)]
    fn touch(&mut self, m: &Module, value: Value, first_user: Value) -> usize {
        if self.number_of[value] == 0 {
            self.variables.push(Variable {
                value,
                arm: self.current,
                anchor: self.listed.len(),
                all_parts: all_parts(m, m.ty(value)),
                written: 0,
                may_be_unwritten: false,
                first_user,
            });
            self.number_of[value] = self.variables.len() as u32;
        }
        let index = self.number_of[value] as usize - 1;
        let variable = &mut self.variables[index];
        while let arm = self.arms[variable.arm]
            && (!arm.is_open || arm.is_continuing)
        {
            (variable.arm, variable.anchor) = (arm.parent, arm.opener);
        }
        index
    }

    #[inline(always)]
    fn access(&mut self, m: &Module, user: Value, index: usize, root: Value) {
        let variable = self.touch(m, root, user);
        // Nothing more can be learned from an access to what has been written whole.
        if self.variables[variable].written != self.variables[variable].all_parts {
            self.follow_parts(m, user, index, variable);
        }
    }

    #[inline(never)]
    fn follow_parts(&mut self, m: &Module, user: Value, index: usize, variable: usize) {
        let (path, op) = (m.path(m.arg(user, index)), m[user].op);
        let all = self.variables[variable].all_parts;
        let first_part = path
            .first()
            .and_then(|&step| m.literal_bits(step))
            .filter(|_| all != u32::MAX)
            .map(|part| 1 << (part & 31));
        let only_writes = m.writes_arg(user, index)
            && m.passing_of(user, index).is_none_or(|passing| passing == Passing::Out);
        match path.len() {
            _ if !only_writes => {
                let variable = &mut self.variables[variable];
                variable.may_be_unwritten |= first_part.unwrap_or(all) & !variable.written != 0;
            }
            0 if op == Op::StoreLanes => self.note_written(variable, m.lanes(user).mask()),
            0 => self.note_written(variable, all),
            1 if op != Op::StoreLanes => self.note_written(variable, first_part.unwrap_or(0)),
            _ => {}
        }
    }
}

/// A bit for each part of a type; every bit if it has too many to follow.
fn all_parts(m: &Module, ty: Type) -> u32 {
    match m.part_count(ty) {
        Some(count @ 1..32) if !m.traits(ty).specialized => (1 << count) - 1,
        _ => u32::MAX,
    }
}

impl Planner {
    /// Returns how deep the statements nest.
    #[inline(never)]
    pub(super) fn list_statements(
        &mut self,
        m: &Module,
        usage: &Usage,
        function: FunctionId,
    ) -> Result<usize> {
        let scratch = &mut self.declarations;
        scratch.arms.clear();
        scratch.variables.clear();
        scratch.trail.clear();
        scratch.first_arm.clear();
        scratch.listed.clear();
        scratch.open_arm(0, 0, Op::Block);
        let (mut depth, mut nesting, mut leaves) = (0, 0, false);
        for &value in m.body(function) {
            let (op, form) = (m[value].op, self.slots[value].form);
            let places = match op {
                Op::Load | Op::Store => &m.args(value)[..1],
                _ if op.is_place() => continue,
                _ if op.row().effect == Effect::None => &[],
                _ => m.args(value),
            };
            for (index, &place) in places.iter().enumerate() {
                let root = m.root(place);
                if m[root].op == Op::Local {
                    scratch.access(m, value, index, root);
                    self.slots[root].last = self.slots[root].last.max(self.slots[place].last);
                }
            }
            if form != Form::Stated {
                continue;
            }
            let mut kind = Kind::Plain;
            if op.opens_construct() {
                scratch.open_arm(scratch.current, scratch.listed.len(), op);
                depth += 1;
                nesting = nesting.max(depth);
                let what = format_args!("statements nest {depth} deep");
                let checked = m.allowance.limits.check(Bound::Nesting, depth, what);
                checked.map_err(|error| m.blame(value, error))?;
            } else if op.is_structure() {
                scratch.close_arm(op, leaves);
                depth -= usize::from(op == Op::End);
            } else if usage[value].count > 0 && scratch.arms[scratch.current].is_continuing {
                scratch.touch(m, value, value);
            } else if usage[value].count > 0 {
                kind = Kind::Define;
            }
            leaves = op.row().effect == Effect::Leaves;
            scratch.listed.push(Statement::new(value, kind));
        }
        self.insert_declarations(m);
        Ok(nesting)
    }

    fn insert_declarations(&mut self, m: &Module) {
        let scratch = &mut self.declarations;
        for variable in scratch.variables.iter_mut().filter(|variable| variable.may_be_unwritten) {
            if let Some(outermost) = scratch.arms[variable.arm].outermost_loop {
                variable.anchor = scratch.arms[outermost].opener;
            }
        }
        scratch.variables.sort_unstable_by_key(|variable| (variable.anchor, variable.value));
        self.statements.clear();
        let mut variables = scratch.variables.iter().peekable();
        for (index, &(mut statement)) in scratch.listed.iter().enumerate() {
            while let Some(variable) = variables.next_if(|variable| variable.anchor == index) {
                let is_stored = m[statement.value].op == Op::Store
                    && m.arg(statement.value, 0) == variable.value;
                if is_stored && variable.first_user == statement.value && !variable.may_be_unwritten
                {
                    statement.kind = Kind::Initialize;
                    continue;
                }
                let traits = m.traits(m.ty(variable.value));
                let zeroed = variable.may_be_unwritten
                    && traits.scalars <= LARGEST_ZEROED
                    && !traits.specialized
                    && !traits.has_address;
                self.statements.push(Statement::new(variable.value, Kind::Declare { zeroed }));
            }
            self.statements.push(statement);
        }
    }
}
