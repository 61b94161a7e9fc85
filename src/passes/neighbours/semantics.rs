//! Which output feeds each word of an input, where both stages have semantics.

use super::places::{first_word, width};
use crate::ir::{Module, Storage};
use crate::link::{FIRST_OF_BUILTINS, FIRST_OF_PATCH, SemanticSlot, Words};

/// As the source has them, used or not.
pub(super) fn list(m: &Module, storage: Storage) -> Vec<SemanticSlot> {
    let varyings = m.globals.iter().filter(|it| it.storage == storage && it.varying.stream == 0);
    let slots = varyings.filter_map(|global| {
        let (semantic, ty) = (global.semantic?, m.vertex_type(global));
        let first = first_word(m, global).filter(|_| ty.is_scalar_or_vector())?;
        let (name, index) = (m.text(semantic.name).to_ascii_uppercase(), semantic.index);
        Some(SemanticSlot { name, index, words: first..first + ty.rows() * width(ty) })
    });
    slots.collect()
}

#[derive(Clone, Copy)]
pub(super) struct Routes<'a> {
    pub outputs: &'a [SemanticSlot],
    pub inputs: &'a [SemanticSlot],
}

impl Routes<'_> {
    /// Otherwise each word feeds the same of the next stage.
    pub fn are_by_semantic(self) -> bool {
        !self.outputs.is_empty() && !self.inputs.is_empty()
    }

    pub fn source_of(self, word: u32) -> Option<u32> {
        let input = self.inputs.iter().find(|it| it.words.contains(&word));
        let Some(input) = input.filter(|_| self.are_by_semantic()) else { return Some(word) };
        let key = |it: &SemanticSlot| (it.index, it.words.start >= FIRST_OF_PATCH);
        let output =
            self.outputs.iter().find(|it| key(it) == key(input) && it.name == input.name)?;
        output.words.clone().nth((word - input.words.start) as usize)
    }

    /// The words of the outputs that feed some words of the inputs.
    pub fn sources(self, read: Words) -> Words {
        self.map(read, |word| self.source_of(word).filter(|_| read.has(word)))
    }

    /// The words of the inputs that some words of the outputs feed.
    pub fn targets(self, written: Words) -> Words {
        self.map(written, |word| self.source_of(word).filter(|&it| written.has(it)).and(Some(word)))
    }

    fn map(self, words: Words, for_input: impl Fn(u32) -> Option<u32>) -> Words {
        if !self.are_by_semantic() {
            return words;
        }
        let (mut located, mut mapped) = (Words::NONE, Words::NONE);
        located.insert(0..FIRST_OF_BUILTINS);
        (0..FIRST_OF_BUILTINS).filter_map(for_input).for_each(|it| mapped.insert(it..it + 1));
        mapped | (words - located)
    }
}
