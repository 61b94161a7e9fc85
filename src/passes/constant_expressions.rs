//! Puts an operand in a variable where the GLSL compiler must not work with it in advance.
//!
//! - glslang computes with doubles, from the digits as they are written: its `int(0.29 * 100.0)` is
//!   28, where floats give 29.
//! - It folds `abs` and `sign` wrongly for integers of other than 32 bits.
//! - A constant index that is out of range does not compile, even in code that never runs.
//! - To resize an unsigned specialisation constant, glslang uses what needs SPIR-V 1.4.

use rustc_hash::FxHashSet;

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{
    Edit, Effect, Module, Name, Op, Qualifiers, Scalar, Spelling, Storage, Type, Value,
};

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let (m, is_vulkan) = (&*context.m, context.host.is_vulkan());
    let has_specializations = m.may_use(Op::Specialization);
    // With such a length, even a literal can be past an array's end.
    let has_late_lengths = has_specializations
        || matches!(context.stage(), Stage::Geometry | Stage::TessellationControl);
    if !(is_vulkan || has_late_lengths || m.has_computed_indices || m.may_use(Op::Index)) {
        return Ok(());
    }
    // Without one of these the compiler has nothing to start from.
    if !has_late_lengths && !m.all_code().any(|value| computes_on_constants(m, value)) {
        return Ok(());
    }
    // What the compiler will fold, and the instructions and positions of the operands to hide.
    let (mut folded, mut hidden) = (FxHashSet::default(), FxHashSet::default());
    // What it will leave to the pipeline, to compute from specialisation constants.
    let mut open = FxHashSet::default();
    for value in m.all_code() {
        let is_known = |arg: &Value| {
            m[*arg].is_literal() || !is_vulkan && m[*arg].is_constant() || folded.contains(arg)
        };
        if has_late_lengths || !folded.is_empty() {
            let mut check = |position: usize, (holder, index): (Type, Value)| {
                let vertices = (position == 1).then(|| vertex_count(m, value)).flatten();
                if is_known(&index)
                    && may_be_out_of_range(m, vertices.or(m.part_count(holder)), index)
                {
                    hidden.insert((value, position));
                }
            };
            match m[value].op {
                Op::Access => (1..).zip(m.steps(value)).for_each(|(at, step)| check(at, step)),
                Op::Index => check(1, (m.ty(m.arg(value, 0)), m.arg(value, 1))),
                _ => {}
            }
        }
        if m.args(value).iter().all(is_known) && can_fold(m, value) {
            if is_vulkan && (may_round(m, value) || is_misfolded(m, value)) {
                hidden.insert((value, 0));
            } else {
                folded.insert(value);
            }
        } else if is_vulkan
            && has_specializations
            && m.args(value)
                .iter()
                .all(|it| m[*it].is_constant() || is_known(it) || open.contains(it))
            && can_fold(m, value)
        {
            match m.resizes_unsigned(value) {
                true => hidden.insert((value, 0)),
                false => open.insert(value),
            };
        }
    }
    if hidden.is_empty() {
        return Ok(());
    }
    context.rewrite(|m, value| {
        // lavapipe would see through the variable, and lose the high half.
        if m[value].op == Op::UnpackHalf2x16 && hidden.contains(&(value, 0)) {
            m.set_op(value, Op::UnpackHalves);
            return Ok(Edit::Keep);
        }
        for position in (0..m.args(value).len()).filter(|&at| hidden.contains(&(value, at))) {
            let operand = m.arg(value, position);
            let variable = m.add_local(Name::NONE, m.ty(operand));
            m.store(variable, operand)?;
            let loaded = m.load(variable)?;
            m.set_arg(value, position, loaded);
        }
        Ok(Edit::Keep)
    })
}

#[inline]
fn computes_on_constants(m: &Module, value: Value) -> bool {
    m.args(value).iter().all(|&arg| m[arg].is_constant()) && can_fold(m, value)
}

/// Where a length is open, glslang goes by its default. It has values for what is undefined, too.
fn may_be_out_of_range(m: &Module, count: Option<u32>, index: Value) -> bool {
    let count = count.unwrap_or(1 << 31);
    m.evaluate_code(index).is_none_or(|bits| bits >= count.into())
}

/// For a place in a varying with vertices, whose type may have more than the stage does.
fn vertex_count(m: &Module, place: Value) -> Option<u32> {
    let global = (m[place].op == Op::Access).then(|| m.global_of(place))??;
    let count = m.entry().fixed_vertices(global.storage == Storage::Input);
    count.filter(|_| global.varying.qualifiers.contains(Qualifiers::ARRAYED))
}

fn can_fold(m: &Module, value: Value) -> bool {
    let op = m[value].op;
    op.row().effect == Effect::None
        && !m.args(value).is_empty()
        && !op.is_place()
        && !op.calls_helper()
        && !matches!(op.row().spelling, Spelling::Helper(_))
}

/// The shortest digits of floats keep their order, so comparing and choosing are safe.
fn may_round(m: &Module, value: Value) -> bool {
    use Op::*;
    let is_narrow = |ty: Type| matches!(ty.scalar(), Some(Scalar::F16 | Scalar::F32));
    let is_safe = matches!(
        m[value].op,
        Construct | Extract | Swizzle | Index | Select | Bitcast | Transpose | Negate | Abs | Sign
    ) || matches!(
        m[value].op,
        Min | Max | Clamp | Step | Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual
    );
    let first = m.arg(value, 0);
    let is_exact = m[value].op == Convert && is_small_integer(m, first);
    !is_safe && !is_exact && (is_narrow(m.ty(value)) || is_narrow(m.ty(first)))
}

fn is_misfolded(m: &Module, value: Value) -> bool {
    matches!(m[value].op, Op::Abs | Op::Sign)
        && m.ty(value).is_integer()
        && m.ty(value).bits() != 32
}

/// Even a half holds it, or each of its components.
fn is_small_integer(m: &Module, value: Value) -> bool {
    match m[value].op {
        Op::Literal => !m.ty(value).is_float() && m[value].immediate <= 1 << 11,
        Op::Construct if m[value].is_literal() => {
            m.args(value).iter().all(|&part| is_small_integer(m, part))
        }
        _ => false,
    }
}
