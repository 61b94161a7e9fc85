//! Sums up the stages' inputs and resources for the renderer.

use super::interface::kind_of;
use super::{PipelineBinding, PushConstantRange, VertexInput};
use crate::ir::{Global, Module, Storage, Usage};
use crate::{ResourceKind, Shader};

fn used<'a>(m: &'a Module, usage: &'a Usage, storage: Storage) -> impl Iterator<Item = &'a Global> {
    m.globals.iter().filter(move |it| it.storage == storage && usage.is_used(it.value))
}

/// `m` is a vertex shader after the passes.
pub(super) fn vertex_inputs(m: &Module, usage: &Usage) -> Vec<VertexInput> {
    let mut inputs: Vec<VertexInput> = Vec::new();
    for global in used(m, usage, Storage::Input) {
        let (Some(first), ty) = (global.varying.location, m.ty(global.value)) else { continue };
        let (inner, locations) =
            (m.innermost(ty), first..first.saturating_add(m.location_count(ty)));
        let (scalar_kind, scalar_bits) = (kind_of(inner), inner.bits());
        let component_count =
            global.varying.component / scalar_bits.div_ceil(32).max(1) + inner.rows();
        for location in locations.step_by(m.location_count(inner.with_rows(inner.rows())) as usize)
        {
            match inputs.iter_mut().find(|input| input.location == location) {
                Some(input) => input.component_count = input.component_count.max(component_count),
                None => inputs.push(VertexInput {
                    name: m.name_of(global.value).into(),
                    location,
                    scalar_kind,
                    scalar_bits,
                    component_count,
                }),
            }
        }
    }
    inputs.sort_by_key(|input| input.location);
    inputs
}

/// Adds what a stage declares, which for a block of plain words starts before the source's.
pub(super) fn add_push_constants(ranges: &mut Vec<PushConstantRange>, m: &Module, usage: &Usage) {
    let Some(block) = used(m, usage, Storage::PushConstants).next() else { return };
    let first = m.fields_of(block.layout).iter().map(|field| field.offset).min().unwrap_or(0);
    let end = m.byte_size(m.ty(block.value), block.layout).saturating_add(3) & !3;
    let (offset, stages) = (first & !3, m.entry().stage.mask());
    let size = end.saturating_sub(offset);
    match ranges.iter_mut().find(|range| (range.offset, range.size) == (offset, size)) {
        Some(range) => range.stages |= stages,
        None => ranges.push(PushConstantRange { offset, size, stages }),
    }
    ranges.sort_by_key(|range| (range.offset, range.size));
}

/// The kind of descriptor that serves for both, if there is one.
pub(super) fn common_kind(a: ResourceKind, b: ResourceKind) -> Option<ResourceKind> {
    use ResourceKind::*;
    let samples = |kind| matches!(kind, CombinedTexture | Texture | Sampler);
    match (a, b) {
        _ if a == b => Some(a),
        _ => (samples(a) && samples(b)).then_some(CombinedTexture),
    }
}

pub(super) fn bindings(shaders: &[Shader]) -> Vec<PipelineBinding> {
    let mut all: Vec<PipelineBinding> = Vec::new();
    for shader in shaders {
        for resource in shader.reflection().resources() {
            let Some(binding) = resource.binding() else { continue };
            let (kind, count, stages) = (resource.kind(), resource.count(), shader.stage().mask());
            let mut there = all.iter_mut().filter(|other| other.binding == binding);
            match there.find_map(|other| Some((common_kind(other.kind, kind)?, other))) {
                Some((kind, other)) => {
                    let count = other.count.zip(count).map(|(a, b)| a.max(b));
                    *other =
                        PipelineBinding { binding, kind, count, stages: other.stages | stages };
                }
                None => all.push(PipelineBinding { binding, kind, count, stages }),
            }
        }
    }
    all.sort_by_key(|it| (it.binding, it.kind));
    all
}
