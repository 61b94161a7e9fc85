//! Refuses what needs a feature that the host lacks, and that no fallback has replaced.

use crate::error::{Result, error, refuse};
use crate::host::Feature;
use crate::ir::{
    Builtin, Dim, Global, ImageKind, ModeFlags, Module, Op, Qualifiers, Scalar, Value,
};
use crate::passes::Context;
use crate::stage::Stages;
use crate::{Host, Stage};

pub(super) fn check(context: &Context<'_>) -> Result<()> {
    let (m, host, stage) = (&*context.m, context.host, context.stage());
    let of_stage = [
        (stage == Stage::Geometry, Feature::GeometryShaders),
        (Stages::TESSELLATION.has(stage), Feature::TessellationShaders),
    ];
    if let Some(feature) = first_missing(host, of_stage) {
        refuse!(Unsupported, "a {stage} shader needs the feature {feature}, which the host lacks");
    }
    let refusal = |value, what: &str, feature| {
        m.blame(
            value,
            error!(Unsupported, "{what} needs the feature {feature}, which the host lacks"),
        )
    };
    for global in context.declared_globals() {
        let is_there = global.varying.builtin.is_none() || context.is_used(global);
        if let Some(feature) = of_global(m, host, global).filter(|_| is_there) {
            return Err(refusal(global.value, &super::name(m, global), feature));
        }
    }
    match m.all_code().find_map(|value| Some((value, of_instruction(m, host, value)?))) {
        Some((value, feature)) => Err(refusal(value, "the shader", feature)),
        None => Ok(()),
    }
}

fn first_missing<const N: usize>(host: &Host, needs: [(bool, Feature); N]) -> Option<&'static str> {
    needs.into_iter().find(|need| need.0 && !host.offers(need.1)).map(|need| need.1.name())
}

fn of_global(m: &Module, host: &Host, global: &Global) -> Option<&'static str> {
    use Builtin::*;
    let (stage, varying, ty) = (m.entry().stage, &global.varying, m.ty(global.value));
    let is = |builtins: &[Builtin]| varying.builtin.is_some_and(|it| builtins.contains(&it));
    let (kinds, image) = (m.traits(ty).kinds, m.as_image(m.innermost(ty)));
    let is_early = matches!(stage, Stage::Vertex | Stage::TessellationEvaluation);
    let captures = m.entry().modes.flags.contains(ModeFlags::CAPTURES);
    let is_per_sample = stage == Stage::Fragment && varying.qualifiers.contains(Qualifiers::SAMPLE);
    let of_subgroup = is(&[SubgroupSize, Lane, EqMask, GeMask, GtMask, LeMask, LtMask]);
    first_missing(
        host,
        [
            (kinds & Scalar::F64.bit() != 0, Feature::Float64),
            (global.storage.is_varying() && kinds & Scalar::NARROW != 0, Feature::NarrowVaryings),
            (captures && varying.capture_offset.is_some(), Feature::TransformFeedback),
            (varying.stream > 0, Feature::GeometryStreams),
            (is(&[BaseVertex, BaseInstance, DrawIndex]), Feature::DrawParameters),
            // SPIR-V ties these two inputs to that stage.
            (
                host.is_vulkan() && stage == Stage::Fragment && is(&[PrimitiveId, Layer]),
                Feature::GeometryShaders,
            ),
            (is_early && is(&[Layer]), Feature::VertexLayer),
            (is_early && is(&[ViewportIndex]), Feature::VertexViewport),
            (Stages::PRIMITIVE.has(stage) && is(&[PointSize]), Feature::PrimitivePointSize),
            (is_per_sample || is(&[SampleId, SamplePosition]), Feature::SampleShading),
            (Stages::BEFORE_RASTER.has(stage) && of_subgroup, Feature::VertexSubgroups),
            (image.is_some_and(|it| it.dim == Dim::Cube && it.arrayed), Feature::CubeArrays),
            (
                image.is_some_and(|it| it.kind == ImageKind::Storage && it.multisampled),
                Feature::MultisampledImages,
            ),
        ],
    )
}

fn of_instruction(m: &Module, host: &Host, value: Value) -> Option<&'static str> {
    use Op::*;
    let (op, stage) = (m[value].op, m.entry().stage);
    let has_doubles = |&value: &Value| m.traits(m.ty(value)).kinds & Scalar::F64.bit() != 0;
    let texture = op.is_texture().then(|| m.texture_args(value));
    let offset = texture.filter(|_| op == Gather).and_then(|args| args.offset);
    let stored = texture.filter(|_| op == ImageStore).and_then(|args| m.as_image(m.ty(args.image)));
    let atomic = op.is_atomic().then(|| m.ty(m.arg(value, 0)).scalar()).flatten();
    let is_khr = op.is_subgroup() && op < ArbVoteAll;
    let is_exact = matches!(op, DxFine | DyFine | WidthFine | DxCoarse | DyCoarse | WidthCoarse);
    first_missing(
        host,
        [
            (has_doubles(&value) || m.args(value).iter().any(has_doubles), Feature::Float64),
            (atomic == Some(Scalar::F16), Feature::Float16Atomics),
            (atomic == Some(Scalar::F64), Feature::Float64Atomics),
            (matches!(op, EmitStreamVertex | EndStreamPrimitive), Feature::GeometryStreams),
            (is_khr && Stages::BEFORE_RASTER.has(stage), Feature::VertexSubgroups),
            (op.is_interpolation(), Feature::SampleShading),
            (is_exact, Feature::DerivativeControl),
            (texture.is_some_and(|args| args.offsets.is_some()), Feature::FourOffsetGather),
            (offset.is_some_and(|offset| !m[offset].is_constant()), Feature::VariableGatherOffset),
            (stored.is_some_and(|image| image.format.is_none()), Feature::UnformattedStores),
        ],
    )
}
