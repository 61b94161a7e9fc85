//! What one stage needs to know of its neighbour.

use std::ops::Range;

use super::{FIRST_OF_PATCH, VaryingSet, Words};
use crate::ir::{Qualifiers, Type};
use crate::passes::{LayerWrites, PassthroughFacts};
use crate::{Primitive, ScalarKind, Stage, StateDependencies, Tessellation};

/// What a stage reads and writes, for its neighbours to be emitted against.
/// [`Translator::interface`](crate::Translator::interface) gives it.
///
/// ```
/// use glslgen::{Options, Request, Translator};
///
/// let mut translator = Translator::new(Options::default());
/// let vertex = translator.read(&std::fs::read("examples/planet/planet.vert.spv")?)?;
/// let fragment = translator.read(&std::fs::read("examples/planet/planet.frag.spv")?)?;
/// let reader = translator.interface(&fragment, &Request::new())?;
/// let shader = translator.emit(&vertex, &Request::new().next(reader))?;
/// assert!(!shader.glsl().contains("tangent"), "the fragment shader does not read it");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Interface {
    pub(crate) stage: Stage,
    /// The linker made it, so that stage knows this one too.
    pub(crate) is_mutual: bool,
    pub(crate) passthrough: Option<PassthroughFacts>,
    pub(crate) layer_writes: LayerWrites,
    pub(crate) inputs: Vec<VaryingSlot>,
    pub(crate) outputs: Vec<VaryingSlot>,
    pub(crate) input_semantics: Vec<SemanticSlot>,
    pub(crate) output_semantics: Vec<SemanticSlot>,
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

/// A varying that has a semantic, whose name is in capitals.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct SemanticSlot {
    pub name: String,
    pub index: u32,
    pub words: Range<u32>,
}

impl Interface {
    /// The stage.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The components of its inputs that have a say in what it does. A patch's are left out.
    pub fn reads(&self) -> VaryingSet {
        self.read.of_vertices()
    }

    /// The same for those of its outputs that get a value other than their default, on some path.
    pub fn writes(&self) -> VaryingSet {
        self.written.of_vertices()
    }

    /// The inputs that it declares at locations.
    pub fn inputs(&self) -> &[VaryingSlot] {
        &self.inputs
    }

    /// The outputs that it declares at locations for the next stage.
    pub fn outputs(&self) -> &[VaryingSlot] {
        &self.outputs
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
    pub fn component_count(&self) -> u32 {
        self.ty.rows()
    }

    /// What they are.
    pub fn scalar_kind(&self) -> ScalarKind {
        kind_of(self.ty)
    }

    /// Their width in the source.
    pub fn scalar_bits(&self) -> u32 {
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
