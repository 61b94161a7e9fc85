//! Undoes what compilers do to expressions, in one walk: nameless variables become values again,
//! and a test whose outcome is known goes. The other rewrites have a file each.

mod forward;
mod lanes;
mod select;
mod vectorize;

use super::{Context, simplify};
use crate::Stage;
use crate::error::Result;
use crate::ir::{Dialect, Edit, Effect, Flags, Module, Op, Scopes, Span, Table, Usage, Value};

/// What was last learned of a variable or a condition. It holds while `source` is visible.
#[derive(Debug, Clone, Copy)]
struct Fact {
    /// A variable's latest write, or the `If` that left unless the condition was `holds`.
    source: Value,
    loops_begun: u32,
    holds: bool,
}

/// An open construct.
#[derive(Debug, Clone, Copy)]
enum Open {
    Kept(Kept),
    /// An `If` of which only one arm can run.
    Decided,
}

#[derive(Debug, Clone, Copy)]
struct Kept {
    /// Its place in the new code.
    start: usize,
    /// It has an `Else` or a default, so one of its arms runs.
    is_total: bool,
    /// A `Break`, or the end of an `If`'s first arm, leads to what follows it.
    is_left: bool,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    scopes: Scopes,
    facts: Table<Option<Fact>>,
    open: Vec<Open>,
}

struct Tidy<'a> {
    scratch: &'a mut Scratch,
    /// A variable's reads and writes count down as they are passed.
    usage: &'a mut Usage,
    loops_begun: u32,
    /// The `If` whose present arm cannot run.
    skipping: Option<Value>,
    /// After an exit, or a construct that never ends, nothing runs until the arm does: the
    /// constructs that have opened since.
    unreachable_depth: Option<u32>,
    owns_outputs: bool,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let owns_outputs = context.stage() != Stage::TessellationControl;
    let super::Scratch { tidy: scratch, usage, rewriter, .. } = context.scratch;
    scratch.scopes.reset();
    scratch.facts.reset(context.m.insts.len());
    scratch.open.clear();
    let mut tidy = Tidy {
        scratch,
        usage,
        loops_begun: 0,
        skipping: None,
        unreachable_depth: None,
        owns_outputs,
    };
    let mut current = None;
    let has_calls = context.m.order.len() > 1;
    rewriter.run_in_functions(context.m, |m, function, value| {
        if current != Some(function) {
            current = Some(function);
            tidy.scratch.scopes.begin_function(m);
            tidy.unreachable_depth = None;
        }
        tidy.visit(m, value)
    })?;
    if !has_calls {
        return Ok(());
    }
    keep_returns(context.m)?;
    // A call may have been in an arm that cannot run.
    context.scratch.call_order.update(context.m)
}

/// Each `return` that was there may have been one that cannot be reached.
fn keep_returns(m: &mut Module) -> Result<()> {
    for index in 0..m.order.len() {
        let function = m.order[index];
        let (result, body) = (m.function(function).result, m.function(function).body);
        if m.lacks_return(body.range(), result) {
            let start = m.code.len();
            m.code.extend_from_within(body.range());
            m.return_zero(result)?;
            m.functions[function.index()].body = Span::new(start, m.code.len());
        }
    }
    Ok(())
}

impl Tidy<'_> {
    #[inline]
    fn visit(&mut self, m: &mut Module, value: Value) -> Result<Edit> {
        let op = m[value].op;
        if let Some(construct) = self.skipping {
            if matches!(op, Op::Else | Op::End) && m.arg(value, 0) == construct {
                self.skipping = None;
                self.scratch.open.pop_if(|_| op == Op::End);
            }
            return Ok(Edit::Drop);
        }
        let is_reached = self.unreachable_depth.is_none();
        if !is_reached && self.passes_unreachable(op) {
            return Ok(Edit::Drop);
        }
        let replacement = match op {
            Op::Load => self.forward(m, value)?,
            Op::Access if m.has_computed_indices => simplify::bring_into_range(m, value)?,
            Op::Index if simplify::is_outside(m, (m.ty(m.arg(value, 0)), m.arg(value, 1))) => {
                Some(m.zero(m.ty(value))?)
            }
            Op::Extract | Op::Index => forward::narrow_load(m, value)?,
            Op::Construct | Op::Product => vectorize::simplify(m, self.usage, value)?,
            _ if op.is_structure() => return self.visit_structure(m, value, is_reached),
            // A guest's constants may have been hidden by a branch that is now decided.
            _ if op.row().effect == Effect::None => {
                if m.dialect != Dialect::Guest {
                    return Ok(Edit::Keep);
                }
                let is_constant = op.row().signature.is_some()
                    && m[value].arg_count > 0
                    && m.args(value).iter().all(|&arg| m[arg].is_literal());
                if is_constant { simplify::fold(m, value)? } else { None }
            }
            _ if op.row().effect == Effect::Leaves => {
                self.leave(m, value);
                None
            }
            _ => {
                match op {
                    Op::Store => self.note_write(m, value, m.arg(value, 0)),
                    _ => self.note_writes(m, value),
                }
                let may_join = op == Op::Store && m[m.arg(value, 1)].op == Op::Extract;
                let is_joined = may_join && lanes::join_stores(m, value, self.owns_outputs)?;
                return Ok(if is_joined { Edit::Drop } else { Edit::Keep });
            }
        };
        Ok(replacement.map_or(Edit::Keep, Edit::Replace))
    }

    fn leave(&mut self, m: &Module, exit: Value) {
        self.unreachable_depth = Some(0);
        for open in self.scratch.open.iter_mut().rev().take_while(|_| m[exit].op == Op::Break) {
            if let Open::Kept(kept) = open
                && m.code[kept.start] == m.arg(exit, 0)
            {
                kept.is_left = true;
                return;
            }
        }
    }

    /// False for what ends the arm. NVIDIA's OpenGL can run a statement that follows a `return`.
    fn passes_unreachable(&mut self, op: Op) -> bool {
        let Some(depth) = &mut self.unreachable_depth else { return false };
        if op.opens_construct() {
            *depth += 1;
        } else if *depth > 0 {
            *depth -= u32::from(op == Op::End);
        } else if op.is_structure() {
            // The arm of a decided `If` goes on with what follows it.
            if !matches!(self.scratch.open.last(), Some(Open::Decided)) {
                self.unreachable_depth = None;
            }
            return false;
        }
        true
    }

    fn visit_structure(&mut self, m: &mut Module, value: Value, is_reached: bool) -> Result<Edit> {
        let op = m[value].op;
        if op == Op::If
            && let Some(holds) = self.outcome(m, m.arg(value, 0))
        {
            self.skipping = (holds == m[value].flags.contains(Flags::NEGATED)).then_some(value);
            self.scratch.open.push(Open::Decided);
            return Ok(Edit::Drop);
        }
        if op.opens_construct() {
            self.loops_begun += u32::from(op == Op::Loop);
            let kept = Kept { start: m.code.len(), is_total: false, is_left: false };
            self.scratch.open.push(Open::Kept(kept));
            self.scratch.scopes.pass(m, value);
            return Ok(Edit::Keep);
        }
        let open = self.scratch.open.pop();
        let Some(Open::Kept(kept)) = open else {
            self.skipping = (op == Op::Else).then(|| m.arg(value, 0));
            self.scratch.open.extend(self.skipping.and(open));
            return Ok(Edit::Drop);
        };
        self.scratch.scopes.pass(m, value);
        if op == Op::End {
            return self.close(m, value, kept, is_reached);
        }
        let is_left = kept.is_left || op == Op::Else && is_reached;
        let is_total = kept.is_total || op == Op::Else || op == Op::Case && m[value].immediate == 1;
        self.scratch.open.push(Open::Kept(Kept { is_total, is_left, ..kept }));
        Ok(Edit::Keep)
    }

    fn close(&mut self, m: &mut Module, end: Value, kept: Kept, is_reached: bool) -> Result<Edit> {
        let (start, op) = (kept.start, m[m.code[kept.start]].op);
        let runs_out = match op {
            Op::Loop => false,
            Op::Block => is_reached,
            _ => is_reached || !kept.is_total,
        };
        self.unreachable_depth = (!runs_out && !kept.is_left).then_some(0);
        if op != Op::If {
            return Ok(Edit::Keep);
        }
        if let Some(store) = select::make_select(m, self.usage, start)? {
            self.learn(m.arg(store, 0), store, true);
            return Ok(Edit::Drop);
        }
        if let (false, &[construct, .., last]) = (kept.is_total, &m.code[start..])
            && m[last].op.row().effect == Effect::Leaves
        {
            self.learn(m.arg(construct, 0), end, m[construct].flags.contains(Flags::NEGATED));
        }
        Ok(Edit::Keep)
    }

    fn outcome(&self, m: &Module, condition: Value) -> Option<bool> {
        m.literal_bits(condition)
            .map(|bits| bits != 0)
            .or_else(|| Some(self.fact(m, condition)?.holds))
    }

    fn learn(&mut self, subject: Value, source: Value, holds: bool) {
        if self.scratch.facts.get(subject).is_some() {
            self.scratch.scopes.place(source);
            self.scratch.facts[subject] =
                Some(Fact { source, loops_begun: self.loops_begun, holds });
        }
    }

    #[inline]
    fn fact(&self, m: &Module, subject: Value) -> Option<Fact> {
        self.scratch
            .facts
            .get(subject)?
            .filter(|fact| self.scratch.scopes.is_visible(m, fact.source))
    }
}
