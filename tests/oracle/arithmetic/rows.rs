//! Which sheets there are. Each runs on operands from a buffer, and again on literals.

use super::domain::Domain::{Edges, Hard};
use super::sheet::Sheet;
use super::{atomics, composites, conversions, floats, integers, linear, rounding};
use crate::ir::Scalar::{self, *};
use crate::oracle::kit::{Case, register};

const FLOATS: [Scalar; 3] = [F16, F32, F64];

macro_rules! groups {
    ($($name:ident: $literal_rows:literal, $sheets:expr;)*) => {
        register!($($name),*);

        $(fn $name() -> Vec<Case> {
            $sheets.iter().flat_map(Sheet::cases).collect()
        })*

        mod on_literals {
            use super::*;

            $(#[test]
            fn $name() {
                $sheets.iter().for_each(|sheet| sheet.literal_case($literal_rows).check());
            })*
        }
    };
}

groups! {
    moves_and_logic: 4, [composites::moves(), composites::packing(), integers::logic()];
    narrow_integers: 16, [I8, U8, I16, U16].map(integers::sheet);
    words: 16, [I32, U32].map(integers::sheet);
    long_integers: 16, [I64, U64].map(integers::sheet);
    exact_floats: 16, FLOATS.map(floats::exact);
    inexact_floats: 16, FLOATS.map(floats::inexact);
    geometry_and_matrices: 4, FLOATS.map(linear::sheet);
    plain_conversions: 16, Scalar::ALL.map(conversions::plain);
    guarded_conversions: 16, [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64].map(conversions::guarded);
    rounding_on_edges: 16, FLOATS.map(|kind| rounding::arithmetic(kind, Edges));
    rounding_at_random: 16, FLOATS.map(|kind| rounding::arithmetic(kind, Hard));
    halves_and_lowered_conversions: 16, [rounding::packed_halves(), conversions::lowered()];
    atomics_on_words: 2, atomics::on_words();
    atomics_on_other_kinds: 2, atomics::on_other_kinds();
}
