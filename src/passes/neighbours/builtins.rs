//! The built-in outputs that the next stage reads: each is written, and is as long as its input.

use super::outputs::{add_output, fill, for_each_vertex, write_by_stores};
use super::places::words_of;
use super::survey::{DISTANCES, builtin_in_use, declared, length, passed_through};
use crate::error::Result;
use crate::ir::{Builtin, Global, Length, Name, Storage, Type, Varying};
use crate::link::Words;
use crate::passes::Context;
use crate::{Interface, Stage};

/// The words that must keep their values, whatever the next stage's code reads.
pub(super) fn consumed(next: &Interface) -> Words {
    use Builtin::*;
    // The stage before a passthrough shader may be the one that finishes the vertex.
    if next.stage == Stage::Fragment || next.passthrough.is_some() {
        Words::of_builtins(&[Position, PointSize, ClipDistance, CullDistance, Layer, ViewportIndex])
    } else {
        Words::NONE
    }
}

/// Gives an array of distances at least this length.
pub(super) fn lengthen(context: &mut Context<'_>, array: &Global, least: u32) -> Result<()> {
    if length(context.m, array) >= least || words_of(context.m, array).is_empty() {
        return Ok(());
    }
    write_by_stores(context, &[*array])?;
    let m = &mut *context.m;
    let mut ty = m.array_type(Type::FLOAT, Length::Fixed(least))?;
    if let Some((_, vertices)) = m.as_array(m.ty(array.value)).filter(|_| array.is_arrayed()) {
        ty = m.array_type(ty, vertices)?;
    }
    let longer = m.add_global(Name::NONE, ty, Global { address: None, ..*array });
    m.as_global_mut(array.value).into_iter().for_each(Global::make_private);
    context.move_places(|m, place| {
        (m.root(place) == array.value).then(|| m.reroot(place, 0, longer)).transpose()
    })?;
    context.prune()
}

/// The output for a built-in, declared if there is none. Distances have a `length`.
pub(super) fn output(context: &mut Context<'_>, builtin: Builtin, length: u32) -> Result<Global> {
    let is_it = |global: &&Global| global.varying.builtin == Some(builtin);
    let find = |context: &Context<'_>| {
        let unused = || declared(context, Storage::Output).find(is_it).copied();
        builtin_in_use(context, Storage::Output, builtin).or_else(unused)
    };
    match find(context) {
        Some(own) => lengthen(context, &own, length)?,
        None => {
            let (m, row) = (&mut *context.m, builtin.row());
            let ty =
                if row.is_array { m.array_type(row.ty, Length::Fixed(length))? } else { row.ty };
            add_output(
                m,
                Name::NONE,
                ty,
                Varying { builtin: Some(builtin), ..Varying::default() },
            )?;
        }
    }
    Ok(find(context).unwrap_or_default())
}

pub(super) fn supply(context: &mut Context<'_>, next: &Interface) -> Result<()> {
    let native = passed_through(context);
    let is_read = |builtin| (Words::of_builtins(&[builtin]) - native).meets(next.read);
    let mut outputs = Vec::new();
    for builtin in [Builtin::Position, Builtin::PointSize].into_iter().filter(|&it| is_read(it)) {
        outputs.push(output(context, builtin, 0)?);
    }
    for (builtin, length) in DISTANCES.into_iter().zip(next.input_distances) {
        if length > 0 && !Words::of_builtins(&[builtin]).meets(native) {
            outputs.push(output(context, builtin, length)?);
        }
    }
    // The rasteriser clips by every element.
    let distances = Words::of_builtins(&DISTANCES) & consumed(next);
    fill(context, &outputs, next.read | distances)?;

    // Behind a geometry shader, the primitive has no number but the one that it is given.
    let id = Builtin::PrimitiveId;
    if context.stage() == Stage::Geometry
        && is_read(id)
        && builtin_in_use(context, Storage::Output, id).is_none()
    {
        let output = output(context, id, 0)?.value;
        for_each_vertex(context, |m| {
            let number = m.load_builtin(id).and_then(|it| m.bitcast(it, m.ty(output)))?;
            m.store(output, number).map(drop)
        })?;
    }
    context.prune()
}
