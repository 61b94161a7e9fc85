//! Gives subgroup operations the forms that the host has. More OpenGL drivers have the ARB ones, so
//! they are used where they can say everything that the shader does. What the host has no form for
//! is first made of ballots and reads of other lanes.

mod arb;
mod loops;
mod numbering;
mod simpler;

use super::{Context, freeze};
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host, Quirk};
use crate::ir::{Builtin, Edit, Module, Op, Scalar, Type, Value};

pub(super) use arb::{MOST_ARB_LANES, mask_as_words};

fn is_khr(op: Op) -> bool {
    op.is_subgroup() && op < Op::ArbVoteAll
}

/// The type that an operation works on.
fn operand_type(m: &Module, args: &[Value]) -> Type {
    args.first().map_or(Type::BOOL, |&first| m.ty(first))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Khr,
    Arb,
}

impl Family {
    /// The host has this family's form of an operation.
    fn has(self, host: &Host, op: Op, ty: Type) -> bool {
        match self {
            Self::Arb => arb::has_form(host, op, ty),
            Self::Khr => op.row().extension.is_none_or(|it| host.has(it)) && takes_type(host, ty),
        }
    }

    fn has_all(self, context: &Context<'_>) -> bool {
        let (m, host) = (&*context.m, context.host);
        let has_builtin = |builtin: Builtin| match (self, arb::builtin(builtin)) {
            (_, Some(same)) if same == builtin => true,
            (Self::Arb, other) => other.is_some_and(|it| arb::has_builtin(host, it)),
            (Self::Khr, _) => builtin.row().extension.is_none_or(|it| host.has(it)),
        };
        let has_operation = |value: Value| {
            !is_khr(m[value].op) || self.has(host, m[value].op, operand_type(m, m.args(value)))
        };
        builtins(context).all(has_builtin) && m.all_code().all(has_operation)
    }
}

/// KHR's operations take it, as it is or once `widen` has made it 32 bits wide.
fn takes_type(host: &Host, ty: Type) -> bool {
    let (of_type, of_operations) = match ty.scalar() {
        Some(Scalar::I8 | Scalar::U8) => (Extension::Int8, Extension::SubgroupInt8),
        Some(Scalar::I16 | Scalar::U16) => (Extension::Int16, Extension::SubgroupInt16),
        Some(Scalar::F16) => (Extension::Float16, Extension::SubgroupFloat16),
        Some(Scalar::I64 | Scalar::U64) => return host.has(Extension::SubgroupInt64),
        Some(Scalar::F64) => return host.offers(Feature::Float64),
        _ => return true,
    };
    !host.has(of_type) || host.has(of_operations)
}

fn builtins<'a>(context: &'a Context<'_>) -> impl Iterator<Item = Builtin> + 'a {
    context.used_globals().filter_map(|global| global.varying.builtin)
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let has_operations = context.m.may_use_between(Op::SubgroupBarrier, Op::ClusteredXor);
    if !has_operations && builtins(context).all(|builtin| arb::builtin(builtin) == Some(builtin)) {
        return Ok(());
    }
    if context.m.may_use(Op::Specialization) {
        fix_cluster_sizes(context)?;
    }
    let host = context.host;
    let family = match [Family::Arb, Family::Khr].into_iter().find(|it| it.has_all(context)) {
        Some(family) => family,
        None => {
            let khr = [Extension::SubgroupBallot, Extension::SubgroupShuffle];
            let prefers_arb = arb::has_ballot(host) && !khr.into_iter().all(|it| host.has(it));
            let family = if prefers_arb { Family::Arb } else { Family::Khr };
            if prefers_arb {
                numbering::run(context)?;
            }
            simpler::run(context, family)?;
            family
        }
    };
    if family == Family::Arb {
        return arb::run(context);
    }
    let compares_bits = host.suffers(Quirk::VotesOnBitsOfFloats);
    context.rewrite(|m, value| match m[value].op {
        Op::VoteEqual if compares_bits && m.ty(m.arg(value, 0)).is_float() => {
            let leader = m.op(Op::BroadcastFirst, &[m.arg(value, 0)])?;
            let same = all_equal(m, m.arg(value, 0), leader)?;
            m.op(Op::VoteAll, &[same]).map(Edit::Replace)
        }
        _ => constant_lanes(m, value),
    })
}

/// glslang takes no specialisation constant for one.
fn fix_cluster_sizes(context: &mut Context<'_>) -> Result<()> {
    let mut open = Vec::new();
    context.rewrite(|m, value| {
        let is_clustered = (Op::ClusteredAdd..=Op::ClusteredXor).contains(&m[value].op);
        if is_clustered && !m[m.arg(value, 1)].is_literal() {
            let size = m.evaluate(m.arg(value, 1))?;
            if !size.is_power_of_two() {
                refuse!(
                    Request,
                    "the specialisation gives a cluster {size} lanes, no power of two"
                );
            }
            open.push(m.arg(value, 1));
            let size = m.uint(size as u32);
            m.set_arg(value, 1, size);
        }
        Ok(Edit::Keep)
    })?;
    if !open.is_empty() {
        context.mark_changed();
    }
    if context.host.is_vulkan() {
        freeze::fix(context, open, "sizes a cluster of lanes");
    }
    Ok(())
}

fn all_equal(m: &mut Module, a: Value, b: Value) -> Result<Value> {
    let same = m.op(Op::Equal, &[a, b])?;
    if m.ty(same).is_vector() { m.op(Op::All, &[same]) } else { Ok(same) }
}

/// KHR's broadcasts take only a constant lane.
fn constant_lanes(m: &mut Module, value: Value) -> Result<Edit> {
    match (m[value].op, m.args(value)) {
        (Op::Broadcast, &[source, lane]) if !m[lane].is_constant() => {
            m.op(Op::Shuffle, &[source, lane]).map(Edit::Replace)
        }
        (Op::QuadBroadcast, &[source, lane]) if !m[lane].is_constant() => {
            let from = |m: &mut Module, corner| {
                let corner = m.uint(corner);
                m.op(Op::QuadBroadcast, &[source, corner])
            };
            let mut chosen = from(m, 3)?;
            for corner in (0..3).rev() {
                let (candidate, matches) =
                    (from(m, corner)?, m.op_with(Op::Equal, lane, corner.into())?);
                chosen = m.select(matches, candidate, chosen)?;
            }
            Ok(Edit::Replace(chosen))
        }
        _ => Ok(Edit::Keep),
    }
}
