//! GLSL's `break` and `continue` reach only the innermost construct. An exit that crosses others
//! sets a flag and breaks, and each construct on its way is followed by a test of the flag.
//!
//! A `continue` inside a `switch` takes that way too, since Mesa miscompiles it.

use rustc_hash::FxHashMap;

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Effect, Effects, Module, Op, Table, Type, Value};

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// The open loops, switches and blocks.
    open: Vec<Value>,
    depth_of: Table<u32>,
    /// For the outermost construct that exits cross: the flag to break from the one around it, and
    /// the flag to continue that.
    flags: Table<[Option<Value>; 2]>,
    /// The exits under way, each with the construct that it has reached.
    under_way: Vec<(Value, Exit)>,
    pub depths: super::call_depth::Depths,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Exit {
    op: Op,
    target: Value,
    flag: Value,
}

impl Scratch {
    /// Keeps `open` up to date. Returns the construct that this closes.
    fn pass(&mut self, m: &Module, value: Value) -> Option<Value> {
        match m[value].op {
            Op::Loop | Op::Switch | Op::Block => {
                self.depth_of[value] = self.open.len() as u32;
                self.open.push(value);
                None
            }
            Op::End => self.open.pop_if(|construct| *construct == m.arg(value, 0)),
            _ => None,
        }
    }

    /// The slot for the flag of an exit that crosses a construct.
    fn flag_for(&mut self, m: &Module, value: Value) -> Option<&mut Option<Value>> {
        let op = Some(m[value].op).filter(|op| matches!(op, Op::Break | Op::Continue))?;
        let crossed = *self.open.get(self.depth_of[m.arg(value, 0)] as usize + 1)?;
        Some(&mut self.flags[crossed][usize::from(op == Op::Continue)])
    }

    /// Takes the exit, or its next step.
    fn leave(&mut self, m: &mut Module, exit: Exit) -> Value {
        let innermost = self.open.last().copied().unwrap_or(exit.target);
        if innermost == exit.target {
            return m.mark(exit.op, innermost);
        }
        let mut here = self.under_way.iter().rev().take_while(|(reached, _)| *reached == innermost);
        if !here.any(|&(_, other)| other == exit) {
            self.under_way.push((innermost, exit));
        }
        m.mark(Op::Break, innermost)
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.m.may_use(Op::Continuing) {
        wrap_bodies(context)?;
    }
    add_flags(context)
}

/// A continuing part that is more than expressions and a last test cannot stand in a `for` or `do`
/// statement. The body before it becomes a `Block`, and a `Continue` breaks from that.
fn wrap_bodies(context: &mut Context<'_>) -> Result<()> {
    let m = &*context.m;
    let mut blocks = FxHashMap::default();
    for code in m.order.iter().map(|&function| m.body(function)) {
        for (at, &value) in code.iter().enumerate() {
            if m[value].op == Op::Continuing && !is_plain(m, m.arg(value, 0), &code[at + 1..]) {
                blocks.insert(m.arg(value, 0), value);
            }
        }
    }
    if blocks.is_empty() {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let op = m[value].op;
        let construct =
            if matches!(op, Op::Continue | Op::Continuing) { m.arg(value, 0) } else { value };
        let Some(block) = blocks.get_mut(&construct) else { return Ok(Edit::Keep) };
        if op == Op::Loop {
            m.code.push(value);
            *block = m.op(Op::Block, &[])?;
        } else {
            m.mark(if op == Op::Continue { Op::Break } else { Op::End }, *block);
        }
        Ok(Edit::Drop)
    })
}

/// `code` starts with the loop's continuing part.
fn is_plain(m: &Module, construct: Value, code: &[Value]) -> bool {
    let is_expression = |&value: &Value| {
        let op = m[value].op;
        let is_own = |&arg: &Value| {
            !m[arg].op.is_place() || matches!(m[m.root(arg)].op, Op::Local | Op::Param)
        };
        match op.row().effect {
            Effect::Structure | Effect::Leaves => false,
            // NVIDIA 580's OpenGL can make a buffer store in a `for` statement after a `break` too.
            Effect::Writes => m.args(value).iter().all(is_own),
            Effect::Orders if op == Op::Call => {
                !m.function(m.callee(value)).effects.contains(Effects::WRITES)
            }
            _ => op != Op::Demote,
        }
    };
    let rest = &code[code.iter().take_while(|value| is_expression(value)).count()..];
    let is = |index: usize, op: Op| rest.get(index).is_some_and(|&value| m[value].op == op);
    is(0, Op::End)
        || is(0, Op::If)
            && is(1, Op::Break)
            && is(2, Op::End)
            && is(3, Op::End)
            && m.arg(rest[1], 0) == construct
}

fn add_flags(context: &mut Context<'_>) -> Result<()> {
    if !context.m.may_use_any(&[Op::Break, Op::Continue]) {
        return Ok(());
    }
    context.prune()?;
    let (m, scratch) = (&mut *context.m, &mut context.scratch.exits);
    scratch.open.clear();
    scratch.under_way.clear();
    scratch.depth_of.reset(m.insts.len());
    scratch.flags.reset(m.insts.len());
    let old_count = m.insts.len();
    for &value in &context.scratch.usage.landmarks {
        scratch.pass(m, value);
        if let Some(flag @ None) = scratch.flag_for(m, value) {
            let name = m.add_name(if m[value].op == Op::Break { "leave" } else { "skip" });
            *flag = Some(m.add_local(name, Type::BOOL));
        }
    }
    if m.insts.len() == old_count {
        return Ok(());
    }
    let mut arrived = Vec::new();
    context.scratch.rewriter.run(m, |m, value| {
        for flag in scratch.flags[value].into_iter().flatten() {
            let no = m.boolean(false);
            m.store(flag, no)?;
        }
        if let Some(closed) = scratch.pass(m, value) {
            m.code.push(value);
            let first = scratch
                .under_way
                .iter()
                .rposition(|(reached, _)| *reached != closed)
                .map_or(0, |last| last + 1);
            arrived.extend(scratch.under_way.drain(first..));
            for (_, exit) in arrived.drain(..) {
                let is_set = m.load(exit.flag)?;
                m.when(is_set, false, |m| Ok(scratch.leave(m, exit)))?;
            }
            return Ok(Edit::Drop);
        }
        let Some(&mut Some(flag)) = scratch.flag_for(m, value) else { return Ok(Edit::Keep) };
        let yes = m.boolean(true);
        m.store(flag, yes)?;
        scratch.leave(m, Exit { op: m[value].op, target: m.arg(value, 0), flag });
        Ok(Edit::Drop)
    })
}
