//! The viewport mask on a host that has only the index.

use super::{advice, builtin_output, make_private, used_output, withhold};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Builtin, Edit, Effect, ModeFlags, Module, Op, Storage, Value};
use crate::passes::Context;

/// A bit for each viewport that a driver has.
const ALL_VIEWPORTS: u32 = 0xffff;
/// The invocations of a geometry shader that every driver takes.
const MOST_INVOCATIONS: u32 = 32;

/// What is known of the masks that a shader writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Viewports {
    /// The bits that any of them can have.
    pub possible: u32,
    /// Each has exactly one.
    pub is_single: bool,
}

impl Viewports {
    pub fn of(m: &Module, mask: Value) -> Self {
        let mut known = Self { possible: 0, is_single: true };
        for store in m.all_code().filter(|&value| writes_first_word(m, value, mask)) {
            let mut word = m.arg(store, 1);
            if m[word].op == Op::Construct {
                word = m.arg(word, 0);
            }
            let bits = match m[word].op {
                Op::Select => [1, 2].map(|arm| m.literal_bits(m.arg(word, arm))),
                _ => [m.literal_bits(word); 2],
            };
            let limit =
                (m[word].op == Op::BitAnd).then(|| m.literal_bits(m.arg(word, 1))).flatten();
            for bits in bits {
                known.possible |= bits.or(limit).unwrap_or(u64::MAX) as u32 & ALL_VIEWPORTS;
                known.is_single &= bits.is_some_and(u64::is_power_of_two);
            }
        }
        known
    }
}

/// The other words are for viewports that no driver has.
fn writes_first_word(m: &Module, value: Value, mask: Value) -> bool {
    m[value].op == Op::Store
        && m.root(m.arg(value, 0)) == mask
        && m.path(m.arg(value, 0)).iter().all(|&at| m.literal_bits(at).is_none_or(|at| at == 0))
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let Some(mask) = used_output(context.m, Builtin::ViewportMask) else { return Ok(()) };
    let viewports = Viewports::of(context.m, mask);
    if !viewports.is_single {
        let count = (viewports.possible | 1).ilog2() + 1;
        let Some(obstacle) = obstacle(context, count) else {
            return repeat_for_viewports(context, mask, count);
        };
        let advice = if context.stage() == Stage::Geometry { "" } else { advice(context.host) };
        let message = format!(
            "the host has no viewport mask ({}) and {obstacle}, so only the mask's lowest \
             viewport would be drawn{advice}",
            Extension::ViewportArray2.name()
        );
        context.lose(Code::ViewportDropped, message)?;
    }
    let index = builtin_output(context.m, Builtin::ViewportIndex);
    context.rewrite(|m, value| {
        if writes_first_word(m, value, mask) {
            let lowest = lowest_viewport(m, m.arg(value, 1), viewports)?;
            store_index(m, index, lowest)?;
        }
        Ok(Edit::Keep)
    })?;
    withhold(context, Builtin::ViewportMask)
}

/// `mask` is a word or an array of them.
pub(super) fn lowest_viewport(m: &mut Module, mask: Value, known: Viewports) -> Result<Value> {
    let word = first_word(m, mask)?;
    match m.literal_bits(word) {
        Some(bits) => Ok(m.int(bits.trailing_zeros() as i32 % 32)),
        None if known.is_single => m.op(Op::FindLsb, &[word]),
        None => m.op(Op::FindLsb, &[word]).and_then(|lowest| m.op_with(Op::Max, lowest, 0)),
    }
}

pub(super) fn first_word(m: &mut Module, mask: Value) -> Result<Value> {
    if m.ty(mask).is_scalar() { Ok(mask) } else { m.extract(mask, 0) }
}

fn store_index(m: &mut Module, output: Value, viewport: Value) -> Result<()> {
    let viewport = m.bitcast(viewport, m.ty(output))?;
    m.store(output, viewport).map(drop)
}

/// Why the shader cannot run once for each of so many viewports.
fn obstacle(context: &Context<'_>, count: u32) -> Option<&'static str> {
    let (m, modes) = (&*context.m, context.m.entry().modes);
    let is_outside = |&arg: &Value| {
        m[arg].op.is_place() && !m[m.root(arg)].op.is_variable()
            || m.storage_of(arg).is_some_and(Storage::is_resource)
    };
    let shows_each_run = |value: Value| match m[value].op {
        Op::CallHelper | Op::Print => true,
        op => op.row().effect == Effect::Writes && m.args(value).iter().any(is_outside),
    };
    Some(match context.stage() {
        Stage::Geometry if m.is_passthrough() => "a passthrough shader gives one primitive",
        Stage::Geometry if modes.flags.contains(ModeFlags::CAPTURES) => {
            "a primitive for each viewport would be captured as often"
        }
        Stage::Geometry if m.all_code().any(shows_each_run) => {
            "a run for each viewport would repeat the shader's stores"
        }
        Stage::Geometry if modes.invocations.unwrap_or(1) > MOST_INVOCATIONS / count => {
            "a run for each viewport would take too many invocations"
        }
        Stage::Geometry => return None,
        _ => "only a geometry shader can repeat a primitive",
    })
}

/// Gives each invocation a copy for each viewport, which emits only if its bit is set. More
/// vertices from one invocation would soon pass the limit on its output.
fn repeat_for_viewports(context: &mut Context<'_>, mask: Value, count: u32) -> Result<()> {
    let m = &mut *context.m;
    let invocations = m.entry().modes.invocations.unwrap_or(1);
    m.entries[0].modes.invocations = Some(invocations * count);
    make_private(m, mask, Builtin::ViewportMask);
    let index = builtin_output(m, Builtin::ViewportIndex);
    context.mark_changed();
    context.rewrite(|m, value| match m[value].op {
        Op::Load if m.loaded_builtin(value) == Some(Builtin::InvocationId) => {
            m.code.push(value);
            m.op_with(Op::Divide, value, count.into()).map(Edit::Replace)
        }
        Op::EmitVertex | Op::EmitStreamVertex => {
            let mut viewport = m.load_builtin(Builtin::InvocationId)?;
            if invocations > 1 {
                let id = m.with_sign(viewport, false)?;
                viewport = m.op_with(Op::UnsignedModulo, id, count.into())?;
            }
            let word = m.load(mask).and_then(|mask| first_word(m, mask))?;
            let shifted = m.op(Op::ShiftRight, &[word, viewport])?;
            let bit = m.op_with(Op::BitAnd, shifted, 1)?;
            let is_set = m.op_with(Op::NotEqual, bit, 0)?;
            m.when(is_set, false, |m| {
                store_index(m, index, viewport).map(|()| m.code.push(value))
            })?;
            Ok(Edit::Drop)
        }
        _ => Ok(Edit::Keep),
    })
}
