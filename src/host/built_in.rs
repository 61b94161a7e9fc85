//! The hosts that have a name.

use super::driver::SUBGROUP_OPERATIONS;
use super::{Feature, Host, Limits, Quirk, Target, probed};
use crate::extension::{Extension, Extensions};

const OPENGL_CORE: &str = "opengl-4.5";
const VULKAN_CORE: &str = "vulkan-1.1";

type Make = fn() -> Host;

pub(super) const HOSTS: &[(&str, Make)] = &[
    ("portable-opengl", || Host::portable(Target::OpenGl)),
    ("portable-vulkan", || Host::portable(Target::Vulkan)),
    (OPENGL_CORE, opengl_core),
    (VULKAN_CORE, vulkan_core),
    ("llvmpipe", llvmpipe),
    ("lavapipe", lavapipe),
    ("nvidia-opengl", nvidia_opengl),
    ("nvidia-vulkan", nvidia_vulkan),
];

/// A driver's host has the portable host's workarounds, less those for the other maker's faults.
const MESA_ONLY: &[Quirk] = &[
    Quirk::IgnoresCaptureOfBuiltins,
    Quirk::MovesLoadsPastBarriers,
    Quirk::DropsStoresBeforeDiscard,
    Quirk::DropsStoresBeforeAtomics,
    Quirk::LosesValuesOfLastPass,
    Quirk::TakesNextIndex,
    Quirk::MisroundsDoubles,
    Quirk::MiscomparesExtendedIntegers,
    Quirk::MiscompilesDeepNesting,
    Quirk::ComparesUnsizedDistances,
    Quirk::MisfoldsWideProducts,
];
const NVIDIA_ONLY: &[Quirk] = &[
    Quirk::LosesStoresThroughInstances,
    Quirk::VotesOnBitsOfFloats,
    Quirk::DropsUnwrittenOutputs,
    Quirk::RejectsPassthrough,
    Quirk::RejectsIndexedOutputsThatAreRead,
    Quirk::KeepsStaleDistances,
    Quirk::MeasuresUnusedBuffersAsEmpty,
    Quirk::SkipsFirstPass,
    Quirk::MisplacesWideSharedVectors,
    Quirk::ConfusesRowsAndColumns,
    Quirk::LosesIndexedStores,
    Quirk::RejectsCoherentArguments,
    Quirk::MispacksNegatedWords,
    Quirk::LosesResultsInGlobalStructs,
    Quirk::MisindexesSingleElements,
];

#[cfg(feature = "serialize")]
pub(super) fn core_name(target: Target) -> &'static str {
    if target == Target::Vulkan { VULKAN_CORE } else { OPENGL_CORE }
}

fn opengl_core() -> Host {
    host(Target::OpenGl, &[], probed::LLVMPIPE_LIMITS.and(&probed::NVIDIA_OPENGL_LIMITS))
}

/// With the optional features of 1.1, which desktop drivers have.
fn vulkan_core() -> Host {
    use Extension::*;
    let others =
        [Int64, Samplerless, FormattedLoad, SparseTexture, SparseClamp, Multiview, DeviceGroup];
    let limits = probed::LAVAPIPE_LIMITS.and(&probed::NVIDIA_VULKAN_LIMITS);
    let extensions = [&others[..], &SUBGROUP_OPERATIONS].concat();
    Host { vulkan_minor: 1, ..host(Target::Vulkan, &extensions, limits) }.lacking(&[
        Feature::TransformFeedback,
        Feature::NarrowVaryings,
        Feature::Float16Atomics,
        Feature::Float64Atomics,
    ])
}

/// Its subgroups are as wide as the processor's vectors.
fn llvmpipe() -> Host {
    host(Target::OpenGl, probed::LLVMPIPE, probed::LLVMPIPE_LIMITS).driver([4, 16], NVIDIA_ONLY)
}

fn lavapipe() -> Host {
    Host { vulkan_minor: 3, ..host(Target::Vulkan, probed::LAVAPIPE, probed::LAVAPIPE_LIMITS) }
        .driver([4, 16], NVIDIA_ONLY)
        .lacking(&[
            // It has this, but 22.3 gathers from the wrong texture.
            Feature::FourOffsetGather,
            Feature::VertexSubgroups,
            Feature::NarrowVaryings,
            Feature::Float16Atomics,
            Feature::Float64Atomics,
        ])
}

fn nvidia_opengl() -> Host {
    let host = host(Target::OpenGl, probed::NVIDIA_OPENGL, probed::NVIDIA_OPENGL_LIMITS);
    Host { glsl_version: 460, ..host }.driver([32, 32], MESA_ONLY)
}

fn nvidia_vulkan() -> Host {
    let host = host(Target::Vulkan, probed::NVIDIA_VULKAN, probed::NVIDIA_VULKAN_LIMITS);
    Host { vulkan_minor: 4, ..host }
        .driver([32, 32], MESA_ONLY)
        .lacking(&[Feature::NarrowVaryings, Feature::Float16Atomics])
}

fn host(target: Target, list: &[Extension], limits: Limits) -> Host {
    let mut extensions = Extensions::default();
    list.iter().for_each(|&extension| extensions.insert(extension));
    Host { extensions, limits, ..Host::portable(target) }
}

impl Host {
    fn driver(mut self, subgroup_sizes: [u32; 2], spared: &[Quirk]) -> Self {
        spared.iter().for_each(|&quirk| self.quirks.set(quirk, false));
        Self { subgroup_sizes, storage_buffer_alignment: 16, ..self }
    }

    fn lacking(mut self, features: &[Feature]) -> Self {
        features.iter().for_each(|&feature| self.features.set(feature, false));
        self.without_orphans()
    }
}
