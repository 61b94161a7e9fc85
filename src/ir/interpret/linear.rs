//! Geometry and matrices, worked out in doubles.

use super::cell::{Cell, Data};
use crate::ir::{Op, Type};

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `a * x + b * y`.
fn combine(a: f64, x: &[f64], b: f64, y: &[f64]) -> Vec<f64> {
    x.iter().zip(y).map(|(x, y)| a * x + b * y).collect()
}

fn transpose<T: Copy>(matrix: &[T], rows: usize) -> Vec<T> {
    (0..rows).flat_map(|row| matrix[row..].iter().step_by(rows).copied()).collect()
}

fn cofactor(matrix: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let kept = (0..size * size).filter(|index| index / size != column && index % size != row);
    let minor = determinant(&Vec::from_iter(kept.map(|index| matrix[index])), size - 1);
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}

fn determinant(matrix: &[f64], size: usize) -> f64 {
    if size == 0 {
        return 1.0;
    }
    (0..size).map(|row| matrix[row] * cofactor(matrix, size, 0, row)).sum()
}

/// `ty` is the type of the first operand.
pub(super) fn evaluate(op: Op, ty: Type, args: &[&[Cell]]) -> Option<Data> {
    if !(Op::Dot..=Op::Inverse).contains(&op) {
        return None;
    }
    let (format, rows) = (ty.scalar()?, ty.rows() as usize);
    let [a, b, c] = &[0, 1, 2].map(|index| {
        Vec::from_iter(
            args.get(index).into_iter().copied().flatten().map(|cell| cell.float(format)),
        )
    });
    let numbers = match op {
        Op::Transpose => return Some(transpose(args[0], rows)),
        Op::Dot => vec![dot(a, b)],
        Op::Length => vec![dot(a, a).sqrt()],
        Op::Distance => {
            let between = combine(1.0, a, -1.0, b);
            vec![dot(&between, &between).sqrt()]
        }
        Op::Cross => [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - b[i] * a[j]).to_vec(),
        Op::Normalize => a.iter().map(|x| x / dot(a, a).sqrt()).collect(),
        Op::FaceForward => a.iter().map(|&x| if dot(c, b) < 0.0 { x } else { -x }).collect(),
        Op::Reflect => combine(1.0, a, -2.0 * dot(b, a), b),
        Op::Refract => match 1.0 - c[0] * c[0] * (1.0 - dot(b, a).powi(2)) {
            ..0.0 => vec![0.0; rows],
            k => combine(c[0], a, -(c[0] * dot(b, a) + k.sqrt()), b),
        },
        Op::Product if b.len() == 1 => a.iter().map(|x| x * b[0]).collect(),
        Op::Product if ty.is_vector() => b.chunks(rows).map(|column| dot(a, column)).collect(),
        Op::Product => {
            let (by_rows, inner) = (transpose(a, rows), ty.columns() as usize);
            let column = |right| by_rows.chunks(inner).map(move |row| dot(row, right));
            b.chunks(inner).flat_map(column).collect()
        }
        Op::OuterProduct => b.iter().flat_map(|y| a.iter().map(move |x| x * y)).collect(),
        Op::Determinant => vec![determinant(a, rows)],
        Op::Inverse => (0..rows * rows)
            .map(|index| cofactor(a, rows, index % rows, index / rows) / determinant(a, rows))
            .collect(),
        _ => super::no_arm(op),
    };
    let (inputs, is_singular) = (args.concat(), op == Op::Inverse && determinant(a, rows) == 0.0);
    let cells = numbers.into_iter().map(|number| Cell::of_float(number, format));
    let cells = cells.map(|cell| cell.inexact_if(op != Op::OuterProduct).undefined_if(is_singular));
    Some(cells.map(|cell| cell.computed_from_floats(&inputs)).collect())
}
