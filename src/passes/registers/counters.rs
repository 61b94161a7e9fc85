//! Drops the guards that a loop's counter cannot reach: one that starts at a natural number, is
//! tested against a constant at the top, and goes up in one place.

use crate::error::Result;
use crate::ir::bounds::{self, Bounds};
use crate::ir::{Edit, Effect, Flags, Module, Op, Rewriter, Table, Value};
use crate::passes::simplify::{decide_guard, simplify};

/// Starts, limits and steps up to here cannot overflow a word together.
const LARGEST: u64 = 1 << 29;

#[derive(Debug, Clone, Copy, Default)]
struct Note {
    /// For a variable: the loop that has tested it, with its limit, until it is next written.
    tested: Option<(Value, u32)>,
    /// For a load in that time.
    limit: Option<u32>,
    is_no_counter: bool,
}

pub(super) fn run(m: &mut Module, rewriter: &mut Rewriter) -> Result<()> {
    let guards = [Op::Min, Op::Less, Op::ShiftLeftMasked, Op::ShiftRightMasked];
    if !m.may_use(Op::Loop) || !m.may_use_any(&guards) {
        return Ok(());
    }
    let Some(notes) = survey(m) else { return Ok(()) };
    let known = |m: &Module, load: Value| {
        let limit = notes.get(load)?.limit.filter(|_| !notes[m.arg(load, 0)].is_no_counter)?;
        Some(Bounds { least: 0, most: i128::from(limit) - 1 })
    };
    rewriter.run(m, |m, value| {
        let simpler = match (m[value].op, m.args(value)) {
            (op @ (Op::Min | Op::Less), &[x, y]) if m.ty(x).is_integer() => {
                decide_guard(m, op, [x, y], &known)?
            }
            (op @ (Op::ShiftLeftMasked | Op::ShiftRightMasked), &[_, count]) => {
                if bounds::of_integer_given(m, count, &known).is_within(0, 31) {
                    let is_left = op == Op::ShiftLeftMasked;
                    m.set_op(value, if is_left { Op::ShiftLeft } else { Op::ShiftRight });
                }
                None
            }
            (Op::Select | Op::Bitcast, _) => simplify(m, value)?,
            _ => None,
        };
        Ok(simpler.map_or(Edit::Keep, Edit::Replace))
    })
}

/// `None` if no loop tests a variable.
fn survey(m: &Module) -> Option<Table<Note>> {
    let (mut notes, mut is_any_tested) = (Table::<Note>::default(), false);
    notes.reset(m.insts.len());
    // Each open loop, with the variable that it tests.
    let mut loops = Vec::<(Value, Option<Value>)>::new();
    for body in m.order.iter().map(|&function| m.body(function)) {
        for (at, &value) in body.iter().enumerate() {
            match (m[value].op, m.args(value)) {
                (Op::Loop, _) => loops.push((value, None)),
                (Op::End, &[construct]) => {
                    if let Some((_, Some(counter))) = loops.pop_if(|it| it.0 == construct) {
                        notes[counter].tested = None;
                    } else if let Some(open) = loops.last_mut()
                        && let Some((counter, limit)) = first_test(m, &body[..at], open.0)
                    {
                        (notes[counter].tested, open.1) = (Some((open.0, limit)), Some(counter));
                        is_any_tested = true;
                    }
                }
                (Op::Load, &[variable]) => {
                    notes[value].limit = notes[variable].tested.map(|it| it.1)
                }
                (Op::Store, &[variable, stored]) => {
                    let is_step = m[stored].op == Op::Add
                        && small(m, m.arg(stored, 1)).is_some()
                        && notes[m.arg(stored, 0)].limit.is_some()
                        && m.arg(m.arg(stored, 0), 0) == variable;
                    let note = &mut notes[variable];
                    // An inner loop would take the new value back to the loads before it.
                    let is_in_order = note
                        .tested
                        .take()
                        .is_none_or(|it| loops.last().is_some_and(|open| open.0 == it.0));
                    note.is_no_counter |= !is_in_order || !is_step && small(m, stored).is_none();
                }
                (_, args) => args.iter().for_each(|&arg| notes[arg].is_no_counter = true),
            }
        }
    }
    is_any_tested.then_some(notes)
}

fn small(m: &Module, value: Value) -> Option<u32> {
    let bits =
        m.literal_bits(value).filter(|_| m.ty(value).is_integer() && m.ty(value).bits() == 32);
    bits.filter(|&bits| bits <= LARGEST).map(|bits| bits as u32)
}

/// What is below which limit, unless a condition has the value for which the loop is left.
fn limit_to_stay(
    m: &Module,
    condition: Value,
    leaves_if: bool,
    depth: u32,
) -> Option<(Value, u32)> {
    let inner =
        |condition, leaves_if| limit_to_stay(m, condition, leaves_if, depth.checked_sub(1)?);
    let (x, limit) = match (m[condition].op, leaves_if, m.args(condition)) {
        (Op::Not, _, &[opposite]) => return inner(opposite, !leaves_if),
        (Op::Or, true, &[a, b]) | (Op::And, false, &[a, b]) => {
            return inner(a, leaves_if).or_else(|| inner(b, leaves_if));
        }
        (Op::GreaterEqual, true, &[x, end]) | (Op::Less, false, &[x, end]) => (x, small(m, end)?),
        (Op::Greater, true, &[x, last]) | (Op::LessEqual, false, &[x, last]) => {
            (x, small(m, last)? + 1)
        }
        _ => return None,
    };
    Some((if m[x].op == Op::Bitcast { m.arg(x, 0) } else { x }, limit))
}

/// The variable and the limit that it is below, if the code ends in the test that a loop starts with.
fn first_test(m: &Module, code: &[Value], construct: Value) -> Option<(Value, u32)> {
    let &[ref before @ .., test, exit] = code else { return None };
    if (m[test].op, m[exit].op) != (Op::If, Op::Break) || m.arg(exit, 0) != construct {
        return None;
    }
    let leaves_if = !m[test].flags.contains(Flags::NEGATED);
    let (load, limit) = limit_to_stay(m, m.arg(test, 0), leaves_if, 3)?;
    // Nothing with an effect stands between the start of the loop, the load and the test.
    let is_pure =
        |value: &&Value| m[**value].op == Op::Load || m[**value].op.row().effect == Effect::None;
    let head = before.iter().rev().take(16).take_while(is_pure).count();
    let (outside, head) = before.split_at(before.len() - head);
    let is_first =
        outside.last() == Some(&construct) && head.contains(&load) && m[load].op == Op::Load;
    let is_counter =
        is_first && limit > 0 && m[m.arg(load, 0)].op == Op::Local && m.ty(load).is_integer();
    is_counter.then(|| (m.arg(load, 0), limit))
}
