//! Gives a vertex shader's inputs the types of the attributes that the host fetches.

use super::{Context, global_index, wide};
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::host::Feature;
use crate::ir::{Dialect, Edit, Global, Module, Op, Scalar, Storage, Type, Value, Varying};
use crate::state::ATTRIBUTES;
use crate::{AttributeType, Stage};

/// How the code gets a location's value.
#[derive(Clone, Copy, PartialEq)]
enum Fetch {
    AsDeclared,
    /// The host gives this kind of scalar, and the code takes its bits.
    Bits(Scalar),
    /// The host gives these integers, which stand for floats.
    Scaled(Scalar),
    Default,
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    if context.stage() != Stage::Vertex {
        return Ok(());
    }
    let mut changed = Vec::new();
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let is_fetched = global.storage == Storage::Input && context.is_used(&global);
        let Some(first) = global.varying.location.filter(|_| is_fetched) else { continue };
        let ty = context.m.ty(global.value);
        let end = first.saturating_add(context.m.location_count(ty)).min(ATTRIBUTES as u32);
        let mut is_changed = false;
        for location in first..end {
            is_changed |= fetch(context, &global, location)? != Fetch::AsDeclared;
        }
        if is_changed && ty.is_scalar_or_vector() {
            let how = fetch(context, &global, first)?;
            changed.push((index, how, declare(context.m, &global, ty, first, how)));
        } else if is_changed {
            gather(context, index, first)?;
        } else if ty != context.m.innermost(ty) || ty.is_matrix() {
            report_closer_locations(context, &global);
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    context.rewrite(|m, load| {
        let place = if m[load].op == Op::Load { m.arg(load, 0) } else { return Ok(Edit::Keep) };
        let found = changed.iter().find(|it| Some(it.0) == global_index(m, place));
        let Some(&(index, how, input)) = found else { return Ok(Edit::Keep) };
        match input {
            Some(input) => {
                let part = m.reroot(place, 0, input)?;
                read(m, part, how, m.ty(load))
            }
            None => {
                let global = m.globals[index];
                let whole = default(m, m.ty(global.value), global.varying.component)?;
                m.follow_path(place, whole)
            }
        }
        .map(Edit::Replace)
    })
}

fn fetch(context: &Context<'_>, global: &Global, location: u32) -> Result<Fetch> {
    use AttributeType as A;
    let m = &*context.m;
    let declared = m.innermost(m.ty(global.value)).scalar().unwrap_or(Scalar::F32);
    let converts = context.host.offers(Feature::ScaledVertexFormats);
    let given = match context.state.attribute(location) {
        None => return Ok(Fetch::AsDeclared),
        Some(A::Disabled) => return Ok(Fetch::Default),
        Some(A::SignedScaled) if !converts => Fetch::Scaled(Scalar::I32),
        Some(A::UnsignedScaled) if !converts => Fetch::Scaled(Scalar::U32),
        Some(A::Int) => Fetch::Bits(Scalar::I32),
        Some(A::Uint) => Fetch::Bits(Scalar::U32),
        Some(A::Float | A::SignedScaled | A::UnsignedScaled) => Fetch::Bits(Scalar::F32),
    };
    let kind = |scalar: Scalar| (scalar.is_float(), scalar.is_integer() && scalar.is_signed());
    Ok(match given {
        Fetch::Bits(scalar) if kind(scalar) == kind(declared) => Fetch::AsDeclared,
        Fetch::Scaled(_) if declared == Scalar::F16 => given,
        _ if declared.bits() == 32 => given,
        _ => refuse!(
            Request,
            "the state gives attribute {location} another type than {} has, whose {}-bit components cannot take its bits",
            m.describe_global(global),
            declared.bits()
        ),
    })
}

/// The input for a scalar or vector at a location, unless nothing is fetched.
fn declare(m: &mut Module, old: &Global, ty: Type, location: u32, how: Fetch) -> Option<Value> {
    let ty = match how {
        Fetch::AsDeclared => ty,
        Fetch::Bits(scalar) | Fetch::Scaled(scalar) => ty.with_scalar(scalar),
        Fetch::Default => return None,
    };
    let varying = Varying { location: Some(location), ..old.varying };
    Some(m.add_global(m[old.value].name, ty, Global { varying, address: None, ..*old }))
}

fn read(m: &mut Module, input: Value, how: Fetch, ty: Type) -> Result<Value> {
    let fetched = m.load(input)?;
    let value = match how {
        Fetch::Scaled(_) => {
            m.convert(fetched, ty.scalar().filter(|it| it.is_float()).unwrap_or(Scalar::F32))?
        }
        _ => fetched,
    };
    m.bitcast(value, ty)
}

/// The components of (0, 0, 0, 1) from one on.
fn default(m: &mut Module, ty: Type, first: u32) -> Result<Value> {
    let one = match ty.scalar() {
        Some(Scalar::F16) => 0x3c00,
        Some(Scalar::F32) => 1f32.to_bits().into(),
        Some(Scalar::F64) => 1f64.to_bits(),
        _ => 1,
    };
    m.vector_from(ty.rows(), |m, lane| {
        Ok(m.literal(ty.component(), if first + lane == 3 { one } else { 0 }))
    })
}

/// Each column or element may have its own type, so they are fetched apart, into a variable.
fn gather(context: &mut Context<'_>, index: usize, first: u32) -> Result<()> {
    let old = context.m.globals[index];
    let mut ty = context.m.innermost(context.m.ty(old.value));
    if ty.is_matrix() {
        ty = context.m.part_type(ty, 0)?;
    }
    let (step, count) =
        (context.m.location_count(ty), context.m.location_count(context.m.ty(old.value)));
    if first.saturating_add(count) > ATTRIBUTES as u32 {
        refuse!(Limit, "{} is past the {ATTRIBUTES} attributes", context.m.describe_global(&old));
    }
    let mut parts = Vec::new();
    for location in (first..first + count).step_by(step as usize) {
        let how = fetch(context, &old, location)?;
        let input = declare(context.m, &old, ty, location, how);
        if let Some(input) = input.filter(|&input| context.m[input].name.is_some()) {
            let number = context.m.add_name(&parts.len().to_string());
            context.m[input].name = context.m.join_names(context.m[input].name, number);
        }
        parts.push((how, input));
    }
    context.m.globals[index].make_private();
    context.at_start(|m| {
        let mut next = parts.into_iter().map(|(how, input)| {
            move |m: &mut Module| match input {
                Some(input) => read(m, input, how, ty),
                None => default(m, ty, old.varying.component),
            }
        });
        let mut places = vec![old.value];
        while let Some(place) = places.pop() {
            if m.ty(place) != ty {
                for part in (0..m.part_count(m.ty(place)).unwrap_or(0)).rev() {
                    places.push(m.part(place, part)?);
                }
            } else if let Some(value) = next.next() {
                value(m).and_then(|value| m.store(place, value))?;
            }
        }
        Ok(())
    })
}

/// Three or four 64-bit components take two locations on Vulkan, and one in OpenGL's vertex inputs.
fn report_closer_locations(context: &mut Context<'_>, global: &Global) {
    let (m, host) = (&*context.m, context.host);
    let inner = m.innermost(m.ty(global.value));
    let is_long = inner.bits() == 64 && inner.rows() > 2;
    if is_long
        && !host.is_vulkan()
        && m.dialect != Dialect::OpenGl
        && m.traits(inner).kinds & wide::missing_kinds(host) == 0
    {
        let message = format!(
            "OpenGL gives each element or column of {} one location, where Vulkan gives two",
            m.describe_global(global)
        );
        context.report(Code::LocationMoved, message);
    }
}
