//! What each atomic makes of a word, on edge values, with a word for each invocation.

use super::domain::Domain::{Counts, Edges, HalfPairs};
use super::expected::Expected;
use super::integers::inserted;
use super::kernel::global;
use super::number::Number;
use super::rounding::halves;
use super::sheet::Sheet;
use crate::error::Result;
use crate::harness::{Format, Resource, Shape, Texture, wants_hardware};
use crate::ir::Scalar::{self, F16, F32, F64, I32, I64, U32, U64};
use crate::ir::interpret::{Class, Key};
use crate::ir::{Builtin, Module, Op, TextureArgs, Type, Value};
use crate::oracle::kit::Venue;

pub const CELLS: usize = 256;

/// Where the array `cells` is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Home {
    Buffer,
    Shared,
    Image,
}

impl Home {
    pub const ALL: [Self; 3] = [Self::Buffer, Self::Shared, Self::Image];

    pub fn declaration(self, kind: Scalar) -> String {
        let sign = if kind.is_float() {
            "float"
        } else if kind.is_signed() {
            "int"
        } else {
            "uint"
        };
        let ty = format!("{sign}{}_t", kind.bits());
        match self {
            Self::Buffer => {
                format!("layout(binding = 2) coherent buffer Cells {{ {ty} all[]; }} cells;")
            }
            Self::Shared => format!("shared {ty} cells[{CELLS}];"),
            Self::Image if kind == I32 => {
                "layout(binding = 2, r32i) coherent uniform iimage2D cells;".into()
            }
            Self::Image => "layout(binding = 2, r32ui) coherent uniform uimage2D cells;".into(),
        }
    }

    pub fn resource(self, kind: Scalar, word: u32) -> Option<(Key, Resource)> {
        let format = if kind == I32 { Format::R32i } else { Format::R32ui };
        let texels = Texture::new(Shape::D2, format, [CELLS as u32, 1, 1], &[word; CELLS]);
        match self {
            Self::Buffer => {
                Some((Key::new(Class::Storage, 2), Resource::storage(&[word; 2 * CELLS])))
            }
            Self::Shared => None,
            Self::Image => Some((Key::new(Class::Image, 2), Resource::StorageImage(texels))),
        }
    }

    pub fn cell(self, m: &mut Module, index: Value) -> Result<Value> {
        let (cells, zero) = (global(m, "cells"), m.int(0));
        match self {
            Self::Buffer => m.access(cells, &[zero, index]),
            Self::Shared => m.access(cells, &[index]),
            Self::Image => {
                let x = m.with_sign(index, true)?;
                let coordinate = Some(m.construct(Type::IVEC2, &[x, zero])?);
                m.texture(Op::Texel, TextureArgs { image: cells, coordinate, ..Default::default() })
            }
        }
    }
}

/// The kind that a row takes a word of some kind to hold.
pub fn seen_as(op: Op, kind: Scalar) -> Scalar {
    if (Op::AtomicAddFloatBits..=Op::AtomicMaxFloatBits).contains(&op) { F32 } else { kind }
}

/// The word after an atomic with one operand.
pub fn updated(op: Op, old: Number, operand: Number) -> Number {
    let (kind, a, b) = (old.kind, old.i(), operand.i());
    let other_sign = |x: Number| Number::new(kind.with_sign(!kind.is_signed()), x.u()).i();
    let float = |x: Number, y: Number| {
        let result = match op {
            Op::AtomicAdd | Op::AtomicAddFloatBits | Op::AtomicAddHalves => x.f() + y.f(),
            Op::AtomicMin | Op::AtomicMinFloatBits | Op::AtomicMinHalves => x.f().min(y.f()),
            _ => x.f().max(y.f()),
        };
        Number::float(x.kind, result).u()
    };
    let bits = match op {
        Op::AtomicExchange => b,
        _ if kind.is_float() => float(old, operand),
        Op::AtomicAdd => a + b,
        Op::AtomicMin => a.min(b),
        Op::AtomicMax => a.max(b),
        Op::AtomicAnd => a & b,
        Op::AtomicOr => a | b,
        Op::AtomicXor => a ^ b,
        Op::AtomicMinOtherSign => other_sign(old).min(other_sign(operand)),
        Op::AtomicMaxOtherSign => other_sign(old).max(other_sign(operand)),
        Op::AtomicIncrementWrap if a >= b => 0,
        Op::AtomicIncrementWrap => a + 1,
        Op::AtomicDecrementWrap if a == 0 || a > b => b,
        Op::AtomicDecrementWrap => a - 1,
        _ => (0..2).map(|at| float(halves(old)[at], halves(operand)[at]) << (16 * at)).sum(),
    };
    Number::new(kind, bits)
}

/// Either zero may be the lesser.
fn expected(op: Op, old: Number, operand: Number) -> Expected {
    let new = updated(op, old, operand);
    match op {
        Op::AtomicAddHalves => Expected::Halves(halves(new)),
        Op::AtomicMinHalves | Op::AtomicMaxHalves => {
            let [low, high] = halves(new).map(|x| [x, if x.f() == 0.0 { x.negated() } else { x }]);
            Expected::either(
                low.into_iter().flat_map(|low| high.map(|high| Expected::Halves([low, high]))),
            )
        }
        Op::AtomicMin | Op::AtomicMax | Op::AtomicMinFloatBits | Op::AtomicMaxFloatBits => {
            Expected::from(new).with_either_zero()
        }
        _ => new.into(),
    }
}

pub fn rows_between(first: Op, last: Op) -> impl Iterator<Item = Op> {
    Op::ALL.into_iter().filter(move |op| (first..=last).contains(op))
}

/// Sets the invocation's word to the first operand, and gives the row's result and the word after it.
fn applied(op: Op, home: Home) -> impl Fn(&mut Module, &[Value]) -> Result<Vec<Value>> {
    move |m, x| {
        let ids = m.load_builtin(Builtin::GlobalId)?;
        let id = m.extract(ids, 0)?;
        let mut args = x.iter().map(|&x| m.leading(x, 1)).collect::<Result<Vec<_>>>()?;
        let (cell, ty) = (home.cell(m, id)?, m.ty(args[0]));
        let first = m.bitcast(args[0], m.ty(cell))?;
        m.op(if home == Home::Image { Op::AtomicExchange } else { Op::Store }, &[cell, first])?;
        args[0] = cell;
        let result = m.op(op, &args)?;
        let new = m.op(if home == Home::Image { Op::AtomicLoad } else { Op::Load }, &[cell])?;
        let new = m.bitcast(new, ty)?;
        Ok(if op == Op::AtomicStoreField { vec![new] } else { vec![result, new] })
    }
}

fn sheet(home: Home, kind: Scalar, ops: impl IntoIterator<Item = Op>) -> Sheet {
    let mut sheet = Sheet::new(format!("atomics on {kind:?} in {home:?}"), CELLS);
    (sheet.declarations, sheet.resource) = (home.declaration(kind), home.resource(kind, 0));
    let has_kind = |op: &Op| op.row().signature.unwrap().class.has(Type::vector(kind, 1));
    for op in ops.into_iter().filter(has_kind) {
        let is_halves = (Op::AtomicAddHalves..=Op::AtomicMaxHalves).contains(&op);
        let x = (seen_as(op, kind), if is_halves { HalfPairs } else { Edges });
        let (name, emit) = (op.row().name, applied(op, home));
        sheet.may_flush = op != Op::AtomicExchange;
        match op {
            Op::AtomicLoad => sheet.whole(name, &[x], emit, |x| vec![x[0][0]; 2]),
            Op::AtomicCompareSwap => sheet.whole(name, &[x, x, x], emit, |x| {
                vec![x[0][0], x[if x[0][0] == x[1][0] { 2 } else { 0 }][0]]
            }),
            Op::AtomicStoreField => {
                sheet.whole(name, &[x, x, (I32, Counts), (I32, Counts)], emit, |x| {
                    let (first, width) = (x[2][0].u(), x[3][0].u());
                    vec![(first + width <= 32).then(|| inserted(x[0][0], x[1][0], first, width))]
                })
            }
            _ => sheet.whole(name, &[x, x], emit, move |x| {
                vec![x[0][0].into(), expected(op, x[0][0], x[1][0])]
            }),
        }
    }
    sheet
}

fn all() -> impl Iterator<Item = Op> {
    rows_between(Op::AtomicLoad, Op::AtomicStoreField)
}

pub fn on_words() -> Vec<Sheet> {
    Home::ALL.into_iter().flat_map(|home| [I32, U32].map(|kind| sheet(home, kind, all()))).collect()
}

pub fn on_other_kinds() -> Vec<Sheet> {
    let on = |venues, mut sheet: Sheet| {
        sheet.venues = venues;
        sheet
    };
    let (sums, extremes) =
        ([Op::AtomicLoad, Op::AtomicAdd, Op::AtomicExchange], [Op::AtomicMin, Op::AtomicMax]);
    let long = Venue::Nvidia("llvmpipe has no 64-bit atomics");
    let double = Venue::Nvidia("lavapipe has float atomics of 32 bits only");
    let rare = Venue::CompiledOnly("neither lavapipe nor NVIDIA has them");
    let mesa_only =
        if wants_hardware() { Venue::CompiledOnly("NVIDIA lacks them") } else { Venue::Mesa };
    let mut sheets = vec![
        sheet(Home::Buffer, F32, sums),
        on([Venue::Mesa, mesa_only], sheet(Home::Buffer, F32, extremes)),
        sheet(Home::Shared, F32, sums),
        on([Venue::Absent, mesa_only], sheet(Home::Shared, F32, extremes)),
    ];
    for kind in [I64, U64] {
        sheets.push(on([long, Venue::Mesa], sheet(Home::Buffer, kind, all())));
        sheets.push(on([Venue::Absent, Venue::Mesa], sheet(Home::Shared, kind, all())));
    }
    for home in [Home::Buffer, Home::Shared] {
        sheets.push(on([Venue::Absent, double], sheet(home, F64, sums)));
        sheets.push(on([Venue::Absent, rare], sheet(home, F64, extremes)));
        sheets.push(on([Venue::Absent, rare], sheet(home, F16, all())));
    }
    sheets
}

/// lavapipe 22.3 takes the high half of a constant word to be 0 when it unpacks one.
#[test]
fn packed_halves_as_literals_on_the_drivers() {
    let atomics = sheet(Home::Buffer, U32, rows_between(Op::AtomicAddHalves, Op::AtomicMaxHalves));
    atomics.driven(atomics.literal_case(4)).check();
    let products = super::rounding::packed_halves().split_off("fma_halves");
    products.driven(products.literal_case(4)).check();
}
