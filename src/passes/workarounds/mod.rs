//! Steers clear of the faults of drivers. It comes after every pass that tidies expressions, so that
//! none puts a faulty form back.

mod barriers;
mod constant_buffers;
mod distances;
mod expressions;
mod overwritten_stores;
mod precision;
mod stepped_indices;
mod vector_indices;
mod wide_tables;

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
    (&[Quirk::MisindexesConstantVectors], vector_indices::of_constants),
    (&[Quirk::MisindexesSubgroupMasks], vector_indices::of_masks),
    (&[Quirk::KeepsStaleDistances], distances::spell_out_indices),
    (&[Quirk::TakesNextIndex], stepped_indices::clamp),
    (&[Quirk::MisfoldsWideProducts], expressions::wide_products),
    (&[Quirk::FlipsFrontFacing], expressions::front_facing),
    (&[Quirk::MiscompilesNegation], expressions::negation),
    (&[Quirk::MiscompilesFloatClamp], expressions::float_clamp),
    (&[Quirk::MiscompilesSumOfSwappedHalves], expressions::sum_of_halves),
];

pub(super) fn late(context: &mut Context<'_>) -> Result<()> {
    wide_tables::as_words(context)?;
    for (quirks, workaround) in WORKAROUNDS {
        if quirks.iter().any(|&quirk| context.host.suffers(quirk)) {
            context.prune()?;
            workaround(context)?;
        }
    }
    match context.host.is_vulkan() {
        true => expressions::aggregate_selections(context),
        false => expressions::wide_vector_shifts(context),
    }
}
