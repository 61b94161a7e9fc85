//! Geometry and matrices. An inexact row may be off by a few units in the last place of the sum of
//! its terms' magnitudes.

use super::composites::of_sizes;
use super::domain::Domain::{Edges, Moderate};
use super::expected::Expected;
use super::kernel::Lanes;
use super::number::Number;
use super::sheet::Sheet;
use crate::error::Result;
use crate::ir::{Module, Op, Scalar, Type, Value};

/// Columns.
type Matrix = Vec<Vec<f64>>;

fn vector(lanes: &Lanes, size: u32) -> Vec<f64> {
    lanes[..size as usize].iter().map(|x| x.f()).collect()
}

fn matrix(columns: &[Lanes], rows: u32) -> Matrix {
    columns.iter().map(|column| vector(column, rows)).collect()
}

fn construct(m: &mut Module, columns: &[Value], rows: u32) -> Result<Value> {
    let ty = Type::matrix(m.ty(columns[0]).scalar().unwrap(), columns.len() as u32, rows);
    m.composite_from(ty, |m, column| m.leading(columns[column as usize], rows))
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn dot_of_magnitudes(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a * b).abs()).sum()
}

fn near_dot(kind: Scalar, a: &[f64], b: &[f64]) -> Expected {
    Expected::within(kind, dot(a, b), 4.0, dot_of_magnitudes(a, b))
}

fn row(matrix: &Matrix, row: usize) -> Vec<f64> {
    matrix.iter().map(|column| column[row]).collect()
}

fn without<T: Clone>(parts: &[T], index: usize) -> Vec<T> {
    [&parts[..index], &parts[index + 1..]].concat()
}

fn minor(matrix: &Matrix, column: usize, row: usize) -> Matrix {
    without(matrix, column).iter().map(|column| without(column, row)).collect()
}

/// And the sum of its terms' magnitudes.
fn determinant(matrix: &Matrix) -> (f64, f64) {
    let term = |column: usize| {
        let (factor, (value, size)) = (matrix[column][0], determinant(&minor(matrix, column, 0)));
        (factor * value * [1.0, -1.0][column % 2], factor.abs() * size)
    };
    (0..matrix.len()).map(term).reduce(|a, b| (a.0 + b.0, a.1 + b.1)).unwrap_or((1.0, 1.0))
}

pub fn sheet(kind: Scalar) -> Sheet {
    let mut sheet = Sheet::new(format!("linear {kind:?}"), 64);
    sheet.may_flush = true;
    for size in [1, 2 + kind as u32 % 3] {
        geometry(&mut sheet, kind, size);
    }
    sheet.whole("cross", &[(kind, Moderate); 2], of_sizes(Op::Cross, [3, 3]), move |x| {
        let (a, b) = (vector(&x[0], 3), vector(&x[1], 3));
        let lane = |(i, j): (usize, usize)| near_dot(kind, &[a[i], -a[j]], &[b[j], b[i]]);
        [(1, 2), (2, 0), (0, 1)].map(lane).to_vec()
    });
    products(&mut sheet, kind);
    (2..=4).for_each(|size| square(&mut sheet, kind, size));
    sheet
}

fn geometry(sheet: &mut Sheet, kind: Scalar, size: u32) {
    let x = (kind, Moderate);
    let near = move |value, scale| Expected::within(kind, value, 8.0, scale);
    let (of, lanes) = (move |x: &Lanes| vector(x, size), 0..size as usize);
    let length = |a: &[f64]| dot(a, a).sqrt();
    sheet.whole("dot", &[x, x], of_sizes(Op::Dot, [size; 2]), move |x| {
        vec![near_dot(kind, &of(&x[0]), &of(&x[1]))]
    });
    sheet.whole("length", &[x], of_sizes(Op::Length, [size]), move |x| {
        vec![near(length(&of(&x[0])), length(&of(&x[0])))]
    });
    sheet.whole("distance", &[x, x], of_sizes(Op::Distance, [size; 2]), move |x| {
        let difference = Vec::from_iter(of(&x[0]).iter().zip(of(&x[1])).map(|(a, b)| a - b));
        vec![near(length(&difference), length(&difference))]
    });
    sheet.whole("normalize", &[x], of_sizes(Op::Normalize, [size]), move |x| {
        of(&x[0]).iter().map(|lane| near(lane / length(&of(&x[0])), 1.0)).collect()
    });
    sheet.whole("faceforward", &[x, x, x], of_sizes(Op::FaceForward, [size; 3]), move |x| {
        let (incident, reference) = (of(&x[1]), of(&x[2]));
        let (facing, scale) =
            (dot(&incident, &reference), dot_of_magnitudes(&incident, &reference));
        let lane = |lane: &f64| near(if facing < 0.0 { *lane } else { -lane }, 0.0);
        of(&x[0]).iter().map(|x| (facing.abs() >= 0.01 * scale).then(|| lane(x))).collect()
    });
    let all = lanes.clone();
    sheet.whole("reflect", &[x, x], of_sizes(Op::Reflect, [size; 2]), move |x| {
        let (i, n) = (of(&x[0]), of(&x[1]));
        let scale = |at: usize| i[at].abs() + 2.0 * dot_of_magnitudes(&n, &i) * n[at].abs();
        all.clone().map(|at| near(i[at] - 2.0 * dot(&n, &i) * n[at], scale(at))).collect()
    });
    sheet.whole("refract", &[x, x, x], of_sizes(Op::Refract, [size, size, 1]), move |x| {
        let (i, n, eta) = (of(&x[0]), of(&x[1]), x[2][0].f());
        let (cosine, most) = (dot(&n, &i), dot_of_magnitudes(&n, &i));
        let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
        let k_scale = 1.0 + eta * eta * (1.0 + most * most);
        let lane = |at: usize| match k {
            _ if k.abs() < 0.02 * k_scale => Expected::Any,
            ..0.0 => near(0.0, 0.0),
            _ => near(
                eta * i[at] - (eta * cosine + k.sqrt()) * n[at],
                (eta * i[at]).abs() + (eta.abs() * most + k_scale / k.sqrt()) * n[at].abs(),
            ),
        };
        lanes.clone().map(lane).collect()
    });
}

/// With a matrix of two columns and three rows.
fn products(sheet: &mut Sheet, kind: Scalar) {
    let moved = |m: &mut Module, x: &[Value]| {
        let matrix = construct(m, x, 3)?;
        Ok(vec![m.op(Op::Negate, &[matrix])?, m.op(Op::Transpose, &[matrix])?])
    };
    sheet.whole("negate and transpose", &[(kind, Edges); 2], moved, |x| {
        let negated = x.iter().flat_map(|column| &column[..3]).map(|x| Expected::from(x.negated()));
        let transposed = (0..3).flat_map(|row| [x[0][row].into(), x[1][row].into()]);
        negated.map(Expected::with_either_zero).chain(transposed).collect()
    });
    sheet.whole(
        "outer_product",
        &[(kind, Edges); 2],
        of_sizes(Op::OuterProduct, [3, 2]),
        move |x| {
            let entry =
                |index: usize| Number::float(kind, x[0][index % 3].f() * x[1][index / 3].f());
            (0..6).map(entry).collect()
        },
    );
    let multiplied = |m: &mut Module, x: &[Value]| {
        let (left, right) = (construct(m, &x[..2], 3)?, construct(m, &x[2..], 2)?);
        let [one, two, three] = [m.leading(x[2], 1)?, m.leading(x[2], 2)?, m.leading(x[2], 3)?];
        let pairs = [[left, one], [left, two], [three, left], [left, right]];
        pairs.iter().map(|pair| m.op(Op::Product, pair)).collect()
    };
    sheet.whole("product", &[(kind, Moderate); 4], multiplied, move |x| {
        let left = matrix(&x[..2], 3);
        let times = |column: &Lanes| {
            [0, 1, 2].map(|at| near_dot(kind, &row(&left, at), &vector(column, 2)))
        };
        let scaled = left.concat().into_iter().map(|it| near_dot(kind, &[it], &vector(&x[2], 1)));
        let from_left = left.iter().map(|column| near_dot(kind, column, &vector(&x[2], 3)));
        scaled
            .chain(times(&x[2]))
            .chain(from_left)
            .chain(times(&x[2]))
            .chain(times(&x[3]))
            .collect()
    });
}

fn square(sheet: &mut Sheet, kind: Scalar, size: u32) {
    let operands = vec![(kind, Moderate); size as usize];
    let of_matrix = |op| {
        move |m: &mut Module, x: &[Value]| {
            let matrix = construct(m, x, size)?;
            Ok(vec![m.op(op, &[matrix])?])
        }
    };
    sheet.whole("determinant", &operands, of_matrix(Op::Determinant), move |x| {
        let (value, scale) = determinant(&matrix(x, size));
        vec![Expected::within(kind, value, 8.0, scale)]
    });
    sheet.whole("inverse", &operands, of_matrix(Op::Inverse), move |x| {
        let (matrix, size) = (matrix(x, size), size as usize);
        let (whole, scale) = determinant(&matrix);
        let entry = |index: usize| {
            let (column, row) = (index / size, index % size);
            let (cofactor, most) = determinant(&minor(&matrix, row, column));
            let value = cofactor * [1.0, -1.0][(column + row) % 2] / whole;
            let is_regular = whole.abs() > 0.05 * scale;
            is_regular.then(|| Expected::within(kind, value, 16.0, most * scale / (whole * whole)))
        };
        (0..size * size).map(entry).collect()
    });
}
