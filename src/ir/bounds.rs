//! What the instructions behind a value prove about its range.

use crate::ir::{Module, Op, Scalar, Type, Value, half_to_f32, sign_extend};

/// How many instructions back a proof looks.
const DEPTH: u32 = 4;

/// Every component is from `least` to `most`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds<T> {
    pub least: T,
    pub most: T,
}

impl<T: Copy + PartialOrd> Bounds<T> {
    fn exactly(value: T) -> Self {
        Self { least: value, most: value }
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: if other.least < self.least { other.least } else { self.least },
            most: if other.most > self.most { other.most } else { self.most },
        }
    }

    pub fn is_within(self, least: T, most: T) -> bool {
        least <= self.least && self.most <= most
    }
}

impl Bounds<i128> {
    /// All that an integer of up to 64 bits can be.
    pub fn of_width(bits: u32, signed: bool) -> Self {
        let least = if signed { -(1 << (bits - 1)) } else { 0 };
        Self { least, most: least + (1 << bits) - 1 }
    }

    fn of_type(ty: Type) -> Self {
        Self::of_width(ty.bits(), ty.is_signed())
    }
}

pub(crate) fn of_integer(m: &Module, value: Value) -> Bounds<i128> {
    integer(m, value, DEPTH, &|_, _| None)
}

/// What the caller knows of a load.
pub(crate) type Known<'a> = &'a dyn Fn(&Module, Value) -> Option<Bounds<i128>>;

pub(crate) fn of_integer_given(m: &Module, value: Value, known: Known<'_>) -> Bounds<i128> {
    integer(m, value, DEPTH + 2, known)
}

impl Module {
    /// The greatest that an index can be. A negative one is outside every array anyway.
    pub fn greatest_index(&self, index: Value) -> u32 {
        // An index has casts and scaling on top of what bounds it.
        integer(self, index, DEPTH + 2, &|_, _| None).most.clamp(0, u32::MAX.into()) as u32
    }
}

/// `None` unless the float is known to be finite.
pub(crate) fn of_float(m: &Module, value: Value) -> Option<Bounds<f64>> {
    float(m, value, DEPTH)
}

fn integer(m: &Module, value: Value, depth: u32, known: Known<'_>) -> Bounds<i128> {
    let all = Bounds::of_type(m.ty(value));
    // What does not fit the type has wrapped.
    let fits = |bounds: &Bounds<i128>| bounds.is_within(all.least, all.most);
    unwrapped(m, value, depth, known).filter(fits).unwrap_or(all)
}

fn unwrapped(m: &Module, value: Value, depth: u32, known: Known<'_>) -> Option<Bounds<i128>> {
    let (inst, args) = (&m[value], m.args(value));
    if inst.op == Op::Literal {
        return Some(Bounds::exactly(match inst.ty.is_signed() {
            true => sign_extend(inst.immediate, inst.ty.bits()).into(),
            false => inst.immediate.into(),
        }));
    }
    let depth = depth.checked_sub(1)?;
    let of = |index: usize| integer(m, args[index], depth, known);
    let count =
        |index: usize| Some(of(index)).filter(|count| count.is_within(0, inst.ty.bits().into()));
    let shift = || count(1).filter(|count| count.most < inst.ty.bits().into());
    Some(match inst.op {
        Op::Bitcast | Op::Convert | Op::Extract | Op::Swizzle if m.ty(args[0]).is_integer() => {
            of(0)
        }
        Op::Construct => (0..args.len()).map(of).reduce(Bounds::union)?,
        Op::Load => known(m, value)?,
        Op::Select => of(1).union(of(2)),
        Op::BitAnd => {
            let masks = [of(0), of(1)].into_iter().filter(|mask| mask.least >= 0);
            Bounds { least: 0, most: masks.map(|mask| mask.most).min()? }
        }
        Op::Add | Op::Subtract | Op::Min | Op::Max => {
            let (a, b) = (of(0), of(1));
            let (least, most) = match inst.op {
                Op::Add => (a.least + b.least, a.most + b.most),
                Op::Subtract => (a.least - b.most, a.most - b.least),
                Op::Min => (a.least.min(b.least), a.most.min(b.most)),
                _ => (a.least.max(b.least), a.most.max(b.most)),
            };
            Bounds { least, most }
        }
        Op::Multiply => {
            let (a, b) = (of(0), of(1));
            let is_natural = a.least >= 0 && b.least >= 0;
            Bounds { least: 0, most: a.most.checked_mul(b.most).filter(|_| is_natural)? }
        }
        Op::UnsignedModulo => {
            Bounds { least: 0, most: Some(of(1)).filter(|by| by.least > 0)?.most - 1 }
        }
        Op::Clamp => of(1).union(of(2)),
        Op::ShiftRight | Op::ShiftRightMasked => {
            let (x, count) = (of(0), shift()?.least);
            Bounds { least: x.least.min(0) >> count, most: x.most.max(0) >> count }
        }
        Op::ShiftLeft | Op::ShiftLeftMasked => {
            let (x, count) = (of(0), shift()?.most);
            Bounds { least: x.least.min(0) << count, most: x.most.max(0) << count }
        }
        Op::FieldExtract | Op::FieldExtractClamped => {
            Bounds::of_width(count(2)?.most.max(1) as u32, inst.ty.is_signed())
        }
        Op::BitCount => Bounds { least: 0, most: 32 },
        Op::FindLsb | Op::FindMsb => Bounds { least: -1, most: 31 },
        _ => return None,
    })
}

fn float(m: &Module, value: Value, depth: u32) -> Option<Bounds<f64>> {
    let (inst, args) = (&m[value], m.args(value));
    let of = |index: usize| float(m, args[index], depth.checked_sub(1)?);
    let bounds = match inst.op {
        Op::Literal => Bounds::exactly(match inst.ty.scalar()? {
            Scalar::F16 => half_to_f32(inst.immediate as u16).into(),
            Scalar::F32 => f32::from_bits(inst.immediate as u32).into(),
            _ => f64::from_bits(inst.immediate),
        }),
        Op::Saturate => Bounds { least: 0.0, most: 1.0 },
        Op::NumberClamp => of(1)?.union(of(2)?),
        Op::Extract | Op::Swizzle if m.ty(args[0]).is_vector() => of(0)?,
        Op::Construct if inst.ty.is_vector() => {
            (1..args.len()).try_fold(of(0)?, |all, index| Some(all.union(of(index)?)))?
        }
        Op::Round | Op::RoundEven | Op::Trunc | Op::Floor | Op::Ceil => {
            let x = of(0)?;
            Bounds { least: x.least.floor(), most: x.most.ceil() }
        }
        // A fraction of a number is no larger than the number, however it is rounded.
        Op::Multiply => match (of(0)?, of(1)?) {
            (fraction, x) | (x, fraction) if fraction.is_within(0.0, 1.0) => {
                x.union(Bounds::exactly(0.0))
            }
            _ => return None,
        },
        _ => return None,
    };
    bounds.is_within(f64::MIN, f64::MAX).then_some(bounds)
}
