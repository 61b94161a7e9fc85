//! Without a redeclared `gl_PerVertex`, the clip and cull distances in `gl_in` and `gl_out` have no
//! size, so they take constant indices only. Any other index is compared with each of those.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Qualifiers, Value};
use crate::stage::Stages;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    if context.host.redeclares_per_vertex
        || !Stages::PRIMITIVE.has(context.stage())
        || !m.all_code().any(|value| needs_constants(m, value))
    {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if !needs_constants(m, value) {
            return Ok(Edit::Keep);
        }
        let place = m.arg(value, 0);
        let (distances, index) = (m.access(m.root(place), &[m.path(place)[0]])?, m.path(place)[1]);
        let mut loaded = m.float(0.0);
        for candidate in (0..m.expandable_parts(m.ty(distances))?).rev() {
            let distance = m.part(distances, candidate)?;
            let matches = m.op_with(Op::Equal, index, candidate.into())?;
            if m[value].op == Op::Store {
                m.when(matches, false, |m| m.store(distance, m.arg(value, 1)))?;
            } else {
                let distance = m.load(distance)?;
                loaded = m.select(matches, distance, loaded)?;
            }
        }
        Ok(Edit::Replace(loaded))
    })
}

fn needs_constants(m: &Module, value: Value) -> bool {
    matches!(m[value].op, Op::Load | Op::Store)
        && m.global_of(m.arg(value, 0)).is_some_and(|global| {
            global.varying.qualifiers.contains(Qualifiers::ARRAYED)
                && global.varying.builtin.is_some_and(|builtin| builtin.row().is_array)
                && m.path(m.arg(value, 0)).get(1).is_some_and(|&index| !m[index].is_constant())
        })
}
