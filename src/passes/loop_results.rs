//! Mesa's software drivers run a loop until its last lane leaves, and keep a lane that has left from
//! changing only what they hold in a register: what passes from one pass to the next, or differs
//! between exits. Any other value that is used after the loop is that of a pass the lane never ran.
//!
//! An exit at the very top makes every value differ between exits. So a loop that is at risk gets
//! one, which is never taken: `for (uint pass = 0u; (pass >> 31) == 0u; pass++)`.

use rustc_hash::FxHashMap;

use super::Context;
use crate::error::Result;
use crate::host::Quirk;
use crate::ir::{Edit, Effect, Effects, Module, Op, Storage, Table, Type, Value};

#[derive(Debug, Clone, Copy, Default)]
struct Facts {
    /// For a local, where it is last read; for a load, where it stands; for a loop, where it ends.
    position: u32,
    /// For a loop: its ways out, and where the outermost loop around it starts.
    exits: u32,
    outermost: u32,
    /// For a local, where it is first read.
    first_read: Option<u32>,
    /// The rest is about a variable in the loop that starts here, up to its first exit.
    seen_in: Option<u32>,
    /// It is read before it is written, and its old value is not needed beside the new.
    is_updated_in_place: bool,
    written_at: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    facts: Table<Facts>,
    open: Vec<(Value, u32)>,
    written: Vec<(Value, u32)>,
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
    matches!(m[root].op, Op::Local | Op::Param)
        || matches!(m.storage_of(root), Some(Storage::Private | Storage::Output))
}

/// The load that a value is, in whole or in part, and whatever its type.
fn copied_load(m: &Module, value: Value) -> Option<Value> {
    let source = |&value: &Value| {
        matches!(m[value].op, Op::Bitcast | Op::Extract | Op::Swizzle).then(|| m.arg(value, 0))
    };
    std::iter::successors(Some(value), source).take(4).find(|&value| m[value].op == Op::Load)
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
                    self.facts[value].position = at;
                    for &place in m.args(value).iter().filter(|&&arg| m[arg].op.is_place()) {
                        let variable = &mut self.facts[m.root(place)];
                        variable.position = at;
                        variable.first_read.get_or_insert(at);
                    }
                }
            }
        }
    }

    /// Something is written before the loop's first exit, and may be read after the loop without
    /// being in a register.
    fn is_at_risk(&mut self, m: &Module, start: u32) -> bool {
        let (construct, mut arm) = (m.code[start as usize], start);
        let Facts { position: end, exits, outermost, .. } = self.facts[construct];
        // On the way round by a `continue` the old value lives on beside the new.
        let mut is_continued = false;
        self.written.clear();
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
                Op::Continue => is_continued |= m.arg(value, 0) == construct,
                // What it writes is not known here.
                Op::Call if m.function(m.callee(value)).effects.contains(Effects::WRITES) => {
                    return true;
                }
                op if op.row().effect == Effect::Structure => arm = at,
                _ => {}
            }
            self.note_accesses(m, start, at);
        }
        self.written.iter().any(|&(variable, at)| {
            let facts = self.facts[variable];
            // A later pass of an outer loop reads it before this loop starts again.
            let comes_round = outermost < start && facts.first_read.is_some_and(|first| first < at);
            let is_read = m[variable].op != Op::Local || facts.position > end || comes_round;
            let differs_between_exits = at > arm && exits > 1;
            is_read && !differs_between_exits && (is_continued || !facts.is_updated_in_place)
        })
    }

    fn note_accesses(&mut self, m: &Module, start: u32, at: u32) {
        let value = m.code[at as usize];
        for (index, &arg) in m.args(value).iter().enumerate() {
            if let Some(load) = copied_load(m, arg) {
                let loaded_at = self.facts[load].position;
                let variable = &mut self.facts[m.root(m.arg(load, 0))];
                let is_stale = variable.written_at.is_some_and(|written| written > loaded_at);
                // The driver takes vectors apart, and a part that is not read is not carried.
                let is_copied = m[value].op.is_store()
                    || matches!(m[value].op, Op::Construct | Op::Extract | Op::Swizzle);
                variable.is_updated_in_place &= !is_stale && !is_copied;
            }
            if !m[arg].op.is_place() || m[value].op.is_place() || !is_private(m, m.root(arg)) {
                continue;
            }
            let (writes, variable) = (m.writes_arg(value, index), &mut self.facts[m.root(arg)]);
            if variable.seen_in.replace(start) != Some(start) {
                (variable.is_updated_in_place, variable.written_at) =
                    (!writes && m[arg].op.is_variable(), None);
            }
            if writes {
                let is_copy = m[value].op.is_store() && copied_load(m, m.arg(value, 1)).is_some();
                variable.is_updated_in_place &= !is_copy && m[value].op == Op::Store;
                variable.written_at = Some(at);
                self.written.push((m.root(arg), at));
            }
        }
    }
}
