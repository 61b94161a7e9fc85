//! The walk that passes share: each instruction is kept, dropped or replaced.

use super::{FunctionId, Inst, Module, Op, Span, Value};
use crate::error::Result;

pub(crate) enum Edit {
    Keep,
    /// Leave it out. The visitor may have put it back itself, to emit something after it.
    Drop,
    /// Leave it out, and give its users this value.
    Replace(Value),
}

#[derive(Debug, Default)]
pub(crate) struct Rewriter {
    old_code: Vec<Value>,
    /// For each value, itself or what replaces it.
    replacements: Vec<Value>,
    /// Something was added, dropped or replaced since this was last cleared.
    pub has_changed: bool,
}

impl Rewriter {
    /// Visits the code of every reachable function in order, callees first. What the visitor emits
    /// goes before the instruction, whose operands have already been replaced.
    #[inline]
    pub fn run(
        &mut self,
        m: &mut Module,
        mut visit: impl FnMut(&mut Module, Value) -> Result<Edit>,
    ) -> Result<()> {
        self.run_in_functions(m, |m, _, value| visit(m, value))
    }

    #[inline]
    pub fn run_in_functions(
        &mut self,
        m: &mut Module,
        mut visit: impl FnMut(&mut Module, FunctionId, Value) -> Result<Edit>,
    ) -> Result<()> {
        std::mem::swap(&mut self.old_code, &mut m.code);
        m.code.clear();
        let (mut any_replaced, old_count) = (false, m.insts.len());
        for index in 0..m.order.len() {
            let function = m.order[index];
            let start = m.code.len();
            for &value in &self.old_code[m.function(function).body.range()] {
                let Inst { op, position, first_arg, arg_count, .. } = m[value];
                if op == Op::Nop {
                    continue;
                }
                m.position = position;
                if any_replaced {
                    let first = first_arg as usize;
                    for operand in &mut m.operands[first..first + usize::from(arg_count)] {
                        *operand = *self.replacements.get(operand.index()).unwrap_or(operand);
                    }
                }
                match visit(m, function, value).map_err(|error| m.blame(value, error))? {
                    Edit::Keep => m.code.push(value),
                    Edit::Drop => self.has_changed = true,
                    Edit::Replace(new) => {
                        if !std::mem::replace(&mut any_replaced, true) {
                            self.replacements.clear();
                            self.replacements.extend((0..m.insts.len() as u32).map(Value));
                        }
                        if new.index() >= old_count && !m[new].floats() && !m[new].name.is_some() {
                            m[new].name = std::mem::take(&mut m[value].name);
                        }
                        self.replacements[value.index()] = new;
                    }
                }
            }
            m.functions[function.index()].body = Span::new(start, m.code.len());
        }
        m.position = 0;
        self.has_changed |= any_replaced || m.insts.len() != old_count;
        m.check_size()
    }
}
