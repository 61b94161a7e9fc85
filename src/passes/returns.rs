//! Mesa puts all that follows an early `return` one level deeper, and goes wrong past some depth. A
//! function with many of them gets a `Block` around its body, and they break from that.

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{FunctionId, Module, Op, Span, Type};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let Some(depth) = context.host.miscompiles_nesting_from else { return Ok(()) };
    // These must stay at the top level of `main`.
    let is_pinned = context.m.may_use(Op::BeginInterlock)
        || context.m.may_use(Op::Barrier) && context.stage() != Stage::Compute;
    if !context.m.may_use(Op::If) || !context.m.may_use(Op::Return) || is_pinned {
        return Ok(());
    }
    for index in 0..context.m.order.len() {
        let (function, m) = (context.m.order[index], &mut *context.m);
        if m.body(function).iter().filter(|&&value| m[value].op == Op::Return).count() > depth / 2 {
            return_once(m, function)?;
            context.mark_changed();
        }
    }
    Ok(())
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
