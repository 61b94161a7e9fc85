//! Gives each web a type and a variable.

use super::arrays::is_array_of_words;
use super::liveness::{Liveness, Sets};
use super::reaching::{DefId, Reaching, Source};
use super::votes::Votes;
use crate::ir::{Global, Module, Op, Scalar, Table, Type, Value};

/// What some bits are, apart from the instructions that only move them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Origin {
    Variable(DefId),
    Typed(Scalar),
    Literal(u32),
    /// A word of memory.
    Untyped,
}

struct Election<'a> {
    m: &'a Module,
    reaching: &'a Reaching,
    /// By definition: what a write gives it.
    origins: Vec<Origin>,
    /// For an instruction that only moves bits: the place of its components in `moved`, plus one.
    first_moved: Table<u32>,
    moved: Vec<Origin>,
    /// By definition and then by choice, until they are summed up by class.
    votes: Vec<Votes>,
    /// Webs that are copied to one another, and so get one type.
    classes: Sets,
}

/// By definition: its variable and component, if it is stored.
#[derive(Debug)]
pub(super) struct Variables(Vec<Option<(Value, u32)>>);

impl Variables {
    pub fn choose(m: &mut Module, reaching: &Reaching, liveness: &mut Liveness) -> Self {
        let count = reaching.defs.len();
        let stored =
            Vec::from_iter((0..count as u32).filter(|&def| liveness.is_stored[def as usize]));
        if stored.is_empty() {
            return Self(Vec::new());
        }
        let scalars = Election::hold(m, reaching, liveness, &stored);
        let mut is_global = vec![false; count];
        for &def in stored.iter().filter(|&&def| reaching.def(def).source == Source::Passed) {
            is_global[liveness.webs.find(def) as usize] = true;
        }
        let mut kind =
            |def: DefId| (scalars[def as usize], is_global[liveness.webs.find(def) as usize]);
        let kinds = Vec::from_iter(stored.iter().map(|&def| kind(def)));

        // A write's definitions are neighbours.
        let vectors = &mut liveness.webs;
        for (at, &def) in stored.iter().enumerate() {
            let Source::Write { index, write } = reaching.def(def).source else { continue };
            // Compilers clear unrelated numbers together, such as a sum and its loop's counter.
            if m[m.arg(write, 1)].is_literal() {
                continue;
            }
            let siblings = (0..at).rev().take_while(|&other| stored[other] + index >= def);
            if let Some(other) = siblings.into_iter().find(|&other| kinds[other] == kinds[at]) {
                vectors.unite(def, stored[other]);
            }
        }
        let slot = |def: DefId| reaching.slots[reaching.def(def).slot as usize];
        let mut masks = vec![0u8; count];
        stored.iter().for_each(|&def| masks[vectors.find(def) as usize] |= 1 << slot(def).1);

        let mut homes: Vec<Option<(Value, u32)>> = vec![None; count];
        for (&def, &(scalar, is_global)) in stored.iter().zip(&kinds) {
            // The first of a set stands for it.
            let (first, (register, lane)) = (vectors.find(def) as usize, slot(def));
            let (name, ty) = (m[register].name, Type::vector(scalar, masks[first].count_ones()));
            let variable = match homes[first] {
                Some((variable, _)) => variable,
                None if is_global => m.add_global(name, ty, Global::default()),
                None => m.add_local(name, ty),
            };
            homes[def as usize] = Some((variable, (masks[first] & ((1 << lane) - 1)).count_ones()));
        }
        Self(homes)
    }

    #[inline]
    pub fn of(&self, def: DefId) -> Option<(Value, u32)> {
        *self.0.get(def as usize)?
    }
}

impl<'a> Election<'a> {
    /// The kind of scalar for each stored definition.
    fn hold(
        m: &'a Module,
        reaching: &'a Reaching,
        liveness: &Liveness,
        stored: &[DefId],
    ) -> Vec<Scalar> {
        let count = reaching.defs.len();
        let (origins, votes) = (vec![Origin::Literal(0); count], vec![Votes::default(); count]);
        let (mut first_moved, moved) = (Table::default(), Vec::new());
        first_moved.reset(m.insts.len());
        let classes = liveness.webs.clone();
        let mut election = Self { m, reaching, origins, first_moved, moved, votes, classes };
        for value in m.all_code().filter(|&value| liveness.is_live(m, value)) {
            match m[value].op {
                Op::Write => election.write(value, liveness),
                Op::Read if m.ty(value).scalar() == Some(Scalar::Bool) => {
                    for lane in 0..m.ty(value).rows() {
                        election.consume(election.seen(value, lane), None);
                    }
                }
                Op::Read => {}
                op if only_moves(op) && m.ty(value).is_scalar_or_vector() => election.note(value),
                _ if election.note_choice(value) => {}
                _ => election.operands(value),
            }
        }
        let Self { mut votes, mut classes, .. } = election;
        for def in stored.iter().copied().chain(count as DefId..votes.len() as DefId) {
            let own = std::mem::take(&mut votes[def as usize]);
            votes[classes.find(def) as usize].include(own);
        }
        let mut scalars = vec![Scalar::U32; count];
        stored
            .iter()
            .for_each(|&def| scalars[def as usize] = votes[classes.find(def) as usize].scalar());
        scalars
    }

    fn write(&mut self, write: Value, liveness: &Liveness) {
        for (lane, def) in (0..).zip(self.reaching.made_by(self.m, write)) {
            let origin = self.origin(self.m.arg(write, 1), lane);
            self.origins[def as usize] = origin;
            if liveness.is_stored[def as usize] {
                self.assign(def, origin);
            }
        }
    }

    fn assign(&mut self, def: DefId, origin: Origin) {
        let votes = &mut self.votes[def as usize];
        match origin {
            Origin::Variable(other) => self.classes.unite(def, other),
            Origin::Typed(scalar) => votes.take(Some(scalar)),
            Origin::Literal(bits) => votes.take_literal(bits),
            Origin::Untyped => votes.take(None),
        }
    }

    /// A selection of words, or their masking by a truth, is like a variable that is given either.
    #[inline]
    fn note_choice(&mut self, value: Value) -> bool {
        let (m, op, truth) = (self.m, self.m[value].op, Origin::Typed(Scalar::Bool));
        if !matches!(op, Op::Select | Op::BitAnd | Op::BitOr | Op::BitNot)
            || m.ty(value).scalar() != Some(Scalar::U32)
        {
            return false;
        }
        let (args, rows) = (&m.args(value)[usize::from(op == Op::Select)..], m.ty(value).rows());
        let mut arms = [[truth; 2]; 4];
        for (lane, arms) in (0..rows).zip(&mut arms) {
            for (arm, &arg) in arms.iter_mut().zip(args) {
                *arm = self.origin(arg, lane.min(m.ty(arg).rows() - 1));
            }
            *arms = match (op, *arms) {
                (_, both) if op == Op::Select || both == [truth; 2] => both,
                (Op::BitAnd | Op::BitOr, [mask, kept] | [kept, mask]) if mask == truth => {
                    [kept, Origin::Literal(if op == Op::BitAnd { 0 } else { u32::MAX })]
                }
                _ => return false,
            };
        }
        self.first_moved[value] = self.moved.len() as u32 + 1;
        for &[yes, no] in &arms[..rows as usize] {
            let either = if yes == no { yes } else { self.add_choice([yes, no]) };
            self.moved.push(either);
        }
        true
    }

    fn add_choice(&mut self, arms: [Origin; 2]) -> Origin {
        let choice = self.classes.add();
        self.votes.push(Votes::default());
        arms.into_iter().for_each(|arm| self.assign(choice, arm));
        Origin::Variable(choice)
    }

    /// Spares its users the way back, which may be a long chain of casts.
    fn note(&mut self, value: Value) {
        let first = self.moved.len() as u32 + 1;
        for lane in 0..self.m.ty(value).rows() {
            self.moved.push(self.origin(value, lane));
        }
        self.first_moved[value] = first;
    }

    #[inline]
    fn operands(&mut self, user: Value) {
        let m = self.m;
        for &arg in m.args(user) {
            if m.ty(arg).bits() != 32 || !only_moves(m[arg].op) && self.first_moved[arg] == 0 {
                continue;
            }
            let scalar =
                m.ty(arg).scalar().filter(|&scalar| scalar != Scalar::U32 || !is_untyped(m, user));
            for lane in 0..m.ty(arg).rows() {
                self.consume(self.origin(arg, lane), scalar);
            }
        }
    }

    #[inline]
    fn consume(&mut self, origin: Origin, scalar: Option<Scalar>) {
        if let Origin::Variable(def) = origin {
            self.votes[def as usize].give(scalar);
        }
    }

    #[inline]
    fn seen(&self, read: Value, lane: u32) -> Origin {
        let seen = self.reaching.seen_by(read)[lane as usize];
        match self.reaching.def(seen.def).source {
            Source::Unwritten => Origin::Literal(0),
            _ if seen.is_direct => self.origins[seen.def as usize],
            _ => Origin::Variable(seen.def),
        }
    }

    #[inline]
    fn origin(&self, mut value: Value, mut lane: u32) -> Origin {
        let m = self.m;
        loop {
            if let Some(first) = self.first_moved[value].checked_sub(1) {
                return self.moved[(first + lane) as usize];
            }
            let scalar = m.ty(value).scalar().unwrap_or(Scalar::U32);
            let is_of_vector = || m.ty(m.arg(value, 0)).is_vector();
            (value, lane) = match m[value].op {
                _ if scalar == Scalar::Bool => return Origin::Typed(scalar),
                Op::Read => return self.seen(value, lane),
                Op::Literal => return Origin::Literal(m[value].immediate as u32),
                Op::Bitcast if m.ty(m.arg(value, 0)).is_numeric() => (m.arg(value, 0), lane),
                Op::Construct => m.lane_source(value, lane),
                Op::Swizzle => (m.arg(value, 0), m.lanes(value).get(lane)),
                Op::Extract if is_of_vector() => (m.arg(value, 0), m[value].immediate as u32),
                _ if scalar == Scalar::U32 && is_untyped(m, value) => return Origin::Untyped,
                _ => return Origin::Typed(scalar),
            };
        }
    }
}

#[inline]
fn only_moves(op: Op) -> bool {
    matches!(op, Op::Read | Op::Bitcast | Op::Construct | Op::Swizzle | Op::Extract)
}

/// Its `uint`s are just bits.
#[inline]
fn is_untyped(m: &Module, value: Value) -> bool {
    match m[value].op {
        Op::Load | Op::Store | Op::StoreLanes => {
            let place = m.arg(value, 0);
            matches!(m[place].op, Op::Bytes | Op::Attribute) || is_array_of_words(m, m.root(place))
        }
        _ => false,
    }
}
