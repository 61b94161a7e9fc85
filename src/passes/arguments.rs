//! Makes references mean the same under GLSL's copy-in, copy-out arguments.
//!
//! A reference that copying cannot stand in for is bound into a copy of the function, by
//! `specialize`. Of the others, one that needs no copy out becomes `in`, and one that needs no copy
//! in becomes `out`.

use super::{Context, samplers, specialize};
use crate::error::Result;
use crate::ir::{
    Edit, Flags, FunctionId, ImageKind, Module, Op, Passing, Span, Table, Type, Usage, Value,
};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Facts {
    /// The callee needs the very variable, not a copy.
    pub needs_binding: bool,
    /// Some caller can see what the callee leaves in it.
    is_observed: bool,
    /// For a local: the stretch of straight-line code in which it was last stored whole.
    stored_in: u32,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    facts: Table<Facts>,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let is_place = |&param: &Value| !is_value(m, param);
    if !m.order.iter().any(|&function| m.params(function).iter().any(is_place)) {
        return Ok(());
    }
    let facts = &mut context.scratch.arguments.facts;
    facts.reset(m.insts.len());
    for index in 0..m.order.len() {
        let function = context.m.order[index];
        find_bound_params(context.m, function, context.host.is_vulkan(), facts);
        move_bound_values(context.m, function, facts)?;
    }
    if specialize::run(context.m, facts)? {
        context.scratch.call_order.update(context.m)?;
        context.mark_changed();
        context.prune()?;
    }
    weaken_references(context)
}

fn is_value(m: &Module, param: Value) -> bool {
    m[param].passing() == Passing::In && !m.is_opaque(m.ty(param))
}

/// Callees come first, so their parameters are known.
fn find_bound_params(
    m: &Module,
    function: FunctionId,
    has_separate_samplers: bool,
    facts: &mut Table<Facts>,
) {
    for &param in m.params(function) {
        let inner = m.innermost(m.ty(param));
        // An image parameter would have to repeat its argument's format and qualifiers.
        facts[param].needs_binding = m[param].flags.contains(Flags::NON_UNIFORM)
            && m.is_opaque(inner)
            || match m.as_image(inner).map(|image| image.kind) {
                Some(ImageKind::Combined) => inner != m.ty(param),
                Some(ImageKind::Texture) => !has_separate_samplers || inner != m.ty(param),
                None if inner == Type::SAMPLER => !has_separate_samplers || inner != m.ty(param),
                _ => m.is_opaque(inner) || m.traits(m.ty(param)).runtime_sized,
            };
    }
    for &value in m.body(function) {
        let (op, args) = (m[value].op, m.args(value));
        let interpolates = op.is_interpolation();
        if op.is_atomic() || interpolates || op.is_texture() && samplers::needs_other_type(m, value)
        {
            let root = m.root(args[0]);
            facts[root].needs_binding |= m[root].op == Op::Param && !is_value(m, root);
        } else if op == Op::Call {
            for (index, &param) in m.params(m.callee(value)).iter().enumerate() {
                let root = m.root(args[index]);
                if m[root].op == Op::Param
                    && (facts[param].needs_binding || specialize::is_aliased(m, value, index))
                {
                    facts[root].needs_binding = true;
                }
            }
        }
    }
}

/// A caller has no variable to bind for what it passes by value, so the function makes one.
fn move_bound_values(m: &mut Module, function: FunctionId, facts: &mut Table<Facts>) -> Result<()> {
    for slot in m.function(function).params.range() {
        let param = m.operands[slot];
        if !is_value(m, param) || !std::mem::take(&mut facts[param].needs_binding) {
            continue;
        }
        let (local, body) = (m.add_local(m[param].name, m.ty(param)), m.function(function).body);
        for at in body.range() {
            let span = m.arg_span(m.code[at]).range();
            m.operands[span].iter_mut().filter(|arg| **arg == param).for_each(|arg| *arg = local);
        }
        let start = m.code.len();
        m.load(param).and_then(|value| m.store(local, value))?;
        m.code.extend_from_within(body.range());
        m.functions[function.index()].body = Span::new(start, m.code.len());
    }
    Ok(())
}

fn weaken_references(context: &mut Context<'_>) -> Result<()> {
    let (m, scratch) = (&mut *context.m, &mut *context.scratch);
    let (facts, usage) = (&mut scratch.arguments.facts, &mut scratch.usage);
    facts.reset(m.insts.len());
    let mut stretch = 1;
    for value in m.all_code() {
        match m[value].op {
            Op::Store => facts[m.arg(value, 0)].stored_in = stretch,
            Op::Call => {
                for (&arg, &param) in m.args(value).iter().zip(m.params(m.callee(value))) {
                    // The call itself is its one read.
                    let is_copy = m[arg].op == Op::Local
                        && usage[arg].reads == 1
                        && facts[arg].stored_in == stretch;
                    facts[param].is_observed |= !is_copy;
                }
            }
            op => stretch += u32::from(op.is_structure()),
        }
    }
    let mut current = None;
    scratch.rewriter.run(m, |m, value| {
        if m[value].op != Op::Call {
            return Ok(Edit::Keep);
        }
        let callee = m.callee(value);
        if current.replace(callee) != Some(callee) {
            choose_passing(m, callee, facts, usage);
        }
        for index in 0..m.args(value).len() {
            let (arg, param) = (m.arg(value, index), m.params(callee)[index]);
            if m[param].passing() == Passing::In && m[arg].op.is_place() && !m.is_opaque(m.ty(arg))
            {
                // The caller's own parameter is then no longer written here.
                usage[m.root(arg)].writes -= 1;
                let copy = m.load(arg)?;
                m.set_arg(value, index, copy);
            }
        }
        Ok(Edit::Keep)
    })
}

/// The callee's body has been rewritten already.
fn choose_passing(m: &mut Module, function: FunctionId, facts: &Table<Facts>, usage: &Usage) {
    for slot in m.function(function).params.range() {
        let param = m.operands[slot];
        if m[param].passing() != Passing::Reference {
            continue;
        }
        if usage[param].writes == 0 || !facts[param].is_observed {
            m[param].immediate = Passing::In as u64;
        } else if is_assigned_first(m, function, param) {
            m[param].immediate = Passing::Out as u64;
        }
    }
}

fn is_assigned_first(m: &Module, function: FunctionId, param: Value) -> bool {
    let mut depth = 0;
    for &value in m.body(function) {
        let op = m[value].op;
        if op == Op::Return || m.args(value).contains(&param) {
            return op == Op::Store && depth == 0;
        }
        depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
    }
    false
}
