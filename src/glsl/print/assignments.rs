//! Stores, as `x = y`, `x += y`, `x++` or `x.xy = y`.

use super::Printer;
use crate::glsl::plan::Form;
use crate::ir::{Lanes, Op, Precedence, Spelling, Type, Value};

impl Printer<'_> {
    /// The store is where its value is computed.
    fn computes(&self, store: Value) -> bool {
        let value = self.m.arg(store, 1);
        let is_stored = matches!(self.plan.form(value), Form::Stored(_));
        self.folded(value).is_some() || is_stored && self.plan.is_first_store(store)
    }

    pub(super) fn stored_value(&mut self, store: Value) {
        self.right_side(self.m.arg(store, 1), self.computes(store));
    }

    /// What is assigned: the value's definition if this is where it is computed, or else its name.
    #[inline]
    pub(super) fn right_side(&mut self, value: Value, computes: bool) {
        if computes {
            self.definition(value, Precedence::Conditional)
        } else {
            self.value(value)
        }
        let inst = &self.m[value];
        if self.plan.selects_copied_booleans
            && inst.ty == Type::BOOL
            && !inst.is_constant()
            && (!computes || matches!(inst.op, Op::Load | Op::Extract))
        {
            self.put(" ? true : false");
        }
    }

    pub(super) fn store(&mut self, store: Value) {
        let (m, place) = (self.m, self.m.arg(store, 0));
        let (mut value, mut computes) = (m.arg(store, 1), self.computes(store));
        let mut lanes = (m[store].op == Op::StoreLanes).then(|| m.lanes(store));
        if computes
            && lanes.is_none()
            && let Some((changed, part)) = self.changed_part(place, value)
        {
            (lanes, value, computes) = (Some(changed), part, self.folded(part).is_some());
        }
        self.value(place);
        lanes.inspect(|&lanes| self.lanes(lanes));
        let Some(symbol) = self.compound_operator(place, lanes, value).filter(|_| computes) else {
            self.put(" = ");
            return self.right_side(value, computes);
        };
        let (right, ty) = (m.arg(value, 1), m.ty(value));
        if matches!(symbol, "+" | "-")
            && ty.is_scalar()
            && ty.is_integer()
            && m.literal_bits(right) == Some(1)
        {
            return self.out.extend([symbol, symbol]);
        }
        self.out.extend([" ", symbol, "= "]);
        self.value(right);
    }

    /// The text of the value is that of the place, or of these components of it.
    fn reads(&self, value: Value, place: Value, lanes: Option<Lanes>) -> bool {
        let m = self.m;
        let load = match (lanes, self.folded(value)) {
            (None, _) if self.plan.form(value) == Form::Stored(place) => return true,
            (None, _) => value,
            (Some(lanes), Some(Op::Swizzle)) if m.lanes(value) == lanes => m.arg(value, 0),
            (Some(lanes), Some(Op::Extract))
                if Lanes::default().and(m[value].immediate as u32) == lanes =>
            {
                m.arg(value, 0)
            }
            _ => return false,
        };
        self.folded(load) == Some(Op::Load) && self.same_place(m.arg(load, 0), place)
    }

    /// For a vector that is built of the place's own components but for one part: that part.
    fn changed_part(&self, place: Value, vector: Value) -> Option<(Lanes, Value)> {
        let m = self.m;
        if m[vector].op != Op::Construct || !m.ty(vector).is_vector() || m.args(vector).len() < 2 {
            return None;
        }
        let parts = m.args(vector).iter().scan(0, |next, &part| {
            let first = std::mem::replace(next, *next + m.ty(part).rows());
            Some((Lanes::range(first, *next), part))
        });
        let mut changed = parts.filter(|&(lanes, part)| !self.reads(part, place, Some(lanes)));
        changed.next().filter(|_| changed.next().is_none())
    }

    /// The operator of `x += y`, where the value is `x + y`.
    fn compound_operator(
        &self,
        place: Value,
        lanes: Option<Lanes>,
        value: Value,
    ) -> Option<&'static str> {
        let m = self.m;
        let Spelling::Infix(symbol, precedence) = m[value].op.row().spelling else { return None };
        let is_arithmetic = precedence >= Precedence::BitOr && m.ty(m.arg(value, 0)) == m.ty(value);
        (is_arithmetic && self.reads(m.arg(value, 0), place, lanes)).then_some(symbol)
    }
}
