//! Expressions that a driver miscompiles, in other words with the same value.

use rustc_hash::FxHashMap;

use super::Context;
use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, Edit, Flags, Module, Name, Op, Scalar, Type, Value};

/// The Boolean goes through a float and an integer.
pub(super) fn front_facing(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Fragment {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if m.loaded_builtin(value) != Some(Builtin::FrontFacing) {
            return Ok(Edit::Keep);
        }
        let facing = m.load(m.arg(value, 0))?;
        let number = m.convert(facing, Scalar::F32)?;
        let bits = m.bitcast(number, Type::INT)?;
        let negated = m.op(Op::Negate, &[bits])?;
        m.op_with(Op::Less, negated, 0).map(Edit::Replace)
    })
}

/// `0.0 - x` would lose the sign of a zero.
pub(super) fn negation(context: &mut Context<'_>) -> Result<()> {
    replace(context, Op::Negate, |m, value| {
        let (operand, ty) = (m.arg(value, 0), m.ty(value));
        let minus_one = match ty.scalar() {
            Some(Scalar::F32) if !ty.is_matrix() => {
                let bits = m.bitcast(operand, ty.with_scalar(Scalar::U32))?;
                let flipped = m.op_with(Op::BitXor, bits, 1 << 31)?;
                return m.bitcast(flipped, ty).map(Some);
            }
            Some(Scalar::F16) => 0xbc00,
            Some(Scalar::F32) => (-1f32).to_bits().into(),
            Some(Scalar::F64) => (-1f64).to_bits(),
            _ => {
                let zero = m.zero(ty)?;
                return m.op(Op::Subtract, &[zero, operand]).map(Some);
            }
        };
        let factor = m.literal(ty.component(), minus_one);
        let op = if ty.is_matrix() { Op::Product } else { Op::Multiply };
        op_like(m, value, op, &[operand, factor]).map(Some)
    })
}

pub(super) fn float_clamp(context: &mut Context<'_>) -> Result<()> {
    replace(context, Op::Clamp, |m, value| match *m.args(value) {
        [x, least, most] if m.ty(value).is_float() => {
            let raised = op_like(m, value, Op::Max, &[x, least])?;
            op_like(m, value, Op::Min, &[raised, most]).map(Some)
        }
        _ => Ok(None),
    })
}

/// For `?:` on arrays, and on a struct from a block, glslang 12 gives SPIR-V that is not valid.
pub(super) fn aggregate_selections(context: &mut Context<'_>) -> Result<()> {
    let is_at_risk = |m: &Module, value: Value| {
        m[value].op == Op::Select && !m.ty(value).is_numeric() && !m.is_address(m.ty(value))
    };
    let m = &*context.m;
    if !m.may_use(Op::Select) || !m.all_code().any(|value| is_at_risk(m, value)) {
        return Ok(());
    }
    replace(context, Op::Select, |m, value| {
        if !is_at_risk(m, value) {
            return Ok(None);
        }
        let chosen = m.add_local(Name::NONE, m.ty(value));
        m.store(chosen, m.arg(value, 2))?;
        m.when(m.arg(value, 0), false, |m| m.store(chosen, m.arg(value, 1)))?;
        m.load(chosen).map(Some)
    })
}

/// To follow `precise` to a member, glslang takes the constructor of an array of structs for that of
/// a struct. So it follows the wrong operand, or crashes.
pub(super) fn precise_struct_arrays(context: &mut Context<'_>) -> Result<()> {
    let is_at_risk = |m: &Module, value: Value| {
        let ty = m.ty(value);
        m[value].op == Op::Construct && m.traits(ty).has_struct && m.as_array(ty).is_some()
    };
    let m = &*context.m;
    if !m.flags_seen.contains(Flags::PRECISE) || !context.landmarks().any(|it| is_at_risk(m, it)) {
        return Ok(());
    }
    context.rewrite(|m, value| match is_at_risk(m, value) {
        true => m.construct_by_stores(value).map(Edit::Replace),
        false => Ok(Edit::Keep),
    })
}

/// NVIDIA's OpenGL folds a half's denormal to 0.
pub(super) fn constant_halves(context: &mut Context<'_>) -> Result<()> {
    replace(context, Op::UnpackHalf2x16, |m, value| {
        let word = m.arg(value, 0);
        m[word].is_constant().then(|| m.op(Op::UnpackHalves, &[word])).transpose()
    })
}

/// Mesa's OpenGL adds to the exponent of a double's zero too.
pub(super) fn scaled_zeros(context: &mut Context<'_>) -> Result<()> {
    replace(context, Op::Ldexp, |m, value| {
        let (number, exponent) = (m.arg(value, 0), m.arg(value, 1));
        if m.ty(number).bits() != 64 {
            return Ok(None);
        }
        let is_zero = m.op_with(Op::Equal, number, 0)?;
        let scaled = op_like(m, value, Op::Ldexp, &[number, exponent])?;
        m.select(is_zero, number, scaled).map(Some)
    })
}

/// Mesa simplifies these as if the product had 32 bits: for two constants, and for a factor of 1 or
/// -1. What it finds constant is not known here, since it sees through calls and memory.
pub(super) fn wide_products(context: &mut Context<'_>) -> Result<()> {
    let ops =
        [Op::UnsignedMultiplyWide, Op::SignedMultiplyWide, Op::MultiplyHigh, Op::OffsetAddress];
    if !context.uses_any(&ops) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if !ops.contains(&m[value].op) {
            return Ok(Edit::Keep);
        }
        let first = usize::from(m[value].op == Op::OffsetAddress);
        let second = literal(m, m.arg(value, first + 1));
        let is_harmless = second.is_some_and(|it| it != 1 && it != u32::MAX);
        for index in first..first + 2 - usize::from(is_harmless) {
            let factor = m.op(Op::Unfolded, &[m.arg(value, index)])?;
            m.set_arg(value, index, factor);
        }
        Ok(Edit::Keep)
    })
}

pub(super) fn replace(
    context: &mut Context<'_>,
    op: Op,
    other_form: impl Fn(&mut Module, Value) -> Result<Option<Value>>,
) -> Result<()> {
    if !context.m.may_use(op) {
        return Ok(());
    }
    context.rewrite(|m, value| match m[value].op == op {
        true => Ok(other_form(m, value)?.map_or(Edit::Keep, Edit::Replace)),
        false => Ok(Edit::Keep),
    })
}

/// An operation that is as precise as the one that it stands for.
fn op_like(m: &mut Module, original: Value, op: Op, args: &[Value]) -> Result<Value> {
    let (value, precise) = (m.op(op, args)?, m[original].flags & Flags::PRECISE);
    m[value].flags |= precise;
    Ok(value)
}

/// Where one term has only high bits and the other only low ones, their sum is their union.
pub(super) fn sum_of_halves(context: &mut Context<'_>) -> Result<()> {
    let (m, usage) = (&mut *context.m, &context.scratch.usage);
    let mut bits = PossibleBits::default();
    for value in Vec::from_iter(m.all_code()) {
        match (m[value].op, m.args(value)) {
            (Op::Store, &[variable, stored])
                if m[variable].op == Op::Local && usage[variable].writes == 1 =>
            {
                bits.note(variable, bits.of(m, stored));
            }
            _ if !m.ty(value).is_integer() || m.ty(value).bits() != 32 => {}
            (Op::Add, &[a, b]) if !m[a].is_constant() && !m[b].is_constant() => {
                let (a, b) = (bits.of(m, a), bits.of(m, b));
                if a.max(b) & 0xffff == 0 && a.min(b) <= 0xffff {
                    m.set_op(value, Op::BitOr);
                }
            }
            _ => bits.note(value, bits.compute(m, value).unwrap_or(u32::MAX)),
        }
    }
    Ok(())
}

/// The bits that may be set in any component of a 32-bit integer, or of a variable.
#[derive(Default)]
struct PossibleBits(FxHashMap<Value, u32>);

impl PossibleBits {
    fn note(&mut self, value: Value, bits: u32) {
        if bits != u32::MAX {
            self.0.insert(value, bits);
        }
    }

    fn of(&self, m: &Module, value: Value) -> u32 {
        literal(m, value).or_else(|| self.0.get(&value).copied()).unwrap_or(u32::MAX)
    }

    fn compute(&self, m: &Module, value: Value) -> Option<u32> {
        let of = |index| self.of(m, m.arg(value, index));
        let count = |index| literal(m, m.arg(value, index)).filter(|&count| count < 32);
        let is_unsigned = !m.ty(value).is_signed();
        Some(match m[value].op {
            Op::Load | Op::Extract | Op::Swizzle => of(0),
            Op::Bitcast if m.ty(m.arg(value, 0)).is_integer() => of(0),
            Op::BitAnd => of(0) & of(1),
            Op::BitOr | Op::BitXor => of(0) | of(1),
            Op::ShiftLeft => of(0) << count(1)?,
            Op::ShiftRight if is_unsigned || of(0) >> 31 == 0 => of(0) >> count(1)?,
            Op::Multiply => {
                u32::MAX.checked_shl(of(0).trailing_zeros() + of(1).trailing_zeros())?
            }
            Op::FieldExtract if is_unsigned => (1 << count(2)?) - 1,
            Op::FieldInsert => of(0) | ((1 << count(3)?) - 1) << count(2)?,
            Op::Wrap16 if is_unsigned => 0xffff,
            _ => return None,
        })
    }
}

fn literal(m: &Module, value: Value) -> Option<u32> {
    m.uniform_bits(value).map(|bits| bits as u32)
}
