//! Undoes what compilers do to expressions, in one walk: nameless variables become values again,
//! and a test whose outcome is known goes. The other rewrites have a file each.

mod lanes;
mod select;
mod vectorize;

use super::{Context, simplify};
use crate::Stage;
use crate::error::Result;
use crate::ir::{
    Dialect, Edit, Effect, Flags, Module, Op, Scopes, Span, Storage, Table, Type, Usage, Value,
};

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
    /// With its place in the new code.
    Kept(usize),
    /// The same, past its first arm.
    Divided(usize),
    /// An `If` of which only one arm can run.
    Decided,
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
    /// After an exit, nothing runs until its arm ends: the constructs that have opened since.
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
    keep_a_return(context.m)?;
    // A call may have been in an arm that cannot run.
    context.scratch.call_order.update(context.m)
}

/// GLSL wants to see a `return`, even if none that was there could be reached.
fn keep_a_return(m: &mut Module) -> Result<()> {
    for index in 0..m.order.len() {
        let function = m.order[index];
        let (result, body) = (m.function(function).result, m.function(function).body);
        if result != Type::VOID && !m.body(function).iter().rev().any(|&it| m[it].op == Op::Return)
        {
            let (start, zero) = (m.code.len(), m.zero(result)?);
            m.code.extend_from_within(body.range());
            m.op(Op::Return, &[zero])?;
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
        if self.unreachable_depth.is_some() && self.passes_unreachable(op) {
            return Ok(Edit::Drop);
        }
        let replacement = match op {
            Op::Load => self.forward(m, value)?,
            Op::Access if m.has_computed_indices => simplify::bring_into_range(m, value)?,
            Op::Index if simplify::is_outside(m, (m.ty(m.arg(value, 0)), m.arg(value, 1))) => {
                Some(m.zero(m.ty(value))?)
            }
            Op::Extract | Op::Index => narrow_load(m, value)?,
            Op::Construct | Op::Product => vectorize::simplify(m, self.usage, value)?,
            _ if op.is_structure() => return self.visit_structure(m, value),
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
                self.unreachable_depth = Some(0);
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

    fn visit_structure(&mut self, m: &mut Module, value: Value) -> Result<Edit> {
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
            self.scratch.open.push(Open::Kept(m.code.len()));
            self.scratch.scopes.pass(m, value);
            return Ok(Edit::Keep);
        }
        let open = self.scratch.open.pop();
        let Some(Open::Kept(start) | Open::Divided(start)) = open else {
            self.skipping = (op == Op::Else).then(|| m.arg(value, 0));
            self.scratch.open.extend(self.skipping.and(open));
            return Ok(Edit::Drop);
        };
        if op != Op::End {
            self.scratch.open.push(Open::Divided(start));
        }
        self.scratch.scopes.pass(m, value);
        if op != Op::End || m[m.code[start]].op != Op::If {
            return Ok(Edit::Keep);
        }
        if let Some(store) = select::make_select(m, self.usage, start)? {
            self.learn(m.arg(store, 0), store, true);
            return Ok(Edit::Drop);
        }
        if let (Some(Open::Kept(_)), &[construct, .., last]) = (open, &m.code[start..])
            && m[last].op.row().effect == Effect::Leaves
        {
            self.learn(m.arg(construct, 0), value, m[construct].flags.contains(Flags::NEGATED));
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

    fn note_writes(&mut self, m: &Module, value: Value) {
        for index in (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index)) {
            self.note_write(m, value, m.arg(value, index));
        }
    }

    #[inline]
    fn note_write(&mut self, m: &Module, writer: Value, place: Value) {
        let root = m.root(place);
        if m[root].op == Op::Local && !m[root].name.is_some() {
            self.usage[root].writes = self.usage[root].writes.saturating_sub(1);
            self.learn(root, writer, true);
        }
    }

    /// The value that a load of a nameless variable is sure to give.
    fn forward(&mut self, m: &mut Module, load: Value) -> Result<Option<Value>> {
        let place = m.arg(load, 0);
        let root = m.root(place);
        let Some(Fact { source: store, loops_begun, .. }) = self.fact(m, root) else {
            return Ok(None);
        };
        // A loop that has begun since could bring a later write back round.
        let is_latest = loops_begun == self.loops_begun || self.usage[root].writes == 0;
        if !is_latest || m[store].op != Op::Store || m.arg(store, 0) != root {
            return Ok(None);
        }
        let stored = m.arg(store, 1);
        if place != root && !m[stored].is_constant() && !is_fixed_load(m, stored) {
            return Ok(None);
        }
        self.usage[root].reads -= 1;
        if self.usage[root].reads == 0 {
            (m[store].op, m[store].arg_count) = (Op::Nop, 0);
        }
        if place == root || m[stored].is_constant() {
            return m.follow_path(place, stored).map(Some);
        }
        let part = m.reroot(place, 0, m.arg(stored, 0))?;
        m.load(part).map(Some)
    }
}

/// A load of memory that nothing changes.
fn is_fixed_load(m: &Module, value: Value) -> bool {
    m[value].op == Op::Load && m.storage_of(m.arg(value, 0)).is_some_and(Storage::is_read_only)
}

/// Loads just the part that is taken from an array or struct that nothing changes.
#[inline]
fn narrow_load(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let whole = m.arg(value, 0);
    if m.ty(whole).is_numeric() || !is_fixed_load(m, whole) {
        Ok(None)
    } else {
        load_part(m, value, whole)
    }
}

fn load_part(m: &mut Module, value: Value, whole: Value) -> Result<Option<Value>> {
    let index =
        if m[value].op == Op::Index { m.arg(value, 1) } else { m.int(m[value].immediate as i32) };
    let part = m.access(m.arg(whole, 0), &[index])?;
    m.load(part).map(Some)
}
