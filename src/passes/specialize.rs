//! Copies a function for each set of variables that is bound to its parameters.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::arguments::Facts;
use crate::error::Result;
use crate::ir::{Flags, FunctionId, Global, Module, Name, Op, Passing, Span, Table, Type, Value};

/// A parameter, and the place that a copy of its function has in its stead.
#[derive(PartialEq, Eq, Hash)]
struct Bound {
    index: usize,
    root: Value,
    path: Vec<Step>,
    is_non_uniform: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Literal(Value),
    /// An index of this type, which becomes a parameter.
    Passed(Type),
}

/// The argument shares its variable with another one of the call.
pub(super) fn is_aliased(m: &Module, call: Value, index: usize) -> bool {
    let args = m.args(call);
    let root = m.root(args[index]);
    let shares = |(other, &arg): (usize, &Value)| {
        other != index && m[arg].op.is_place() && m.root(arg) == root
    };
    m[root].op.is_place() && !m.is_opaque(m.ty(root)) && args.iter().enumerate().any(shares)
}

/// Returns whether any function was copied.
pub(super) fn run(m: &mut Module, facts: &Table<Facts>) -> Result<bool> {
    let mut copies: IndexMap<(FunctionId, Vec<Bound>), FunctionId, FxBuildHasher> =
        IndexMap::default();
    let (mut originals, mut next_copy) = (0..m.order.len(), 0);
    loop {
        let function = match originals.next() {
            Some(index) => m.order[index],
            None if next_copy < copies.len() => {
                next_copy += 1;
                copies[next_copy - 1]
            }
            None => return Ok(next_copy > 0),
        };
        // One whose parameters are bound in every call is only a pattern for copies.
        let is_pattern = |&param: &Value| facts.get(param).is_some_and(|facts| facts.needs_binding);
        if m.params(function).iter().any(is_pattern) {
            continue;
        }
        for at in m.function(function).body.range() {
            let call = m.code[at];
            if m[call].op != Op::Call {
                continue;
            }
            let bound = bound_arguments(m, call, facts);
            if bound.is_empty() {
                continue;
            }
            let key = (m.callee(call), bound);
            let args = remaining_arguments(m, call, &key.1);
            let copy = match copies.get(&key) {
                Some(&copy) => copy,
                None => copy_function(m, key.0, &key.1).map_err(|error| m.blame(call, error))?,
            };
            copies.insert(key, copy);
            m.set_args(call, &args);
            m[call].immediate = copy.0.into();
        }
    }
}

fn bound_arguments(m: &mut Module, call: Value, facts: &Table<Facts>) -> Vec<Bound> {
    let mut bound = Vec::new();
    for index in 0..m.args(call).len() {
        let (arg, param) = (m.arg(call, index), m.params(m.callee(call))[index]);
        let root = m.root(arg);
        // The callee could reach a global by another way while it works on the copy.
        let is_shared = m[root].op == Op::Global && !m.is_opaque(m.ty(arg));
        let is_non_uniform = (m[arg].flags | m[param].flags).contains(Flags::NON_UNIFORM)
            && m[root].op == Op::Global;
        let needs_binding = facts.get(param).is_some_and(|facts| facts.needs_binding);
        if !m[arg].op.is_place()
            || !(is_shared || is_non_uniform || needs_binding || is_aliased(m, call, index))
        {
            continue;
        }
        if m[root].op == Op::Local {
            // Without recursion a function has one set of locals, so a global serves.
            m.set_op(root, Op::Global);
            m[root].immediate = m.globals.len() as u64;
            m.globals.push(Global { value: root, ..Global::default() });
        }
        let path = m.path(arg).iter().map(|&step| {
            if m[step].is_literal() { Step::Literal(step) } else { Step::Passed(m.ty(step)) }
        });
        bound.push(Bound { index, root, path: path.collect(), is_non_uniform });
    }
    bound
}

fn remaining_arguments(m: &Module, call: Value, bound: &[Bound]) -> Vec<Value> {
    let mut args = Vec::new();
    for (index, &arg) in m.args(call).iter().enumerate() {
        match bound.iter().any(|bound| bound.index == index) {
            true => args.extend(m.path(arg).iter().filter(|&&step| !m[step].is_literal())),
            false => args.push(arg),
        }
    }
    args
}

fn copy_function(m: &mut Module, original: FunctionId, bound: &[Bound]) -> Result<FunctionId> {
    m.check_size()?;
    let (function, start) = (*m.function(original), m.code.len());
    let mut copies: IndexMap<Value, Value, FxBuildHasher> = IndexMap::default();
    let mut params = Vec::new();
    for (index, slot) in function.params.range().enumerate() {
        let param = m.operands[slot];
        let Some(Bound { root, path: steps, is_non_uniform, .. }) =
            bound.iter().find(|bound| bound.index == index)
        else {
            let copy = m.add_param(m[param].name, m.ty(param), m[param].passing());
            params.push(copy);
            copies.insert(param, copy);
            continue;
        };
        let mut path = Vec::new();
        for step in steps {
            path.push(match *step {
                Step::Literal(literal) => literal,
                Step::Passed(ty) => {
                    let suffix = m.add_name("index");
                    let name = m.join_names(m[param].name, suffix);
                    params.push(m.add_param(name, ty, Passing::In));
                    m.load(params[params.len() - 1])?
                }
            });
        }
        let place = m.access(*root, &path)?;
        if *is_non_uniform {
            m.set_flag(place, Flags::NON_UNIFORM);
        }
        copies.insert(param, place);
    }
    let mut args = Vec::new();
    for at in function.body.range() {
        let value = m.code[at];
        args.clear();
        for slot in m.arg_span(value).range() {
            let arg = m.operands[slot];
            let inst = m[arg];
            args.push(match inst.op {
                Op::Local => *copies.entry(arg).or_insert_with(|| m.add_local(inst.name, inst.ty)),
                _ => copies.get(&arg).copied().unwrap_or(arg),
            });
        }
        let inst = m[value];
        m.position = inst.position;
        let copy = match inst.op {
            Op::Access => m.access(args[0], &args[1..])?,
            op if op.is_texture() || op == Op::Call || op.is_place() => {
                m.push(op, inst.ty, &args, inst.immediate)
            }
            // What was allowed on a parameter may not be on the variable.
            op => m.emit(op, inst.ty, &args, inst.immediate)?,
        };
        m[copy].flags |= inst.flags;
        m[copy].name = if inst.op.is_place() { Name::NONE } else { inst.name };
        copies.insert(value, copy);
    }
    let copy = m.add_function(function.name, function.result, &params);
    m.functions[copy.index()].body = Span::new(start, m.code.len());
    Ok(copy)
}
