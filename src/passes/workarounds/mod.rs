//! Steers clear of the faults of drivers. `late` comes after every pass that tidies expressions, so that
//! none puts a faulty form back.

mod barriers;
mod buffer_lengths;
mod coherent_structs;
mod constant_buffers;
mod distances;
mod do_loops;
mod double_rounding;
mod expressions;
mod indexed_stores;
mod narrow_capabilities;
mod negated_words;
mod overwritten_stores;
mod precision;
mod row_major;
mod row_major_structs;
mod single_elements;
mod stepped_indices;
mod struct_arguments;
mod vector_indices;
mod wide_arrays;
mod wide_integers;
mod wide_shared;

use super::Context;
use crate::error::Result;
use crate::host::Quirk;

/// One that leaves a form which another avoids comes before it.
const WORKAROUNDS: &[(&[Quirk], super::Pass)] = &[
    (&[Quirk::HangsOnDivergentBarriers], barriers::drop_divergent),
    (&[Quirk::DropsStoresBeforeDiscard], overwritten_stores::fence_discards),
    (&[Quirk::DropsStoresBeforeAtomics], overwritten_stores::fence_atomics),
    (&[Quirk::RunsPreciseSlowly, Quirk::RejectsPreciseWithShadowSamples], precision::drop_precise),
    (&[Quirk::ReadsPastConstantBuffers], constant_buffers::check_bounds),
    (&[Quirk::MiscastsConstantFloats, Quirk::MisloadsRowMajorMatrices], constant_buffers::as_words),
    (&[Quirk::MeasuresUnusedBuffersAsEmpty], buffer_lengths::of_idle_blocks),
    (&[Quirk::RejectsCoherentArguments], coherent_structs::load_by_members),
    (&[Quirk::LosesResultsInGlobalStructs], struct_arguments::return_in_locals),
    (&[Quirk::ConfusesRowsAndColumns], row_major::avoid),
    (&[Quirk::MisplacesWideSharedVectors], wide_shared::as_words),
    (&[Quirk::MisindexesWideArrays], wide_arrays::avoid_indices),
    (&[Quirk::LosesIndexedStores], indexed_stores::avoid),
    (&[Quirk::MisindexesSingleElements], single_elements::drop_indices),
    (&[Quirk::MisindexesConstantVectors], vector_indices::of_constants),
    (&[Quirk::MisindexesSubgroupMasks], vector_indices::of_masks),
    (&[Quirk::KeepsStaleDistances], distances::spell_out_indices),
    (&[Quirk::TakesNextIndex], stepped_indices::clamp),
    (&[Quirk::MisfoldsWideProducts], expressions::wide_products),
    (&[Quirk::MiscomparesExtendedIntegers], wide_integers::hide_extensions),
    (&[Quirk::MisroundsDoubles], double_rounding::choose_neighbour),
    (&[Quirk::FlipsFrontFacing], expressions::front_facing),
    (&[Quirk::MiscompilesNegation], expressions::negation),
    (&[Quirk::MispacksNegatedWords], negated_words::shield),
    (&[Quirk::MiscompilesFloatClamp], expressions::float_clamp),
    (&[Quirk::MiscompilesSumOfSwappedHalves], expressions::sum_of_halves),
];

/// Before any pass adds code of the same kind.
pub(super) fn early(context: &mut Context<'_>) -> Result<()> {
    match context.host.suffers(Quirk::MeasuresUnusedBuffersAsEmpty) {
        true => buffer_lengths::of_source(context),
        false => Ok(()),
    }
}

pub(super) fn late(context: &mut Context<'_>) -> Result<()> {
    for (quirks, workaround) in WORKAROUNDS {
        if quirks.iter().any(|&quirk| context.host.suffers(quirk)) {
            context.prune()?;
            workaround(context)?;
        }
    }
    // OpenGL's text may go through glslang too.
    expressions::precise_struct_arrays(context)?;
    if context.host.is_vulkan() {
        narrow_capabilities::name_results(context);
        return expressions::aggregate_selections(context);
    }
    single_elements::store_rows(context)?;
    wide_integers::for_opengl(context)?;
    expressions::constant_halves(context)?;
    expressions::scaled_zeros(context)
}

/// The loops have their last form only after `exits` and `loop_results`.
pub(super) fn last(context: &mut Context<'_>) -> Result<()> {
    if context.host.suffers(Quirk::SkipsFirstPass) {
        do_loops::name_conjunctions(context.m);
    }
    Ok(())
}
