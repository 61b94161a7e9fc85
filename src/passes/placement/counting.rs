//! Counts the passes of a loop by running what is known of its integers.

use rustc_hash::FxHashMap;

use crate::ir::{Effect, Flags, Module, Op, Storage, Type, Value, fold_integers};

const MOST_PASSES: usize = 64;

/// No invocation gets further in a loop than this.
#[derive(Debug, Clone, Copy)]
pub(super) struct Passes {
    pub whole: usize,
    /// Where in the loop's code the pass after those ends.
    pub last_ends: usize,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Known {
    /// Of 32-bit integers and Booleans, and of the locals that hold one and have been written.
    bits: FxHashMap<Value, Option<u32>>,
    /// The same for private globals, from the first call on only those stored to since the last.
    globals: FxHashMap<Value, Option<u32>>,
    has_called: bool,
    /// The variables that the open arms have stored to, and where each arm's begin.
    stored: Vec<Value>,
    arms: Vec<usize>,
}

/// The instructions of the construct that the code starts with.
pub(super) fn construct_length(m: &Module, mut code: impl Iterator<Item = Value>) -> usize {
    let construct = code.next();
    let is_end = |value: Value| m[value].op == Op::End && Some(m.arg(value, 0)) == construct;
    code.position(is_end).map_or(1, |index| index + 2)
}

impl Known {
    fn get(&self, m: &Module, value: Value) -> Option<u32> {
        let bits = match m.as_global(value) {
            Some(global) => self.globals.get(&value).copied().unwrap_or_else(|| {
                let is_untouched = global.storage == Storage::Private && !self.has_called;
                global.initializer.filter(|_| is_untouched).and_then(|it| self.get(m, it))
            }),
            // A local reads 0 until it is written.
            None if m[value].op == Op::Local => self.bits.get(&value).copied().unwrap_or(Some(0)),
            None if m[value].is_constant() => m.literal_bits(value).map(|bits| bits as u32),
            None => self.bits.get(&value).copied().flatten(),
        };
        bits.filter(|_| is_word(m.ty(value)))
    }

    fn set(&mut self, m: &Module, value: Value, bits: Option<u32>) {
        let table = if m[value].op == Op::Global { &mut self.globals } else { &mut self.bits };
        table.insert(value, bits);
    }

    pub fn forget_writes(&mut self, m: &Module, code: &[Value]) {
        for &value in code {
            if m[value].op == Op::Call {
                self.globals.clear();
                self.has_called = true;
            }
            for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
                self.set(m, m.root(m.arg(value, index)), None);
            }
        }
    }

    /// Steps over an instruction. The writes of a loop must be forgotten before it.
    pub fn pass(&mut self, m: &Module, value: Value) {
        let op = m[value].op;
        if op.is_structure() {
            if !op.opens_construct() {
                for variable in self.stored.split_off(self.arms.pop().unwrap_or(0)) {
                    self.set(m, variable, None);
                }
            }
            self.arms.extend((op != Op::End).then_some(self.stored.len()));
            return;
        }
        self.forget_writes(m, &[value]);
        let is_private = |place: Value| {
            m[place].op == Op::Local
                || m.as_global(place).is_some_and(|global| global.storage == Storage::Private)
        };
        match *m.args(value) {
            [place, stored] if op == Op::Store && is_private(place) => {
                self.set(m, place, self.get(m, stored));
                self.stored.push(place);
            }
            _ => self.set(m, value, self.evaluate(m, value)),
        }
    }

    fn evaluate(&self, m: &Module, value: Value) -> Option<u32> {
        let (args, op) = (m.args(value), m[value].op);
        let left = self.get(m, *args.first().filter(|_| is_word(m.ty(value)))?)?;
        match op {
            Op::Load | Op::Bitcast => return Some(left),
            Op::Not => return Some(left ^ 1),
            _ => {}
        }
        let right = self.get(m, *args.get(1)?)?;
        let is_undefined = matches!(op, Op::ShiftLeft | Op::ShiftRight) && right >= 32;
        let result = fold_integers(op, m.ty(args[0]).scalar()?, left.into(), right.into())?;
        (!is_undefined).then_some(result as u32)
    }

    /// `code` is a loop that starts here. Only the statements that each pass is sure to run tell
    /// anything; the others just spoil what they write.
    pub fn count_passes(&self, m: &Module, code: &[Value]) -> Option<Passes> {
        let (mut known, construct) = (self.clone(), code[0]);
        let continues =
            |&value: &Value| m[value].op == Op::Continue && m.arg(value, 0) == construct;
        for whole in 0..=MOST_PASSES {
            let (mut at, mut is_sure) = (1, true);
            while at < code.len() - 1 {
                let (value, op) = (code[at], m[code[at]].op);
                let rest = code[at..].iter().copied();
                let length = if op.opens_construct() { construct_length(m, rest) } else { 1 };
                let statement = &code[at..at + length];
                at += length;
                let may_skip = statement.iter().any(continues);
                if op == Op::Continuing {
                    is_sure = true;
                } else if is_sure && length == 1 {
                    known.pass(m, value);
                } else if is_sure && !may_skip && known.leaves(m, statement) {
                    return Some(Passes { whole, last_ends: at });
                } else {
                    known.forget_writes(m, statement);
                }
                is_sure &= !may_skip;
            }
        }
        None
    }

    /// The statement is an `if` that is known to run an arm which ends in an exit.
    fn leaves(&self, m: &Module, statement: &[Value]) -> bool {
        let &[construct, .., last, _] = statement else { return false };
        let is_else = |&value: &Value| m[value].op == Op::Else && m.arg(value, 0) == construct;
        let runs = u32::from(!m[construct].flags.contains(Flags::NEGATED));
        m[construct].op == Op::If
            && self.get(m, m.arg(construct, 0)) == Some(runs)
            && m[last].op.row().effect == Effect::Leaves
            && !statement.iter().any(is_else)
    }
}

fn is_word(ty: Type) -> bool {
    [Type::INT, Type::UINT, Type::BOOL].contains(&ty)
}
