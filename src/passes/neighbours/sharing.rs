//! Makes one vector of the inputs that share a location. NVIDIA's OpenGL compares each of them with
//! the first output at that location, whatever their components.

use super::places::{locations_of, word_at};
use super::survey::{declared, is_passed_through};
use crate::Interface;
use crate::error::Result;
use crate::ir::{Edit, Global, Lanes, Module, Op, Qualifiers, Storage, Varying};
use crate::passes::{Context, constant_indices};

pub(super) fn merge_inputs(context: &mut Context<'_>, previous: &Interface) -> Result<()> {
    let is_patch = |global: &Global| global.varying.qualifiers.contains(Qualifiers::PATCH);
    let inputs = Vec::from_iter(declared(context, Storage::Input).copied());
    for input in &inputs {
        let m = &*context.m;
        let shares = |other: &&Global| {
            is_patch(other) == is_patch(input)
                && locations_of(m, other) & locations_of(m, input) != 0
        };
        let group = Vec::from_iter(inputs.iter().filter(shares).copied());
        let fits = |other: &Global| {
            let (ty, own) = (m.vertex_type(other), m.vertex_type(input));
            ty.is_scalar_or_vector()
                && (ty.bits(), ty.is_float()) == (32, own.is_float())
                && other.varying.qualifiers == input.varying.qualifiers
                && !is_passed_through(other)
        };
        // A passthrough shader splits a location of which it reads more than this stage does.
        let at = input.varying.location.filter(|_| previous.passthrough.is_some());
        let passed = previous.outputs.iter().filter(|it| Some(it.locations().start) == at);
        let is_shared = group.len() > 1 || passed.clone().count() > 1;
        if is_shared && group[0].value == input.value && group.iter().all(fits) {
            let own = group.iter().map(|it| it.varying.component + m.vertex_type(it).rows());
            let ends = own.chain(passed.map(|it| it.component() + it.component_count()));
            merge(context, &group, ends.max().unwrap_or(1))?;
        }
    }
    Ok(())
}

fn merge(context: &mut Context<'_>, group: &[Global], rows: u32) -> Result<()> {
    let is_member = |global: &Global| group.iter().any(|it| it.value == global.value);
    constant_indices::run(context, &|_, global, _| is_member(global))?;
    let (m, first) = (&mut *context.m, group[0]);
    let ty = m.vertex_type(&first).with_rows(rows);
    let ty = m.with_innermost(m.ty(first.value), ty)?;
    let name =
        group[1..].iter().fold(m[first.value].name, |all, it| m.join_names(all, m[it.value].name));
    let varying = Varying { component: 0, ..first.varying };
    let merged = m.add_global(name, ty, Global { varying, semantic: None, ..first });
    context.rewrite(|m: &mut Module, value| {
        let reads = m[value].op == Op::Load || m[value].op.is_interpolation();
        let place =
            reads.then(|| m.arg(value, 0)).filter(|&it| m.global_of(it).is_some_and(is_member));
        let Some((place, word)) = place.and_then(|it| Some((it, word_at(m, it)?))) else {
            return Ok(Edit::Keep);
        };
        let (vertex, mut args) = (m.path(place).first().copied(), m.args(value).to_vec());
        args[0] = m.access(merged, vertex.filter(|_| first.is_arrayed()).as_slice())?;
        let (ty, whole) = (m.ty(value), m.op(m[value].op, &args)?);
        let own = m.swizzle(whole, Lanes::range(word % 4, word % 4 + ty.rows()))?;
        m.bitcast(own, ty).map(Edit::Replace)
    })?;
    context.prune()
}
