//! Brings interlock and a control shader's barriers to the top level of `main`, before any return,
//! which is the only place where GLSL allows them.

mod counting;
mod inline;
mod interlock;
mod unroll;

use rustc_hash::FxHashMap;

use super::Context;
use crate::Stage;
use crate::builder::nesting::Nesting;
use crate::error::{Result, error};
use crate::ir::{FunctionId, Module, Op, Value};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let fences = fences(context.m);
    if !context.uses_any(fences) {
        return Ok(());
    }
    if context.stage() == Stage::Fragment {
        interlock::make_one_section(context)?;
    } else if misplaced(context.m).is_some() {
        inline::calls_with_barriers(context.m)?;
        unroll::loops_with_barriers(context.m)?;
        context.scratch.call_order.update(context.m)?;
        context.mark_changed();
    }
    let ends = context.m.all_code().filter(|&value| context.m[value].op == Op::EndInterlock);
    if ends.count() > 1 || misplaced(context.m).is_some() {
        let (main, mut nesting) = (context.m.entry().function, Nesting::default());
        nesting.flow.resume_module();
        nesting.rebuild(context.m, main, fences)?;
        context.scratch.call_order.update(context.m)?;
        context.mark_changed();
    }
    let Some(value) = misplaced(context.m) else { return interlock::adapt(context) };
    let error =
        error!(Unsupported, "GLSL allows this only at the top level of main, before any return");
    Err(context.m.blame(value, error))
}

/// The operations that the rule holds for.
pub(super) fn fences(m: &Module) -> &'static [Op] {
    match m.entry().stage {
        Stage::Fragment => &[Op::BeginInterlock, Op::EndInterlock],
        Stage::TessellationControl => &[Op::Barrier],
        _ => &[],
    }
}

/// The first instruction that breaks the rule.
fn misplaced(m: &Module) -> Option<Value> {
    m.order.iter().find_map(|&function| {
        let (mut depth, mut may_have_left) = (0, function != m.entry().function);
        m.body(function).iter().copied().find(|&value| {
            let op = m[value].op;
            depth += i32::from(op.opens_construct()) - i32::from(op == Op::End);
            may_have_left |= op == Op::Return;
            fences(m).contains(&op) && (depth > 0 || may_have_left)
        })
    })
}

/// For each function, the last of the fences in its text or in that of what it calls.
struct LastFences(Vec<Option<Op>>);

impl LastFences {
    fn find(m: &Module) -> Self {
        let mut found = Self(vec![None; m.functions.len()]);
        for &function in &m.order {
            found.0[function.index()] =
                m.body(function).iter().rev().find_map(|&it| found.at(m, it));
        }
        found
    }

    fn of(&self, function: FunctionId) -> Option<Op> {
        self.0[function.index()]
    }

    fn at(&self, m: &Module, value: Value) -> Option<Op> {
        match m[value].op {
            Op::Call => self.of(m.callee(value)),
            op => fences(m).contains(&op).then_some(op),
        }
    }
}

/// What stands for each value in a copy of some code.
#[derive(Default)]
struct Copies(FxHashMap<Value, Value>);

impl Copies {
    fn get(&self, value: Value) -> Value {
        self.0.get(&value).copied().unwrap_or(value)
    }

    /// Emits an instruction again, on the copies of its operands.
    fn emit(&mut self, m: &mut Module, value: Value) -> Result<()> {
        let (inst, args) = (m[value], Vec::from_iter(m.args(value).iter().map(|&it| self.get(it))));
        m.position = inst.position;
        let copy = match inst.op {
            // A parameter may now be a part of a variable.
            Op::Access => m.access(args[0], &args[1..])?,
            op => m.push(op, inst.ty, &args, inst.immediate),
        };
        m[copy].flags |= inst.flags;
        m[copy].name = inst.name;
        self.0.insert(value, copy);
        Ok(())
    }
}
