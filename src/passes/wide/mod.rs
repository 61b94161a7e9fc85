//! 64-bit types on hosts that lack them: an integer becomes two words, and a double a float.
//! Memory and varyings keep their bytes. Atomics of any missing width become those of words.

mod arithmetic;
mod atomics;
mod constants;
mod doubles;
mod pairs;
mod scans;
mod varyings;

use super::Context;
use crate::error::{Result, refuse};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{Inst, Module, Scalar, Type, Value};

pub(super) use atomics::{run as early, split as split_atomic};

const INTEGERS: u16 = Scalar::mask(&[Scalar::I64, Scalar::U64]);
const DOUBLES: u16 = Scalar::F64.bit();

/// The mask of the 64-bit scalars that a host does not have.
pub(super) fn missing_kinds(host: &Host) -> u16 {
    let has_integers = host.has(Extension::Int64) || host.has(Extension::ArbInt64);
    let integers = if has_integers { 0 } else { INTEGERS };
    integers | if host.offers(Feature::Float64) { 0 } else { DOUBLES }
}

/// A block of this type would get another layout, so it has to be declared as words. A lone
/// integer lies where two words do.
pub(super) fn changes_layout(m: &Module, ty: Type, missing: u16) -> bool {
    let (kinds, inner) = (m.traits(ty).kinds & missing, m.innermost(ty));
    let in_members = || m.members_of(inner).iter().any(|it| changes_layout(m, it.ty, missing));
    kinds & DOUBLES != 0 || kinds != 0 && (inner.is_vector() || in_members())
}

pub(super) fn late(context: &mut Context<'_>) -> Result<()> {
    let missing = missing_kinds(context.host);
    if context.m.scalars_seen & missing == 0 {
        return Ok(());
    }
    check_helpers(context.m, missing)?;
    varyings::run(context, missing)?;
    context.prune()?;
    if is_in_use(context, missing & DOUBLES) {
        doubles::run(context)?;
        context.prune()?;
    }
    if is_in_use(context, missing & INTEGERS) { pairs::run(context) } else { Ok(()) }
}

fn is_in_use(context: &Context<'_>, kinds: u16) -> bool {
    let m = &*context.m;
    let has_kinds = |&value: &Value| m.traits(m.ty(value)).kinds & kinds != 0;
    m.scalars_seen & kinds != 0
        && (m.all_code().any(|value| has_kinds(&value))
            || super::retype::live_operands(context).iter().any(has_kinds)
            || m.order.iter().any(|&function| m.params(function).iter().any(has_kinds))
            || m.pointees.iter().any(|pointee| m.traits(pointee.ty).kinds & kinds != 0))
}

fn check_helpers(m: &Module, missing: u16) -> Result<()> {
    for call in m.all_code().filter(|&value| m[value].op.calls_helper()) {
        let mut types = m.args(call).iter().chain([&call]).map(|&value| m.ty(value));
        if let Some(ty) = types.find(|&ty| m.traits(ty).kinds & missing != 0) {
            let (name, ty) = (m.called_helper(call).name(), m.describe(ty));
            refuse!(Unsupported, "the helper {name} takes or gives {ty}, which the host lacks");
        }
    }
    Ok(())
}

/// The instructions as they were before their types changed and their operands were replaced.
struct Before {
    insts: Vec<Inst>,
    operands: Vec<Value>,
}

impl Before {
    fn of(m: &Module) -> Self {
        Self { insts: m.insts.clone(), operands: m.operands.clone() }
    }

    fn ty(&self, value: Value) -> Type {
        self.insts[value.index()].ty
    }

    fn args(&self, value: Value) -> &[Value] {
        let inst = &self.insts[value.index()];
        &self.operands[inst.first_arg as usize..][..inst.arg_count.into()]
    }
}

/// The words of a 64-bit constant.
fn literal_words(m: &mut Module, bits: u64) -> Result<Value> {
    let words = [m.uint(bits as u32), m.uint((bits >> 32) as u32)];
    m.construct(Type::UVEC2, &words)
}
