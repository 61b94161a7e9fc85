//! Gives each built-in the name, the type and the meaning that it has on the host.

use super::{Context, global_index};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, ensure, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{
    Builtin, Dialect, Edit, Global, ModeFlags, Module, Op, Qualifiers, Role, Storage, Type, Value,
};
use crate::support_block::Support;

/// How the uses of a global change.
#[derive(Clone, Copy)]
enum Change {
    /// They go to this one, whose integers have the other sign.
    Retype(Value),
    InstanceIndex,
    InstanceId,
    InBlock(Support),
    /// The only value that it can have on this host.
    Always(i32),
    IntegerCenter,
    IsHelper,
    /// GLSL has no `centroid` or `sample` for a built-in, so a function interpolates it there.
    Interpolate(Op),
    /// From one 64-bit mask to four words.
    Mask(Builtin),
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let mut changes = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        if let Some(builtin) = global.varying.builtin.filter(|_| context.is_used(&global))
            && let Some(change) = adapt(context, index, builtin)?
        {
            changes.push((index, change));
        }
    }
    if changes.is_empty() {
        return Ok(());
    }
    let host = context.host;
    context.rewrite(|m, value| {
        if m[value].op == Op::Subtract {
            return without_base_instance(m, value);
        }
        let Some(&place) = m.args(value).first().filter(|_| !m[value].op.is_place()) else {
            return Ok(Edit::Keep);
        };
        match changes.iter().find(|change| Some(change.0) == global_index(m, place)) {
            Some(&(_, change)) => apply(m, host, value, change),
            None => Ok(Edit::Keep),
        }
    })
}

fn adapt(context: &mut Context<'_>, index: usize, source: Builtin) -> Result<Option<Change>> {
    use Builtin as B;
    let global = context.m.globals[index];
    let (stage, host, is_input) = (context.stage(), context.host, global.storage == Storage::Input);
    let stages = if is_input { source.row().read_in } else { source.row().written_in };
    let (name, direction) = (source.row().name, if is_input { "input" } else { "output" });
    if !stages.has(stage) {
        refuse!(Unsupported, "{name} is no {direction} of a {stage} shader in GLSL");
    }
    let vulkan = host.is_vulkan();
    let integer_center = context.m.entry().modes.flags.contains(ModeFlags::PIXEL_CENTER_INTEGER);
    let builtin = match source {
        B::InstanceIndex if !vulkan => return Ok(Some(Change::InstanceIndex)),
        B::InstanceId if vulkan => return Ok(Some(Change::InstanceId)),
        B::BaseVertex | B::BaseVertexArb if !has_draw_parameters(host) => {
            return Ok(Some(Change::InBlock(Support::BaseVertex)));
        }
        B::BaseInstance | B::BaseInstanceArb if !has_draw_parameters(host) => {
            return Ok(Some(Change::InBlock(Support::BaseInstance)));
        }
        B::DrawIndex | B::DrawIndexArb if !has_draw_parameters(host) => {
            return Ok(Some(Change::InBlock(Support::DrawIndex)));
        }
        B::DeviceIndex if !host.has(Extension::DeviceGroup) => return Ok(Some(Change::Always(0))),
        B::ShadingRate if !host.has(Extension::ShadingRate) => return Ok(Some(Change::Always(0))),
        // There it is the number of samples.
        B::FragInvocationCount if context.scratch.runs_per_sample => source,
        B::FragSize | B::FragInvocationCount if !host.has(Extension::InvocationDensity) => {
            return Ok(Some(Change::Always(1)));
        }
        B::ViewIndex if !host.has(Extension::Multiview) => {
            return Ok(Some(view_index_uniform(context)));
        }
        B::FragCoord if vulkan && integer_center => return Ok(Some(Change::IntegerCenter)),
        B::HelperInvocation if context.uses_any(&[Op::Demote]) => {
            return Ok(Some(Change::IsHelper));
        }
        B::EqMaskArb | B::GeMaskArb | B::GtMaskArb | B::LeMaskArb | B::LtMaskArb
            if context.m.ty(global.value).is_vector() =>
        {
            return Ok(Some(Change::Mask(source)));
        }
        B::VertexIndex | B::VertexId if vulkan => B::VertexIndex,
        B::VertexIndex => B::VertexId,
        B::BaseVertex if !vulkan => {
            let message = "in a draw without indices OpenGL's base vertex is 0, where Vulkan's is the first vertex";
            if context.m.dialect != Dialect::OpenGl {
                context.report(Code::BaseVertexDiffers, message);
            }
            B::BaseVertexArb
        }
        B::BaseInstance if !vulkan => B::BaseInstanceArb,
        B::DrawIndex if !vulkan => B::DrawIndexArb,
        B::Barycentric if !vulkan => B::BarycentricNv,
        B::BarycentricLinear if !vulkan => B::BarycentricLinearNv,
        B::PrimitiveId if is_input && stage == Stage::Geometry => B::PrimitiveIdIn,
        B::SampleMask if is_input => B::SampleMaskIn,
        other => other,
    };
    let m = &mut *context.m;
    m.globals[index].varying.builtin = Some(builtin);
    let (row, ty) = (builtin.row(), m.ty(global.value));
    let arrays = usize::from(row.is_array) + usize::from(global.is_arrayed());
    let inner = m.innermost(ty);
    let fits = inner == row.ty
        || inner.is_integer()
            && row.ty.is_integer()
            && inner.with_sign(true) == row.ty.with_sign(true);
    let is_too_long = match builtin {
        B::TessLevelOuter => m.last_part(ty) >= 4,
        B::TessLevelInner => m.last_part(ty) >= 2,
        _ => false,
    };
    ensure!(
        fits && m.dimensions(ty).count() == arrays && !is_too_long,
        "{name} cannot be {}",
        m.describe(ty)
    );
    if matches!(source, B::Barycentric | B::BarycentricLinear) {
        let places = [(Qualifiers::SAMPLE, Op::AtSample), (Qualifiers::CENTROID, Op::AtCentroid)];
        let place = places.into_iter().find(|place| global.varying.qualifiers.contains(place.0));
        return Ok(place.map(|place| Change::Interpolate(place.1)));
    }
    if inner == row.ty {
        return Ok(None);
    }
    let (ty, global) = (m.with_innermost(ty, row.ty)?, m.globals[index]);
    m.globals[index].is_interface = false;
    Ok(Some(Change::Retype(m.add_global(m[global.value].name, ty, global))))
}

fn view_index_uniform(context: &mut Context<'_>) -> Change {
    context.report(
        Code::ViewIndexAsUniform,
        "the host has no multiview render passes: draw once for each view, and set the view index uniform",
    );
    let name = context.m.add_name("viewIndex");
    let global = Global { storage: Storage::Uniform, role: Role::ViewIndex, ..Global::default() };
    Change::Retype(context.m.add_global(name, Type::INT, global))
}

fn has_draw_parameters(host: &Host) -> bool {
    host.offers(Feature::DrawParameters)
        && (host.is_vulkan() || host.has(Extension::DrawParameters))
}

fn base_instance(m: &mut Module, host: &Host) -> Result<Value> {
    match host.is_vulkan() {
        _ if !has_draw_parameters(host) => Support::BaseInstance.load(m),
        true => m.load_builtin(Builtin::BaseInstance),
        false => m.load_builtin(Builtin::BaseInstanceArb),
    }
}

fn is_base_instance(m: &Module, mut value: Value) -> bool {
    while m[value].op == Op::Bitcast && m.ty(value).is_integer() {
        value = m.arg(value, 0);
    }
    let is_in_block = |place: Value| {
        m.global_of(place).is_some_and(|global| global.role == Role::Support)
            && m.path(place).first().and_then(|&member| m.literal_bits(member))
                == Some(Support::BaseInstance as u64)
    };
    m.loaded_builtin(value) == Some(Builtin::BaseInstanceArb)
        || m[value].op == Op::Load && is_in_block(m.arg(value, 0))
}

fn apply(m: &mut Module, host: &Host, value: Value, change: Change) -> Result<Edit> {
    let (place, ty) = (m.arg(value, 0), m.ty(value));
    let whole = match change {
        Change::Retype(global) => {
            let place = m.reroot(place, 0, global)?;
            if m[value].op.is_store() {
                let stored = m.with_sign(m.arg(value, 1), m.ty(place).is_signed())?;
                m.set_args(value, &[place, stored]);
                return Ok(Edit::Keep);
            }
            let loaded = m.load(place)?;
            return m.bitcast(loaded, ty).map(Edit::Replace);
        }
        Change::InstanceIndex => {
            let args = [m.load_builtin(Builtin::InstanceId)?, base_instance(m, host)?];
            m.op(Op::Add, &args)?
        }
        Change::InstanceId => {
            let args = [m.load_builtin(Builtin::InstanceIndex)?, base_instance(m, host)?];
            m.op(Op::Subtract, &args)?
        }
        Change::InBlock(member) => member.load(m)?,
        Change::Always(number) => {
            let whole = Type::INT.with_rows(m.ty(m.root(place)).rows());
            m.splat_literal(whole, number as u64)
        }
        Change::IsHelper => m.op(Op::IsHelper, &[])?,
        Change::Interpolate(_) if m[value].op != Op::Load => return Ok(Edit::Keep),
        Change::Interpolate(Op::AtSample) => {
            let args = [m.root(place), m.load_builtin(Builtin::SampleId)?];
            m.op(Op::AtSample, &args)?
        }
        Change::Interpolate(op) => m.op(op, &[m.root(place)])?,
        Change::IntegerCenter => {
            let (half, zero) = (m.float(0.5), m.float(0.0));
            let args =
                [m.load(m.root(place))?, m.construct(Type::VEC4, &[half, half, zero, zero])?];
            m.op(Op::Subtract, &args)?
        }
        Change::Mask(builtin) => {
            let mask = m.load_builtin(builtin)?;
            super::subgroups::mask_as_words(m, mask)?
        }
    };
    let part = m.follow_path(place, whole)?;
    m.bitcast(part, ty).map(Edit::Replace)
}

/// Direct3D's instance id, which its compilers spell as the index less the base, is OpenGL's own.
fn without_base_instance(m: &mut Module, difference: Value) -> Result<Edit> {
    let mut sum = m.arg(difference, 0);
    if m[sum].op == Op::Bitcast {
        sum = m.arg(sum, 0);
    }
    let has_base = |m: &Module, value: Value| is_base_instance(m, m.arg(value, 1));
    if m[sum].op != Op::Add
        || !m.ty(sum).is_integer()
        || !has_base(m, sum)
        || !has_base(m, difference)
    {
        return Ok(Edit::Keep);
    }
    m.bitcast(m.arg(sum, 0), m.ty(difference)).map(Edit::Replace)
}
