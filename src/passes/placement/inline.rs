//! Replaces each call that leads to a barrier with the function's code.

use super::{Copies, LastFences};
use crate::error::Result;
use crate::ir::{Flags, Module, Name, Op, Passing, Span, Type, Value};

pub(super) fn calls_with_barriers(m: &mut Module) -> Result<()> {
    let last_fences = LastFences::find(m);
    // Callees come first, so they have no such calls left.
    for index in 0..m.order.len() {
        let (function, start) = (m.order[index], m.code.len());
        let mut results = Copies::default();
        for at in m.function(function).body.range() {
            let value = m.code[at];
            for slot in m.arg_span(value).range() {
                m.operands[slot] = results.get(m.operands[slot]);
            }
            if m[value].op == Op::Call && last_fences.at(m, value).is_some() {
                let result = inline(m, value).map_err(|error| m.blame(value, error))?;
                results.0.extend(result.map(|result| (value, result)));
            } else {
                m.code.push(value);
            }
        }
        m.functions[function.index()].body = Span::new(start, m.code.len());
    }
    Ok(())
}

fn inline(m: &mut Module, call: Value) -> Result<Option<Value>> {
    m.check_size()?;
    m.position = m[call].position;
    let (callee, mut copies) = (m.callee(call), Copies::default());
    for index in 0..m.params(callee).len() {
        let (param, mut place) = (m.params(callee)[index], m.arg(call, index));
        if m[param].passing() == Passing::In && !m.is_opaque(m.ty(param)) {
            place = copy_variable(m, param);
            m.store(place, m.arg(call, index))?;
        }
        copies.0.insert(param, place);
    }
    let result = (m.ty(call) != Type::VOID).then(|| m.add_local(Name::NONE, m.ty(call)));
    let block = m.op(Op::Block, &[])?;
    for at in m.function(callee).body.range() {
        let value = m.code[at];
        for slot in m.arg_span(value).range() {
            let arg = m.operands[slot];
            if m[arg].op == Op::Local {
                copies.0.entry(arg).or_insert_with(|| copy_variable(m, arg));
            }
        }
        if m[value].op == Op::Return {
            result.map(|result| m.store(result, copies.get(m.arg(value, 0)))).transpose()?;
            m.mark(Op::Break, block);
        } else {
            copies.emit(m, value)?;
        }
    }
    m.mark(Op::End, block);
    result.map(|result| m.load(result)).transpose()
}

fn copy_variable(m: &mut Module, variable: Value) -> Value {
    let inst = m[variable];
    let copy = m.add_local(inst.name, inst.ty);
    m[copy].flags = inst.flags & Flags::PRECISE;
    copy
}
