//! Gives an invocation's own array of words the type that its elements are cast to and from.

use super::votes::Votes;
use crate::error::Result;
use crate::ir::{Edit, Global, Module, Op, Rewriter, Scalar, Storage, Table, Type, Value};
use crate::passes::simplify::{cast, simplify};

#[inline]
pub(super) fn is_array_of_words(m: &Module, root: Value) -> bool {
    let is_own =
        |global: &Global| global.storage == Storage::Private && global.initializer.is_none();
    let holds_words =
        |(row, _): (Type, _)| row.is_scalar_or_vector() && row.scalar() == Some(Scalar::U32);
    m.as_global(root).is_some_and(is_own) && m.as_array(m.ty(root)).is_some_and(holds_words)
}

#[derive(Debug, Clone, Copy, Default)]
struct Note {
    /// For a value: the array that its bits were loaded from.
    loaded_from: Option<Value>,
    /// For an array.
    votes: Votes,
    is_used_whole: bool,
    retyped: Option<Value>,
}

pub(super) fn run(m: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let globals = m.globals.iter().map(|global| global.value);
    let mut arrays = Vec::from_iter(globals.filter(|&root| is_array_of_words(m, root)));
    if arrays.is_empty() {
        return Ok(());
    }
    let mut notes = survey(m);
    arrays.retain(|&it| !notes[it].is_used_whole && notes[it].votes.scalar() != Scalar::U32);
    for &array in &arrays {
        let Some((row, length)) = m.as_array(m.ty(array)) else { continue };
        let ty = m.array_type(row.with_scalar(notes[array].votes.scalar()), length)?;
        notes[array].retyped = Some(m.add_global(m[array].name, ty, Global::default()));
    }
    if arrays.is_empty() {
        return Ok(());
    }
    rewriter.run(m, |m, value| {
        let is_access = matches!(m[value].op, Op::Load | Op::Store | Op::StoreLanes);
        let note = is_access.then(|| notes.get(m.root(m.arg(value, 0)))).flatten();
        let Some(array) = note.and_then(|note| note.retyped) else {
            return Ok(simplify(m, value)?.map_or(Edit::Keep, Edit::Replace));
        };
        let place = m.reroot(m.arg(value, 0), 0, array)?;
        if m[value].op == Op::Load {
            let loaded = m.load(place)?;
            return m.bitcast(loaded, m.ty(value)).map(Edit::Replace);
        }
        let words = m.arg(value, 1);
        let stored = cast(m, words, m.ty(place).with_rows(m.ty(words).rows()))?;
        m.set_args(value, &[place, stored]);
        Ok(Edit::Keep)
    })
}

fn survey(m: &Module) -> Table<Note> {
    let mut notes = Table::<Note>::default();
    notes.reset(m.insts.len());
    for user in m.all_code() {
        let op = m[user].op;
        for &arg in m.args(user) {
            if let Some(array) = notes[arg].loaded_from {
                match op {
                    Op::Extract | Op::Swizzle => notes[user].loaded_from = Some(array),
                    Op::Bitcast => notes[array].votes.give(m.ty(user).scalar()),
                    Op::Construct | Op::Select | Op::Store | Op::StoreLanes => {
                        notes[array].votes.give(None)
                    }
                    _ => notes[array].votes.give(Some(Scalar::U32)),
                }
            }
            let root = m.root(arg);
            match op {
                _ if op == Op::Access || !is_array_of_words(m, root) => {}
                Op::Load if arg != root => notes[user].loaded_from = Some(root),
                Op::Store | Op::StoreLanes if arg != root => {
                    take(m, &mut notes[root].votes, m.arg(user, 1))
                }
                _ => notes[root].is_used_whole = true,
            }
        }
    }
    notes
}

fn take(m: &Module, votes: &mut Votes, stored: Value) {
    for lane in 0..m.ty(stored).rows() {
        let part =
            if m[stored].op == Op::Construct { m.lane_source(stored, lane).0 } else { stored };
        match m[part].op {
            Op::Literal => votes.take_literal(m[part].immediate as u32),
            Op::Bitcast => votes.take(m.ty(m.arg(part, 0)).scalar()),
            Op::Load | Op::Extract | Op::Swizzle | Op::Select => votes.take(None),
            _ => votes.take(Some(Scalar::U32)),
        }
    }
}
