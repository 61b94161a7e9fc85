//! What a pass works on, and the steps that all of them share.

use super::{Scratch, prune};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::host::Host;
use crate::ir::{Edit, Global, Module, Op, Value};
use crate::state::StateReader;
use crate::{Diagnostic, Options, Request, Stage};

pub(super) struct Context<'a> {
    pub m: &'a mut Module,
    pub host: &'a Host,
    pub options: &'a Options,
    pub request: &'a Request,
    /// Asking it makes the shader depend on the answer, so ask only what can matter.
    pub state: StateReader<'a>,
    pub scratch: &'a mut Scratch,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Context<'_> {
    /// Drops dead code and brings the counts up to date, if anything has changed.
    #[inline]
    pub fn prune(&mut self) -> Result<()> {
        while std::mem::take(&mut self.scratch.rewriter.has_changed) | self.m.needs_recount {
            if prune::run(self.m, &mut self.scratch.usage) {
                self.scratch.call_order.update(self.m)?;
                self.mark_changed();
            }
        }
        // A pass may have added constants or globals that no code uses.
        self.scratch.usage.grow(self.m.insts.len());
        Ok(())
    }

    pub fn mark_changed(&mut self) {
        self.scratch.rewriter.has_changed = true;
    }

    #[inline]
    pub fn rewrite(&mut self, visit: impl FnMut(&mut Module, Value) -> Result<Edit>) -> Result<()> {
        self.scratch.rewriter.run(self.m, visit)
    }

    pub fn stage(&self) -> Stage {
        self.m.entry().stage
    }

    pub fn is_used(&self, global: &Global) -> bool {
        self.scratch.usage.is_used(global.value)
    }

    /// The globals that the code touches.
    pub fn used_globals(&self) -> impl Iterator<Item = &Global> {
        self.m.globals.iter().filter(|global| self.is_used(global))
    }

    /// The globals that the text declares.
    pub fn declared_globals(&self) -> impl Iterator<Item = &Global> {
        self.m.globals.iter().filter(|global| global.is_interface || self.is_used(global))
    }

    /// The code that `Module::is_landmark` holds for, or all of it if that has changed since `prune`.
    #[inline]
    pub fn landmarks(&self) -> impl Iterator<Item = Value> {
        let (m, landmarks) = (&*self.m, &self.scratch.usage.landmarks);
        let is_stale = self.scratch.rewriter.has_changed || m.needs_recount;
        debug_assert!(is_stale || self.scratch.usage.has_landmarks_of(m));
        let (known, functions) =
            if is_stale { (&[][..], &*m.order) } else { (&**landmarks, &[][..]) };
        known.iter().chain(functions.iter().flat_map(|&function| m.body(function))).copied()
    }

    /// Some reachable instruction has one of these operations.
    pub fn uses_any(&self, ops: &[Op]) -> bool {
        self.m.may_use_any(ops) && self.m.all_code().any(|value| ops.contains(&self.m[value].op))
    }

    pub fn report(&mut self, code: Code, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(code, message));
    }

    /// Reports the loss of a store, a barrier or atomicity if the caller allows it.
    pub fn lose(&mut self, code: Code, message: impl Into<String>) -> Result<()> {
        if !self.options.allows(code) {
            refuse!(Unsupported, "{}; allow {} to accept that", message.into(), code.name());
        }
        self.report(code, message);
        Ok(())
    }

    /// No later stage has a say in the vertices.
    pub fn is_last_before_raster(&self) -> bool {
        let (stage, is_last) = (self.stage(), |next| next >= Stage::Fragment);
        match (stage, &self.request.next) {
            (Stage::Geometry, _) => true,
            (Stage::TessellationControl | Stage::Fragment | Stage::Compute, _) => false,
            (_, Some(next)) => is_last(next.stage),
            (_, None) => self.state.next_stage().is_none_or(|next| next <= stage || is_last(next)),
        }
    }

    /// Moves every use of some globals to the place that `new_place` makes for a use.
    pub fn move_places(
        &mut self,
        mut new_place: impl FnMut(&mut Module, Value) -> Result<Option<Value>>,
    ) -> Result<()> {
        self.rewrite(|m, value| {
            for index in 0..m.args(value).len() {
                let arg = m.arg(value, index);
                if m[value].op != Op::Access
                    && matches!(m[arg].op, Op::Global | Op::Access)
                    && let Some(moved) = new_place(m, arg)?
                {
                    m.set_arg(value, index, moved);
                }
            }
            Ok(Edit::Keep)
        })?;
        self.mark_changed();
        Ok(())
    }
}

/// The index of the global that a place is part of.
pub(super) fn global_index(m: &Module, place: Value) -> Option<usize> {
    let root = &m[m.root(place)];
    (root.op == Op::Global).then_some(root.immediate as usize)
}
