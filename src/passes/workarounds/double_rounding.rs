//! Without AVX-512, Mesa rounds a double as if it were a float: wrongly next to a tie, and not at all
//! above 2^24. Its `floor` and `ceil` are right, so the other ways to round choose between those.

use super::Context;
use crate::error::Result;
use crate::ir::{Edit, Module, Op, Scalar, Value};

const HALF: u64 = 0.5f64.to_bits();
const ROUNDINGS: [Op; 3] = [Op::Round, Op::RoundEven, Op::Trunc];

pub(super) fn choose_neighbour(context: &mut Context<'_>) -> Result<()> {
    if context.m.scalars_seen & Scalar::F64.bit() == 0 || !context.uses_any(&ROUNDINGS) {
        return Ok(());
    }
    context.rewrite(|m, value| {
        if !ROUNDINGS.contains(&m[value].op) || m.ty(value).bits() != 64 {
            return Ok(Edit::Keep);
        }
        let x = m.arg(value, 0);
        let below = m.op(Op::Floor, &[x])?;
        let goes_up = match m[value].op {
            Op::Trunc => m.op_with(Op::Less, x, 0)?,
            _ => is_nearer_above(m, x, below)?,
        };
        let above = m.op(Op::Ceil, &[x])?;
        m.select(goes_up, above, below).map(Edit::Replace)
    })
}

/// From an odd number a tie goes up too, so there the bound is the double before a half.
fn is_nearer_above(m: &mut Module, x: Value, below: Value) -> Result<Value> {
    let halved = m.op_with(Op::Multiply, below, HALF)?;
    let is_even = m.op(Op::Floor, &[halved]).and_then(|whole| m.op(Op::Equal, &[whole, halved]))?;
    let [half, less] = [HALF, HALF - 1].map(|bits| m.splat_literal(m.ty(x), bits));
    let args = [m.op(Op::Subtract, &[x, below])?, m.select(is_even, half, less)?];
    m.op(Op::Greater, &args)
}
