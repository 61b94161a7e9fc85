//! Shuffles, reductions and scans as functions that read every lane in turn. All lanes make every
//! pass, so each read has the uniform index that ARB's needs.

use super::simpler::{Simpler, ballot_bit};
use crate::error::Result;
use crate::ir::{Builtin, FunctionId, Module, Op, Passing, Scalar, Span, Type, Value};

/// In the order of the rows of each kind of scan.
const JOINS: [(Op, &str); 7] = [
    (Op::Add, "addLanes"),
    (Op::Multiply, "multiplyLanes"),
    (Op::Min, "minOfLanes"),
    (Op::Max, "maxOfLanes"),
    (Op::BitAnd, "andLanes"),
    (Op::BitOr, "orLanes"),
    (Op::BitXor, "xorLanes"),
];

/// The functions that are called, by the operation that joins two lanes, or `Shuffle`, and type.
#[derive(Default)]
pub(super) struct Loops(Vec<(Op, Type, FunctionId)>);

impl Loops {
    pub fn shuffle(&mut self, m: &mut Module, data: Value, source: Value) -> Result<Value> {
        self.call(m, (Op::Shuffle, "shuffleLanes"), &[(data, "value"), (source, "source")])
    }

    /// Each joins the active lanes in a range.
    pub fn scan(&mut self, m: &mut Module, op: Op, args: &[Value]) -> Result<Value> {
        let (first, end) = match op {
            _ if op >= Op::ClusteredAdd => {
                let (own, rest) = (m.load_builtin(Builtin::Lane)?, m.evaluate(args[1])?.max(1) - 1);
                let first = m.op_with(Op::BitAnd, own, !rest)?;
                (first, m.op_with(Op::Add, first, rest + 1)?)
            }
            _ if op >= Op::ExclusiveAdd => (m.uint(0), m.load_builtin(Builtin::Lane)?),
            _ if op >= Op::InclusiveAdd => {
                let own = m.load_builtin(Builtin::Lane)?;
                (m.uint(0), m.op_with(Op::Add, own, 1)?)
            }
            _ => (m.uint(0), m.load_builtin(Builtin::SubgroupSize)?),
        };
        let is_boolean = m.ty(args[0]).scalar() == Some(Scalar::Bool);
        let data = if is_boolean { m.convert(args[0], Scalar::U32)? } else { args[0] };
        let join = JOINS[(op as usize - Op::ReduceAdd as usize) % JOINS.len()];
        let result = self.call(m, join, &[(data, "value"), (first, "first"), (end, "end")])?;
        if is_boolean { m.convert(result, Scalar::Bool) } else { Ok(result) }
    }

    /// The function gets its body later, since this is in the midst of another's.
    fn call(
        &mut self,
        m: &mut Module,
        (op, name): (Op, &str),
        args: &[(Value, &str)],
    ) -> Result<Value> {
        let ty = m.ty(args[0].0);
        let known = self.0.iter().find(|it| (it.0, it.1) == (op, ty)).map(|it| it.2);
        let function = known.unwrap_or_else(|| {
            let params = Vec::from_iter(args.iter().map(|&(arg, name)| {
                let name = m.add_name(name);
                m.add_param(name, m.ty(arg), Passing::In)
            }));
            let name = m.add_name(name);
            let function = m.add_function(name, ty, &params);
            self.0.push((op, ty, function));
            function
        });
        m.call(function, &Vec::from_iter(args.iter().map(|arg| arg.0)))
    }
}

pub(super) fn define(m: &mut Module, simpler: &mut Simpler<'_>) -> Result<()> {
    let mut next = 0;
    while let Some(&(op, ty, function)) = simpler.loops.0.get(next) {
        let start = m.code.len();
        body(m, simpler, op, ty, function)?;
        m.functions[function.index()].body = Span::new(start, m.code.len());
        next += 1;
    }
    Ok(())
}

fn body(
    m: &mut Module,
    simpler: &mut Simpler<'_>,
    op: Op,
    ty: Type,
    function: FunctionId,
) -> Result<()> {
    let params = m.params(function).to_vec();
    let (name, own) = (m.add_name("result"), m.load(params[0])?);
    let result = m.add_local(name, ty);
    let (start, active) = if op == Op::Shuffle {
        (own, None)
    } else {
        let yes = m.boolean(true);
        (m.splat_literal(ty, identity(op, ty)), Some(simpler.op(m, Op::Ballot, &[yes])?))
    };
    m.store(result, start)?;
    let size = m.load_builtin(Builtin::SubgroupSize)?;
    m.repeat(size, &mut |m, lane| {
        let lane = m.with_sign(lane, false)?;
        let other = simpler.op(m, Op::Broadcast, &[own, lane])?;
        let (so_far, first) = (m.load(result)?, m.load(params[1])?);
        let (counts, joined) = match active {
            None => (m.op(Op::Equal, &[lane, first])?, other),
            Some(active) => {
                let end = m.load(params[2])?;
                let bounds =
                    [m.op(Op::GreaterEqual, &[lane, first])?, m.op(Op::Less, &[lane, end])?];
                let tests = [m.op(Op::And, &bounds)?, ballot_bit(m, active, lane)?];
                (m.op(Op::And, &tests)?, m.op(ignoring_nan(op, ty), &[so_far, other])?)
            }
        };
        m.select(counts, joined, so_far).and_then(|next| m.store(result, next)).map(drop)
    })?;
    let total = m.load(result)?;
    m.push(Op::Return, Type::VOID, &[total], 0);
    Ok(())
}

fn ignoring_nan(join: Op, ty: Type) -> Op {
    match join {
        Op::Min if ty.is_float() => Op::NumberMin,
        Op::Max if ty.is_float() => Op::NumberMax,
        other => other,
    }
}

/// The bits of what joins with any value to give that value.
fn identity(join: Op, ty: Type) -> u64 {
    let sign = 1 << (ty.bits() - 1);
    let (one, greatest, least) = match ty.scalar() {
        Some(Scalar::F16) => (0x3c00, 0x7c00, 0xfc00),
        Some(Scalar::F32) => (0x3f80_0000, 0x7f80_0000, 0xff80_0000),
        Some(Scalar::F64) => (1f64.to_bits(), f64::INFINITY.to_bits(), f64::NEG_INFINITY.to_bits()),
        _ if ty.is_signed() => (1, sign - 1, sign),
        _ => (1, u64::MAX, 0),
    };
    match join {
        Op::Multiply => one,
        Op::Min => greatest,
        Op::Max => least,
        Op::BitAnd => u64::MAX,
        _ => 0,
    }
}
