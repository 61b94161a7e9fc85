//! Which lanes run what. Lanes that part meet again at the end of the construct.

use rustc_hash::FxHashMap;

use super::machine::{Machine, Mask, Pause, World, lanes, span};
use super::{Result, Stop};
use crate::ir::{Flags, FunctionId, Module, Op, Passing, Value};

/// A construct that has been entered.
#[derive(Debug)]
struct Open {
    construct: Value,
    /// Its position in the function.
    start: usize,
    /// The position of its next arm, or of its end.
    next_arm: usize,
    /// The lanes that have yet to start an arm: the other one, their case, the continuing part.
    waiting: Mask,
    /// The lanes that go on after its end.
    done: Mask,
}

#[derive(Debug)]
pub(super) struct Frame {
    function: FunctionId,
    call: Option<Value>,
    entered: Mask,
    position: usize,
    open: Vec<Open>,
}

impl Frame {
    pub fn new(function: FunctionId, call: Option<Value>, entered: Mask) -> Self {
        Self { function, call, entered, position: 0, open: Vec::new() }
    }

    fn find(&mut self, construct: Value) -> &mut Open {
        self.open.iter_mut().rfind(|open| open.construct == construct).unwrap()
    }
}

pub(super) fn next_arms(m: &Module) -> FxHashMap<Value, usize> {
    let (mut next, mut arms) = (FxHashMap::default(), Vec::new());
    for &function in &m.order {
        for (position, &value) in m.body(function).iter().enumerate() {
            let op = m[value].op;
            if op.starts_arm() || op == Op::End {
                next.insert(arms.pop().unwrap(), position);
            }
            if op.starts_arm() || op.opens_construct() {
                arms.push(value);
            }
        }
    }
    next
}

impl Machine<'_> {
    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().unwrap()
    }

    /// Runs up to the next barrier.
    pub fn resume(&mut self, world: &mut World) -> Result<Pause> {
        while let Some(frame) = self.frames.last_mut() {
            let body = self.m.body(frame.function);
            if self.active == 0 {
                frame.position = frame.open.last().map_or(body.len(), |open| open.next_arm);
            }
            let Some(&value) = body.get(frame.position) else {
                self.active = frame.entered & !self.discarded;
                self.frames.pop();
                continue;
            };
            frame.position += 1;
            world.steps_left = world.steps_left.checked_sub(1).ok_or(Stop::OutOfSteps)?;
            if self.m[value].op != Op::Barrier {
                self.advance(world, value).map_err(|stop| self.placed(stop, value))?;
            } else if self.active == span(0, self.lanes.len()) {
                return Ok(Pause::AtBarrier(value));
            } else {
                return Err(Stop::Undefined("some lanes miss a barrier".into()));
            }
        }
        Ok(Pause::Finished)
    }

    fn placed(&self, stop: Stop, value: Value) -> Stop {
        let (name, position) = (self.m[value].op.row().name, self.m[value].position);
        match stop {
            Stop::Undefined(what) => Stop::Undefined(format!("{what}, in `{name}` at {position}")),
            other => other,
        }
    }

    fn advance(&mut self, world: &mut World, value: Value) -> Result<()> {
        let (m, args, active) = (self.m, self.m.args(value), self.active);
        match m[value].op {
            Op::If => {
                let holds = self.choose(world, args[0], active, |bits| bits != 0)?;
                let taken =
                    if m[value].flags.contains(Flags::NEGATED) { active & !holds } else { holds };
                self.open(value, taken);
            }
            Op::Loop | Op::Block => self.open(value, active),
            Op::Switch => self.open(value, 0),
            Op::Else => {
                let open = self.start_arm(value);
                open.done |= active;
                self.active = std::mem::take(&mut open.waiting);
            }
            Op::Continuing => self.active |= std::mem::take(&mut self.start_arm(value).waiting),
            Op::Case => {
                let (waiting, labels) = (self.start_arm(value).waiting, self.labels(value));
                let all =
                    if m[value].immediate == 1 { Some(self.all_labels(args[0])) } else { None };
                let matches = |bits| {
                    labels.contains(&bits) || all.as_ref().is_some_and(|all| !all.contains(&bits))
                };
                let joining = self.choose(world, m.arg(args[0], 0), waiting, matches)?;
                self.frame().find(args[0]).waiting &= !joining;
                self.active |= joining;
            }
            Op::End => {
                let open = self.frame().open.pop().unwrap();
                self.active |= open.waiting;
                if m[open.construct].op == Op::Loop && self.active != 0 {
                    self.frame().position = open.start;
                    let next_arm = self.program.next_arms[&open.construct];
                    self.frame().open.push(Open { waiting: 0, next_arm, ..open });
                } else {
                    self.active |= open.done;
                }
            }
            Op::Break => self.frame().find(args[0]).done |= active,
            Op::Continue => self.frame().find(args[0]).waiting |= active,
            Op::Return => {
                if let Some((call, &result)) = self.frame().call.zip(args.first()) {
                    for lane in lanes(active) {
                        let data = self.data(lane, result).to_vec();
                        self.lanes[lane].values.insert(call, data);
                    }
                }
            }
            Op::Discard => self.discarded |= active,
            Op::Call => self.call(value)?,
            _ => self.execute(world, value)?,
        }
        if matches!(m[value].op, Op::Break | Op::Continue | Op::Return | Op::Discard) {
            self.active = 0;
        }
        Ok(())
    }

    fn choose(
        &self,
        world: &mut World,
        selector: Value,
        among: Mask,
        test: impl Fn(u64) -> bool,
    ) -> Result<Mask> {
        lanes(among).try_fold(0, |mask, lane| {
            let bits = world.decide(self.data(lane, selector)[0], "what decides a branch")?;
            Ok(mask | Mask::from(test(bits)) << lane)
        })
    }

    fn open(&mut self, construct: Value, starting: Mask) {
        let (start, next_arm) = (self.frame().position, self.program.next_arms[&construct]);
        let waiting = self.active & !starting;
        self.frame().open.push(Open { construct, start, next_arm, waiting, done: 0 });
        self.active = starting;
    }

    fn start_arm(&mut self, arm: Value) -> &mut Open {
        let next_arm = self.program.next_arms[&arm];
        let open = self.frame().open.last_mut().unwrap();
        open.next_arm = next_arm;
        open
    }

    fn labels(&self, case: Value) -> Vec<u64> {
        self.m.args(case)[1..].iter().map(|&label| self.m[label].immediate).collect()
    }

    fn all_labels(&self, switch: Value) -> Vec<u64> {
        let body = self.m.body(self.frames.last().unwrap().function);
        let next = |arm: &Value| self.program.next_arms.get(arm).map(|&position| body[position]);
        std::iter::successors(next(&switch), next).flat_map(|case| self.labels(case)).collect()
    }

    fn call(&mut self, call: Value) -> Result<()> {
        let (m, function) = (self.m, self.m.callee(call));
        let operands = m.body(function).iter().flat_map(|&value| m.args(value));
        let locals = Vec::from_iter(operands.filter(|&&arg| m[arg].op == Op::Local));
        for lane in lanes(self.active) {
            for local in &locals {
                self.lanes[lane].variables.remove(local);
            }
            for (&param, &arg) in m.params(function).iter().zip(m.args(call)) {
                if m[param].passing() == Passing::In && !m[arg].op.is_place() {
                    let data = self.data(lane, arg).to_vec();
                    self.lanes[lane].variables.insert(param, data);
                } else {
                    let place = self.place(lane, arg)?;
                    self.lanes[lane].places.insert(param, place);
                }
            }
            // What a function gives that ends without a `Return`.
            let undefined = vec![super::Cell::UNDEFINED; super::values::size(m, m.ty(call))];
            self.lanes[lane].values.insert(call, undefined);
        }
        self.frames.push(Frame::new(function, Some(call), self.active));
        Ok(())
    }
}
