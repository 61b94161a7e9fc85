//! What one stage needs to know of its neighbour.

use std::ops::Range;

use super::{FIRST_OF_PATCH, VaryingSet, Words};
use crate::ir::{Qualifiers, Type};
use crate::passes::{LayerWrites, PassthroughFacts};
use crate::{Primitive, ScalarKind, Stage, StateDependencies, Tessellation};

/// What a stage reads and writes, for its neighbours to be emitted against.
/// [`Translator::interface`](crate::Translator::interface) gives it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Interface {
    pub(crate) stage: Stage,
    /// The linker made it, so that stage knows this one too.
    pub(crate) is_mutual: bool,
    pub(crate) passthrough: Option<PassthroughFacts>,
    pub(crate) layer_writes: LayerWrites,
    pub(crate) inputs: Vec<VaryingSlot>,
    pub(crate) outputs: Vec<VaryingSlot>,
    pub(crate) read: Words,
    pub(crate) written: Words,
    pub(crate) input_distances: [u32; 2],
    pub(crate) output_distances: [u32; 2],
    /// An evaluation shader's inputs that are not where the source has them: by their first word.
    pub(crate) moves: Vec<Move>,
    pub(crate) tessellation: Tessellation,
    /// What an evaluation shader hands on, under the state.
    pub(crate) primitive: Option<Primitive>,
    /// The parts of the state that all this follows from.
    pub(crate) dependencies: StateDependencies,
}

/// What a run of the passes is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    #[default]
    Text,
    TextAndInterface,
    Interface,
    /// The interface with all that the code writes, whatever the next stage reads.
    AllOutputs,
    /// The module as soon as its varyings are plain variables.
    PlainVaryings,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    pub word: u32,
    pub locations: Range<u32>,
}

impl Interface {
    /// The stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The components of its inputs that have a say in what it does.
    pub fn reads(&self) -> VaryingSet {
        self.read.of_vertices()
    }

    /// The components of its outputs that get a value other than their default, on some path.
    pub fn writes(&self) -> VaryingSet {
        self.written.of_vertices()
    }

    /// The same as [`reads`](Self::reads) for a patch, whose locations are counted apart.
    pub fn patch_reads(&self) -> VaryingSet {
        self.read.of_patch()
    }

    /// The same as [`writes`](Self::writes) for a patch.
    pub fn patch_writes(&self) -> VaryingSet {
        self.written.of_patch()
    }

    /// The inputs that it declares at locations.
    pub fn inputs(&self) -> &[VaryingSlot] {
        &self.inputs
    }

    /// The outputs that it declares at locations for the next stage.
    pub fn outputs(&self) -> &[VaryingSlot] {
        &self.outputs
    }

    /// The lengths of the clip and the cull distances that it reads; 0 for an array that it does not.
    pub fn input_distances(&self) -> [u32; 2] {
        self.input_distances
    }

    /// The same for those that it writes.
    pub fn output_distances(&self) -> [u32; 2] {
        self.output_distances
    }

    /// The modes that a tessellation stage states or has from its neighbour, before the state's.
    pub fn tessellation(&self) -> Tessellation {
        self.tessellation
    }
}

pub(super) fn kind_of(ty: Type) -> ScalarKind {
    ty.scalar().map_or(ScalarKind::Uint, ScalarKind::of)
}

/// An input or output at a location: a scalar, vector or matrix, or an array of them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct VaryingSlot {
    pub(crate) first_word: u32,
    pub(crate) words: Words,
    pub(crate) location_count: u32,
    /// Inside any arrays.
    pub(crate) ty: Type,
    /// Of the arrays for one vertex, outermost first.
    pub(crate) lengths: Vec<u32>,
    /// The bits of its [`INTERPOLATION`](Self::INTERPOLATION).
    pub(crate) interpolation: u16,
    pub(crate) name: String,
}

impl VaryingSlot {
    pub(crate) const INTERPOLATION: Qualifiers = Qualifiers::FLAT
        .union(Qualifiers::NO_PERSPECTIVE)
        .union(Qualifiers::CENTROID)
        .union(Qualifiers::SAMPLE);

    /// The locations that it takes in the source.
    pub fn locations(&self) -> Range<u32> {
        let first = self.first_word % FIRST_OF_PATCH / 4;
        first..first + self.location_count
    }

    /// Its first component in each of them.
    pub fn component(&self) -> u32 {
        self.first_word % 4
    }

    /// The components of its vectors; 1 for a scalar.
    pub fn components(&self) -> u32 {
        self.ty.rows()
    }

    /// What they are.
    pub fn kind(&self) -> ScalarKind {
        kind_of(self.ty)
    }

    /// Their width in the source.
    pub fn bits(&self) -> u32 {
        self.ty.bits()
    }

    /// It has one value for a whole patch.
    pub fn is_per_patch(&self) -> bool {
        self.first_word >= FIRST_OF_PATCH
    }

    /// GLSL's words for how it is interpolated: `flat`, `noperspective`, `centroid`, `sample`.
    pub fn interpolation(&self) -> impl Iterator<Item = &'static str> + use<> {
        let (own, words) = (self.qualifiers(), ["flat", "noperspective", "centroid", "sample"]);
        let all = Self::INTERPOLATION.iter().zip(words);
        all.filter_map(move |(qualifier, word)| own.contains(qualifier).then_some(word))
    }

    pub(crate) fn qualifiers(&self) -> Qualifiers {
        Qualifiers::from_bits_retain(self.interpolation)
    }

    /// Every driver takes the two for one varying.
    pub(crate) fn is_declared_as(&self, other: &Self) -> bool {
        (self.first_word, self.ty, &self.lengths) == (other.first_word, other.ty, &other.lengths)
    }
}
