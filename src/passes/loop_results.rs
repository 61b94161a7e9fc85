//! Mesa's software drivers run a loop until its last lane leaves, and keep a lane that has left from
//! changing only what they hold in a register: what passes from one pass to the next, or differs
//! between exits. Any other value that is used after the loop is that of a pass the lane never ran.
//! Not even a running sum is safe: the optimiser may carry a part of its next step round instead.
//!
//! An exit at the very top makes every value differ between exits. So a loop that is at risk gets
//! one, which is never taken: `for (uint pass = 0u; (pass >> 31) == 0u; pass++)`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::fallbacks::divergence;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Edit, Effect, Effects, Module, Op, Storage, Table, Type, Value};

#[derive(Debug, Clone, Copy, Default)]
struct Facts {
    /// For a local, where it is last read; for a loop, where it ends.
    position: u32,
    /// For a loop: its ways out, and where the outermost loop around it starts.
    exits: u32,
    outermost: u32,
    /// For a local, where it is first read.
    first_read: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    facts: Table<Facts>,
    open: Vec<(Value, u32)>,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if !context.host.suffers(Quirk::LosesValuesOfLastPass) || !context.m.may_use(Op::Loop) {
        return Ok(());
    }
    let (m, scratch) = (&*context.m, &mut context.scratch.loop_results);
    let (mut counters, mut is_surveyed) = (FxHashMap::default(), false);
    for at in m.order.iter().flat_map(|&function| m.function(function).body.range()) {
        if m[m.code[at]].op != Op::Loop || starts_with_exit(m, &m.code[at..]) {
            continue;
        }
        if !std::mem::replace(&mut is_surveyed, true) {
            scratch.survey(m);
        }
        if scratch.is_at_risk(m, at as u32) {
            counters.insert(m.code[at], m.code[at]);
        }
    }
    if counters.is_empty() {
        return Ok(());
    }
    // Lanes that leave together lose nothing.
    let divergent = divergence::among(m, |op| op == Op::End);
    let divergent = FxHashSet::from_iter(divergent.into_iter().map(|end| m.arg(end, 0)));
    counters.retain(|construct, _| divergent.contains(construct));
    if counters.is_empty() {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let op = m[value].op;
        if let Some(counter) = counters.get_mut(&value) {
            *counter = begin_counting(m, value)?;
            return Ok(Edit::Drop);
        }
        let ends_body = matches!(op, Op::Continuing | Op::End);
        let Some(counter) = ends_body.then(|| counters.remove(&m.arg(value, 0))).flatten() else {
            return Ok(Edit::Keep);
        };
        m.mark(Op::Continuing, m.arg(value, 0));
        let count = m.load(counter)?;
        let next = m.op_with(Op::Add, count, 1)?;
        m.store(counter, next)?;
        Ok(if op == Op::End { Edit::Keep } else { Edit::Drop })
    })
}

fn begin_counting(m: &mut Module, construct: Value) -> Result<Value> {
    let (name, zero) = (m.add_name("pass"), m.literal(Type::UINT, 0));
    let counter = m.add_local(name, Type::UINT);
    m.store(counter, zero)?;
    m.code.push(construct);
    let count = m.load(counter)?;
    // Not a plain bound, from which drivers work out the passes: Mesa may then drop this exit, and
    // NVIDIA 580's OpenGL refuses a count of 2^31 or more.
    let top_bit = m.op_with(Op::ShiftRight, count, 31)?;
    let goes_on = m.op_with(Op::Equal, top_bit, 0)?;
    m.when(goes_on, true, |m| Ok(m.mark(Op::Break, construct)))?;
    Ok(counter)
}

/// `code` starts with a loop, and that with a `while`'s test.
fn starts_with_exit(m: &Module, code: &[Value]) -> bool {
    let only_reads =
        |value: &&Value| matches!(m[**value].op.row().effect, Effect::None | Effect::Reads);
    code[1..]
        .iter()
        .skip_while(only_reads)
        .map(|&value| m[value].op)
        .take(2)
        .eq([Op::If, Op::Break])
}

/// The driver makes values of it, as it does of a local.
pub(super) fn is_private(m: &Module, root: Value) -> bool {
    m.is_variable_of_invocation(root) || m.storage_of(root) == Some(Storage::Output)
}

impl Scratch {
    fn survey(&mut self, m: &Module) {
        self.facts.reset(m.insts.len());
        for at in m.order.iter().flat_map(|&function| m.function(function).body.range()) {
            let (value, at) = (m.code[at], at as u32);
            match m[value].op {
                Op::Loop => {
                    self.open.push((value, at));
                    self.facts[value].outermost = self.open[0].1;
                }
                Op::End => {
                    self.open.pop_if(|open| open.0 == m.arg(value, 0));
                    self.facts[m.arg(value, 0)].position = at;
                }
                Op::Break => self.facts[m.arg(value, 0)].exits += 1,
                Op::Return => self.open.iter().for_each(|open| self.facts[open.0].exits += 1),
                op if op.is_store() || op.is_place() => {}
                _ => {
                    for &place in m.args(value).iter().filter(|&&arg| m[arg].op.is_place()) {
                        let variable = &mut self.facts[m.root(place)];
                        variable.position = at;
                        variable.first_read.get_or_insert(at);
                    }
                }
            }
        }
    }

    /// Something is written before the loop's first exit, and may be read after the loop.
    fn is_at_risk(&self, m: &Module, start: u32) -> bool {
        let (construct, mut arm) = (m.code[start as usize], start);
        let Facts { position: end, exits, outermost, .. } = self.facts[construct];
        let is_read_afterwards = |variable: Value, written_at: u32| {
            let Facts { position, first_read, .. } = self.facts[variable];
            // A later pass of an outer loop reads it before this loop starts again.
            let comes_round = outermost < start && first_read.is_some_and(|it| it < written_at);
            m[variable].op != Op::Local || position > end || comes_round
        };
        let mut first_write = None;
        for at in start + 1..end {
            let value = m.code[at as usize];
            match m[value].op {
                Op::Return
                    if exits == 1 && m.args(value).iter().any(|&it| !m[it].is_constant()) =>
                {
                    return true;
                }
                Op::Return => break,
                Op::Break if m.arg(value, 0) == construct => break,
                // What it writes is not known here.
                Op::Call if m.function(m.callee(value)).effects.contains(Effects::WRITES) => {
                    return true;
                }
                op if op.is_structure() => arm = at,
                _ => {}
            }
            let written = (0..m.args(value).len()).filter(|&index| m.writes_arg(value, index));
            let mut variables = written.map(|index| m.root(m.arg(value, index)));
            if variables.any(|it| is_private(m, it) && is_read_afterwards(it, at)) {
                first_write.get_or_insert(at);
            }
        }
        // What the exit's own arm writes differs between exits, if there are several.
        first_write.is_some_and(|at| at < arm || exits == 1)
    }
}
