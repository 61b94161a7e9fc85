//! A global address that is a constant buffer's 64 bits plus an offset becomes a storage buffer
//! and that offset. Its high word tells the base from other constants that are added.

use rustc_hash::FxHashMap;

use super::moves::{DEPTH, Moves, STEPS, Step, Word};
use crate::ConstantWord;
use crate::error::Result;
use crate::ir::{Bytes, Edit, Effect, Module, Op, Rewriter, Space, Value};
use crate::passes::simplify::make;

/// The constant words of which one is added into a word on every path; `None` if there is none.
type Bases = Option<Vec<ConstantWord>>;

struct Tracer<'a> {
    m: &'a Module,
    moves: &'a Moves,
    /// Earlier addresses, which later ones often go on from.
    known: FxHashMap<Word, (Bases, bool)>,
    open: Vec<Word>,
    steps: u32,
    /// The word may come from a pointer that was loaded.
    meets_memory: bool,
}

pub(super) fn run(m: &mut Module, moves: &Moves, rewriter: &mut Rewriter) -> Result<()> {
    let mut tracer = Tracer {
        m,
        moves,
        known: FxHashMap::default(),
        open: Vec::new(),
        steps: 0,
        meets_memory: false,
    };
    let is_global =
        |&place: &Value| m[place].op == Op::Bytes && m.bytes(place).space == Space::Global;
    let traced =
        m.all_code().filter(is_global).map(|place| (place, tracer.bases_of(m.arg(place, 0))));
    let traced: FxHashMap<Value, Vec<ConstantWord>> = traced.collect();
    rewriter.run(m, |m, place| {
        let Some(bases) = traced.get(&place) else { return Ok(Edit::Keep) };
        // Where there are several, a search among all tells them apart.
        let slots = Vec::from_iter(bases.iter().map(|&base| slot_for(m, base)));
        let (&[base], &[slot]) = (&bases[..], &slots[..]) else { return Ok(Edit::Keep) };
        let low = m.extract(m.arg(place, 0), 0)?;
        let offset = match without_base(m, moves, low, base)? {
            Some(offset) => offset,
            None => {
                m.load_constant(base, 0).and_then(|start| make(m, Op::Subtract, &[low, start]))?
            }
        };
        let bytes = Bytes { space: Space::Storage, ..m.bytes(place) };
        m.bytes_in(bytes, slot, offset, m.ty(place)).map(Edit::Replace)
    })
}

fn slot_for(m: &mut Module, base: ConstantWord) -> u32 {
    let buffers = m.buffers.iter().filter(|buffer| buffer.space == Space::Storage);
    if let Some(known) = buffers.clone().find(|buffer| buffer.located_by == Some(base)) {
        return known.slot;
    }
    let slot = (0..=u32::MAX).find(|&slot| buffers.clone().all(|buffer| buffer.slot != slot));
    let index = m.buffer(Space::Storage, slot.unwrap_or(0));
    m.buffers[index].located_by = Some(base);
    m.buffers[index].slot
}

/// What is left of a short sum without its base.
fn without_base(
    m: &mut Module,
    moves: &Moves,
    low: Value,
    base: ConstantWord,
) -> Result<Option<Value>> {
    let is_base = |m: &Module, value: Value| {
        let source = match moves.step(m, (value, 0)) {
            Step::Same(sources) if sources.len() == 1 => moves.step(m, sources[0]),
            step => step,
        };
        matches!(source, Step::Constant(word, None) if word == base)
    };
    let (mut sum, mut terms) = (low, Vec::new());
    while !is_base(m, sum) {
        let (Op::Add, &[left, right], ..4) = (m[sum].op, m.args(sum), terms.len()) else {
            return Ok(None);
        };
        let (next, term) = if is_base(m, right) { (right, left) } else { (left, right) };
        terms.push(term);
        sum = next;
    }
    let zero = m.uint(0);
    terms.into_iter().rev().try_fold(zero, |total, term| make(m, Op::Add, &[total, term])).map(Some)
}

impl Tracer<'_> {
    fn bases_of(&mut self, address: Value) -> Vec<ConstantWord> {
        let [(low, _), (high, is_loaded)] = [0, 1].map(|word| {
            (self.steps, self.meets_memory) = (STEPS, false);
            let word = match self.moves.step(self.m, (address, word)) {
                Step::Same(sources) if sources.len() == 1 => sources[0],
                _ => (address, word),
            };
            let found = (self.trace(word, DEPTH), self.meets_memory);
            self.known.insert(word, found.clone());
            found
        });
        let mut bases = low.unwrap_or_default();
        let is_short =
            self.m[address].op == Op::Construct && self.m.is_zero(self.m.lane_source(address, 1).0);
        let has_high = |base: &ConstantWord| {
            let next = ConstantWord { offset: base.offset.wrapping_add(4), ..*base };
            !is_loaded && high.as_ref().is_some_and(|high| high.contains(&next))
        };
        if !is_short || bases.len() > 1 {
            bases.retain(has_high);
        }
        bases
    }

    fn trace(&mut self, word: Word, depth: u32) -> Bases {
        if let Some((bases, meets_memory)) = self.known.get(&word) {
            self.meets_memory |= meets_memory;
            return bases.clone();
        }
        if depth == 0 || self.steps == 0 {
            self.meets_memory = true;
            return None;
        }
        self.steps -= 1;
        match self.moves.step(self.m, word) {
            Step::Constant(base, None) => Some(vec![base]),
            Step::Same(sources) => self.each(&sources, depth),
            Step::Variable(variable, _) if self.open.contains(&variable) => Some(Vec::new()),
            Step::Variable(variable, sources) => {
                self.open.push(variable);
                let bases = self.each(&sources, depth);
                self.open.pop();
                bases.filter(|bases| !bases.is_empty() || !self.open.is_empty())
            }
            Step::Computed => self.terms(word, depth),
            Step::Constant(..) | Step::Memory => {
                self.meets_memory = true;
                None
            }
        }
    }

    fn each(&mut self, sources: &[Word], depth: u32) -> Bases {
        sources
            .iter()
            .try_fold(Vec::new(), |all, &source| Some(union(all, self.trace(source, depth - 1)?)))
    }

    fn terms(&mut self, (value, word): Word, depth: u32) -> Bases {
        let m = self.m;
        let terms = match m[value].op {
            Op::Add | Op::BitOr => m.args(value),
            Op::Subtract | Op::BitAnd => &m.args(value)[..1],
            op => {
                // A texture, an atomic or another lane can give a pointer too.
                self.meets_memory |=
                    op.row().effect != Effect::None || matches!(op, Op::Extract | Op::Index);
                return None;
            }
        };
        let terms =
            terms.iter().filter(|&&term| m.ty(term) == m.ty(value) && m.ty(term).is_integer());
        terms.filter_map(|&term| self.trace((term, word), depth - 1)).reduce(union)
    }
}

fn union(mut all: Vec<ConstantWord>, more: Vec<ConstantWord>) -> Vec<ConstantWord> {
    all.extend(more);
    all.sort_unstable();
    all.dedup();
    all
}
