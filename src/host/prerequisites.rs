//! The extensions and features that no driver has without another.

use super::{Feature, Host};
use crate::extension::Extension;

/// Each with the one that it builds on.
pub(super) const EXTENSIONS: &[(Extension, Extension)] = {
    use Extension::*;
    &[
        (BufferReferenceWords, BufferReference),
        (SubgroupVote, SubgroupBasic),
        (SubgroupBallot, SubgroupBasic),
        (SubgroupShuffle, SubgroupBasic),
        (SubgroupRelative, SubgroupBasic),
        (SubgroupArithmetic, SubgroupBasic),
        (SubgroupClustered, SubgroupBasic),
        (SubgroupQuad, SubgroupBasic),
    ]
};

const FEATURES: &[(Feature, Feature)] = &[
    (Feature::GeometryStreams, Feature::GeometryShaders),
    (Feature::GeometryStreams, Feature::TransformFeedback),
];

impl Host {
    /// A feature that the host lacks, and that this one builds on.
    pub(super) fn missing_for(&self, feature: Feature) -> Option<Feature> {
        FEATURES.iter().find(|row| row.0 == feature && !self.offers(row.1)).map(|row| row.1)
    }

    /// The same host without all that builds on something which it lacks.
    pub(super) fn without_orphans(mut self) -> Self {
        for &(extension, needed) in EXTENSIONS {
            self.extensions.set(extension, self.has(extension) && self.has(needed));
        }
        for &(feature, needed) in FEATURES {
            self.features.set(feature, self.offers(feature) && self.offers(needed));
        }
        self
    }
}
