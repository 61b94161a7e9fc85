//! Loads that are sure to give a value which is at hand, or of which only a part is wanted.

use super::{Fact, Tidy};
use crate::error::Result;
use crate::ir::{Module, Op, Storage, Value};

impl Tidy<'_> {
    pub(super) fn note_writes(&mut self, m: &Module, value: Value) {
        for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
            self.note_write(m, value, m.arg(value, index));
        }
    }

    #[inline]
    pub(super) fn note_write(&mut self, m: &Module, writer: Value, place: Value) {
        let root = m.root(place);
        if m[root].op == Op::Local && !m[root].name.is_some() {
            self.usage[root].writes = self.usage[root].writes.saturating_sub(1);
            self.learn(root, writer, true);
        }
    }

    /// The value that a load of a nameless variable is sure to give.
    pub(super) fn forward(&mut self, m: &mut Module, load: Value) -> Result<Option<Value>> {
        let place = m.arg(load, 0);
        let root = m.root(place);
        let Some(Fact { source: store, loops_begun, .. }) = self.fact(m, root) else {
            return Ok(None);
        };
        // A loop that has begun since could bring a later write back round.
        let is_latest = loops_begun == self.loops_begun || self.usage[root].writes == 0;
        if !is_latest || m[store].op != Op::Store || m.arg(store, 0) != root {
            return Ok(None);
        }
        let stored = m.arg(store, 1);
        if place != root && !m[stored].is_constant() && !is_fixed_load(m, stored) {
            return Ok(None);
        }
        self.usage[root].reads -= 1;
        if self.usage[root].reads == 0 {
            (m[store].op, m[store].arg_count) = (Op::Nop, 0);
        }
        if place == root || m[stored].is_constant() {
            return m.follow_path(place, stored).map(Some);
        }
        let part = m.reroot(place, 0, m.arg(stored, 0))?;
        m.load(part).map(Some)
    }
}

/// A load of memory that nothing changes.
fn is_fixed_load(m: &Module, value: Value) -> bool {
    m[value].op == Op::Load && m.storage_of(m.arg(value, 0)).is_some_and(Storage::is_read_only)
}

/// Loads just the part that is taken from an array or struct that nothing changes.
#[inline]
pub(super) fn narrow_load(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let whole = m.arg(value, 0);
    if m.ty(whole).is_numeric() || !is_fixed_load(m, whole) {
        Ok(None)
    } else {
        load_part(m, value, whole)
    }
}

fn load_part(m: &mut Module, value: Value, whole: Value) -> Result<Option<Value>> {
    let index =
        if m[value].op == Op::Index { m.arg(value, 1) } else { m.int(m[value].immediate as i32) };
    let part = m.access(m.arg(whole, 0), &[index])?;
    m.load(part).map(Some)
}
