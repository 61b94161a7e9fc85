//! The viewport transform that is off, the y flip and the depth range.

use super::outputs::{self, Output};
use crate::error::Result;
use crate::ir::{Builtin, Lanes, Module, Op, Type};
use crate::passes::Context;
use crate::support_block::Support;
use crate::{DepthRange, Setting};

pub(super) struct Transform {
    position: Output,
    viewport: Option<Setting<[f32; 2]>>,
    flip: Setting<bool>,
    /// The guest's, where the target has the other.
    depth: Option<DepthRange>,
}

pub(super) fn is_needed(context: &Context<'_>) -> bool {
    let state = &context.state;
    state.pixel_viewport().is_some()
        || *state.flip_y() != false.into()
        || foreign_depth(context).is_some()
}

fn foreign_depth(context: &Context<'_>) -> Option<DepthRange> {
    let own =
        if context.host.is_vulkan() { DepthRange::ZeroToOne } else { DepthRange::MinusOneToOne };
    context.state.remap_depth().filter(|&range| range != own)
}

impl Transform {
    pub fn plan(context: &mut Context<'_>) -> Option<Self> {
        let guest = outputs::written(context, Builtin::Position).filter(|_| is_needed(context))?;
        Some(Self {
            position: Output::to_change(context.m, guest, "position"),
            viewport: *context.state.pixel_viewport(),
            flip: *context.state.flip_y(),
            depth: foreign_depth(context),
        })
    }

    pub fn emit(&self, m: &mut Module) -> Result<()> {
        let Output { guest, host } = self.position;
        if guest != host {
            m.load(guest).and_then(|position| m.store(host, position))?;
        }
        let lane = |m: &mut Module, lane| m.part(host, lane).and_then(|it| m.load(it));
        if let Some(viewport) = self.viewport {
            let pixels = m.load(host).and_then(|position| m.leading(position, 2))?;
            let factor = match viewport {
                Setting::Fixed(size) => {
                    let factors = size.map(|size| m.float(2.0 / size));
                    m.construct(Type::VEC2, &factors)?
                }
                Setting::InBlock => {
                    let args = [m.float(2.0), Support::ViewportSize.load(m)?];
                    m.op(Op::Divide, &args)?
                }
            };
            let args = [m.op(Op::Multiply, &[pixels, factor])?, m.float(1.0)];
            let clip = m.op(Op::Subtract, &args)?;
            m.emit(Op::StoreLanes, Type::VOID, &[host, clip], Lanes::range(0, 2).0)?;
        }
        if self.flip != false.into() {
            let y = lane(m, 1)?;
            let flipped = match self.flip {
                Setting::Fixed(_) => m.op(Op::Negate, &[y])?,
                Setting::InBlock => {
                    Support::YSign.load(m).and_then(|sign| m.op(Op::Multiply, &[y, sign]))?
                }
            };
            m.part(host, 1).and_then(|y| m.store(y, flipped))?;
        }
        if let Some(range) = self.depth {
            let (z, w) = (lane(m, 2)?, lane(m, 3)?);
            let remapped = match range {
                DepthRange::ZeroToOne => {
                    let two = m.float(2.0);
                    m.op(Op::Multiply, &[two, z])
                        .and_then(|twice| m.op(Op::Subtract, &[twice, w]))?
                }
                DepthRange::MinusOneToOne => {
                    let args = [m.op(Op::Add, &[z, w])?, m.float(0.5)];
                    m.op(Op::Multiply, &args)?
                }
            };
            m.part(host, 2).and_then(|z| m.store(z, remapped))?;
        }
        Ok(())
    }
}
