//! OpenGL wants the index into an array of resources to be the same in all invocations. Where it
//! is not, a loop goes through the elements and each invocation keeps its own one's result.

use super::Context;
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Edit, Effect, Flags, Module, Name, Op, Type, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.m.flags_seen.contains(Flags::NON_UNIFORM) || context.host.has(Extension::NonUniform)
    {
        return Ok(());
    }
    spread(context, 0)?;
    if context.m.may_use(Op::Pair) { spread(context, 1) } else { Ok(()) }
}

/// `operand` is 0 for a resource, and 1 for the sampler that is paired with one.
fn spread(context: &mut Context<'_>, operand: usize) -> Result<()> {
    context.rewrite(|m, value| {
        let Some(&first) = m.args(value).first().filter(|_| !m[value].op.is_place()) else {
            return Ok(Edit::Keep);
        };
        let place = match (m[first].op, operand) {
            (Op::Pair, _) | (Op::Texel, 0) => m.arg(first, operand),
            (_, 0) => first,
            _ => return Ok(Edit::Keep),
        };
        if !m.is_non_uniform(place) || m.element_count(m.ty(m.root(place))).is_none() {
            return Ok(Edit::Keep);
        }
        let result = (m.ty(value) != Type::VOID).then(|| m.add_local(Name::NONE, m.ty(value)));
        Search { value, place, result }.step(m, m.root(place), 0, None)?;
        result.map_or(Ok(Edit::Drop), |result| m.load(result).map(Edit::Replace))
    })
}

struct Search {
    value: Value,
    place: Value,
    result: Option<Value>,
}

impl Search {
    /// `base` is the element so far, and `is_own` whether it is the one that this invocation wants.
    fn step(&self, m: &mut Module, base: Value, depth: usize, is_own: Option<Value>) -> Result<()> {
        let count = m.as_array(m.ty(base)).and_then(|array| array.1.count());
        let (Some(count), Some(&wanted)) = (count, m.path(self.place).get(depth)) else {
            let is_own = is_own.unwrap_or_else(|| m.boolean(true));
            return self.perform(m, base, depth, is_own);
        };
        if m[wanted].is_constant() {
            let element = m.access(base, &[wanted])?;
            return self.step(m, element, depth + 1, is_own);
        }
        let (count, wanted) = (m.int(count as i32), m.with_sign(wanted, true)?);
        m.repeat(count, &mut |m, index| {
            let matches = m.op(Op::Equal, &[index, wanted])?;
            let is_own = is_own.map_or(Ok(matches), |outer| m.op(Op::And, &[outer, matches]))?;
            let element = m.access(base, &[index])?;
            self.step(m, element, depth + 1, Some(is_own))
        })
    }

    fn perform(&self, m: &mut Module, element: Value, depth: usize, is_own: Value) -> Result<()> {
        let mut place = m.reroot(self.place, depth, element)?;
        m[place].flags -= Flags::NON_UNIFORM;
        let first = m.arg(self.value, 0);
        if matches!(m[first].op, Op::Texel | Op::Pair) {
            let operand = usize::from(m.arg(first, 0) != self.place);
            let holder = m.copy_with_first(first, m.arg(first, 0));
            m.set_arg(holder, operand, place);
            place = holder;
        }
        // A sample needs its neighbours for derivatives, so all invocations take each one.
        let is_sparse = (1..m.args(self.value).len()).any(|index| m.writes_arg(self.value, index));
        let early = (m[self.value].op.row().effect == Effect::Converges && !is_sparse)
            .then(|| m.copy_with_first(self.value, place));
        m.when(is_own, false, |m| {
            let done = early.unwrap_or_else(|| m.copy_with_first(self.value, place));
            self.result.map_or(Ok(()), |result| m.store(result, done).map(drop))
        })
    }
}
