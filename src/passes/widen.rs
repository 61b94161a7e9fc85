//! Does 8- and 16-bit arithmetic in 32 bits, for a host without those types. A value is always kept
//! in its narrow range: an integer is extended by its sign, and a float is rounded to a half.

use rustc_hash::FxHashSet;

use super::Context;
use super::retype::{TypeMap, freeze, live_operands, set_literal};
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{Edit, Flags, Global, Module, Op, Scalar, Type, Value, half_to_f32, sign_extend};

/// The mask of the scalars that are widened: all narrow ones or none, whichever a shader uses, so
/// that stages agree on their varyings.
pub(super) fn missing_kinds(m: &Module, host: &Host) -> u16 {
    let needed = [Extension::Int8, Extension::Int16, Extension::Float16];
    let is_narrow_varying = |global: &Global| {
        global.storage.is_varying() && m.traits(m.ty(global.value)).kinds & Scalar::NARROW != 0
    };
    let has_all = m.scalars_seen & Scalar::NARROW == 0
        || needed.into_iter().all(|extension| host.has(extension))
            && (host.offers(Feature::NarrowVaryings) || !m.globals.iter().any(is_narrow_varying));
    if has_all { 0 } else { Scalar::NARROW }
}

fn is_narrow(ty: Type) -> bool {
    ty.scalar().is_some_and(|scalar| scalar.bit() & Scalar::NARROW != 0)
}

fn widened(ty: Type) -> Type {
    match ty.scalar() {
        Some(Scalar::F16) => ty.with_scalar(Scalar::F32),
        Some(Scalar::I8 | Scalar::I16) => ty.with_scalar(Scalar::I32),
        Some(Scalar::U8 | Scalar::U16) => ty.with_scalar(Scalar::U32),
        _ => ty,
    }
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if missing_kinds(context.m, context.host) == 0 {
        return Ok(());
    }
    fold_constant_expressions(context)?;
    let m = &mut *context.m;
    let is_captured =
        |global: &&Global| global.is_interface && global.varying.capture_offset.is_some();
    if let Some(global) = m
        .globals
        .iter()
        .filter(is_captured)
        .find(|global| m.traits(m.ty(global.value)).kinds & Scalar::NARROW != 0)
    {
        refuse!(
            Unsupported,
            "{} cannot capture {}, which has under 32 bits",
            context.host.api(),
            m.describe_global(global)
        );
    }
    let old_types: Vec<Type> = m.insts.iter().map(|inst| inst.ty).collect();
    let makes_double_of_half = |&value: &Value| {
        m[value].op == Op::Convert
            && m.ty(value).scalar() == Some(Scalar::F64)
            && m.ty(m.arg(value, 0)).scalar() == Some(Scalar::F16)
    };
    let doubles_of_halves: FxHashSet<Value> = m.all_code().filter(makes_double_of_half).collect();
    retype(m)?;
    context.mark_changed();
    context.rewrite(|m, value| {
        let old_type = |value: Value| old_types.get(value.index()).copied().unwrap_or(m.ty(value));
        let (narrow, op) = (old_type(value), m[value].op);
        if matches!(op, Op::Convert | Op::Bitcast) {
            // An operand that was replaced has lost its old type, but a half's bits are still a float.
            let from = m.arg(value, 0);
            if op == Op::Bitcast
                && narrow.bits() == 16
                && m.ty(from).is_float() != narrow.is_float()
            {
                return cast_half(m, from, narrow).map(Edit::Replace);
            }
            if doubles_of_halves.contains(&value) {
                // It changes no half, but hides an unpacked one, whose double NVIDIA gets wrong.
                let hidden = m.op(Op::RoundToHalf, &[from])?;
                m.set_arg(value, 0, hidden);
            }
            if m.ty(from) == m.ty(value) {
                return bring_into_range(m, from, narrow).map(Edit::Replace);
            }
        }
        if !is_narrow(narrow) || keeps_range(op) {
            return Ok(Edit::Keep);
        }
        m.code.push(value);
        match op {
            // These give the first lane the 32-bit identity.
            Op::ExclusiveMin | Op::ExclusiveMax if narrow.is_integer() => {
                saturate(m, value, narrow)
            }
            _ => bring_into_range(m, value, narrow),
        }
        .map(Edit::Replace)
    })
}

/// A constant cannot call the helpers that wrap, and a pipeline would give one too few bytes.
fn fold_constant_expressions(context: &mut Context<'_>) -> Result<()> {
    if !context.m.flags_seen.contains(Flags::SPECIALIZED) {
        return Ok(());
    }
    for value in live_operands(context) {
        let inst = context.m[value];
        if !inst.flags.contains(Flags::SPECIALIZED) || !is_narrow(inst.ty) {
            continue;
        }
        let computes = !keeps_range(inst.op) && inst.ty.is_integer();
        if computes || inst.op == Op::Specialization {
            freeze(context, value, "8- and 16-bit types");
        }
        if computes && !inst.ty.is_scalar() {
            let bits = inst.ty.bits();
            refuse!(Unsupported, "a constant expression on vectors of {bits}-bit integers");
        } else if computes {
            let bits = context.m.evaluate(value)?;
            set_literal(context.m, value, bits);
        }
    }
    Ok(())
}

fn retype(m: &mut Module) -> Result<()> {
    for inst in m.insts.iter_mut().filter(|inst| inst.op == Op::Literal && is_narrow(inst.ty)) {
        inst.immediate = match inst.ty.scalar() {
            Some(Scalar::F16) => half_to_f32(inst.immediate as u16).to_bits().into(),
            _ if inst.ty.is_signed() => (sign_extend(inst.immediate, inst.ty.bits()) as u32).into(),
            _ => inst.immediate,
        };
    }
    TypeMap::new(m, Scalar::NARROW, |_, ty| Ok(widened(ty)))?.apply(m);
    Ok(())
}

/// Operands in range give a result in range.
fn keeps_range(op: Op) -> bool {
    use Op::*;
    op.is_place()
        || matches!(
            op,
            Specialization
                | Load
                | Call
                | Construct
                | Extract
                | Swizzle
                | Index
                | Select
                | Transpose
                | Sign
                | Min
                | Max
                | Clamp
                | NumberMin
                | NumberMax
                | NumberClamp
                | Saturate
                | Round
                | RoundEven
                | Trunc
                | Floor
                | Ceil
                | Step
                | BitAnd
                | BitOr
                | BitXor
                | ShiftRight
                | UnsignedModulo
                | SignedRemainder
                | SignedModulo
                | Broadcast
                | BroadcastFirst
                | Shuffle
                | ShuffleXor
                | ShuffleUp
                | ShuffleDown
        )
}

fn bring_into_range(m: &mut Module, value: Value, narrow: Type) -> Result<Value> {
    let field_width =
        (m[value].op == Op::FieldExtract).then(|| m.literal_bits(m.arg(value, 2))).flatten();
    match narrow.scalar() {
        _ if !is_narrow(narrow)
            || field_width.is_some_and(|width| width <= narrow.bits().into()) =>
        {
            Ok(value)
        }
        _ if narrow.is_matrix() => m.composite_from(m.ty(value), |m, column| {
            let column = m.extract(value, column)?;
            m.op(Op::RoundToHalf, &[column])
        }),
        Some(Scalar::F16) => m.op(Op::RoundToHalf, &[value]),
        _ => m.op(if narrow.bits() == 8 { Op::Wrap8 } else { Op::Wrap16 }, &[value]),
    }
}

fn saturate(m: &mut Module, value: Value, narrow: Type) -> Result<Value> {
    let greatest = (1u64 << (narrow.bits() - u32::from(narrow.is_signed()))) - 1;
    let least = if narrow.is_signed() { !greatest } else { 0 };
    let args = [value, m.splat_literal(m.ty(value), least), m.splat_literal(m.ty(value), greatest)];
    m.op(Op::Clamp, &args)
}

/// A bit cast between halves and 16-bit integers.
fn cast_half(m: &mut Module, from: Value, to: Type) -> Result<Value> {
    let cast = m.vector_from(to.rows(), |m, lane| {
        let component = m.component(from, lane)?;
        if to.is_float() {
            let bits = m.with_sign(component, false)?;
            let pair = m.op(Op::UnpackHalf2x16, &[bits])?;
            return m.extract(pair, 0);
        }
        let zero = m.float(0.0);
        let pair = m.construct(Type::VEC2, &[component, zero])?;
        m.op(Op::PackHalf2x16, &[pair])
    })?;
    if !to.is_signed() {
        return Ok(cast);
    }
    let signed = m.with_sign(cast, true)?;
    bring_into_range(m, signed, to)
}
