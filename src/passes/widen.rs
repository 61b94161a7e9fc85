//! Does 8- and 16-bit arithmetic in 32 bits, for a host without those types. A value is always kept
//! in its narrow range: an integer is extended by its sign, and a float is rounded to a half.

use rustc_hash::FxHashSet;

use super::Context;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::ir::{
    Edit, Flags, Global, Inst, Member, Module, Op, Scalar, Shape, Type, Value, half_to_f32,
    sign_extend,
};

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
    if context.m.scalars_seen & Scalar::NARROW == 0 || context.host.has(Extension::Int16) {
        return Ok(());
    }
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
    fold_constant_expressions(m)?;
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

/// A constant cannot call the helpers that wrap, and OpenGL does not specialise it later.
fn fold_constant_expressions(m: &mut Module) -> Result<()> {
    for value in (0..m.insts.len() as u32).map(Value) {
        let inst = m[value];
        let computes =
            inst.flags.contains(Flags::SPECIALIZED) && !keeps_range(inst.op) && is_narrow(inst.ty);
        if computes && inst.ty.is_integer() {
            if !inst.ty.is_scalar() {
                refuse!(
                    Unsupported,
                    "a constant expression on vectors of {}-bit integers",
                    inst.ty.bits()
                );
            }
            let bits = m.evaluate(value)?;
            m[value] = Inst {
                op: Op::Literal,
                flags: Flags::CONSTANT,
                arg_count: 0,
                immediate: bits,
                ..inst
            };
        }
    }
    Ok(())
}

fn retype(m: &mut Module) -> Result<()> {
    let mut interned: Vec<Type> = Vec::new();
    let wide = |interned: &[Type], ty: Type| {
        ty.interned().and_then(|index| interned.get(index).copied()).unwrap_or(widened(ty))
    };
    for ty in (0..m.types.len()).map(Type::from_interned) {
        interned.push(match m.shape(ty) {
            _ if m.traits(ty).kinds & Scalar::NARROW == 0 => ty,
            Shape::Array { element, length } => m.array_type(wide(&interned, element), length)?,
            _ => {
                let members = m
                    .members_of(ty)
                    .iter()
                    .map(|&member| Member { ty: wide(&interned, member.ty), ..member });
                m.struct_of(m.struct_name(ty), &members.collect::<Vec<_>>())?
            }
        });
    }
    for inst in &mut m.insts {
        if inst.op == Op::Literal && is_narrow(inst.ty) {
            inst.immediate = match inst.ty.scalar() {
                Some(Scalar::F16) => half_to_f32(inst.immediate as u16).to_bits().into(),
                _ if inst.ty.is_signed() => {
                    (sign_extend(inst.immediate, inst.ty.bits()) as u32).into()
                }
                _ => inst.immediate,
            };
        }
        inst.ty = wide(&interned, inst.ty);
    }
    for function in &mut m.functions {
        function.result = wide(&interned, function.result);
    }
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
