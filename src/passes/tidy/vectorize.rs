//! Puts back together the vector and matrix expressions that a compiler took apart by component.

use smallvec::SmallVec;

use crate::error::Result;
use crate::ir::{Flags, Module, Op, Type, Usage, Value};

const DEPTH_LIMIT: u32 = 12;

/// A shorter way to say a `Construct` or a `Product`.
#[inline]
pub(super) fn simplify(m: &mut Module, usage: &Usage, value: Value) -> Result<Option<Value>> {
    match m[value].op {
        _ if m[value].flags.contains(Flags::PRECISE) => Ok(None),
        Op::Product => turn_product(m, value),
        _ if m.ty(value).is_matrix() => transposed(m, value),
        _ if m.ty(value).is_vector() && can_regroup(m, value) => {
            let mut parts = [value; 4];
            let count = m.args(value).len();
            parts[..count].copy_from_slice(m.args(value));
            m.construct(m.ty(value), &parts[..count]).map(Some)
        }
        _ if m.ty(value).is_vector() => join_operations(m, usage, value),
        _ => Ok(None),
    }
}

/// Since the vector was built, neighbouring parts have turned out to come from one vector.
fn can_regroup(m: &Module, vector: Value) -> bool {
    let source = |part| lane_of(m, part).map(|source| source.0);
    m.args(vector)
        .windows(2)
        .any(|pair| source(pair[0]).is_some() && source(pair[0]) == source(pair[1]))
}

/// `v * transpose(m)` is `m * v`, and `transpose(m) * v` is `v * m`.
fn turn_product(m: &mut Module, product: Value) -> Result<Option<Value>> {
    let (left, right) = (m.arg(product, 0), m.arg(product, 1));
    let transposed = |value: Value| {
        (m[value].op == Op::Transpose && !m[value].name.is_some()).then(|| m.arg(value, 0))
    };
    match (transposed(left), transposed(right)) {
        (None, Some(matrix)) if m.ty(left).is_vector() => {
            m.op(Op::Product, &[matrix, left]).map(Some)
        }
        (Some(matrix), None) if m.ty(right).is_vector() => {
            m.op(Op::Product, &[right, matrix]).map(Some)
        }
        _ => Ok(None),
    }
}

/// A matrix whose column `c` takes component `c` of each of some vectors.
fn transposed(m: &mut Module, matrix: Value) -> Result<Option<Value>> {
    let ty = m.ty(matrix);
    let mut rows = [None; 4];
    for (column, &parts) in (0..).zip(m.args(matrix)) {
        if m[parts].op != Op::Construct || m.args(parts).len() != ty.rows() as usize {
            return Ok(None);
        }
        for (row, &part) in rows.iter_mut().zip(m.args(parts)) {
            match lane_of(m, part) {
                Some((vector, lane)) if lane == column && *row.get_or_insert(vector) == vector => {}
                _ => return Ok(None),
            }
        }
    }
    let mut columns = [matrix; 4];
    for (column, row) in columns.iter_mut().zip(rows.into_iter().flatten()) {
        *column = m.leading(row, ty.columns())?;
    }
    let Some(scalar) = ty.scalar() else { return Ok(None) };
    let turned =
        m.construct(Type::matrix(scalar, ty.rows(), ty.columns()), &columns[..ty.rows() as usize])?;
    m.op(Op::Transpose, &[turned]).map(Some)
}

fn lane_of(m: &Module, scalar: Value) -> Option<(Value, u32)> {
    let inst = &m[scalar];
    (inst.op == Op::Extract && m.ty(m.arg(scalar, 0)).is_vector())
        .then(|| (m.arg(scalar, 0), inst.immediate as u32))
}

/// Up to four scalars that are to be the components of a vector.
#[derive(Clone, Copy)]
struct Bundle {
    lanes: [Value; 4],
    count: usize,
}

/// For a bundle, and then for each operand of one that is joined: whether it is joined.
type Choices = SmallVec<[bool; 128]>;

impl Bundle {
    fn lanes(&self) -> &[Value] {
        &self.lanes[..self.count]
    }

    /// The operation that all lanes are, if nothing else needs them as scalars.
    fn operation(&self, m: &Module, usage: &Usage) -> Option<Op> {
        let op = m[self.lanes[0]].op;
        let is_free = |&lane: &Value| {
            let inst = &m[lane];
            inst.op == op
                && inst.flags.is_empty()
                && !inst.name.is_some()
                && usage.get(lane).is_some_and(|usage| usage.count == 1)
        };
        (is_by_component(op) && self.lanes().iter().all(is_free)).then_some(op)
    }

    fn operand(mut self, m: &Module, index: usize) -> Self {
        for lane in &mut self.lanes[..self.count] {
            *lane = m.arg(*lane, index);
        }
        self
    }

    /// The operations that joining saves, less one for each vector that it would have to build.
    fn gain(&self, m: &Module, usage: &Usage, depth: u32, choices: &mut Choices) -> i32 {
        let own = choices.len();
        if depth < DEPTH_LIMIT && self.operation(m, usage).is_some() {
            choices.push(true);
            let operands = (0..m.args(self.lanes[0]).len()).map(|index| self.operand(m, index));
            let joined = 1 + operands.map(|it| it.gain(m, usage, depth + 1, choices)).sum::<i32>();
            if joined < 0 {
                choices.truncate(own);
                choices.push(false);
            }
            return joined.max(-1);
        }
        choices.push(false);
        let (lanes, source) = (self.lanes(), |lane| lane_of(m, lane).map(|source| source.0));
        let is_ready = lanes.iter().all(|&lane| lane == lanes[0])
            || lanes.iter().all(|&lane| m[lane].is_literal())
            || source(lanes[0]).is_some()
                && lanes.iter().all(|&lane| source(lane) == source(lanes[0]));
        if is_ready { 0 } else { -1 }
    }

    fn build(&self, m: &mut Module, choices: &mut impl Iterator<Item = bool>) -> Result<Value> {
        let first = m[self.lanes[0]];
        if choices.next() != Some(true) {
            return m.construct(first.ty.with_rows(self.count as u32), self.lanes());
        }
        let mut args = [Value::default(); 3];
        let args = &mut args[..first.arg_count.into()];
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.operand(m, index).build(m, choices)?;
        }
        m.op(first.op, args)
    }
}

fn is_by_component(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Negate
            | Add
            | Subtract
            | Multiply
            | Divide
            | Abs
            | Min
            | Max
            | Clamp
            | NumberMin
            | NumberMax
            | Mix
            | Floor
            | Fract
            | Pow
            | Exp
            | Log
            | Exp2
            | Log2
            | Sqrt
            | Fma
            | BitAnd
            | BitOr
            | BitXor
    )
}

/// `vec4(a.x * s, a.y * s, a.z * s, w)` is `vec4(a * s, w)`.
fn join_operations(m: &mut Module, usage: &Usage, vector: Value) -> Result<Option<Value>> {
    let parts = m.args(vector);
    if parts.len() < 2 || !is_by_component(m[parts[0]].op) {
        return Ok(None);
    }
    let (total, mut lanes) = (parts.len(), [Value::default(); 4]);
    lanes[..total].copy_from_slice(parts);
    let scalars = parts.iter().take_while(|&&part| m.ty(part).is_scalar()).count();
    for count in (2..=scalars).rev() {
        let (bundle, mut choices) = (Bundle { lanes, count }, Choices::new());
        if bundle.gain(m, usage, 0, &mut choices) > 0 {
            lanes[count - 1] = bundle.build(m, &mut choices.into_iter())?;
            return m.construct(m.ty(vector), &lanes[count - 1..total]).map(Some);
        }
    }
    Ok(None)
}
