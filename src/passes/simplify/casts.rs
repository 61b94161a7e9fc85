//! Bit casts: those that cancel go, and the others move outwards until they meet one that does.

use super::integers::truth_of;
use super::{make, rebuild};
use crate::error::Result;
use crate::ir::{Few, Module, Op, Scalar, Space, Type, Value};

/// How far into an expression a cast looks for what can take its type at no cost.
const DEPTH: u32 = 4;

/// No driver changes these bits when it moves them as a float.
pub(in crate::passes) fn is_plain_float(bits: u32) -> bool {
    let number = f32::from_bits(bits);
    !number.is_nan() && !number.is_subnormal()
}

/// The bits of a value as a type with as many components. Truths are masks.
#[inline]
pub(in crate::passes) fn cast(m: &mut Module, value: Value, ty: Type) -> Result<Value> {
    if m.ty(value) == ty { Ok(value) } else { cast_other(m, value, ty) }
}

fn cast_other(m: &mut Module, value: Value, ty: Type) -> Result<Value> {
    let scalar = ty.scalar().unwrap_or(Scalar::U32);
    if scalar == Scalar::Bool {
        let bits = if m.ty(value).is_integer() {
            value
        } else {
            cast(m, value, ty.with_scalar(Scalar::U32))?
        };
        let zero = m.zero(m.ty(bits))?;
        return make(m, Op::NotEqual, &[bits, zero]);
    }
    if m.ty(value).scalar() == Some(Scalar::Bool) {
        return m.reinterpret(value, scalar);
    }
    shortcut(m, value, ty)?.map_or_else(|| m.bitcast(value, ty), Ok)
}

/// A `Bitcast` of a value, if there is a shorter way to say it.
pub(super) fn shortcut(m: &mut Module, value: Value, ty: Type) -> Result<Option<Value>> {
    if is_cast(m, value) {
        return cast(m, m.arg(value, 0), ty).map(Some);
    }
    if !takes_freely(m, value, ty, DEPTH) {
        return Ok(None);
    }
    let like = |m: &mut Module, arg: Value| cast(m, arg, ty.with_rows(m.ty(arg).rows()));
    let args = Few::from_slice(m.args(value));
    Ok(Some(match m[value].op {
        _ if m[value].is_literal() => m.bitcast(value, ty)?,
        Op::Load => {
            let (place, at) = (m[args[0]], Few::from_slice(m.args(args[0])));
            let place = m.emit(place.op, ty, &at, place.immediate)?;
            m.load(place)?
        }
        Op::Select => {
            let (yes, no) = (like(m, args[1])?, like(m, args[2])?);
            m.select(args[0], yes, no)?
        }
        _ => {
            let parts = args.into_iter().map(|arg| like(m, arg)).collect::<Result<Few<_>>>()?;
            rebuild(m, value, ty, &parts)?
        }
    }))
}

fn is_cast(m: &Module, value: Value) -> bool {
    m[value].op == Op::Bitcast && m.ty(m.arg(value, 0)).is_numeric()
}

/// It can be had with the scalars of `ty`, and no cast.
fn takes_freely(m: &Module, value: Value, ty: Type, depth: u32) -> bool {
    let is_free =
        |&arg: &Value| m.ty(arg).is_scalar_or_vector() && takes_freely(m, arg, ty, depth - 1);
    match m[value].op {
        _ if m[value].is_literal() => true,
        Op::Bitcast => m.ty(m.arg(value, 0)).scalar() == ty.scalar(),
        // Nothing changes it, so it can be loaded again.
        Op::Load => {
            let place = m.arg(value, 0);
            m[place].op == Op::Bytes
                && m.bytes(place).space == Space::Constant
                && m.bytes(place).narrow.is_none()
        }
        _ if depth == 0 || m[value].name.is_some() || m[value].is_constant() => false,
        Op::Select => m.args(value)[1..].iter().all(is_free),
        Op::Construct | Op::Extract | Op::Swizzle => m.args(value).iter().all(is_free),
        _ => false,
    }
}

/// The scalars that some operands have in common before their casts, and the operands in those.
pub(super) fn before_casts(m: &mut Module, args: &[Value]) -> Result<Option<(Scalar, Few<Value>)>> {
    let Some(&first) = args.iter().find(|&&arg| is_cast(m, arg)) else { return Ok(None) };
    let inner = m.ty(m.arg(first, 0));
    // A float would not be sure to keep any other bits.
    let is_plain = |arg: Value| {
        m.literal_bits(arg).is_some_and(|bits| inner.bits() == 32 && is_plain_float(bits as u32))
    };
    let fits = |&arg: &Value| match inner.is_float() && !is_cast(m, arg) {
        true if m[arg].op == Op::Construct => m.args(arg).iter().all(|&part| is_plain(part)),
        true => is_plain(arg),
        false => takes_freely(m, arg, inner, 0),
    };
    if !args.iter().all(fits) {
        return Ok(None);
    }
    let args = args.iter().map(|&arg| cast(m, arg, inner.with_rows(m.ty(arg).rows())));
    Ok(inner.scalar().zip(Some(args.collect::<Result<_>>()?)))
}

pub(super) fn hoist_over_move(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let ty = m.ty(value);
    if !ty.is_scalar_or_vector() {
        return Ok(None);
    }
    let given = Few::from_slice(m.args(value));
    let Some((scalar, args)) = before_casts(m, &given)? else { return Ok(None) };
    let moved = rebuild(m, value, ty.with_scalar(scalar), &args)?;
    m.bitcast(moved, ty).map(Some)
}

pub(super) fn select(m: &mut Module, value: Value) -> Result<Option<Value>> {
    let &[condition, yes, no] = m.args(value) else { return Ok(None) };
    if m[condition].is_literal() || yes == no || m.ty(value) == Type::BOOL {
        return m.select(condition, yes, no).map(Some);
    }
    if m[condition].op == Op::Not {
        m.set_args(value, &[m.arg(condition, 0), no, yes]);
    }
    let (condition, arms) = (m.arg(value, 0), [m.arg(value, 1), m.arg(value, 2)]);
    if let [Some(yes), Some(no)] = arms.map(|arm| truth_of(m, arm))
        && m.ty(value).bits() == 32
    {
        return m
            .select(condition, yes, no)
            .and_then(|truth| cast(m, truth, m.ty(value)))
            .map(Some);
    }
    let Some((_, arms)) = before_casts(m, &arms)? else { return Ok(None) };
    let chosen = m.select(condition, arms[0], arms[1])?;
    m.bitcast(chosen, m.ty(value)).map(Some)
}
