//! How often each value, and how each variable, is used.

use super::{Effect, Module, Op, Table, Value};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Use {
    /// The operands that name it.
    pub count: u32,
    /// For a variable: the instructions that read it or a part, and those that may write one.
    pub reads: u32,
    pub writes: u32,
    pub atomics: u32,
    /// For a variable: a loop reads it, maybe in a later pass than the one that wrote it.
    pub is_read_in_loop: bool,
}

pub(crate) type Usage = Table<Use>;

impl Usage {
    /// Counts an instruction's operands.
    #[inline]
    pub fn tally(&mut self, m: &Module, value: Value) {
        let (op, args) = (m[value].op, m.args(value));
        self.tally_operands(args);
        match op {
            Op::Load => self[m.root(args[0])].reads += 1,
            Op::Store | Op::StoreLanes => self[m.root(args[0])].writes += 1,
            _ if op.is_structure() || op.row().effect == Effect::None && op != Op::Pair => {}
            _ => self.tally_places(m, value, |_| true),
        }
    }

    #[inline]
    pub fn tally_operands(&mut self, args: &[Value]) {
        args.iter().for_each(|&arg| self[arg].count += 1);
    }

    /// Counts an instruction's reads and writes of the variables that are wanted.
    #[inline]
    pub fn tally_places(&mut self, m: &Module, value: Value, is_wanted: impl Fn(Value) -> bool) {
        let op = m[value].op;
        for (index, &arg) in m
            .args(value)
            .iter()
            .enumerate()
            .filter(|&(_, &arg)| m[arg].op.is_place() && is_wanted(m.root(arg)))
        {
            let (root, writes) = (&mut self[m.root(arg)], m.writes_arg(value, index));
            root.reads +=
                u32::from(!writes || op == Op::Call || op.calls_helper() || op.is_atomic());
            root.writes += u32::from(writes);
            root.atomics += u32::from(op.is_atomic());
        }
    }

    /// False for a value that is newer than the counts.
    pub fn is_used(&self, value: Value) -> bool {
        self.get(value).is_some_and(|usage| usage.count > 0)
    }
}
