//! The size of points: the state's where the shader gives none, then clamped, then scaled.

use super::outputs::{self, Output};
use crate::error::Result;
use crate::host::Feature;
use crate::ir::{Builtin, ModeFlags, Module, Op, Primitive, Type, Value};
use crate::passes::Context;
use crate::support_block::Support;
use crate::{Setting, Stage};

enum Source {
    Shader(Value),
    State(Setting<f32>),
}

pub(super) struct PointSize {
    source: Source,
    output: Value,
    range: Option<Setting<[f32; 2]>>,
    is_scaled: bool,
}

impl PointSize {
    pub fn plan(context: &mut Context<'_>) -> Result<Option<Self>> {
        let written = outputs::written(context, Builtin::PointSize);
        let is_given = written.is_some_and(|output| is_always_stored(context.m, output));
        let default =
            if is_given { None } else { context.state.point_size().or_else(|| unit(context)) };
        if written.is_none() && default.is_none() {
            return Ok(None);
        }
        let (range, is_scaled) = (*context.state.point_size_range(), *context.state.render_scale());
        let (source, output) = match (written, default) {
            (None, Some(size)) => {
                (Source::State(size), outputs::declare(context.m, Builtin::PointSize, Type::FLOAT))
            }
            (Some(guest), _) if default.is_some() || range.is_some() || is_scaled => {
                if let Some(size) = default {
                    context.at_start(|m| {
                        Support::PointSize
                            .load_unless_fixed(m, size)
                            .and_then(|size| m.store(guest, size))
                            .map(drop)
                    })?;
                }
                (Source::Shader(guest), Output::to_change(context.m, guest, "pointSize").host)
            }
            _ => return Ok(None),
        };
        let is_final = matches!(source, Source::Shader(guest) if guest == output)
            && range.is_none()
            && !is_scaled;
        Ok((!is_final).then_some(Self { source, output, range, is_scaled }))
    }

    pub fn emit(&self, m: &mut Module) -> Result<()> {
        let mut size = match self.source {
            Source::Shader(place) => m.load(place)?,
            Source::State(size) => Support::PointSize.load_unless_fixed(m, size)?,
        };
        if let Some(range) = self.range {
            let [least, greatest] = match range {
                Setting::Fixed(range) => range.map(|bound| m.float(bound)),
                Setting::InBlock => {
                    let range = Support::PointSizeRange.load(m)?;
                    [m.extract(range, 0)?, m.extract(range, 1)?]
                }
            };
            size = m.op(Op::Clamp, &[size, least, greatest])?;
        }
        if self.is_scaled {
            size = Support::RenderScale
                .load(m)
                .and_then(|scale| m.op(Op::Multiply, &[size, scale]))?;
        }
        m.store(self.output, size).map(drop)
    }
}

/// Any vertex shader may be drawn as points. Without the feature, later stages' have this size anyway.
fn unit(context: &Context<'_>) -> Option<Setting<f32>> {
    let (modes, host) = (&context.m.entry().modes, context.host);
    let gives_points =
        modes.output == Some(Primitive::Points) || modes.flags.contains(ModeFlags::POINT_MODE);
    let is_needed = context.stage() == Stage::Vertex
        || gives_points && host.offers(Feature::PrimitivePointSize);
    (modes.flags.contains(ModeFlags::UNIT_POINTS) && host.is_vulkan() && is_needed)
        .then_some(Setting::Fixed(1.0))
}

/// `main` stores to it outside any construct, before a vertex can be complete.
fn is_always_stored(m: &Module, output: Value) -> bool {
    let mut depth = 0;
    for &value in m.body(m.entry().function) {
        match m[value].op {
            Op::Store if depth == 0 && m.root(m.arg(value, 0)) == output => return true,
            Op::If | Op::Loop | Op::Switch | Op::Block => depth += 1,
            Op::End => depth -= 1,
            Op::Return | Op::EmitVertex | Op::EmitStreamVertex => break,
            Op::Call if m.entry().stage == Stage::Geometry => break,
            _ => {}
        }
    }
    false
}
