//! Turns typeless registers into values, and into typed variables where they cross a join.
//!
//! 1. `predicates` joins neighbouring `if`s on one predicate, so that fewer values cross a join.
//! 2. `writes` lists what each loop and function touches.
//! 3. `reaching` finds the write, or the join of several, that each read sees.
//! 4. `liveness` keeps what has an effect and all that it needs. The writes that a live join unites
//!    are a *web*: one live range of one component.
//! 5. `variables` gives each web a type by how it is used, and webs that are written together a vector.
//! 6. `arrays` does the same for arrays of words.
//! 7. `counters` drops the guards that a counted loop makes needless.
//!
//! Two webs of a component never overlap, since the register held both, so no copies are needed.

mod arrays;
mod counters;
mod liveness;
mod predicates;
mod reaching;
mod variables;
mod votes;
mod writes;

use super::simplify::{cast, simplify};
use crate::error::Result;
use crate::ir::{Edit, Lanes, Module, Op, Rewriter, Type, Value};
use liveness::Liveness;
use reaching::{Reaching, Source};
use variables::Variables;

pub(super) fn run(m: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    if m.may_use(Op::If) {
        predicates::run(m, rewriter)?;
    }
    let mut reaching = Reaching::find(m);
    let mut liveness = Liveness::find(m, &mut reaching);
    let variables = Variables::choose(m, &reaching, &mut liveness);
    rewriter.run(m, |m, value| match m[value].op {
        _ if !liveness.is_live(m, value) => Ok(Edit::Drop),
        Op::Read => read(m, &reaching, &variables, value).map(Edit::Replace),
        Op::Write => write(m, &reaching, &variables, value).map(|()| Edit::Drop),
        _ => Ok(simplify(m, value)?.map_or(Edit::Keep, Edit::Replace)),
    })?;
    arrays::run(m, rewriter)?;
    counters::run(m, rewriter)
}

fn read(m: &mut Module, reaching: &Reaching, variables: &Variables, read: Value) -> Result<Value> {
    let ty = m.ty(read);
    let mut sources = [(read, 0); 4];
    let sources = &mut sources[..ty.rows() as usize];
    for (source, seen) in sources.iter_mut().zip(reaching.seen_by(read)) {
        *source = match reaching.def(seen.def).source {
            Source::Unwritten => (m.uint(0), 0),
            Source::Write { write, index } if seen.is_direct => (m.arg(write, 1), index),
            _ => variables.of(seen.def).unwrap_or((read, 0)),
        };
    }
    let (mut parts, mut count) = ([read; 4], 0);
    for run in sources.chunk_by(|a, b| a.0 == b.0) {
        let whole = if m[run[0].0].op.is_place() { m.load(run[0].0)? } else { run[0].0 };
        let lanes = run.iter().fold(Lanes::default(), |lanes, source| lanes.and(source.1));
        parts[count] = select(m, whole, lanes, ty)?;
        count += 1;
    }
    if count == 1 { Ok(parts[0]) } else { m.construct(ty, &parts[..count]) }
}

fn write(m: &mut Module, reaching: &Reaching, variables: &Variables, write: Value) -> Result<()> {
    let mut homes = [None; 4];
    for (home, def) in homes.iter_mut().zip(reaching.made_by(m, write)) {
        *home = variables.of(def);
    }
    while let Some((variable, _)) = homes.into_iter().flatten().next() {
        let (mut from, mut to) = (Lanes::default(), Lanes::default());
        for (index, home) in (0..).zip(&mut homes) {
            if let Some((_, lane)) = home.take_if(|home| home.0 == variable) {
                (from, to) = (from.and(index), to.and(lane));
            }
        }
        let ty = m.ty(variable);
        let value = select(m, m.arg(write, 1), from, ty)?;
        match to == Lanes::range(0, ty.rows()) {
            true => m.store(variable, value)?,
            false => m.emit(Op::StoreLanes, Type::VOID, &[variable, value], to.0)?,
        };
    }
    Ok(())
}

/// The bits of some components, with the kind of scalar that `like` has.
#[inline]
fn select(m: &mut Module, whole: Value, lanes: Lanes, like: Type) -> Result<Value> {
    let is_all = lanes == Lanes::range(0, m.ty(whole).rows());
    let part = if is_all { whole } else { m.swizzle(whole, lanes)? };
    cast(m, part, like.with_rows(lanes.count()))
}
