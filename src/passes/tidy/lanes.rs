//! Stores to neighbouring components, as one.

use crate::error::Result;
use crate::ir::{Lanes, Module, Op, Storage, Type, Value};

/// Joins `v.x = a.z; v.y = a.w;` into `v.xy = a.zw;`. Returns whether the store is taken over.
/// `owns_outputs` says that no other invocation writes this one's outputs.
pub(super) fn join_stores(m: &mut Module, store: Value, owns_outputs: bool) -> Result<bool> {
    let is_between = |value: Value| matches!(m[value].op, Op::Access | Op::Extract | Op::Swizzle);
    let Some(&earlier) = m.code.iter().rev().take(4).find(|&&value| !is_between(value)) else {
        return Ok(false);
    };
    let (Some(old), Some(new)) = (LaneStore::of(m, earlier), LaneStore::of(m, store)) else {
        return Ok(false);
    };
    let is_own = match m.storage_of(new.root) {
        Some(storage) => storage == Storage::Private || storage == Storage::Output && owns_outputs,
        None => m[new.root].op != Op::Deref,
    };
    let same_vectors =
        old.root == new.root && old.source == new.source && old.path(m) == new.path(m);
    if !is_own || !same_vectors || old.to.mask() & new.to.mask() != 0 {
        return Ok(false);
    }
    let path = new.path(m).len();
    let mut vector = new.root;
    for step in 0..path {
        vector = m.access(vector, &[m.path(new.place)[step]])?;
    }
    let (to, value) =
        (old.to.and(new.to.get(0)), m.swizzle(new.source, old.from.and(new.from.get(0)))?);
    (m[earlier].op, m[earlier].arg_count) = (Op::Nop, 0);
    if to == Lanes::range(0, m.ty(vector).rows()) {
        m.store(vector, value)?;
    } else {
        m.emit(Op::StoreLanes, Type::VOID, &[vector, value], to.0)?;
    }
    Ok(true)
}

/// A store of some components of one vector to some of another.
struct LaneStore {
    root: Value,
    place: Value,
    /// The place is the component, not the vector.
    ends_in_lane: bool,
    to: Lanes,
    source: Value,
    from: Lanes,
}

impl LaneStore {
    fn of(m: &Module, store: Value) -> Option<Self> {
        let &[place, value] = m.args(store) else { return None };
        let root = m.root(place);
        let to = match (m[store].op, m.steps(place).last()) {
            (Op::StoreLanes, _) => m.lanes(store),
            (Op::Store, Some((holder, lane))) => {
                Lanes::default().and(m.literal_bits(lane).filter(|_| holder.is_vector())? as u32)
            }
            _ => return None,
        };
        let (source, from) = match m[value].op {
            Op::Extract if m.ty(m.arg(value, 0)).is_vector() => {
                (m.arg(value, 0), Lanes::default().and(m[value].immediate as u32))
            }
            Op::Swizzle => (m.arg(value, 0), m.lanes(value)),
            _ => (value, Lanes::range(0, m.ty(value).rows())),
        };
        Some(Self { root, place, ends_in_lane: m[store].op == Op::Store, to, source, from })
    }

    /// The path to the vector.
    fn path<'m>(&self, m: &'m Module) -> &'m [Value] {
        let path = m.path(self.place);
        &path[..path.len() - usize::from(self.ends_in_lane)]
    }
}
