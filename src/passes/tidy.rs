//! Undoes what compilers do to expressions: nameless variables become values again, small `if`s
//! become `?:`, `&&` and `||`, and stores to neighbouring components become one.

use super::{Context, vectorize};
use crate::Stage;
use crate::error::Result;
use crate::ir::{
    Edit, Effect, Flags, Lanes, Module, Op, Scopes, Storage, Table, Type, Usage, Value,
};

/// The most instructions in an `if` that becomes an expression.
const SELECT_LIMIT: usize = 24;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    scopes: Scopes,
    /// For a variable: its latest store in the code so far, and how many loops had begun by then.
    latest: Table<Option<(Value, u32)>>,
    /// Where each open construct is in the new code.
    open: Vec<usize>,
}

struct Tidy<'a> {
    scratch: &'a mut Scratch,
    usage: &'a mut Usage,
    loops_begun: u32,
    /// The outputs belong to this invocation alone.
    owns_outputs: bool,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let owns_outputs = context.stage() != Stage::TessellationControl;
    let super::Scratch { tidy: scratch, usage, rewriter, .. } = context.scratch;
    scratch.scopes.reset();
    scratch.latest.reset(context.m.insts.len());
    scratch.open.clear();
    let mut tidy = Tidy { scratch, usage, loops_begun: 0, owns_outputs };
    let mut current = None;
    rewriter.run_in_functions(context.m, |m, function, value| {
        if current.replace(function) != Some(function) {
            tidy.scratch.scopes.begin_function(m);
        }
        tidy.visit(m, value)
    })
}

impl Tidy<'_> {
    #[inline]
    fn visit(&mut self, m: &mut Module, value: Value) -> Result<Edit> {
        let op = m[value].op;
        let replacement = match op {
            Op::Load => self.forward(m, value)?,
            Op::Extract | Op::Index => narrow_load(m, value)?,
            Op::Construct | Op::Product => vectorize::simplify(m, self.usage, value)?,
            Op::Store => return self.visit_store(m, value),
            _ if op.row().effect == Effect::Structure => return self.visit_structure(m, value),
            _ => None,
        };
        Ok(replacement.map_or(Edit::Keep, Edit::Replace))
    }

    fn visit_structure(&mut self, m: &mut Module, value: Value) -> Result<Edit> {
        self.scratch.scopes.pass(m, value);
        let op = m[value].op;
        self.loops_begun += u32::from(op == Op::Loop);
        if op.opens_construct() {
            self.scratch.open.push(m.code.len());
        } else if op == Op::End
            && let Some(start) = self.scratch.open.pop()
            && let Some(store) = self.make_select(m, start)?
        {
            self.note_store(m, store);
            return Ok(Edit::Drop);
        }
        Ok(Edit::Keep)
    }

    fn note_store(&mut self, m: &Module, store: Value) {
        let root = m.root(m.arg(store, 0));
        if m[root].op == Op::Local && !m[root].name.is_some() {
            self.scratch.scopes.pass(m, store);
            self.scratch.latest[root] = Some((store, self.loops_begun));
        }
    }

    fn visit_store(&mut self, m: &mut Module, store: Value) -> Result<Edit> {
        if m[m.arg(store, 1)].op == Op::Extract && self.join_lanes(m, store)? {
            let root = m.root(m.arg(store, 0));
            self.scratch.latest[root] = None;
            return Ok(Edit::Drop);
        }
        self.note_store(m, store);
        Ok(Edit::Keep)
    }

    /// The value that a load of a nameless variable is sure to give, where that frees the variable.
    fn forward(&mut self, m: &mut Module, load: Value) -> Result<Option<Value>> {
        let place = m.arg(load, 0);
        let root = m.root(place);
        let Some(&Some((store, loops_begun))) = self.scratch.latest.get(root) else {
            return Ok(None);
        };
        let (usage, stored) = (self.usage[root], m.arg(store, 1));
        let is_sole_reader = usage.reads == 1 && loops_begun == self.loops_begun;
        let is_latest = usage.writes == 1 || is_sole_reader && is_untouched_since(m, store, root);
        let is_plain = place == root || m[stored].is_constant() || is_fixed_load(m, stored);
        if !is_latest
            || !is_plain
            || m.arg(store, 0) != root
            || !self.scratch.scopes.is_visible(m, store)
        {
            return Ok(None);
        }
        self.usage[root].reads -= 1;
        if self.usage[root].reads == 0 {
            m[store].op = Op::Nop;
            m[store].arg_count = 0;
            self.scratch.latest[root] = None;
        }
        if place == root {
            return Ok(Some(stored));
        }
        if m[stored].is_constant() {
            return m.follow_path(place, stored).map(Some);
        }
        let part = m.reroot(place, 0, m.arg(stored, 0))?;
        m.load(part).map(Some)
    }

    /// Replaces the `If` at `start`, whose arms only give a nameless variable a value, with a store
    /// of a `Select`.
    fn make_select(&mut self, m: &mut Module, start: usize) -> Result<Option<Value>> {
        let (construct, inside) = (m.code[start], &m.code[start + 1..]);
        if m[construct].op != Op::If || inside.len() > SELECT_LIMIT {
            return Ok(None);
        }
        let mut others = inside.iter().copied().filter(|&value| !can_run_early(m, value));
        let (Some(first), Some(middle), Some(second), None) =
            (others.next(), others.next(), others.next(), others.next())
        else {
            return Ok(None);
        };
        if [first, middle, second].map(|value| m[value].op) != [Op::Store, Op::Else, Op::Store] {
            return Ok(None);
        }
        let variable = m.arg(first, 0);
        // A value that an arm uses twice would need a variable, and so be computed in any case.
        let is_shared = |&value: &Value| {
            let is_cheap = matches!(m[value].op, Op::Load | Op::Access | Op::Extract | Op::Swizzle);
            m[value].name.is_some()
                || !is_cheap && self.usage.get(value).is_some_and(|usage| usage.count > 1)
        };
        let follows_store = |store| {
            inside
                .iter()
                .skip_while(|&&value| value != store)
                .skip(1)
                .take_while(|&&value| value != middle)
                .any(|&value| m[value].op == Op::Load)
        };
        if m.arg(second, 0) != variable
            || m[variable].op != Op::Local
            || m[variable].name.is_some()
            || !m.ty(variable).is_numeric()
            || inside.iter().any(is_shared)
            || follows_store(first)
            || follows_store(second)
        {
            return Ok(None);
        }
        let mut kept = start;
        for at in start + 1..m.code.len() {
            let value = m.code[at];
            if ![first, middle, second].contains(&value) {
                m.code[kept] = value;
                kept += 1;
            }
        }
        m.code.truncate(kept);
        let (yes, no) = if m[construct].flags.contains(Flags::NEGATED) {
            (second, first)
        } else {
            (first, second)
        };
        let chosen = m.select(m.arg(construct, 0), m.arg(yes, 1), m.arg(no, 1))?;
        m.set_arg(second, 1, chosen);
        m.code.push(second);
        self.usage[variable].writes -= 1;
        Ok(Some(second))
    }

    /// Joins `v.x = a.z; v.y = a.w;` into `v.xy = a.zw;`. Returns whether the store is taken over.
    fn join_lanes(&mut self, m: &mut Module, store: Value) -> Result<bool> {
        let is_between =
            |value: Value| matches!(m[value].op, Op::Access | Op::Extract | Op::Swizzle);
        let Some(&earlier) = m.code.iter().rev().take(4).find(|&&value| !is_between(value)) else {
            return Ok(false);
        };
        let (Some(old), Some(new)) = (LaneStore::of(m, earlier), LaneStore::of(m, store)) else {
            return Ok(false);
        };
        let is_own = match m.storage_of(new.root) {
            Some(storage) => {
                storage == Storage::Private || storage == Storage::Output && self.owns_outputs
            }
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

/// The store is recent, and nothing after it has written the variable, whole or in part.
fn is_untouched_since(m: &Module, store: Value, variable: Value) -> bool {
    let writes = |value| {
        (0..m.args(value).len())
            .any(|index| m.writes_arg(value, index) && m.root(m.arg(value, index)) == variable)
    };
    m.code.iter().rev().take(SELECT_LIMIT).find(|&&value| writes(value)) == Some(&store)
}

/// It can neither fail nor be seen if it runs on a path where the source did not run it.
fn can_run_early(m: &Module, value: Value) -> bool {
    let inst = &m[value];
    match inst.op {
        Op::Access => {
            m.path(value).iter().all(|&index| m[index].is_literal())
                && !m.traits(m.ty(m.root(value))).runtime_sized
        }
        Op::Load => {
            let place = m.arg(value, 0);
            let is_memory = m[m.root(place)].op == Op::Deref
                || m.storage_of(place) == Some(Storage::StorageBuffer);
            !is_memory
                && !m.is_synchronised(place)
                && m.path(place).iter().all(|&index| m[index].is_literal())
        }
        Op::Index | Op::Deref => false,
        Op::Divide | Op::UnsignedModulo | Op::SignedRemainder | Op::SignedModulo
            if inst.ty.is_integer() =>
        {
            m.literal_bits(m.arg(value, 1)).is_some_and(|divisor| divisor != 0)
        }
        op => {
            op.row().effect == Effect::None
                && !op.is_texture()
                && !inst.flags.contains(Flags::PRECISE)
        }
    }
}

/// A load of memory that nothing changes.
fn is_fixed_load(m: &Module, value: Value) -> bool {
    m[value].op == Op::Load && m.storage_of(m.arg(value, 0)).is_some_and(Storage::is_read_only)
}

/// Loads just the part that is taken from an array or struct that nothing changes.
fn narrow_load(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let whole = m.arg(value, 0);
    if m.ty(whole).is_numeric() || !is_fixed_load(m, whole) {
        return Ok(None);
    }
    let index =
        if m[value].op == Op::Index { m.arg(value, 1) } else { m.int(m[value].immediate as i32) };
    let part = m.access(m.arg(whole, 0), &[index])?;
    m.load(part).map(Some)
}
