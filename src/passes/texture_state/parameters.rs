//! The state speaks of a texture, not of a parameter that may be any of several. So a function gets
//! a copy for each texture that it is called with, where that matters.

use crate::error::{Result, error};
use crate::ir::{Module, Op, Table, Value};
use crate::passes::arguments::Facts;
use crate::passes::{Context, specialize};

/// Leaves no parameter that is a texture, an image or a sampler.
pub(in crate::passes) fn bind_textures(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let params = m.order.iter().flat_map(|&function| m.params(function)).copied();
    let opaque = params.filter(|&param| m.is_opaque(m.ty(param))).collect();
    bind(context, opaque)
}

/// Has some texture operations name their textures themselves.
pub(super) fn bind_where(
    context: &mut Context<'_>,
    is_wanted: impl Fn(&Module, Value) -> bool,
) -> Result<()> {
    let m = &*context.m;
    let roots = m.all_code().filter_map(|value| {
        let root = m.root(m.texture_operand(value)?);
        (m[root].op == Op::Param && is_wanted(m, value)).then_some(root)
    });
    let params = roots.collect();
    bind(context, params)
}

fn bind(context: &mut Context<'_>, params: Vec<Value>) -> Result<()> {
    if params.is_empty() {
        return Ok(());
    }
    let (m, mut facts) = (&mut *context.m, Table::<Facts>::default());
    facts.reset(m.insts.len());
    params.into_iter().for_each(|param| facts[param].needs_binding = true);
    // Callees come first, so one walk reaches every parameter that is handed on.
    for call in m.all_code().filter(|&value| m[value].op == Op::Call) {
        for (&arg, &param) in m.args(call).iter().zip(m.params(m.callee(call))) {
            match m[m.root(arg)].op {
                _ if !facts[param].needs_binding => {}
                Op::Param => facts[m.root(arg)].needs_binding = true,
                Op::Global => {}
                _ => {
                    let cause = "the state cannot reach a texture that is paired for a call";
                    return Err(m.blame(call, error!(Unsupported, "{cause}")));
                }
            }
        }
    }
    specialize::run(m, &facts)?;
    context.scratch.call_order.update(context.m)?;
    context.mark_changed();
    context.prune()
}
