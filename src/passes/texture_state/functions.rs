//! The functions that go between the guest's texels and the host's.

use crate::Stage;
use crate::error::Result;
use crate::ir::{Builtin, FunctionId, Module, Op, Passing, Scalar, Span, Type, Value};

/// Makes up for a division that falls just short of a whole number.
const SLACK: f32 = 1.0 / 128.0;

/// Each takes an `ivec2` and a scale, and gives an `ivec2`.
#[derive(Clone, Copy)]
pub(super) struct Functions {
    /// The host's texel for one of the guest's.
    pub scale_texel: FunctionId,
    /// How many of the host's texels a store covers from there, along each axis.
    pub covered_texels: FunctionId,
    /// The guest's size for the host's.
    pub unscale_size: FunctionId,
}

type Body = fn(&mut Module, Value, Value) -> Result<Value>;

impl Functions {
    /// Those that are not called go when the order of calls is next updated.
    pub fn define(m: &mut Module) -> Result<Self> {
        Ok(Self {
            scale_texel: define(m, "scaleTexel", "texel", scale_texel)?,
            covered_texels: define(m, "coveredTexels", "texel", covered_texels)?,
            unscale_size: define(m, "unscaleSize", "size", unscale_size)?,
        })
    }
}

/// `body` gets the first parameter as floats.
fn define(m: &mut Module, name: &str, first: &str, body: Body) -> Result<FunctionId> {
    let start = m.code.len();
    let params = [(first, Type::IVEC2), ("scale", Type::FLOAT)].map(|(name, ty)| {
        let name = m.add_name(name);
        m.add_param(name, ty, Passing::In)
    });
    let pair = m.load(params[0]).and_then(|pair| m.convert(pair, Scalar::F32))?;
    let scale = m.load(params[1])?;
    let result = body(m, pair, scale)?;
    m.op(Op::Return, &[result])?;
    let name = m.add_name(name);
    let function = m.add_function(name, Type::IVEC2, &params);
    m.functions[function.index()].body = Span::new(start, m.code.len());
    m.order.insert(0, function);
    Ok(function)
}

/// In a fragment shader a negative scale says that each pixel has its own texel among those that
/// make up the guest's. Elsewhere the sign means nothing.
fn follows_pixel(m: &mut Module, scale: Value) -> Result<Option<Value>> {
    let zero = m.float(0.0);
    (m.entry().stage == Stage::Fragment).then(|| m.op(Op::Less, &[scale, zero])).transpose()
}

/// Rounding down, not towards zero, keeps a negative coordinate out of range.
fn round_down(m: &mut Module, floats: Value) -> Result<Value> {
    m.op(Op::Floor, &[floats]).and_then(|whole| m.convert(whole, Scalar::I32))
}

fn scale_texel(m: &mut Module, texel: Value, scale: Value) -> Result<Value> {
    let factor = m.op(Op::Abs, &[scale])?;
    m[factor].name = m.add_name("factor");
    let mut at = m.op(Op::Multiply, &[texel, factor])?;
    if let Some(follows) = follows_pixel(m, scale)? {
        let pixel = m.load_builtin(Builtin::FragCoord).and_then(|it| m.leading(it, 2))?;
        let (own, first) = (m.op(Op::FloatModulo, &[pixel, factor])?, m.zero(Type::VEC2)?);
        let within = m.select(follows, own, first)?;
        m[within].name = m.add_name("within");
        at = m.op(Op::Add, &[at, within])?;
    }
    round_down(m, at)
}

fn covered_texels(m: &mut Module, texel: Value, scale: Value) -> Result<Value> {
    let (factor, one) = (m.op(Op::Abs, &[scale])?, m.float(1.0));
    (m[factor].name, m[texel].name) = (m.add_name("factor"), m.add_name("corner"));
    let next = m.op(Op::Add, &[texel, one])?;
    let mut edge = |at| m.op(Op::Multiply, &[at, factor]).and_then(|at| round_down(m, at));
    let edges = [edge(next)?, edge(texel)?];
    let count = m.op(Op::Subtract, &edges).and_then(|count| m.op_with(Op::Max, count, 1))?;
    let Some(follows) = follows_pixel(m, scale)? else { return Ok(count) };
    m[count].name = m.add_name("count");
    let single = m.splat_literal(Type::IVEC2, 1);
    m.select(follows, single, count)
}

fn unscale_size(m: &mut Module, size: Value, scale: Value) -> Result<Value> {
    let (factor, slack) = (m.op(Op::Abs, &[scale])?, m.float(SLACK));
    let size = m.op(Op::Divide, &[size, factor])?;
    m.op(Op::Add, &[size, slack]).and_then(|size| m.convert(size, Scalar::I32))
}
