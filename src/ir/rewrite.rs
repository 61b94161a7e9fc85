//! The walk that passes share: each instruction is kept, dropped or replaced.

use super::{FunctionId, Inst, Module, Op, Span, Table, Value};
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
    replacements: Table<Option<Value>>,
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
                let Inst { op, position, .. } = m[value];
                if op == Op::Nop {
                    continue;
                }
                m.position = position;
                if any_replaced {
                    Self::replace_operands(&self.replacements, m, value);
                }
                match visit(m, function, value).map_err(|error| m.blame(value, error))? {
                    Edit::Keep => m.code.push(value),
                    Edit::Drop => self.has_changed = true,
                    Edit::Replace(new) => {
                        if !std::mem::replace(&mut any_replaced, true) {
                            self.replacements.reset(m.insts.len());
                        }
                        if new.index() >= old_count && !m[new].floats() && !m[new].name.is_some() {
                            m[new].name = std::mem::take(&mut m[value].name);
                        }
                        self.replacements[value] = Some(new);
                    }
                }
            }
            m.functions[function.index()].body = Span::new(start, m.code.len());
        }
        m.position = 0;
        self.has_changed |= any_replaced || m.insts.len() != old_count;
        m.check_size()
    }

    fn replace_operands(replacements: &Table<Option<Value>>, m: &mut Module, value: Value) {
        let span = m.arg_span(value);
        for operand in &mut m.operands[span.range()] {
            *operand = replacements.get(*operand).copied().flatten().unwrap_or(*operand);
        }
    }
}
