//! Finds locations between the tessellation stages: for a patch's varyings, which a source may count
//! apart from the vertices', and for built-ins that the host loses on the way.

use super::outputs::write_by_stores;
use super::places::{first_word, location_bits, locations_of};
use super::survey::{DISTANCES, declared};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, refuse};
use crate::host::Quirk;
use crate::ir::{Builtin, Global, Qualifiers, Storage, Type, Varying};
use crate::link::{BUILTIN_WORDS, LINKED_LOCATIONS, Move};
use crate::passes::{Context, constant_indices};

/// Where the built-ins go if that is free, so that stages which are translated apart agree.
const USUAL: [(Builtin, &str, u32, u32); 4] = [
    (Builtin::Position, "position", 29, 1),
    (Builtin::PointSize, "pointSize", 28, 1),
    (Builtin::ClipDistance, "clipDistances", 26, BUILTIN_WORDS / 4),
    (Builtin::CullDistance, "cullDistances", 24, BUILTIN_WORDS / 4),
];

/// The first of `count` free locations in a row, which are then taken.
pub(super) fn take_free(context: &Context<'_>, taken: &mut u64, count: u32) -> Result<u32> {
    let is_free = |&first: &u32| location_bits(first..first + count) & *taken == 0;
    let Some(first) = (0..=LINKED_LOCATIONS.saturating_sub(count)).find(is_free) else {
        refuse!(Limit, "the {} shader has no {count} free locations left", context.stage())
    };
    *taken |= location_bits(first..first + count);
    Ok(first)
}

fn between_stages(stage: Stage) -> Option<Storage> {
    match stage {
        Stage::TessellationControl => Some(Storage::Output),
        Stage::TessellationEvaluation => Some(Storage::Input),
        _ => None,
    }
}

/// Decides which varyings move. An evaluation shader does so before its neighbours change it, so
/// that the answer is the same whichever of them it knows, and a control shader follows it.
pub(super) fn plan(context: &mut Context<'_>) -> Result<()> {
    let Some(storage) = between_stages(context.stage()) else { return Ok(()) };
    let (m, request) = (&*context.m, context.request);
    let next = request.next.as_deref().filter(|_| storage == Storage::Output);
    let is_patch = |global: &Global| global.varying.qualifiers.contains(Qualifiers::PATCH);
    let locations = |of_patch: bool| {
        let varyings = declared(context, storage).filter(|it| is_patch(it) == of_patch);
        varyings.fold(0, |all, it| all | locations_of(m, it))
    };
    let mut moves = next.map_or(Vec::new(), |next| next.moves.clone());
    let of_vertices = locations(false);
    let mut taken = moves
        .iter()
        .fold(of_vertices | locations(true), |all, it| all | location_bits(it.locations.clone()));
    let mut is_in_doubt = false;
    for global in declared(context, storage) {
        let Some(word) = first_word(m, global) else { continue };
        let usual = USUAL.iter().find(|row| global.varying.builtin == Some(row.0));
        let (count, usual) = match usual {
            _ if moves.iter().any(|it| it.word == word) => continue,
            Some(&(builtin, _, first, count)) if must_be_generic(context, global, builtin) => {
                (count, Some(first).filter(|_| location_bits(first..first + count) & taken == 0))
            }
            None if is_patch(global) && locations_of(m, global) & of_vertices != 0 => {
                (m.location_count(m.vertex_type(global)), None)
            }
            _ => continue,
        };
        let first = usual.map_or_else(|| take_free(context, &mut taken, count), Ok)?;
        taken |= location_bits(first..first + count);
        is_in_doubt |= usual.is_none();
        moves.push(Move { word, locations: first..first + count });
    }
    let neighbour = if storage == Storage::Output { &request.next } else { &request.previous };
    if is_in_doubt && neighbour.is_none() {
        let message = "a varying between the tessellation stages has moved to a free location; \
                       link the two, or give each the other's interface, so that they agree";
        context.report(Code::LocationMoved, message);
    }
    context.scratch.neighbours.moves = moves;
    Ok(())
}

fn must_be_generic(context: &Context<'_>, global: &Global, builtin: Builtin) -> bool {
    // Distances that a control shader keeps for itself would make its `gl_PerVertex` differ.
    let is_private = |next: &crate::Interface| {
        let index = DISTANCES.iter().position(|&it| it == builtin);
        global.storage == Storage::Output && index.is_some_and(|it| next.input_distances[it] == 0)
    };
    let host = context.host;
    let is_compared = host.suffers(Quirk::ComparesUnsizedDistances) && !host.redeclares_per_vertex;
    context.is_used(global)
        && (host.suffers(Quirk::LosesBuiltinsInTessellation)
            || is_compared && DISTANCES.contains(&builtin)
            || context.request.next.as_deref().is_some_and(is_private))
}

pub(super) fn apply(context: &mut Context<'_>) -> Result<()> {
    let Some(storage) = between_stages(context.stage()) else { return Ok(()) };
    for index in 0..context.m.globals.len() {
        let global = context.m.globals[index];
        let word = first_word(context.m, &global).filter(|_| global.storage == storage);
        let moves = &context.scratch.neighbours.moves;
        let Some(to) = moves.iter().find(|it| Some(it.word) == word) else { continue };
        let varying =
            Varying { builtin: None, location: Some(to.locations.start), ..global.varying };
        if let Some(usual) = USUAL.iter().find(|row| global.varying.builtin == Some(row.0)) {
            if !context.is_used(&global) {
                continue;
            }
            context.m[global.value].name = context.m.add_name(usual.1);
            if DISTANCES.contains(&usual.0) {
                pack_distances(context, &global, varying)?;
                continue;
            }
        }
        context.m.globals[index].varying = varying;
    }
    Ok(())
}

/// Four to a location, each in a vector of its own: its type is then the same in every stage, and
/// NVIDIA's OpenGL loses the location of an array that no input matches.
fn pack_distances(context: &mut Context<'_>, array: &Global, varying: Varying) -> Result<()> {
    write_by_stores(context, &[*array])?;
    constant_indices::run(context, &|_, global, _| global.value == array.value)?;
    let m = &mut *context.m;
    let Some((_, vertices)) = m.as_array(m.ty(array.value)).filter(|_| array.is_arrayed()) else {
        return Ok(());
    };
    let ty = m.array_type(Type::VEC4, vertices)?;
    let rows = [0, 1].map(|row| {
        let name = m.add_name(&format!("{}{row}", m.name_of(array.value)));
        let varying = Varying { location: varying.location.map(|first| first + row), ..varying };
        m.add_global(name, ty, Global { varying, is_interface: false, address: None, ..*array })
    });
    m.as_global_mut(array.value).into_iter().for_each(Global::make_private);
    context.move_places(|m, place| match *m.args(place) {
        [root, vertex, index] if root == array.value => {
            let index = m.literal_bits(index).unwrap_or(0) as usize;
            let lane = m.int(index as i32 % 4);
            m.access(rows[index / 4 % 2], &[vertex, lane]).map(Some)
        }
        _ => Ok(None),
    })?;
    context.prune()
}
