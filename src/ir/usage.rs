//! How often each value, and how each variable, is used.

use super::{Module, Op, Table, Value};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Use {
    /// The operands that name it.
    pub count: u32,
    /// For a variable: the instructions that read it or a part, and those that may write one.
    pub reads: u32,
    pub writes: u32,
    pub atomics: u32,
}

pub(crate) type Usage = Table<Use>;

impl Usage {
    /// Counts an instruction's operands in, with 1, or out, with -1.
    #[inline]
    pub fn tally(&mut self, m: &Module, value: Value, change: i32) {
        let add = |count: &mut u32| *count = count.wrapping_add_signed(change);
        let op = m[value].op;
        for (index, &arg) in m.args(value).iter().enumerate() {
            add(&mut self[arg].count);
            if !m[arg].op.is_place() || op.is_place() && op != Op::Pair {
                continue;
            }
            let root = &mut self[m.root(arg)];
            match op {
                Op::Load => add(&mut root.reads),
                Op::Store | Op::StoreLanes => add(&mut root.writes),
                Op::ArrayLength | Op::QuerySize | Op::QuerySamples | Op::QueryLevels => {}
                _ if op.is_atomic() => {
                    [&mut root.reads, &mut root.writes, &mut root.atomics].into_iter().for_each(add)
                }
                _ if !m.writes_arg(value, index) => add(&mut root.reads),
                Op::Call => [&mut root.reads, &mut root.writes].into_iter().for_each(add),
                _ => add(&mut root.writes),
            }
        }
    }

    /// False for a value that is newer than the counts.
    pub fn is_used(&self, value: Value) -> bool {
        self.get(value).is_some_and(|usage| usage.count > 0)
    }
}
