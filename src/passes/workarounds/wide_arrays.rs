//! NVIDIA's OpenGL loses words of 64-bit numbers in a constant or a variable that has a run-time
//! index, even one into a matrix beside them. A constant array becomes one of low and one of high words.
//! Elsewhere the index is compared with each that it can be.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Type, Value};
use crate::passes::constant_indices;

pub(super) const WIDE: u16 = Scalar::mask(&[Scalar::I64, Scalar::U64, Scalar::F64]);
/// Larger variables keep their index, since each access would go through all of them.
const MOST_SCALARS: u32 = 256;

pub(super) fn avoid_indices(context: &mut Context<'_>) -> Result<()> {
    if context.m.scalars_seen & WIDE == 0 {
        return Ok(());
    }
    if context.m.may_use(Op::Index) {
        context.rewrite(|m, value| match is_lookup(m, value) {
            true => from_words(m, value).map(Edit::Replace),
            false => Ok(Edit::Keep),
        })?;
        context.prune()?;
        context.rewrite(select_part)?;
    }
    constant_indices::spell_out_steps(context, &|m, op, place| {
        // In memory, only a vector's component is at risk.
        let root = m.root(place);
        let is_own = m.is_variable_of_invocation(root);
        let mut steps = m.steps(place).enumerate().filter(|(_, it)| is_own || it.0.is_vector());
        let found = steps.find_map(|(step, it)| Some((step, parts_at_risk(m, m.ty(root), it)?)));
        found.filter(|_| op.is_store() || op == Op::Load && !m.is_synchronised(place))
    })
}

/// A run-time index into a matrix moves all of the `variable` to other memory.
fn parts_at_risk(m: &Module, variable: Type, (holder, index): (Type, Value)) -> Option<u32> {
    let (traits, moved) = (m.traits(holder), if holder.is_matrix() { variable } else { holder });
    let is_at_risk = m.traits(moved).kinds & WIDE != 0 && traits.scalars <= MOST_SCALARS;
    m.part_count(holder).filter(|_| is_at_risk && !traits.specialized && !m[index].is_literal())
}

fn select_part(m: &mut Module, value: Value) -> Result<Edit> {
    let (Op::Index, &[whole, index]) = (m[value].op, m.args(value)) else { return Ok(Edit::Keep) };
    let mut outermost = whole;
    while m[outermost].op == Op::Extract {
        outermost = m.arg(outermost, 0);
    }
    let step = (m.ty(whole), index);
    // Mesa folds an index into a vector of 64-bit integers to 0.
    let is_safe = m.ty(whole).is_vector() && m.ty(whole).is_float();
    if is_safe || parts_at_risk(m, m.ty(outermost), step).is_none() {
        return Ok(Edit::Keep);
    }
    m.select_part(whole, index).map(Edit::Replace)
}

fn from_words(m: &mut Module, lookup: Value) -> Result<Value> {
    let (halves, ty) = ([words(m, lookup, 0)?, words(m, lookup, 32)?], m.ty(lookup));
    let whole = m.vector_from(ty.rows(), |m, lane| {
        let pair = [m.component(halves[0], lane)?, m.component(halves[1], lane)?];
        let pair = m.construct(Type::UVEC2, &pair)?;
        m.op(if ty.is_float() { Op::PackDouble } else { Op::PackUint64 }, &[pair])
    })?;
    m.bitcast(whole, ty)
}

/// It takes a 64-bit scalar or vector out of a constant array.
fn is_lookup(m: &Module, value: Value) -> bool {
    let is_step = |value: Value| {
        matches!(m[value].op, Op::Index | Op::Extract)
            && m.as_array(m.ty(m.arg(value, 0))).is_some()
    };
    if m.ty(value).bits() != 64 || m.ty(value).is_matrix() || !is_step(value) {
        return false;
    }
    let mut table = value;
    while is_step(table) {
        table = m.arg(table, 0);
    }
    m[table].is_literal()
}

/// The same constant or lookup, with the 32 bits from `first` on of each number.
fn words(m: &mut Module, value: Value, first: u32) -> Result<Value> {
    let (inst, inner) = (m[value], m.innermost(m.ty(value)));
    let ty = m.with_innermost(inst.ty, inner.with_scalar(Scalar::U32))?;
    let mut args = m.args(value).to_vec();
    match inst.op {
        Op::Literal => Ok(m.uint((inst.immediate >> first) as u32)),
        Op::Zero => m.zero(ty),
        Op::Construct => {
            for arg in &mut args {
                *arg = words(m, *arg, first)?;
            }
            m.construct(ty, &args)
        }
        op => {
            args[0] = words(m, args[0], first)?;
            m.emit(op, ty, &args, inst.immediate)
        }
    }
}
