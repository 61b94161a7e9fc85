//! Keeps what has an effect and all that it needs, and unites the definitions that live joins link.

use super::reaching::{DefId, Reaching, Source, UNWRITTEN};
use crate::ir::{Effect, Module, Op, Table, Value};

/// Disjoint sets of definitions.
#[derive(Debug, Clone)]
pub(super) struct Sets(Vec<DefId>);

impl Sets {
    pub fn add(&mut self) -> DefId {
        let new = self.0.len() as DefId;
        self.0.push(new);
        new
    }

    pub fn find(&mut self, mut def: DefId) -> DefId {
        while self.0[def as usize] != def {
            let parent = self.0[def as usize];
            self.0[def as usize] = self.0[parent as usize];
            def = parent;
        }
        def
    }

    pub fn unite(&mut self, a: DefId, b: DefId) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Mark {
    is_live: bool,
    /// The `If` whose arm it is in.
    guard: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Liveness {
    marks: Table<Mark>,
    /// By definition: some read takes it from a variable.
    pub is_stored: Vec<bool>,
    pub webs: Sets,
    pending: Vec<Value>,
}

impl Liveness {
    pub fn find(m: &Module, reaching: &mut Reaching) -> Self {
        let count = reaching.defs.len();
        let mut found = Self {
            marks: Table::default(),
            is_stored: vec![false; count],
            webs: Sets((0..count as u32).collect()),
            pending: Vec::new(),
        };
        found.marks.reset(m.insts.len());
        let mut guards = Vec::new();
        for value in m.all_code() {
            let op = m[value].op;
            found.marks[value].guard = guards.last().copied();
            match op {
                Op::If => guards.push(value),
                Op::Else => {}
                Op::End => _ = guards.pop_if(|&mut guard| guard == m.arg(value, 0)),
                _ if has_effect(m, value) => found.keep(value),
                _ => {}
            }
        }
        let (mut defs, mut vector_reads) = (Vec::new(), Vec::new());
        while let Some(value) = found.pending.pop() {
            m.args(value).iter().for_each(|&arg| found.keep(arg));
            found.marks[value].guard.inspect(|&guard| found.keep(guard));
            if m[value].op != Op::Read {
                continue;
            }
            for seen in &reaching.seen_by(value)[..m.ty(value).rows() as usize] {
                match reaching.def(seen.def).source {
                    Source::Write { write, .. } if seen.is_direct => found.keep(write),
                    _ => defs.push(seen.def),
                }
            }
            if !defs.is_empty() && m.ty(value).is_vector() {
                vector_reads.push(value);
            }
            found.store(reaching, &mut defs);
        }
        vector_reads.into_iter().for_each(|read| found.keep_whole(m, reaching, read));
        found
    }

    /// A vector of which only some components change later still reads best as one variable.
    fn keep_whole(&mut self, m: &Module, reaching: &mut Reaching, read: Value) {
        for lane in 0..m.ty(read).rows() as usize {
            let seen = reaching.seen_by(read)[lane];
            if let Source::Write { write, .. } = reaching.def(seen.def).source
                && reaching.made_by(m, write).any(|def| self.is_stored[def as usize])
            {
                self.is_stored[seen.def as usize] = true;
                reaching.take_from_variable(read, lane);
            }
        }
    }

    #[inline]
    fn keep(&mut self, value: Value) {
        if !std::mem::replace(&mut self.marks[value].is_live, true) {
            self.pending.push(value);
        }
    }

    #[inline]
    fn store(&mut self, reaching: &Reaching, defs: &mut Vec<DefId>) {
        while let Some(def) = defs.pop() {
            if def == UNWRITTEN || std::mem::replace(&mut self.is_stored[def as usize], true) {
                continue;
            }
            if let Source::Write { write, .. } = reaching.def(def).source {
                self.keep(write);
            }
            for link in reaching.links_of(def).filter(|&link| link != UNWRITTEN) {
                self.webs.unite(def, link);
                defs.push(link);
            }
        }
    }

    #[inline]
    pub fn is_live(&self, m: &Module, value: Value) -> bool {
        let is_part = matches!(m[value].op, Op::Else | Op::End);
        self.marks[if is_part { m.arg(value, 0) } else { value }].is_live
    }
}

#[inline]
fn has_effect(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    match op.row().effect {
        Effect::None | Effect::Reads | Effect::Converges => {
            op.is_texture() && m.writes_arg(value, m.args(value).len() - 1)
        }
        _ => op != Op::Write,
    }
}
