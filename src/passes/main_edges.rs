//! Adds code where the shader starts, and where its outputs are final.

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Span, Type, Value};

impl Context<'_> {
    /// Emits code that runs before all else.
    pub(super) fn at_start(&mut self, emit: impl FnOnce(&mut Module) -> Result<()>) -> Result<()> {
        let (main, start) = (self.m.entry().function, self.m.code.len());
        emit(self.m)?;
        self.m.code.extend_from_within(self.m.function(main).body.range());
        self.m.functions[main.index()].body = Span::new(start, self.m.code.len());
        self.mark_changed();
        Ok(())
    }

    /// Emits code that runs after all else, unless the fragment is discarded. A `main` that returns
    /// early becomes a function of its own, so that the code stands once and converges.
    pub(super) fn at_end(&mut self, emit: impl FnOnce(&mut Module) -> Result<()>) -> Result<()> {
        let m = &mut *self.m;
        let (main, start) = (m.entry().function, m.code.len());
        let mut body = m.function(main).body;
        let returns = |m: &Module, body: Span| {
            m.code[body.range()].iter().position(|&value| m[value].op == Op::Return)
        };
        let first_return = returns(m, body);
        if first_return.is_some_and(|at| at + 1 < body.range().len()) {
            let name = m.add_name("run");
            let inner = m.add_function(name, Type::VOID, &[]);
            m.functions[inner.index()].body = body;
            m.call(inner, &[])?;
        } else {
            body.end -= u32::from(first_return.is_some());
            m.code.extend_from_within(body.range());
        }
        emit(m)?;
        m.functions[main.index()].body = Span::new(start, m.code.len());
        self.mark_changed();
        self.scratch.call_order.update(self.m)
    }

    /// Emits code wherever a vertex is complete: before each that a geometry shader emits, and else
    /// at the end. `emit` gets the stream.
    pub(super) fn at_each_vertex(
        &mut self,
        mut emit: impl FnMut(&mut Module, u32) -> Result<()>,
    ) -> Result<()> {
        if self.stage() != Stage::Geometry {
            return self.at_end(|m| emit(m, 0));
        }
        self.rewrite(|m, value| {
            emitted_stream(m, value).map_or(Ok(()), |stream| emit(m, stream)).map(|()| Edit::Keep)
        })
    }
}

fn emitted_stream(m: &Module, value: Value) -> Option<u32> {
    match m[value].op {
        Op::EmitVertex => Some(0),
        Op::EmitStreamVertex => Some(m.evaluate(m.arg(value, 0)).unwrap_or(0) as u32),
        _ => None,
    }
}
