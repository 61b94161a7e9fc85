//! The functions in `helpers-glsl/`, and which of them a shader needs.
//!
//! A helper is generic through placeholders. `genType` is the type of its first operand and
//! `genVector` the same in an overload for vectors; `genBool` has as many Booleans, and
//! `genOtherSign` the integers of the other sign. A helper that acts on `MEMORY` is declared once
//! for each place, whose indices become its first parameters.
//!
//! `#extension` and `#pragma helper` mean what they do in a user's file: see `docs/helpers.md`.

#[cfg(feature = "user-helpers")]
mod file;
#[cfg(all(test, feature = "user-helpers"))]
mod generate;
#[rustfmt::skip]
mod table;
mod user;

use std::ops::Range;

use super::types::plain_name;
use crate::error::{Result, refuse};
use crate::ir::{Module, Op, Scalar, Span, Type, Value};
use crate::limits::HELPER_INSTANCES;
pub(super) use table::HELPERS;
pub(super) use user::Included;

#[derive(Debug)]
pub(super) struct Helper {
    pub name: &'static str,
    pub file: &'static str,
    /// The lines of the file, from 0, of the comment above it and of its definition.
    pub comment: Range<usize>,
    pub lines: Range<usize>,
    /// The types of its parameters.
    pub params: &'static [&'static str],
    /// The functions that it calls, GLSL's own among them.
    pub calls: &'static [&'static str],
    /// Its parameters and variables.
    pub locals: &'static [&'static str],
    /// The extensions that it asks for, and whether it cannot do without each.
    pub extensions: &'static [(&'static str, bool)],
}

/// A helper as a shader declares it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Instance {
    pub helper: &'static Helper,
    pub ty: Type,
    /// One of the places that it acts on.
    pub place: Option<Value>,
    pub name: Span,
}

/// The names of the parameters that stand for a place's indices.
pub(super) const INDEX_NAMES: [&str; 8] = ["i0", "i1", "i2", "i3", "i4", "i5", "i6", "i7"];

impl Instance {
    /// The names inside it that would hide a global.
    pub fn hidden_names(&self) -> impl Iterator<Item = &'static str> {
        self.helper.locals.iter().copied().chain(INDEX_NAMES)
    }

    pub fn substitute(&self, word: &str) -> Option<&'static str> {
        Some(plain_name(match word {
            "genType" | "genVector" => self.ty,
            "genBool" => self.ty.with_scalar(Scalar::Bool),
            "genOtherSign" => self.ty.with_sign(!self.ty.is_signed()),
            _ => return None,
        }))
    }

    /// This is the function that an instruction calls to act on its place.
    pub fn acts_for(&self, m: &Module, name: &str, value: Value) -> bool {
        let (ty, place) = signature(m, value);
        let same_place = self.place.zip(place).is_some_and(|(own, it)| same_shape(m, own, it));
        same_place && self.helper.name == name && self.ty == ty
    }
}

impl Helper {
    fn is_generic(&self) -> bool {
        self.params.iter().any(|param| param.starts_with("gen"))
    }
}

/// The type that picks the overload, and the place that the instruction acts on.
fn signature(m: &Module, value: Value) -> (Type, Option<Value>) {
    let place = m[value].op.is_atomic().then(|| m.arg(value, 0));
    let first = m.args(value).get(usize::from(place.is_some()));
    (first.map_or(Type::VOID, |&first| m.ty(first)), place)
}

/// Calls `each` with the values that vary in a place: all but its root and its members.
pub(super) fn for_each_index(m: &Module, place: Value, each: &mut impl FnMut(Value)) {
    match m[place].op {
        Op::Texel => {
            for_each_index(m, m.arg(place, 0), each);
            m.args(place)[1..].iter().copied().for_each(each);
        }
        Op::Deref => each(m.arg(place, 0)),
        Op::Access => {
            for_each_index(m, m.arg(place, 0), each);
            m.steps(place)
                .filter(|&(holder, _)| !m.is_struct(holder))
                .for_each(|(_, index)| each(index));
        }
        _ => {}
    }
}

fn same_shape(m: &Module, a: Value, b: Value) -> bool {
    let members = |place| {
        m.steps(place).map(|(holder, index)| m.literal_bits(index).filter(|_| m.is_struct(holder)))
    };
    match m[a].op {
        op if op != m[b].op || m.is_non_uniform(a) != m.is_non_uniform(b) => false,
        Op::Deref => m.ty(m.arg(a, 0)) == m.ty(m.arg(b, 0)),
        Op::Texel | Op::Access => {
            same_shape(m, m.arg(a, 0), m.arg(b, 0)) && members(a).eq(members(b))
        }
        _ => a == b,
    }
}

/// Adds the helper that an instruction calls, after those that it calls in turn.
pub(super) fn include(
    instances: &mut Vec<Instance>,
    m: &Module,
    name: &str,
    value: Value,
) -> Result<()> {
    if instances.iter().any(|instance| instance.acts_for(m, name, value)) {
        return Ok(());
    }
    let (ty, place) = signature(m, value);
    let mut indices = 0;
    place.inspect(|&place| for_each_index(m, place, &mut |_| indices += 1));
    if indices > INDEX_NAMES.len() {
        refuse!(Limit, "an emulated atomic on a place with over {} indices", INDEX_NAMES.len());
    }
    add(instances, name, ty, place);
    if instances.len() > HELPER_INSTANCES {
        refuse!(Limit, "emulated atomics need more functions than the limit of {HELPER_INSTANCES}");
    }
    Ok(())
}

fn add(instances: &mut Vec<Instance>, name: &str, ty: Type, place: Option<Value>) {
    let overloads = || HELPERS.iter().filter(|helper| helper.name == name);
    let overload = |param: &str| overloads().find(|helper| helper.params.first() == Some(&param));
    let found = overload(plain_name(ty))
        .or_else(|| overload("genVector").filter(|_| ty.is_vector()))
        .or_else(|| overload("genType"))
        // A callee need not take its caller's type.
        .or_else(|| overloads().next());
    let Some(helper) = found else { return };
    let is_it =
        |it: &Instance| std::ptr::eq(it.helper, helper) && (it.ty == ty || !helper.is_generic());
    if place.is_none() && instances.iter().any(is_it) {
        return;
    }
    for &callee in helper.calls {
        // An overload for vectors calls the one for their components.
        add(instances, callee, if callee == name { ty.component() } else { ty }, None);
    }
    instances.push(Instance { helper, ty, place, name: Span::default() });
}
