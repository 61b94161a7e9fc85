//! Mesa puts all that follows an early `return`, or a `break` from a `Block`, one level deeper, and
//! goes wrong past some depth. So a long chain of such guards is cut into stretches, each of which
//! runs unless a flag says that an earlier one has left. What is still too deep gets a diagnostic.

use super::Context;
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::ir::{Flags, FunctionId, Module, Op, Scopes, Span, Type, Value};

/// The guards in one stretch.
const STRETCH: usize = 16;

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let Some(limit) = context.host.miscompiles_nesting_from else { return Ok(()) };
    // These must stay at the top level of `main`.
    let is_pinned = context.m.may_use(Op::BeginInterlock)
        || context.m.may_use(Op::Barrier) && context.stage() != Stage::Compute;
    let mut deepest = 0;
    for index in 0..context.m.order.len() {
        let (function, m) = (context.m.order[index], &mut *context.m);
        // Each level takes an opener and an end.
        if !m.may_use(Op::End) || m.body(function).len() < 2 * limit {
            continue;
        }
        let mut depth = depth_for_mesa(m, function);
        if depth >= limit && !is_pinned {
            if m.body(function).iter().filter(|&&value| m[value].op == Op::Return).count() > STRETCH
            {
                return_once(m, function)?;
            }
            cut_chains(m, function)?;
            depth = depth_for_mesa(m, function);
            context.mark_changed();
        }
        deepest = deepest.max(depth);
    }
    if deepest >= limit {
        let message = format!(
            "statements and early exits nest {deepest} deep, and Mesa's software drivers go wrong from about 80"
        );
        context.report(Code::DeepNesting, message);
    }
    Ok(())
}

fn depth_for_mesa(m: &Module, function: FunctionId) -> usize {
    // For each open construct: the depth outside it, and the outermost one that a guard in it leaves.
    let mut open: Vec<(Value, usize, Option<usize>)> = Vec::new();
    let (mut depth, mut deepest) = (0, 0);
    for &value in m.body(function) {
        let op = m[value].op;
        let left = match op {
            Op::Return => Some(0),
            Op::Break if m[m.arg(value, 0)].op == Op::Block => {
                open.iter().rposition(|entry| entry.0 == m.arg(value, 0)).map(|index| index + 1)
            }
            Op::End => open.pop().and_then(|(_, outside, left)| {
                let left = left.filter(|&left| left <= open.len());
                depth = outside + usize::from(left.is_some());
                left
            }),
            _ if op.opens_construct() => {
                open.push((value, depth, None));
                depth += 1;
                None
            }
            _ if op.starts_arm() => {
                depth = open.last().map_or(depth, |entry| entry.1 + 1);
                None
            }
            _ => None,
        };
        if let Some((entry, left)) = open.last_mut().zip(left) {
            entry.2 = Some(entry.2.map_or(left, |earlier| earlier.min(left)));
        }
        deepest = deepest.max(depth);
    }
    deepest
}

fn return_once(m: &mut Module, function: FunctionId) -> Result<()> {
    let (ty, start) = (m.function(function).result, m.code.len());
    let name = m.add_name("result");
    let result = (ty != Type::VOID).then(|| m.add_local(name, ty));
    let block = m.op(Op::Block, &[])?;
    for at in m.function(function).body.range() {
        let value = m.code[at];
        if m[value].op != Op::Return {
            m.code.push(value);
            continue;
        }
        m.position = m[value].position;
        result.map(|result| m.store(result, m.arg(value, 0))).transpose()?;
        m.mark(Op::Break, block);
    }
    m.mark(Op::End, block);
    if let Some(result) = result {
        let result = m.load(result)?;
        m.op(Op::Return, &[result])?;
    }
    m.functions[function.index()].body = Span::new(start, m.code.len());
    Ok(())
}

/// A `Block` that is being cut.
struct Chain {
    original: Value,
    /// How many constructs are open in its own arm.
    depth: usize,
    has_left: Value,
    /// The `Block` of the present stretch, and the `If` around it.
    stretch: Value,
    test: Option<Value>,
    guards: usize,
    has_new_guard: bool,
}

impl Chain {
    fn set_flag(&self, m: &mut Module, has_left: bool) -> Result<()> {
        let value = m.boolean(has_left);
        m.store(self.has_left, value).map(drop)
    }

    fn begin_stretch(&mut self, m: &mut Module) -> Result<()> {
        self.set_flag(m, true)?;
        self.stretch = m.op(Op::Block, &[])?;
        Ok(())
    }

    fn end_stretch(&self, m: &mut Module) {
        m.mark(Op::End, self.stretch);
        self.test.inspect(|&test| _ = m.mark(Op::End, test));
    }

    fn cut(&mut self, m: &mut Module) -> Result<()> {
        self.set_flag(m, false)?;
        self.end_stretch(m);
        let has_left = m.load(self.has_left)?;
        (self.test, self.guards) = (Some(m.open_if(has_left, true)?), 0);
        self.begin_stretch(m)
    }
}

fn cut_chains(m: &mut Module, function: FunctionId) -> Result<()> {
    let (start, name) = (m.code.len(), m.add_name("done"));
    let (mut chains, mut depth) = (Vec::<Chain>::new(), 0);
    for at in m.function(function).body.range() {
        let value = m.code[at];
        let (op, subject) = (m[value].op, m.args(value).first().copied());
        depth = depth + usize::from(op.opens_construct()) - usize::from(op == Op::End);
        m.position = m[value].position;
        if op == Op::Block {
            let has_left = m.add_local(name, Type::BOOL);
            let mut chain = Chain {
                original: value,
                depth,
                has_left,
                stretch: value,
                test: None,
                guards: 0,
                has_new_guard: false,
            };
            chain.begin_stretch(m)?;
            chains.push(chain);
        } else if let Some(chain) =
            chains.pop_if(|chain| op == Op::End && subject == Some(chain.original))
        {
            chain.end_stretch(m);
        } else if let Some(chain) =
            chains.iter_mut().rfind(|chain| op == Op::Break && subject == Some(chain.original))
        {
            m.mark(Op::Break, chain.stretch);
            chain.has_new_guard = true;
        } else {
            m.code.push(value);
        }
        if let Some(chain) = chains.last_mut().filter(|chain| op == Op::End && chain.depth == depth)
        {
            chain.guards += usize::from(std::mem::take(&mut chain.has_new_guard));
            if chain.guards == STRETCH {
                chain.cut(m)?;
            }
        }
    }
    // What the builder knew about its variables no longer holds.
    m.insts.iter_mut().for_each(|inst| inst.flags -= Flags::REPEATABLE | Flags::SIMULTANEOUS);
    let mut scopes = Scopes::default();
    scopes.reset();
    scopes.repair(m, start)?;
    m.functions[function.index()].body = Span::new(start, m.code.len());
    Ok(())
}
