//! The call graph: what the entry points reach, and in which order it can be declared.

use crate::error::{Result, error};
use crate::ir::{FunctionId, Module, Op};
use crate::limits::Bound;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Visit {
    New,
    Active,
    /// With how deep the calls in it go.
    Done(u32),
}

#[derive(Debug, Default)]
pub(crate) struct CallOrder {
    visits: Vec<Visit>,
    /// A function, how much of its body has been seen, and how deep the calls in that go.
    stack: Vec<(FunctionId, usize, u32)>,
}

impl CallOrder {
    /// Fills `m.order`, and refuses recursion and calls that go too deep.
    pub fn update(&mut self, m: &mut Module) -> Result<()> {
        m.order.clear();
        m.needs_recount = true;
        self.stack.clear();
        self.visits.clear();
        self.visits.resize(m.functions.len(), Visit::New);
        for entry in 0..m.entries.len() {
            self.enter(m.entries[entry].function);
            while let Some((function, seen, depth)) = self.stack.pop() {
                let rest = if m.may_use(Op::Call) { &m.body(function)[seen..] } else { &[] };
                let Some(offset) = rest.iter().position(|&value| m[value].op == Op::Call) else {
                    self.visits[function.index()] = Visit::Done(depth);
                    m.order.push(function);
                    continue;
                };
                let (call, callee) = (rest[offset], m.callee(rest[offset]));
                match self.visits[callee.index()] {
                    Visit::New => {
                        self.stack.push((function, seen + offset, depth));
                        self.enter(callee);
                    }
                    Visit::Active => {
                        let name = m.quote(m.function(callee).name);
                        return Err(
                            m.blame(call, error!(Invalid, "the function {name} calls itself"))
                        );
                    }
                    Visit::Done(below) => {
                        let depth = depth.max(below + 1);
                        let what = format_args!("calls nest {depth} deep");
                        let checked =
                            m.allowance.limits.check(Bound::CallDepth, depth as usize, what);
                        checked.map_err(|error| m.blame(call, error))?;
                        self.stack.push((function, seen + offset + 1, depth));
                    }
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, function: FunctionId) {
        if self.visits[function.index()] == Visit::New {
            self.visits[function.index()] = Visit::Active;
            self.stack.push((function, 0, 0));
        }
    }
}
