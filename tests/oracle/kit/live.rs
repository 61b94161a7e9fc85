//! Which rows of the table a run can show to be right.

use std::collections::{BTreeMap, BTreeSet};

use crate::ir::{Effect, Module, Op, Storage, Value};

/// The operations that something outside the invocation depends on.
pub(crate) fn live_rows(m: &Module) -> BTreeSet<Op> {
    let is_private = |place: Value| {
        matches!(m[m.root(place)].op, Op::Local | Op::Register)
            || m.storage_of(place) == Some(Storage::Private)
    };
    let (mut pending, mut writers) = (Vec::new(), BTreeMap::<Value, Vec<Value>>::new());
    for value in m.all_code() {
        let places =
            Vec::from_iter(m.args(value).iter().copied().filter(|&arg| m[arg].op.is_place()));
        let written = places
            .iter()
            .filter(|_| !m[value].op.is_place() && !matches!(m[value].op, Op::Load | Op::Read));
        written.for_each(|&place| writers.entry(m.root(place)).or_default().push(value));
        match m[value].op.row().effect {
            Effect::Writes if places.iter().all(|&place| is_private(place)) => {}
            Effect::None | Effect::Reads | Effect::Converges if m[value].op != Op::Nop => {}
            _ => pending.push(value),
        }
    }
    let mut live = BTreeSet::new();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(m.args(value).iter().chain(writers.get(&value).into_iter().flatten()));
            pending.extend(m.as_global(value).and_then(|global| global.initializer));
        }
    }
    live.into_iter().map(|value| m[value].op).collect()
}
