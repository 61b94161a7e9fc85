//! Finds the code, and the components of inputs, that some outputs or an effect depend on. Unlike
//! pruning, it starts with nothing alive, so it sees through variables, loops and calls.

use super::places::{Parts, part, words_at};
use crate::ir::{Effect, FunctionId, Module, Op, Passing, Storage, Table, Value};
use crate::link::Words;

/// Each sweep follows a chain one step around a loop or out of a call. After these, all stays.
const MOST_SWEEPS: u32 = 64;
/// The scalars of the largest operand that a zero can stand in for.
const LARGEST_ZERO: u32 = 64;
const ALL: Parts = Parts::MAX;

#[derive(Debug, Clone, Copy, Default)]
struct Function {
    is_called: bool,
    /// It does something that matters outside its arguments and its result.
    has_effect: bool,
    result: Parts,
}

#[derive(Debug, Default)]
pub(super) struct Liveness {
    pub inputs: Words,
    /// Those that were asked for, and those that live code reads back.
    outputs: Words,
    is_live: Table<bool>,
    /// What is needed of each value, and of what each variable holds.
    needed: Table<Parts>,
    functions: Vec<Function>,
    open: Vec<Value>,
    has_changed: bool,
}

impl Liveness {
    pub fn find(&mut self, m: &Module, outputs: Words) {
        (self.inputs, self.outputs) = (Words::NONE, outputs);
        self.is_live.reset(m.insts.len());
        self.needed.reset(m.insts.len());
        self.functions.clear();
        self.functions.resize(m.functions.len(), Function::default());
        self.functions[m.entry().function.index()].is_called = true;
        for _ in 0..MOST_SWEEPS {
            self.has_changed = false;
            m.order.iter().rev().for_each(|&function| self.sweep(m, function));
            if !self.has_changed {
                return;
            }
        }
        for value in m.all_code() {
            self.is_live[value] = true;
            for &arg in m.args(value).iter().filter(|_| !m[value].op.is_place()) {
                self.need(m, arg, ALL);
            }
        }
    }

    pub fn is_live(&self, value: Value) -> bool {
        self.is_live[value]
    }

    fn sweep(&mut self, m: &Module, function: FunctionId) {
        for &value in m.body(function).iter().rev() {
            let op = m[value].op;
            if op == Op::End {
                self.open.push(m.arg(value, 0));
            } else if op.opens_construct() {
                self.open.pop();
            }
            if self.is_live[value] || self.matters(m, value) {
                self.keep(value);
                if let Some(&construct) = self.open.last() {
                    self.keep(construct);
                }
                self.need_operands(m, function, value);
            } else if op == Op::Return && self.functions[function.index()].is_called {
                self.keep(value);
            }
        }
    }

    fn keep(&mut self, value: Value) {
        self.has_changed |= !std::mem::replace(&mut self.is_live[value], true);
    }

    fn matters(&self, m: &Module, value: Value) -> bool {
        let (op, args) = (m[value].op, m.args(value));
        match op.row().effect {
            _ if self.needed[value] != 0 => true,
            _ if op == Op::Return || op.opens_construct() => false,
            Effect::Structure | Effect::Leaves if op != Op::Discard => {
                args.first().is_none_or(|&construct| self.is_live[construct])
            }
            _ if op.is_store() => self.needed_of_stored(m, value) != 0,
            _ if op.is_place() => false,
            _ => {
                self.has_own_effect(m, value)
                    || (0..args.len())
                        .any(|at| m.writes_arg(value, at) && self.needed_at(m, args[at]) != 0)
            }
        }
    }

    /// It does more than write its operands.
    fn has_own_effect(&self, m: &Module, value: Value) -> bool {
        let (op, args) = (m[value].op, m.args(value));
        match op.row().effect {
            _ if op == Op::Call => self.functions[m.callee(value).index()].has_effect,
            Effect::Orders => true,
            Effect::Writes => !args.iter().any(|&arg| m[arg].op.is_place()),
            _ => op == Op::Discard || op == Op::Load && m.is_synchronised(args[0]),
        }
    }

    /// The parts of a place whose new values would matter.
    fn needed_at(&self, m: &Module, place: Value) -> Parts {
        let root = m.root(place);
        match m.storage_of(root) {
            Some(Storage::Output) => {
                let count = m.part_count(m.ty(place)).unwrap_or(1).min(Parts::BITS);
                let is_needed = |&parts: &Parts| {
                    words_at(m, place, parts).is_none_or(|words| words.meets(self.outputs))
                };
                (0..count).map(part).filter(is_needed).fold(0, |all, parts| all | parts)
            }
            storage if storage != Some(Storage::Private) && !is_own_variable(m, root) => ALL,
            _ if m.path(place).is_empty() => self.needed[root],
            _ if self.needed[root] & first_step(m, place) != 0 => ALL,
            _ => 0,
        }
    }

    fn needed_of_stored(&self, m: &Module, store: Value) -> Parts {
        let needed = self.needed_at(m, m.arg(store, 0));
        if m[store].op == Op::Store {
            return needed;
        }
        let lanes = m.lanes(store).iter().enumerate();
        lanes.fold(0, |parts, (index, lane)| parts | (needed >> lane & 1) << index)
    }

    fn add(&mut self, value: Value, parts: Parts) {
        self.has_changed |= parts & !self.needed[value] != 0;
        self.needed[value] |= parts;
    }

    /// Needs parts of a value, or of what a place holds.
    fn need(&mut self, m: &Module, value: Value, parts: Parts) {
        if !m[value].op.is_place() {
            let traits = m.traits(m.ty(value));
            let can_go = traits.scalars <= LARGEST_ZERO && !traits.has_address;
            return self.add(value, if parts == 0 && !can_go { ALL } else { parts });
        }
        self.need_address(m, value);
        match words_at(m, value, parts).filter(|_| parts != 0) {
            Some(words) if m.storage_of(value) == Some(Storage::Input) => self.inputs |= words,
            Some(words) => {
                self.has_changed |= !(words - self.outputs).is_empty();
                self.outputs |= words;
            }
            None if m.path(value).is_empty() || parts == 0 => self.add(m.root(value), parts),
            None => self.add(m.root(value), first_step(m, value)),
        }
    }

    fn need_address(&mut self, m: &Module, place: Value) {
        if !m[place].op.is_variable() {
            self.add(place, ALL);
        }
    }

    fn need_operands(&mut self, m: &Module, function: FunctionId, value: Value) {
        let (op, args, own) = (m[value].op, m.args(value), self.needed[value]);
        let writes_outside = (0..args.len()).any(|at| {
            !op.is_place()
                && m.writes_arg(value, at)
                && !is_own_variable(m, m.root(args[at]))
                && self.needed_at(m, args[at]) != 0
        });
        if writes_outside || self.has_own_effect(m, value) {
            let has_effect = &mut self.functions[function.index()].has_effect;
            self.has_changed |= !std::mem::replace(has_effect, true);
        }
        match op {
            Op::Access => {
                self.need_address(m, args[0]);
                args[1..].iter().for_each(|&index| self.need(m, index, ALL));
            }
            Op::Load => self.need(m, args[0], own),
            Op::AtCentroid | Op::AtSample | Op::AtOffset => {
                self.need(m, args[0], own);
                args[1..].iter().for_each(|&arg| self.need(m, arg, ALL));
            }
            Op::Store | Op::StoreLanes => {
                self.need_address(m, args[0]);
                self.need(m, args[1], self.needed_of_stored(m, value));
            }
            Op::Return => {
                let result = self.functions[function.index()].result;
                args.iter().for_each(|&arg| self.need(m, arg, result));
            }
            Op::Call => self.need_arguments(m, value),
            Op::Extract => self.need(m, args[0], part(m[value].immediate as u32)),
            Op::Swizzle => {
                let lanes = m.lanes(value).iter().enumerate();
                let parts = lanes.fold(0, |parts, (at, lane)| parts | (own >> at & 1) << lane);
                self.need(m, args[0], parts);
            }
            Op::Construct if args.len() > 1 => {
                let mut first = 0;
                for &arg in args {
                    let (count, parts) = match m.ty(value).is_vector() {
                        true => (m.ty(arg).rows(), own >> first & ((1 << m.ty(arg).rows()) - 1)),
                        false => (1, if own & part(first) != 0 { ALL } else { 0 }),
                    };
                    self.need(m, arg, parts);
                    first += count;
                }
            }
            _ if matches!(op, Op::End | Op::Break | Op::Continue) || op.starts_arm() => {}
            _ => {
                let (ty, rows) = (m.ty(value), m.ty(value).rows());
                for &arg in args {
                    let is_alike =
                        ty.is_vector() && m.ty(arg).is_vector() && m.ty(arg).rows() == rows;
                    self.need(m, arg, if is_alike && keeps_lanes_apart(op) { own } else { ALL });
                }
            }
        }
    }

    fn need_arguments(&mut self, m: &Module, call: Value) {
        let callee = &mut self.functions[m.callee(call).index()];
        self.has_changed |= !callee.is_called || self.needed[call] & !callee.result != 0;
        callee.is_called = true;
        callee.result |= self.needed[call];
        for (&arg, &param) in m.args(call).iter().zip(m.params(m.callee(call))) {
            let passing = m[param].passing();
            if passing != Passing::In {
                self.add(param, self.needed_at(m, arg));
            }
            self.need(m, arg, if passing == Passing::Out { 0 } else { self.needed[param] });
        }
    }
}

fn is_own_variable(m: &Module, root: Value) -> bool {
    matches!(m[root].op, Op::Local | Op::Param) && !m.is_opaque(m.ty(root))
}

fn first_step(m: &Module, place: Value) -> Parts {
    m.literal_bits(m.path(place)[0]).map_or(ALL, |index| part(index as u32))
}

/// Each component of the result follows from the same one of its vector operands.
fn keeps_lanes_apart(op: Op) -> bool {
    let is_arithmetic = (Op::Negate..=Op::Wrap16).contains(&op) && op.row().effect == Effect::None;
    is_arithmetic || matches!(op, Op::Select | Op::Convert | Op::Bitcast)
}
