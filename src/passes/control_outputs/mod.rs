//! A control shader may write a vertex's outputs only with `gl_InvocationID` itself as the index,
//! so copies of it are traced back.

mod unwritten;

use super::Context;
use crate::Stage;
use crate::error::{Result, refuse};
use crate::ir::{Builtin, Dialect, Edit, Module, Op, Passing, Storage, Table, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::TessellationControl {
        return Ok(());
    }
    let m = &*context.m;
    if m.all_code().filter_map(|value| vertex_index(m, value)).all(|index| is_plain_id(m, index)) {
        return Ok(());
    }
    let is_other = trace(m);
    context.rewrite(|m, value| {
        let Some(index) = vertex_index(m, value) else { return Ok(Edit::Keep) };
        if is_other[index] {
            refuse!(
                Unsupported,
                "a control shader writes the outputs of a vertex that may not be its own"
            );
        }
        let (place, own) = (m.arg(value, 0), m.load_builtin(Builtin::InvocationId)?);
        let vertex = m.access(m.root(place), &[own])?;
        let place = m.reroot(place, 1, vertex)?;
        m.set_arg(value, 0, place);
        Ok(Edit::Keep)
    })
}

/// For a store to a vertex's output, the index of the vertex.
fn vertex_index(m: &Module, store: Value) -> Option<Value> {
    let place = m[store].op.is_store().then(|| m.arg(store, 0))?;
    let is_arrayed = m.global_of(place)?.is_arrayed();
    m.path(place).first().copied().filter(|_| is_arrayed)
}

fn is_plain_id(m: &Module, index: Value) -> bool {
    m[index].op == Op::Load
        && !m[index].name.is_some()
        && m.loaded_builtin(index) == Some(Builtin::InvocationId)
}

/// Marks each value and variable that can be something other than the invocation's id.
fn trace(m: &Module) -> Table<bool> {
    let copies = list_copies(m);
    let mut is_other = Table::default();
    is_other.reset(m.insts.len());
    let mut pending = Vec::new();
    // What is no copy of anything is the id itself or something else.
    let mut is_copy = Table::<bool>::default();
    is_copy.reset(m.insts.len());
    copies.iter().for_each(|&(_, to)| is_copy[to] = true);
    for value in (0..m.insts.len() as u32).map(Value) {
        let starts_other = match m.as_global(value) {
            Some(global) if global.varying.builtin == Some(Builtin::InvocationId) => false,
            Some(global) if global.storage != Storage::Private || global.initializer.is_some() => {
                true
            }
            _ => !is_copy[value],
        };
        pending.extend(starts_other.then_some(value));
    }
    spread(&copies, pending, &mut is_other);
    // Elsewhere such a variable is undefined, and may as well be the id.
    if m.dialect == Dialect::Guest {
        let holds_id = |&it: &Value| m[it].op.is_variable() && is_copy[it] && !is_other[it];
        let variables = Vec::from_iter((0..m.insts.len() as u32).map(Value).filter(holds_id));
        spread(&copies, unwritten::find(m, &variables), &mut is_other);
    }
    is_other
}

fn spread(copies: &[(Value, Value)], mut pending: Vec<Value>, is_other: &mut Table<bool>) {
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_other[value], true) {
            let first = copies.partition_point(|copy| copy.0 < value);
            let of_value = copies[first..].iter().take_while(|copy| copy.0 == value);
            pending.extend(of_value.map(|copy| copy.1));
        }
    }
}

/// Pairs of which the second can be what the first is, sorted. Whatever else writes a variable
/// stands as its source itself.
fn list_copies(m: &Module) -> Vec<(Value, Value)> {
    let mut copies = Vec::new();
    // Each function's `Return` instructions hand on to its last, and that to the calls.
    let mut results = vec![None; m.functions.len()];
    for &function in &m.order {
        for &value in m.body(function) {
            let args = m.args(value);
            match (m[value].op, args) {
                (Op::Store, &[place, stored]) => copies
                    .push((if m[place].op.is_variable() { stored } else { value }, m.root(place))),
                (Op::Select, &[_, yes, no]) => copies.extend([(yes, value), (no, value)]),
                (Op::Return, &[result]) => {
                    copies.push((result, value));
                    copies.extend(results[function.index()].replace(value).zip(Some(value)));
                }
                (Op::Call, _) => {
                    copies.extend(results[m.callee(value).index()].zip(Some(value)));
                    for (&arg, &param) in args.iter().zip(m.params(m.callee(value))) {
                        let passing = m[param].passing();
                        copies.extend((passing != Passing::Out).then_some((arg, param)));
                        let left = if m[arg].op.is_variable() { param } else { arg };
                        copies.extend((passing != Passing::In).then_some((left, m.root(arg))));
                    }
                }
                _ if keeps_an_id(m, value) => copies.push((args[0], value)),
                _ => {
                    let written = (0..args.len()).filter(|&index| m.writes_arg(value, index));
                    copies.extend(written.map(|index| (value, m.root(args[index]))));
                }
            }
        }
    }
    copies.sort_unstable();
    copies
}

/// Where its first operand is an invocation's id, so is its result.
fn keeps_an_id(m: &Module, value: Value) -> bool {
    let vertices = m.entry().modes.vertices.unwrap_or(u32::MAX);
    let bits = (u32::BITS - vertices.saturating_sub(1).leading_zeros()).into();
    let literal = |index| m.literal_bits(m.arg(value, index));
    match m[value].op {
        Op::Load | Op::Bitcast => true,
        Op::Convert => {
            let are_integers = m.ty(value).is_integer() && m.ty(m.arg(value, 0)).is_integer();
            are_integers && u64::from(m.ty(value).bits()) > bits
        }
        Op::BitAnd => literal(1).is_some_and(|mask| u64::from(mask.trailing_ones()) >= bits),
        Op::FieldExtract | Op::FieldExtractClamped => {
            literal(1) == Some(0) && literal(2).is_some_and(|width| width > bits)
        }
        _ => false,
    }
}
