//! The call graph: what the entry points reach, and in which order it can be declared.

use crate::error::{Result, error};
use crate::ir::{FunctionId, Module, Op};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Visit {
    New,
    Active,
    Done,
}

#[derive(Debug, Default)]
pub(crate) struct CallOrder {
    visits: Vec<Visit>,
    /// A function, and how much of its body has been seen.
    stack: Vec<(FunctionId, usize)>,
}

impl CallOrder {
    /// Fills `m.order`, and refuses recursion.
    pub fn update(&mut self, m: &mut Module) -> Result<()> {
        m.order.clear();
        self.stack.clear();
        self.visits.clear();
        self.visits.resize(m.functions.len(), Visit::New);
        for entry in 0..m.entries.len() {
            self.enter(m.entries[entry].function);
            while let Some((function, seen)) = self.stack.pop() {
                let rest = if m.may_use(Op::Call) { &m.body(function)[seen..] } else { &[] };
                let Some(offset) = rest.iter().position(|&value| m[value].op == Op::Call) else {
                    self.visits[function.index()] = Visit::Done;
                    m.order.push(function);
                    continue;
                };
                let callee = m.callee(rest[offset]);
                if self.visits[callee.index()] == Visit::Active {
                    let name = m.quote(m.function(callee).name);
                    return Err(
                        m.blame(rest[offset], error!(Invalid, "the function {name} calls itself"))
                    );
                }
                self.stack.push((function, seen + offset + 1));
                self.enter(callee);
            }
        }
        Ok(())
    }

    fn enter(&mut self, function: FunctionId) {
        if self.visits[function.index()] == Visit::New {
            self.visits[function.index()] = Visit::Active;
            self.stack.push((function, 0));
        }
    }
}
