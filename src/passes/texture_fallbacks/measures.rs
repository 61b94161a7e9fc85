//! Sizes and levels of detail, computed in the shader as the hardware would.

use crate::Stage;
use crate::error::Result;
use crate::ir::{Dim, Module, Op, Scalar, TextureArgs, Value};

/// An implicit level can be another than 0.
pub(in crate::passes) fn has_derivatives(m: &Module) -> bool {
    m.entry().stage == Stage::Fragment || m.entry().modes.derivative_group.is_some()
}

/// The texels along each axis of a level, as floats; for a cube, along a face's edge.
pub(super) fn extent(m: &mut Module, texture: Value, level: Option<Value>) -> Result<Value> {
    let image = m.image_of(texture)?;
    let size = match level {
        Some(_) => {
            m.texture(Op::QuerySize, TextureArgs { lod: level, ..TextureArgs::of(texture) })?
        }
        None => m.first_size(texture)?,
    };
    let size = m.leading(size, if image.dim == Dim::Cube { 1 } else { image.axes() })?;
    m.convert(size, Scalar::F32)
}

/// The coordinate without its layer.
pub(super) fn position(m: &mut Module, args: TextureArgs) -> Result<Value> {
    let axes = m.image_of(args.image)?.axes();
    m.leading(args.coordinate.unwrap_or(args.image), axes)
}

/// The same operands, with a coordinate that is some texels further in the nearest level.
pub(in crate::passes) fn moved_by_texels(
    m: &mut Module,
    op: Op,
    args: TextureArgs,
    mut texels: Value,
) -> Result<TextureArgs> {
    if m.image_of(args.image)?.has_levels() {
        let lod = if op == Op::Gather { None } else { level_of_detail(m, args)? };
        let level = lod.map(|lod| nearest_level(m, args.image, lod)).transpose()?;
        texels = extent(m, args.image, level).and_then(|size| m.op(Op::Divide, &[texels, size]))?;
    }
    if let Some(divisor) = args.divisor {
        texels = m.op(Op::Multiply, &[texels, divisor])?;
    }
    let moved = position(m, args).and_then(|at| m.op(Op::Add, &[at, texels]))?;
    m.with_position(args, moved)
}

fn nearest_level(m: &mut Module, texture: Value, lod: Value) -> Result<Value> {
    let levels = m.texture(Op::QueryLevels, TextureArgs::of(texture))?;
    let last = m.op_with(Op::Subtract, levels, 1)?;
    let range = [lod, m.float(0.0), m.convert(last, Scalar::F32)?];
    let nearest = m.op(Op::Clamp, &range).and_then(|lod| m.op(Op::RoundEven, &[lod]))?;
    m.convert(nearest, Scalar::I32)
}

/// The level that a sample takes, unless that is the first.
pub(super) fn level_of_detail(m: &mut Module, args: TextureArgs) -> Result<Option<Value>> {
    let mut lod = match (args.lod, args.dx.zip(args.dy)) {
        (Some(lod), _) => return Ok(Some(lod).filter(|&lod| !m.is_zero(lod))),
        (_, Some(gradients)) => level_of_gradients(m, args, gradients.into())?,
        _ if has_derivatives(m) => {
            let mut at = position(m, args)?;
            if let Some(divisor) = args.divisor {
                at = m.op(Op::Divide, &[at, divisor])?;
            }
            let query = TextureArgs { coordinate: Some(at), ..TextureArgs::of(args.image) };
            // The first component has the sampler's limits, which come after a bias.
            m.texture(Op::QueryLod, query)
                .and_then(|it| m.extract(it, args.bias.is_some().into()))?
        }
        _ => return Ok(args.min_lod),
    };
    for (op, operand) in [(Op::Add, args.bias), (Op::Max, args.min_lod)] {
        lod = operand.map_or(Ok(lod), |operand| m.op(op, &[lod, operand]))?;
    }
    Ok(Some(lod))
}

fn level_of_gradients(m: &mut Module, args: TextureArgs, gradients: [Value; 2]) -> Result<Value> {
    let size = extent(m, args.image, None)?;
    let is_cube = m.image_of(args.image)?.dim == Dim::Cube;
    let face = is_cube.then(|| Face::of(m, args)).transpose()?;
    let mut texels = |change| {
        let change = face.map_or(Ok(change), |face| face.project(m, change))?;
        m.op(Op::Multiply, &[change, size]).and_then(|it| m.op(Op::Length, &[it]))
    };
    let steps = [texels(gradients[0])?, texels(gradients[1])?];
    let (longer, one) = (m.op(Op::Max, &steps)?, m.float(1.0));
    m.op(Op::Max, &[longer, one]).and_then(|step| m.op(Op::Log2, &[step]))
}

/// The face of a cube that a direction points at.
#[derive(Clone, Copy)]
pub(super) struct Face {
    direction: Value,
    /// 1 in the direction's longest component, and 0 in the others.
    pub axis: Value,
    /// That component.
    pub distance: Value,
}

impl Face {
    /// On an edge, z comes before y and y before x, as in Vulkan.
    pub fn of(m: &mut Module, args: TextureArgs) -> Result<Self> {
        let direction = position(m, args)?;
        let lengths = m.op(Op::Abs, &[direction])?;
        let (x, y, z) = (m.extract(lengths, 0)?, m.extract(lengths, 1)?, m.extract(lengths, 2)?);
        let mut unit = |axis| m.vector_from(3, |m, lane| Ok(m.float(f32::from(lane == axis))));
        let units = [unit(0)?, unit(1)?, unit(2)?];
        let (is_y, across) = (m.op(Op::GreaterEqual, &[y, x])?, m.op(Op::Max, &[x, y])?);
        let (flat, is_z) =
            (m.select(is_y, units[1], units[0])?, m.op(Op::GreaterEqual, &[z, across])?);
        let axis = m.select(is_z, units[2], flat)?;
        (m[lengths].name, m[axis].name) = (m.add_name("lengths"), m.add_name("majorAxis"));
        Ok(Self { direction, axis, distance: m.op(Op::Dot, &[direction, axis])? })
    }

    /// How far a change of the direction moves across the face, whose edges are 1 long.
    fn project(self, m: &mut Module, change: Value) -> Result<Value> {
        let nearing = m.op(Op::Dot, &[change, self.axis])?;
        let share = m.op(Op::Divide, &[nearing, self.distance])?;
        let (along, two) = (m.op(Op::Multiply, &[self.direction, share])?, m.float(2.0));
        let parts =
            [m.op(Op::Subtract, &[change, along])?, m.op(Op::Multiply, &[self.distance, two])?];
        m.op(Op::Divide, &parts)
    }
}
