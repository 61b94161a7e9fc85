//! What drivers do with floats in practice. Unless a shader says `precise`, they regroup and fuse
//! arithmetic, and all of them assume that there is no NaN or infinity and that zeros have no sign.

use super::cell::{Accuracy, Cell};
use super::machine::{Machine, World};
use crate::ir::{Flags, Op, Scalar, Spelling, Value};

/// What a run calls exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standard {
    /// What IEEE 754 gives for each operation by itself.
    Ieee,
    /// What no optimiser may change, whatever stands around an operation.
    Practice,
    /// The same, but a doubtful result is noted and then taken for exact, so that one run finds
    /// all the instructions where doubt starts.
    Survey,
}

/// A multiple of two to the minus `fraction`, below two to the `whole`.
fn has_few_digits(number: f64, whole: i32, fraction: i32) -> bool {
    number.abs() < 2f64.powi(whole) && (number * 2f64.powi(fraction)).fract() == 0.0
}

/// Sums and products of such numbers are not rounded in any order.
fn is_short(number: f64, format: Scalar) -> bool {
    if format == Scalar::F16 { has_few_digits(number, 6, 4) } else { has_few_digits(number, 12, 8) }
}

fn only_moves(op: Op) -> bool {
    use Op::*;
    matches!(op, Load | Read | Construct | Extract | Swizzle | Index | Select | Bitcast | Transpose)
}

impl Machine<'_> {
    pub fn hold_to_standard(
        &self,
        world: &mut World,
        lane: usize,
        value: Value,
        data: &mut [Cell],
    ) {
        let standard = self.program.setup.standard;
        if standard == Standard::Ieee || data.is_empty() {
            return;
        }
        let ty = self.m.ty(value);
        let op = self.m[value].op;
        if !only_moves(op) {
            self.judge_arithmetic(lane, value, data);
        }
        for cell in data {
            if let Some(format) = ty.scalar().filter(|scalar| scalar.is_float()) {
                *cell = cell.inexact_if(cell.is_denormal(format));
                let number = cell.float(format);
                if number.is_nan() {
                    cell.accuracy = cell.accuracy.max(Accuracy::SomeNan);
                } else if number == 0.0 && !matches!(op, Op::Read | Op::Bitcast) {
                    // Even a choice between 0 and -1 may become the negation of 0 or 1.
                    cell.accuracy = cell.accuracy.max(Accuracy::SomeZero);
                }
            } else if ty.is_numeric() {
                *cell = cell.inexact_if(cell.accuracy != Accuracy::Exact);
            }
            if standard == Standard::Survey
                && (!cell.is_defined() || cell.accuracy == Accuracy::Inexact)
            {
                world.doubts.insert(value);
                *cell = Cell::exact(cell.bits);
            }
        }
    }

    fn judge_arithmetic(&self, lane: usize, value: Value, data: &mut [Cell]) {
        use Op::*;
        let (m, op, ty) = (self.m, self.m[value].op, self.m.ty(value));
        let floats = || {
            let args = m.args(value).iter().filter(|&&arg| !m[arg].op.is_place());
            let formats = args.filter_map(|&arg| Some((arg, m.ty(arg).scalar()?)));
            formats.filter(|it| it.1.is_float()).flat_map(move |(arg, format)| {
                self.data(lane, arg).iter().map(move |&cell| (cell, cell.float(format), format))
            })
        };
        let is_guarded = matches!(op.row().spelling, Spelling::Helper(_))
            || matches!(op, ConvertRounded | ConvertSaturated);
        let may_regroup = !m[value].flags.contains(Flags::PRECISE)
            && matches!(op, Add | Subtract | Multiply | MultiplyZeroWins | Fma | OuterProduct);
        let shows_bits = ty.is_integer() && !matches!(op, Convert | ConvertSaturated);
        let is_doubtful = floats().any(|(cell, number, format)| {
            !is_guarded && !number.is_finite()
                || may_regroup && !is_short(number, format)
                || shows_bits && cell.accuracy != Accuracy::Exact
        });
        // These are inexact only because the order of their sums and products is open.
        let never_rounds =
            matches!(op, Dot | Cross | Product | Determinant | Mix | Reflect | FaceForward)
                && floats().all(|(cell, number, format)| {
                    let is_sure = cell.is_defined() && cell.accuracy != Accuracy::Inexact;
                    is_sure && format != Scalar::F16 && has_few_digits(number, 3, 2)
                });
        for cell in data {
            if never_rounds {
                cell.accuracy = Accuracy::Exact;
            }
            *cell = cell.inexact_if(is_doubtful);
            if let Some(format) = ty.scalar().filter(|scalar| scalar.is_float()) {
                let number = cell.float(format);
                *cell = cell.inexact_if(
                    !is_guarded && !number.is_finite() || may_regroup && !is_short(number, format),
                );
            }
        }
    }
}
