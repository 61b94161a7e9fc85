//! Clip distances from the state's planes.

use super::outputs::{self, Output};
use crate::Setting;
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::ir::{Builtin, Length, Module, Op, Type, Value};
use crate::limits::COPIED_DISTANCES;
use crate::passes::Context;
use crate::state::CLIP_PLANES;
use crate::support_block::Support;

pub(super) struct Clipping {
    position: Value,
    planes: [Option<Setting<[f32; 4]>>; CLIP_PLANES],
    /// Where the shader leaves its own, and how many.
    own: Option<(Value, u32)>,
    output: Value,
    count: u32,
}

impl Clipping {
    pub fn plan(context: &mut Context<'_>) -> Result<Option<Self>> {
        let Some(position) = outputs::written(context, Builtin::Position) else { return Ok(None) };
        let planes = *context.state.clip_planes();
        let Some(last) = planes.iter().rposition(Option::is_some) else { return Ok(None) };
        let own = outputs::written(context, Builtin::ClipDistance)
            .map(|array| (array, context.m.part_count(context.m.ty(array)).unwrap_or(0)));
        let own_count = own.map_or(0, |own| own.1);
        if own_count > COPIED_DISTANCES {
            refuse!(
                Limit,
                "gl_ClipDistance has {own_count} elements, and beside the state's clip planes it \
                 may have {COPIED_DISTANCES}"
            );
        }
        if let Some(index) = planes.iter().take(own_count as usize).position(Option::is_some) {
            let message =
                format!("clip plane {index} takes the place of the shader's own distance");
            context.report(Code::ClipDistanceReplaced, message);
        }
        let (m, count) = (&mut *context.m, own_count.max(last as u32 + 1));
        let ty = m.array_type(Type::FLOAT, Length::Fixed(count))?;
        let output = match own {
            Some((array, _)) => Output::apart(m, array, "clipDistances", ty).host,
            None => outputs::declare(m, Builtin::ClipDistance, ty),
        };
        Ok(Some(Self { position, planes, own, output, count }))
    }

    pub fn emit(&self, m: &mut Module) -> Result<()> {
        for index in 0..self.count {
            let own = self.own.filter(|own| index < own.1);
            let distance = match (self.planes.get(index as usize).copied().flatten(), own) {
                (Some(plane), _) => {
                    let args = [load_plane(m, plane, index)?, m.load(self.position)?];
                    m.op(Op::Dot, &args)?
                }
                (None, Some((array, _))) => m.part(array, index).and_then(|it| m.load(it))?,
                // Vulkan clips by every element, and 0 is inside.
                (None, None) => m.float(0.0),
            };
            m.part(self.output, index).and_then(|element| m.store(element, distance))?;
        }
        Ok(())
    }
}

fn load_plane(m: &mut Module, plane: Setting<[f32; 4]>, index: u32) -> Result<Value> {
    match plane {
        Setting::Fixed(plane) => {
            let parts = plane.map(|part| m.float(part));
            m.construct(Type::VEC4, &parts)
        }
        Setting::InBlock => {
            let planes = Support::ClipPlanes.place(m)?;
            m.part(planes, index).and_then(|plane| m.load(plane))
        }
    }
}
