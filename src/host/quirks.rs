//! Faults of drivers that the text can steer clear of, each named for its symptom.

use super::flags::flags;

flags! {
    Quirk in Quirks {
        /// Stores to a redeclared `gl_Position` are not captured (Mesa 22.3's OpenGL).
        IgnoresCaptureOfBuiltins "ignores_capture_of_builtins",
        /// A load of shared memory is moved past `barrier()` alone (Mesa 22.3's OpenGL).
        MovesLoadsPastBarriers "moves_loads_past_barriers",
        /// A store is dropped for a later one, though a `discard` lies between (Mesa 22.3's OpenGL).
        DropsStoresBeforeDiscard "drops_stores_before_discard",
        /// The same, though an atomic on the place lies between (Mesa 22.3's OpenGL).
        DropsStoresBeforeAtomics "drops_stores_before_atomics",
        /// Lanes that leave a loop early get values of the others' later passes (Mesa 22.3's llvmpipe).
        LosesValuesOfLastPass "loses_values_of_last_pass",
        /// An array's index is replaced by its next value, once that is computed (Mesa 22.3's llvmpipe).
        TakesNextIndex "takes_next_index",
        /// `umulExtended` and `imulExtended` go wrong with some constant factors (Mesa 22.3's OpenGL).
        MisfoldsWideProducts "misfolds_wide_products",
        /// `round`, `roundEven` and `trunc` of a double are wrong without AVX-512 (Mesa 22.3's llvmpipe).
        MisroundsDoubles "misrounds_doubles",
        /// `int64_t(x) < 0` is false for a negative `int` (Mesa 22.3).
        MiscomparesExtendedIntegers "miscompares_extended_integers",
        /// Results go wrong from about 80 levels of nested statements (Mesa 22.3's llvmpipe).
        MiscompilesDeepNesting "miscompiles_deep_nesting",
        /// Stores and atomics through a storage block's instance name get lost (NVIDIA 580's OpenGL).
        LosesStoresThroughInstances "loses_stores_through_instances",
        /// `subgroupAllEqual` tells 0 from -0 (NVIDIA 580's OpenGL).
        VotesOnBitsOfFloats "votes_on_bits_of_floats",
        /// An output that is never written is not there to link with (NVIDIA 580's OpenGL).
        DropsUnwrittenOutputs "drops_unwritten_outputs",
        /// A passthrough geometry shader does not link (NVIDIA 580's OpenGL, in the core profile).
        RejectsPassthrough "rejects_passthrough",
        /// The tessellation stages do not link unless their last clip and cull distances in use are
        /// the same, where `gl_PerVertex` is not redeclared (Mesa 22.3's OpenGL).
        ComparesUnsizedDistances "compares_unsized_distances",
        /// A store with a run-time index to an array of outputs that the code also reads does not
        /// compile (NVIDIA 580's OpenGL).
        RejectsIndexedOutputsThatAreRead "rejects_indexed_outputs_that_are_read",
        /// A store to a clip distance with a run-time index does not replace an earlier one with a
        /// constant index (NVIDIA 580).
        KeepsStaleDistances "keeps_stale_distances",
        /// `length()` is that of an empty buffer if nothing else uses the block (NVIDIA 580's OpenGL).
        MeasuresUnusedBuffersAsEmpty "measures_unused_buffers_as_empty",
        /// `do … while (i < 4 && c)` tests `c` before the first pass too (NVIDIA 580's OpenGL).
        SkipsFirstPass "skips_first_pass",
        /// A run-time index into a variable or a constant of 64-bit numbers loses words, or does
        /// not compile (NVIDIA 580's OpenGL; for vectors of integers also Mesa 22.3's).
        MisindexesWideArrays "misindexes_wide_arrays",
        /// The third and fourth components of a 64-bit vector in shared memory are wrong (NVIDIA
        /// 580's OpenGL).
        MisplacesWideSharedVectors "misplaces_wide_shared_vectors",
        /// A row-major matrix is transposed in some copies, a store to one of its columns goes
        /// astray, and a struct is by row everywhere if it is in one block (NVIDIA 580's OpenGL).
        ConfusesRowsAndColumns "confuses_rows_and_columns",
        /// A store at a run-time index can get lost, if it is to a part of a variable's column, or to a
        /// component that is an `out` argument (NVIDIA 580's OpenGL).
        LosesIndexedStores "loses_indexed_stores",
        /// A struct from a coherent buffer does not compile as an argument (NVIDIA 580's OpenGL).
        RejectsCoherentArguments "rejects_coherent_arguments",
        /// `packDouble2x32` and `packUint2x32` are wrong for a negated vector, and for one that is
        /// made of Booleans (NVIDIA 580's OpenGL).
        MispacksNegatedWords "mispacks_negated_words",
        /// A global struct keeps its value as an `out` argument, if that value is another argument
        /// (NVIDIA 580's OpenGL).
        LosesResultsInGlobalStructs "loses_results_in_global_structs",
        /// A run-time index into a variable's array of one element goes astray (NVIDIA 580).
        MisindexesSingleElements "misindexes_single_elements",
        /// At the boundary between texels, a gather takes another one than sampling does.
        GathersOtherTexelAtBoundaries "gathers_other_texel_at_boundaries",
        /// Built-ins do not get from the control shader to the evaluation shader.
        LosesBuiltinsInTessellation "loses_builtins_in_tessellation",
        /// A colour target whose output is not declared gets undefined values.
        CorruptsUndeclaredTargets "corrupts_undeclared_targets",
        /// Float arithmetic is less exact than it has to be, unless a pragma says otherwise.
        LosesPrecisionToFastMath "loses_precision_to_fast_math",
        /// The assignment of a negated expression goes wrong.
        MiscompilesNegation "miscompiles_negation",
        /// The bits of a float from a uniform buffer change when they are cast to an integer.
        MiscastsConstantFloats "miscasts_constant_floats",
        /// A plain copy of a Boolean variable is optimised wrongly.
        MiscompilesBooleanCopies "miscompiles_boolean_copies",
        /// `(x << 16) + (x >> 16)` gives a wrong sum.
        MiscompilesSumOfSwappedHalves "miscompiles_sum_of_swapped_halves",
        /// A read of a uniform buffer past byte 0xFFFF does not give 0, despite robust access.
        ReadsPastConstantBuffers "reads_past_constant_buffers",
        /// `gl_FrontFacing` is inverted where it is used as a condition.
        FlipsFrontFacing "flips_front_facing",
        /// A `barrier()` that only some invocations reach never returns.
        HangsOnDivergentBarriers "hangs_on_divergent_barriers",
        /// A run-time index into a vector of a uniform buffer takes the wrong component.
        MisindexesConstantVectors "misindexes_constant_vectors",
        /// A fragment shader with both `precise` and a shadow sample does not compile.
        RejectsPreciseWithShadowSamples "rejects_precise_with_shadow_samples",
        /// `precise` makes a shader much slower.
        RunsPreciseSlowly "runs_precise_slowly",
        /// Code after a `demote` goes wrong.
        MiscompilesEarlyDemote "miscompiles_early_demote",
        /// `clamp` of floats gives wrong values.
        MiscompilesFloatClamp "miscompiles_float_clamp",
        /// A run-time index into a subgroup's mask or ballot takes the wrong word.
        MisindexesSubgroupMasks "misindexes_subgroup_masks",
        /// A row-major matrix of a uniform buffer is loaded as if it were column-major.
        MisloadsRowMajorMatrices "misloads_row_major_matrices",
    }
}

impl Quirks {
    /// Those that we have seen ourselves, so that portable text avoids them.
    pub fn seen_on(target: super::Target) -> Self {
        use Quirk::*;
        let opengl = [
            IgnoresCaptureOfBuiltins,
            MovesLoadsPastBarriers,
            DropsStoresBeforeDiscard,
            DropsStoresBeforeAtomics,
            LosesStoresThroughInstances,
            VotesOnBitsOfFloats,
            DropsUnwrittenOutputs,
            RejectsPassthrough,
            RejectsIndexedOutputsThatAreRead,
            ComparesUnsizedDistances,
            MisfoldsWideProducts,
            MeasuresUnusedBuffersAsEmpty,
            SkipsFirstPass,
            MisindexesWideArrays,
            MisplacesWideSharedVectors,
            ConfusesRowsAndColumns,
            LosesIndexedStores,
            RejectsCoherentArguments,
            MispacksNegatedWords,
            LosesResultsInGlobalStructs,
        ];
        let own = if target == super::Target::OpenGl { &opengl[..] } else { &[] };
        let both = [
            LosesValuesOfLastPass,
            TakesNextIndex,
            MisroundsDoubles,
            MiscomparesExtendedIntegers,
            MiscompilesDeepNesting,
            KeepsStaleDistances,
            MisindexesSingleElements,
        ];
        own.iter().copied().chain(both).collect()
    }
}
