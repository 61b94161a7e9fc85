//! How often each value, and how each variable, is used, and where the code is more than plain.

use std::ops::{Index, IndexMut};

use super::{Flags, Module, Op, Table, Value};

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

#[derive(Debug, Default)]
pub(crate) struct Usage {
    uses: Table<Use>,
    /// The code for which `Module::is_landmark` holds, in order. It is about a tenth of all, and all
    /// that most passes need to see to know that they have nothing to do.
    pub landmarks: Vec<Value>,
}

impl Module {
    /// Anything but plain arithmetic, a path of literals, and a load or a store of numbers.
    #[inline(always)]
    pub fn is_landmark(&self, value: Value) -> bool {
        let inst = &self[value];
        match inst.op {
            Op::Load => !inst.ty.is_numeric(),
            Op::Store => !self.ty(self.arg(value, 0)).is_numeric(),
            Op::Access => {
                inst.flags.contains(Flags::NON_UNIFORM)
                    || self.path(value).iter().any(|&index| self[index].op != Op::Literal)
            }
            op => !op.is_plain() || !inst.ty.is_numeric(),
        }
    }
}

impl Index<Value> for Usage {
    type Output = Use;

    #[inline]
    fn index(&self, value: Value) -> &Use {
        &self.uses[value]
    }
}

impl IndexMut<Value> for Usage {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Use {
        &mut self.uses[value]
    }
}

impl Usage {
    pub fn reset(&mut self, values: usize) {
        self.uses.reset(values);
        self.landmarks.clear();
    }

    /// Makes room for the values that are newer than the counts.
    #[inline]
    pub fn grow(&mut self, values: usize) {
        self.uses.grow(values);
    }

    pub fn has_landmarks_of(&self, m: &Module) -> bool {
        let is_landmark = |value: &Value| m.is_landmark(*value);
        self.landmarks.iter().copied().filter(is_landmark).eq(m.all_code().filter(is_landmark))
    }

    pub fn get(&self, value: Value) -> Option<&Use> {
        self.uses.get(value)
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
