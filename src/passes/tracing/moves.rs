//! The ways by which bits get from one instruction to another unchanged.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ConstantWord;
use crate::ir::{Lanes, Module, Op, Passing, Space, Storage, Value};

/// A 32-bit word of a value. A 64-bit scalar has two.
pub(super) type Word = (Value, u32);

/// How deep a trace goes, and how many steps it takes in all, before it gives up.
pub(super) const DEPTH: u32 = 48;
pub(super) const STEPS: u32 = 2048;

/// Where a word comes from.
pub(super) enum Step {
    /// The same bits as these. Only a choice or a call has several.
    Same(Vec<Word>),
    /// The same, by way of a variable, which may lead back to itself.
    Variable(Word, Vec<Word>),
    /// The word of a constant buffer, or the first of an array with this stride.
    Constant(ConstantWord, Option<u32>),
    /// Other memory, or a variable whose writes are not all known.
    Memory,
    Computed,
}

#[derive(Debug, Default)]
pub(super) struct Moves {
    /// For each variable and parameter: what is put into it, and into which components.
    stores: FxHashMap<Value, Vec<(Value, Lanes)>>,
    unknown: FxHashSet<Value>,
    /// By function: what it returns.
    results: Vec<Vec<Value>>,
}

impl Moves {
    pub fn find(m: &Module) -> Self {
        let mut moves = Self { results: vec![Vec::new(); m.functions.len()], ..Self::default() };
        for &function in &m.order {
            let returns = m.body(function).iter().filter(|&&value| m[value].op == Op::Return);
            moves.results[function.index()].extend(returns.flat_map(|&value| m.args(value)));
        }
        let whole = |place: Value| Lanes::range(0, m.ty(place).rows());
        for value in m.all_code() {
            for (index, &arg) in m.args(value).iter().enumerate() {
                let op = m[value].op;
                if op == Op::Call {
                    let param = m.params(m.callee(value))[index];
                    match m[param].passing() {
                        Passing::In => {
                            moves.stores.entry(param).or_default().push((arg, whole(param)))
                        }
                        _ => drop(moves.unknown.insert(param)),
                    }
                }
                if !m.writes_arg(value, index) {
                    continue;
                }
                let lanes = match (op, lane_of(m, arg)) {
                    (Op::Store, Some(lane)) => Lanes::default().and(lane),
                    (Op::Store, _) if m[arg].op.is_variable() => whole(arg),
                    (Op::StoreLanes, _) if m[arg].op.is_variable() => m.lanes(value),
                    _ => {
                        moves.unknown.insert(m.root(arg));
                        continue;
                    }
                };
                moves.stores.entry(m.root(arg)).or_default().push((m.arg(value, 1), lanes));
            }
        }
        // No trace would get through so many, and each would list them all before it gave up.
        let crowded = moves.stores.iter().filter(|it| it.1.len() > 4 * STEPS as usize);
        moves.unknown.extend(crowded.map(|it| it.0));
        moves
    }

    pub fn step(&self, m: &Module, (value, word): Word) -> Step {
        let (inst, args) = (&m[value], m.args(value));
        let is_words = |value: Value| m.ty(value).bits() == 32 || m.ty(value).is_scalar();
        if !is_words(value) || !args.iter().all(|&arg| m[arg].op.is_place() || is_words(arg)) {
            return Step::Computed;
        }
        Step::Same(match inst.op {
            Op::Bitcast | Op::PackUint64 | Op::UnpackUint64 => vec![(args[0], word)],
            Op::Construct => vec![m.lane_source(value, word)],
            Op::Swizzle => vec![(args[0], m.lanes(value).get(word))],
            Op::Extract => vec![(args[0], inst.immediate as u32)],
            Op::Select => vec![(args[1], word), (args[2], word)],
            Op::Call => {
                self.results[m.callee(value).index()].iter().map(|&result| (result, word)).collect()
            }
            Op::Load => return self.load(m, args[0], word),
            _ => return Step::Computed,
        })
    }

    fn load(&self, m: &Module, place: Value, word: u32) -> Step {
        if m[place].op == Op::Bytes {
            let bytes = m.bytes(place);
            let slot = m
                .slot_of(place)
                .filter(|_| bytes.space == Space::Constant && bytes.narrow.is_none());
            let (index, stride, constant) = m.linear_form(m.offset_of(place));
            let offset = (constant & !3).wrapping_add(4 * word);
            return match slot {
                Some(slot) if index.is_none() => {
                    Step::Constant(ConstantWord { slot, offset }, None)
                }
                Some(slot) if constant < 1 << 16 && constant % 4 == 0 => Step::Constant(
                    ConstantWord { slot, offset },
                    Some(if stride % 4 == 0 { stride } else { 4 }),
                ),
                _ => Step::Memory,
            };
        }
        let root = m.root(place);
        let is_own = matches!(m[root].op, Op::Local | Op::Param)
            || m.as_global(root)
                .is_some_and(|it| it.storage == Storage::Private && it.initializer.is_none());
        let lane = if place == root { Some(word) } else { lane_of(m, place) };
        let (Some(lane), true) = (lane, is_own && !self.unknown.contains(&root)) else {
            return Step::Memory;
        };
        let stores = self.stores.get(&root).into_iter().flatten();
        let source = |&(stored, lanes): &(Value, Lanes)| match m.ty(root).is_scalar() {
            true => Some((stored, lane)),
            false => lanes.iter().position(|it| it == lane).map(|index| (stored, index as u32)),
        };
        Step::Variable((root, lane), stores.filter_map(source).collect())
    }
}

/// The component of a vector of words that a place is.
fn lane_of(m: &Module, place: Value) -> Option<u32> {
    let (&[index], ty) = (m.path(place), m.ty(m.root(place))) else { return None };
    m.literal_bits(index).filter(|_| ty.is_vector() && ty.bits() == 32).map(|lane| lane as u32)
}
